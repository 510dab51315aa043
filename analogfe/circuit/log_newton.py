"""The quick way to an operating point: Newton's method on the logarithm of each net's currents."""

import numpy as np

from analogfe.circuit.network import Lanes, Network
from analogfe.circuit.rails import rails
from analogfe.circuit.values import Array

_FLOOR_A = 1e-16
_TOLERANCE_V = 1e-4  # of the last Newton step, which is still taken
_MAX_STEP_V = 0.1
_MAX_ITERATIONS = 200
_DAMPING = 0.3  # per volt
_PATIENCE = 15  # iterations after which step limits start afresh
_STIFF_S, _SHORTED_V = 1e-6, 1e-3  # a branch that conducts more, and drops less, is a closed switch
_TYPICAL_A = 1e-9
_TYPICAL_BODY_V = 0.6


def guess_voltages(network: Network) -> None:
    """Guess each net by stepping one gate voltage from a known net: up a diode, or down a source follower."""
    drain, gate, source, bulk = network.terminals
    railed = [[fet.source in ("0", "vdd", "vbias")] for fet in network.fets]
    drop_v = network.sign * network.tables.gate_voltage(_TYPICAL_A, np.where(railed, 0.0, _TYPICAL_BODY_V))
    known = np.arange(len(network.roots)) >= network.free
    network.voltages[~known] = rails(network.technology)["ref"]
    while not known[gate].all() or not known[source].all():
        if len(diodes := np.flatnonzero((drain == gate) & known[source] & ~known[gate])):
            network.voltages[gate[diodes]] = network.voltages[source[diodes]] + drop_v[diodes]
            known[gate[diodes]] = True
        elif len(followers := np.flatnonzero(known[gate] & ~known[source])):
            network.voltages[source[followers]] = network.voltages[gate[followers]] - drop_v[followers]
            known[source[followers]] = True
        elif len(mirrors := np.flatnonzero((source == bulk) & ~known[gate])):
            network.voltages[gate[mirrors]] = network.voltages[source[mirrors]] + drop_v[mirrors]
            known[gate[mirrors]] = True
        else:
            known[gate[~known[gate]][0]] = True
    network.voltages[: network.free] = np.clip(
        network.voltages[: network.free], 0.1, network.technology.process.supply_v - 0.1
    )


def settle(network: Network) -> Lanes:
    """Iterate between the rails, and return the lanes that did not settle there.

    A lane that has settled is dropped, so a die does not depend on its batch.
    """
    lanes, supply_v = network.lanes, network.technology.process.supply_v
    free_v, limit_v, before_v = network.voltages[: network.free], np.full((1, 1), _MAX_STEP_V), np.zeros((1, 1))
    outside = lanes[((free_v < -_TOLERANCE_V) | (free_v > supply_v + _TOLERANCE_V)).any(axis=0)]
    lanes = np.setdiff1d(lanes, outside)
    for iteration in range(1, _MAX_ITERATIONS):
        if not len(lanes):
            break
        step_v = _newton_step(network, lanes)
        # A net that turns back takes smaller steps.
        limit_v = np.clip(limit_v * np.where(step_v * before_v < 0, 0.5, 1.3), _TOLERANCE_V, _MAX_STEP_V)
        if iteration % _PATIENCE == 0:
            limit_v[:] = _MAX_STEP_V
        free_v[:, lanes] = np.clip(free_v[:, lanes] + np.clip(step_v, -limit_v, limit_v), 0, supply_v)
        moving = np.abs(step_v).max(axis=0) > _TOLERANCE_V
        lanes, limit_v, before_v = lanes[moving], limit_v[:, moving], step_v[:, moving]
    return np.union1d(lanes, outside)


def doubtful(network: Network) -> Lanes:
    """The lanes, of all that were last evaluated, with a closed switch or a small resistor on a free net.

    Beside its conductance a stray current hardly shows in the logarithm, so `settle` may stop short.
    """
    is_on_free_net = network.branches[: network.free, : network.noisy].any(axis=0)
    least_s = np.maximum(_STIFF_S, np.abs(network.branch_a[: network.noisy]) / _SHORTED_V)
    return network.lanes[(_two_way_s(network, network.lanes) > least_s)[is_on_free_net].any(axis=0)]


def _two_way_s(network: Network, lanes: Lanes) -> Array:
    """The conductance that each channel and each resistor has from both of its ends."""
    return np.concatenate([np.abs(network.slopes[::2]).min(axis=0), network.resistor_s.take(lanes, 1)])


def _newton_step(network: Network, lanes: Lanes) -> Array:
    """A step on ln(current out / current in) at each net, which subthreshold devices make nearly linear."""
    network.evaluate(lanes)
    free, (drain, _, source, _), fed_a = network.free, network.terminals, network.fed_a.take(lanes, 1)
    touches = np.abs(network.branches)
    # A channel near zero volts carries equal currents both ways. Counting them keeps the logarithm smooth.
    both_a = touches[:, : network.noisy] @ _two_way_s(network, lanes) * network.technology.thermal_v
    mean_a = (touches @ np.abs(network.branch_a) + np.abs(fed_a)) / 2 + both_a + _FLOOR_A
    excess_a = (network.branches @ network.branch_a - fed_a) / 2
    out_a, in_a = mean_a + excess_a, mean_a - excess_a
    forward = network.channel_a > 0
    at_drain = 1 / np.where(forward, out_a[drain], in_a[drain])
    at_source = -1 / np.where(forward, in_a[source], out_a[source])
    imbalance = np.log(in_a[:free] / out_a[:free]).T
    # Damping keeps a net that nothing holds from leaping, and the others follow it.
    distance = np.abs(imbalance)
    damping = distance / (2 * _MAX_STEP_V) + _DAMPING * distance.max(axis=1, keepdims=True) + 1e-6
    jacobian = network.stamp(at_drain, at_source, free)
    if network.resistors:
        jacobian += network.resistor_matrix(lanes, free) / mean_a[:free].T[..., None]
    jacobian[:, range(free), range(free)] += damping
    return np.linalg.solve(jacobian, imbalance[..., None])[..., 0].T
