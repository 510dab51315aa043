"""A diode-connected transistor with capacitance on its gate, which lags the more, the smaller its current is.

    charge d(ln current)/dt = fed - current

`charge` is the capacitance times the slope voltage. An implicit step of h seconds multiplies the current by
(1 + h fed / charge) / (1 + h current / charge).
"""

import math
from typing import Any, NamedTuple

import numpy as np

from analogfe.behaviours.clock import Clock
from analogfe.behaviours.fastmath import BITS_PER_OCTAVE, bits, from_bits
from analogfe.circuit import Value


def diode_slope(charge_c: float, current_a: float, fed_a: float) -> float:
    """The slope of the logarithm of the current, per second."""
    return (fed_a - current_a) / charge_c


def diode_step(per_unit: float, current: float, fed: float) -> float:
    """The current at the end of a step. `per_unit` is the step over the charge, in the currents' unit."""
    return current * (1.0 + per_unit * fed) / (1.0 + per_unit * current)


class MeanDiode(NamedTuple):
    """The coefficients of `mean_diode_step`. Its state is the current, in units that move it an octave a step."""

    per_unit: Value = 0.0
    units_per_bit: Value = 0.0


def discretise_mean_diode(charge_c: Value, rest_a: Value, unit_a: Value, clock: Clock) -> tuple[MeanDiode, Value]:
    """The coefficients and the resting state, for a diode that is fed in units of `unit_a`."""
    per_amp = clock.step_s / (charge_c * math.log(2))
    per_unit = per_amp * unit_a
    return MeanDiode(per_unit, 1 / (per_unit * BITS_PER_OCTAVE)), per_amp * rest_a


def mean_diode_step(c: MeanDiode, state: float, fed: float) -> tuple[float, float]:
    """The new state, and the mean current over the step, for a current that changes by decades within one.

    The mean is what was fed less what was stored, so no charge is lost however roughly the logarithm is taken. A
    float's bits, read as an integer, are such a rough logarithm, and turn the step's division into a subtraction.
    """
    rise: Any = np.int32(bits(1.0 + c.per_unit * fed) - bits(1.0 + state))
    return from_bits(bits(state) + rise), fed - c.units_per_bit * np.float32(rise)
