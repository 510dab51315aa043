"""Circuits that do not stay at their operating point: oscillators, latches, and neurons that fire on their own.

A long implicit step would hold such a circuit on that point, where no real one stays. So the transistor engine starts
it a little way off, with steps that are short enough to follow it.
"""

import numpy as np

from analogfe.circuit.solver import Cell
from analogfe.circuit.values import Array

_PUSH_V = 0.05
_SHIFT_PER_S = 1e4  # any rate that is not a pole
_SLOWEST_PER_S, _FASTEST_PER_S = 1.0, 1e10  # slower is a floating net, and faster is past what the tables describe


def escape(cell: Cell) -> tuple[Array, Array]:
    """How far to push each free net, as (net, channel), and the rate per second of the mode that this starts.

    Both are zero for a channel that is stable.
    """
    free = cell.free
    g, c = cell.conductance[:, :free, :free], cell.capacitance[:, :free, :free]
    push_v, rates = np.zeros((free, len(g))), np.zeros(len(g))
    for channel, matrix in enumerate(np.linalg.solve(g + _SHIFT_PER_S * c, c) if free else ()):
        if _growth(np.linalg.eigvals(matrix)).any():
            taus_s, modes = np.linalg.eig(matrix)
            fastest = _growth(taus_s).argmax()
            mode = modes[:, fastest]
            push_v[:, channel] = _PUSH_V * (mode / mode[np.abs(mode).argmax()]).real
            rates[channel] = abs(_SHIFT_PER_S - 1 / taus_s[fastest])
    return push_v, rates


def _growth(taus_s: np.ndarray) -> Array:
    with np.errstate(divide="ignore", invalid="ignore"):
        poles = _SHIFT_PER_S - 1 / taus_s
    return np.where((poles.real > _SLOWEST_PER_S) & (np.abs(poles) < _FASTEST_PER_S), poles.real, 0)
