"""Refusals of an operating point that lies too far beyond the rails, or outside the process's tables."""

import numpy as np

from analogfe.circuit.devices import Reference
from analogfe.circuit.network import Lanes, Network
from analogfe.circuit.values import Array
from analogfe.errors import ConfigError
from analogfe.process import Process
from analogfe.units import render

MOST_FORWARD_V = 0.45  # across a junction; the tables end there
_AT_A_RAIL_V = 1e-4
_EXTRAPOLATED_V = 0.05  # of forward bias or accumulation, for a process that was measured without them


def most_forward_v(process: Process) -> float:
    """The forward bias of a junction up to which a process's tables hold."""
    return MOST_FORWARD_V if process.has_junction_tables else _EXTRAPOLATED_V


def require_tables(network: Network) -> None:
    """Refuse a transistor whose bias, as last evaluated, the process does not describe."""
    process = network.technology.process
    advice = "which this process file does not describe. Run `analogfe characterize` again"
    forward_v = -network.reverse_v.min(axis=(0, 2))
    if forward_v.max() > most_forward_v(process):
        if process.has_junction_tables:
            advice = f"but the process's tables end at {render(MOST_FORWARD_V, 'V')}. Check what its bulk is tied to"
        name, volts = network.fets[forward_v.argmax()].name, render(forward_v.max(), "V")
        raise ConfigError(f"the bulk of transistor {name} is forward biased by {volts} at rest, {advice}")
    for fet in () if process.has_junction_tables else network.fets:
        gate_v = fet.sign * (network.volts(fet.gate) - network.volts(fet.nets[3]))
        if fet.drain == fet.source and gate_v.min() < -_EXTRAPOLATED_V:
            raise ConfigError(f"the MOS capacitor {fet.name} rests in accumulation, {advice}")


def bounds_v(network: Network) -> tuple[Array, Array]:
    """Each lane's lowest and highest voltage for a free net: a junction's drop beyond every net that is held."""
    held_v = [network.volts(net).ravel() for net in network.ties if not network.is_free(net)]
    supply_v = network.technology.process.supply_v
    held_v.append(np.zeros(len(network.lanes)))
    return np.min(held_v, axis=0) - MOST_FORWARD_V, np.max(held_v, axis=0, initial=supply_v) + MOST_FORWARD_V


def require_headroom(network: Network, lanes: Lanes, unsettled: Lanes) -> None:
    """Refuse the first of some lanes that has a net out of bounds, or that is `unsettled`."""
    free_v, supply_v = network.voltages[: network.free, lanes], network.technology.process.supply_v
    lowest_v, highest_v = (bound_v[lanes] for bound_v in bounds_v(network))
    beyond_v = np.maximum(lowest_v - free_v, free_v - highest_v)
    # A bias reference stands for a transistor, which cannot push a net past its rail. That is the cause to name.
    biases = [device for device in network.devices if isinstance(device, Reference) and device.bias]
    is_bias = np.isin(range(network.free), [network.index[net] for bias in biases for net in bias.nets])
    pushed_v = (np.maximum(-free_v, free_v - supply_v) - _AT_A_RAIL_V) * is_bias[:, None]
    beyond_v = np.where((pushed_v > 0).any(axis=0), pushed_v, beyond_v)
    for lane, beyond in zip(lanes, beyond_v.T, strict=True):
        channel = f" (channel {lane % network.shape[1]})" if network.shape[1] > 1 else ""
        if beyond.max() > 0:
            raise ConfigError(
                f"the circuit has no operating point: {_lacking(network, lane, int(beyond.argmax()))}{channel}. "
                "It lacks headroom: lower its current, widen its transistors, or raise the supply"
            )
        if lane in unsettled:
            raise ConfigError(
                f"no operating point was found for the circuit{channel}. Check that a direct current sets each net"
            )


def _lacking(network: Network, lane: int, net: int) -> str:
    """Words for a net that is out of bounds, and for the transistor with least voltage on it."""
    supply_v, volts = network.technology.process.supply_v, network.voltages[:, lane].copy()
    move = f"rise above the {render(supply_v, 'V')} supply" if volts[net] > 0 else "fall below ground"
    words = f"net '{network.roots[net]}' would have to {move}"
    volts[: network.free] = np.clip(volts[: network.free], 0, supply_v)
    drain, _, source, _ = network.terminals
    across_v = np.abs(volts[drain] - volts[source])
    if len(touching := np.flatnonzero((drain == net) | (source == net))):
        fet = touching[across_v[touching].argmin()]
        words += f", and transistor {network.fets[fet].name} on it has {render(across_v[fet], 'V')} across it"
    return words
