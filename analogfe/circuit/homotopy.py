"""The sure way to an operating point: tie every net to its guess by a conductance, and let that fade away.

The solutions for all such conductances form a path, which leads to an operating point for almost any guess (Chow,
Mallet-Paret and Yorke, 1978). Positive feedback makes it double back, so it is followed by its arc length. A *point* of
it holds each free net's voltage, and last how far the conductance has faded, scaled to count as a voltage does.
"""

import numpy as np

from analogfe.circuit.limits import bounds_v
from analogfe.circuit.network import Lanes, Network
from analogfe.circuit.values import Array

_FIRST_S, _LAST_S = 10.0, 1e-20
_FADE_V = 0.05  # of the last coordinate, for each factor of e in the conductance
_END_V = _FADE_V * np.log(_FIRST_S / _LAST_S)
_SKEW_V = 0.01  # moves each guess by another amount, since the path of a symmetric latch would fork
_LONGEST_ARC_V, _SHORTEST_ARC_V = 0.3, 1e-8
_ON_PATH_V = 1e-3
_MOST_CORRECTIONS = 5
_MOST_ITERATIONS = 5000
_WALL_A, _WALL_V = 1e-20, 0.02  # a diode beyond each bound gives a net without headroom somewhere to stop
_POLISHING_STEPS = 12
_POLISHING_STEP_V = 0.02
_TOLERANCE_V = 1e-8


def follow(network: Network, lanes: Lanes) -> Lanes:
    """Solve some lanes from their present voltages, and return those that failed. Each takes its own steps."""
    balance, free_v = _Balance(network), network.voltages[: network.free]
    guess_v = free_v.copy()
    lanes = _polish(balance, lanes)  # a guess that is nearly right keeps its state
    skew_v = _SKEW_V * (np.arange(1, network.free + 1) * np.sqrt(2) % 1 - 0.5)
    _trace(balance, lanes, guess_v[:, lanes].T + skew_v)
    return _polish(balance, lanes)


class _Balance:
    """The current that leaves each free net, as (lane, net), and its slopes."""

    def __init__(self, network: Network) -> None:
        self.network, self._bounds_v = network, np.array(bounds_v(network))[..., None]

    def __call__(self, lanes: Lanes, volts: Array, tie_s: Array | float) -> tuple[Array, Array]:
        """At these voltages. `tie_s` is added to each net's own conductance."""
        network, free = self.network, self.network.free
        network.voltages[:free, lanes] = volts.T
        network.evaluate(lanes)
        lowest_v, highest_v = self._bounds_v[:, lanes]
        up_a, down_a = _WALL_A * np.exp(np.minimum(np.array([lowest_v - volts, volts - highest_v]) / _WALL_V, 60))
        leaving_a = (network.branches[:free] @ network.branch_a - network.fed_a[:free, lanes]).T + down_a - up_a
        siemens = network.conductance_of(lanes, network.junction_s(lanes), free)
        siemens[:, range(free), range(free)] += (up_a + down_a) / _WALL_V + tie_s
        return leaving_a, siemens


def _solved(matrices: Array, right: Array) -> tuple[Array, Array]:
    """Solutions, and the signs of the determinants. Rows are scaled first, since they span femtoamperes to amperes."""
    sizes = np.abs(matrices).max(axis=2, keepdims=True)
    matrices, right = matrices / sizes, right / sizes
    signs = np.linalg.slogdet(matrices).sign
    matrices[signs == 0] = np.eye(matrices.shape[1])
    return np.linalg.solve(matrices, right), signs


def _polish(balance: _Balance, lanes: Lanes) -> Lanes:
    """Take plain Newton steps, and return the lanes that need more than a few short ones."""
    free_v = balance.network.voltages[: balance.network.free]
    for _ in range(_POLISHING_STEPS):
        if not len(lanes):
            break
        leaving_a, siemens = balance(lanes, free_v[:, lanes].T, _LAST_S)
        step_v, signs = _solved(siemens, -leaving_a[..., None])
        size_v = np.abs(step_v).max(axis=(1, 2))
        free_v[:, lanes] += step_v[..., 0].T * _POLISHING_STEP_V / np.maximum(size_v, _POLISHING_STEP_V)
        lanes = lanes[(size_v > _TOLERANCE_V) | (signs == 0)]
    return lanes


def _trace(balance: _Balance, lanes: Lanes, anchor_v: Array) -> None:
    """Follow each lane's path to its end: step along the tangent, and correct at right angles to it."""
    reached = np.pad(anchor_v, ((0, 0), (0, 1)))
    point, tangent = reached.copy(), np.zeros_like(reached)
    tangent[:, -1] = 1
    arc_v, corrections = np.full(len(lanes), _LONGEST_ARC_V), np.zeros(len(lanes), int)
    for _ in range(_MOST_ITERATIONS):
        if not len(lanes):
            break
        step_v, heading, signs = _correction(balance, lanes, point, anchor_v, tangent)
        point += step_v
        corrections += 1
        size_v = np.abs(step_v).max(axis=1)
        is_close = size_v < np.minimum(_ON_PATH_V, arc_v / 20)
        # The determinant keeps its sign along a path, so a change shows a leap to a part that runs the other way.
        arrived = is_close & (signs > 0)
        lost = ~arrived & (is_close | (size_v > arc_v / 2) | (corrections >= _MOST_CORRECTIONS))
        reached[arrived], tangent[arrived] = point[arrived], heading[arrived]
        arc_v = np.minimum(arc_v * np.select([lost, arrived & (corrections <= 3)], [0.3, 1.8], 1), _LONGEST_ARC_V)
        anew = arrived | lost
        point[anew], corrections[anew] = (reached + arc_v[:, None] * tangent)[anew], 0
        going = (reached[:, -1] < _END_V) & (arc_v > _SHORTEST_ARC_V)
        lanes, anchor_v, reached, point = lanes[going], anchor_v[going], reached[going], point[going]
        tangent, arc_v, corrections = tangent[going], arc_v[going], corrections[going]


def _correction(
    balance: _Balance, lanes: Lanes, point: Array, anchor_v: Array, tangent: Array
) -> tuple[Array, Array, Array]:
    """A Newton step towards the path, the path's direction there, and the sign of the determinant."""
    volts, tie_s = point[:, :-1], _FIRST_S * np.exp(-point[:, -1:] / _FADE_V)
    leaving_a, siemens = balance(lanes, volts, tie_s)
    tie_a = tie_s * (volts - anchor_v)
    matrices = np.block([[siemens, -tie_a[..., None] / _FADE_V], [tangent[:, None]]])
    right = np.zeros((*point.shape, 2))
    right[:, :-1, 0], right[:, -1, 1] = -leaving_a - tie_a, 1
    solutions, signs = _solved(matrices, right)
    step_v, heading = np.moveaxis(solutions, 2, 0)
    return step_v, heading / np.linalg.norm(heading, axis=1, keepdims=True), signs
