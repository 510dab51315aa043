"""One linear pole on a share of a signal, as a current mirror adds.

lag d(state)/dt = x - state        output = x - share (x - state)
"""

from typing import NamedTuple

import numpy as np

from analogfe.behaviours.clock import Clock
from analogfe.circuit import Signal, Value

MIRROR_SHARE = 0.5  # of a differential signal, that passes the mirror which turns one side round
_MOST_RADIANS = 0.4  # of lag at a channel's frequency; `benchmarks/constants.py region` shows the errors beyond it


class Lag(NamedTuple):
    """The coefficients of `lag_step`."""

    closing: Value
    withheld: Value


def lag_equations(lag_s: float, share: float, state: float, x: float) -> tuple[list[float], float]:
    """The state's slope, and the output."""
    if not lag_s:
        return [0.0], x
    return [(x - state) / lag_s], x - share * (x - state)


def lag_response(lag_s: Value, share: float, hertz: Value) -> Value:
    """The complex gain at a frequency."""
    return 1 - share + share / (1 + 2j * np.pi * hertz * lag_s)


def discretise_lag(lag_s: Value, clock: Clock, share: float = 1.0) -> Lag:
    """The bilinear form keeps a delay far shorter than a step, which a difference of channels is sensitive to."""
    closing = 2 / (1 + 2 * lag_s / clock.step_s)
    return Lag(closing, share * (1 - closing / 2))


def lag_step(c: Lag, state: float, x: float) -> tuple[float, float]:
    """The new state, and the output."""
    behind = x - state
    return state + c.closing * behind, x - c.withheld * behind


def slow_mirror(lag_s: Value, signal: Signal) -> list[str]:
    """Complain if a mirror's pole is near its channel's frequency, where one linear pole no longer describes it."""
    if np.any(2 * np.pi * signal.frequency_hz * lag_s > _MOST_RADIANS):
        return ["its mirrors are too slow for the signal; raise the compressor's bias or shrink the mirrors"]
    return []
