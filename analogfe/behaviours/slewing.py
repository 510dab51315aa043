"""What an OTA does with an input that moves faster than its bias can charge the nets under its pair.

Those nets follow the input x as a source follower does: quickly upwards, but downwards only as fast as the current J
in the input's branch empties them. With y as the input that they stand for, and f as the OTA's output over its tail,

    lag dy/dt = knee J (exp((x - y) / knee) - 1)        J = (1 + f) (1 + f / 2), which is 1 at rest
    output    = f + (lag + bend f) dy/dt / range        f = curve((y - other input) / range)

Small signals pass unchanged. Loud, fast ones lift the mean of y, so the OTA demodulates them: a filter at 180 Hz hears
the pitch of a vowel's formants. No figure here is fitted; a topology reads them off its operating point.

That is a wide OTA. A plain pair has no net under one input alone, so y is x, and only `bend` is left.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from analogfe.behaviours.base import UNUSED, StepLimit
from analogfe.behaviours.clock import Clock
from analogfe.behaviours.saturation import WIDE, WIDE_SCALE, Curve, Ota, ota_output, saturated
from analogfe.circuit import Signal, Value

_BRANCH_SLOPE = 1.5  # dJ/df at rest
BRANCH_CURVATURE = 1.25  # -d²(ln J)/df² at rest
_MOST_STEP_TIMES_LAG_S2 = 4.5e-9  # at 16 kHz, a pole under 2.2 kHz takes two steps a sample
_FINE_STEP_S = 8e-6  # enough for any lag
_LEAST_LAG_S = 1e-7  # stands for none: it is 0.3 degrees at 8 kHz
_MOST_STEP_PER_LAG = 300.0  # a shorter lag changes nothing, and float32 would lose it


class Slewing(NamedTuple):
    """The figures of the equations above."""

    lag_s: Value = 0.0
    knee_v: Value = 0.0
    bend_s: Value = 0.0


class SlewingCoefficients(NamedTuple):
    """Voltages are in the caller's unit, and outputs in that of `saturated` times the caller's weight."""

    half_knee: Value = 0.0
    fall: Value = 0.0  # the fastest fall in a step, per unit of `branch` in `slewing_rise`
    lead: Value = 0.0
    bend: Value = 0.0


def slewing_equations(figures: Slewing, curve: Curve, range_v: float, behind_v: float, f: float) -> tuple[float, float]:
    """dy/dt, and the output over the tail current, if y is `behind_v` the input."""
    branch = (1 + f) * (1 + f / 2) if curve.is_wide else 1.0
    lag_s = max(figures.lag_s, _LEAST_LAG_S)
    slope = figures.knee_v * branch * math.expm1(behind_v / figures.knee_v) / lag_s
    return slope, f + (lag_s + figures.bend_s * f) * slope / range_v


def slewing_ota_equations(
    figures: Slewing, range_v: float, slewed_v: float, fast_v: float, other_v: float
) -> tuple[float, float]:
    """The same for a wide OTA between two inputs, with its output counted towards the one that moves fast.

    Where the other input follows that one, both sides slew and nearly cancel. So half of it is taken off before the
    slewing, and half after.
    """
    if not figures.lag_s:
        return 0.0, WIDE.at((fast_v - other_v) / range_v)
    steered = WIDE.at((slewed_v - other_v / 2) / range_v)
    return slewing_equations(figures, WIDE, range_v, fast_v - other_v / 2 - slewed_v, steered)


def slewing_limit(figures: Slewing, signal: Signal, remedy: str) -> StepLimit:
    """A slow OTA rectifies all of speech, which may then be most of its output. That needs the peaks resolved."""
    lag_s = np.maximum(figures.lag_s, _LEAST_LAG_S)
    longest_s = np.maximum(_MOST_STEP_TIMES_LAG_S2 / lag_s, max(_FINE_STEP_S, 1 / (8 * signal.rate_hz)))
    return StepLimit("the slewing of its input OTA", remedy, longest_s)


def discretise_slewing(
    figures: Slewing, curve: Curve, clock: Clock, per_volt: Value, weight: Value
) -> SlewingCoefficients:
    """Coefficients for voltages times `per_volt`, and for outputs times `weight`.

    An implicit step has a closed form if exp(u) - 1 gives way to a hyperbola, u / (1 - u). With a `share` of the lag
    and 2 share² of the knee, the two rectify alike to second order. A share of 3/4 matches the third order too. A step
    longer than the lag smooths the input by itself, and there 1/2 is the share that keeps the fastest fall. But a
    quiet sound that is faster than the lag is rectified too much unless share² + share step / lag is at least 1.
    """
    lag_s = np.maximum(figures.lag_s, clock.step_s / _MOST_STEP_PER_LAG)
    share = np.maximum(0.5 + 0.25 * np.exp(-clock.step_s / lag_s), clock.lag(lag_s) * lag_s / clock.step_s)
    knee, lag_steps = 2 * share**2 * figures.knee_v * per_volt, share * lag_s / clock.step_s
    bend_s = figures.bend_s + _BRANCH_SLOPE * (1 - share) * figures.lag_s  # makes up for the rest of the lag
    return SlewingCoefficients(
        half_knee=knee / 2,
        fall=knee / lag_steps / (2 * WIDE_SCALE**2),
        lead=weight * lag_steps,
        bend=weight * bend_s / (2 * curve.scale * clock.step_s),
    )


def slewing_rise(c: SlewingCoefficients, is_wide: bool, behind: float, output: float) -> float:
    """How far y moves in a step, if it is `behind` the input and `saturated` last gave `output`."""
    if not is_wide:
        return behind
    branch = output * output + (3.0 * WIDE_SCALE * output + 2.0 * WIDE_SCALE * WIDE_SCALE)
    fastest_fall = c.fall * branch
    middle = c.half_knee + 0.5 * (fastest_fall - behind)
    return math.sqrt(middle * middle + fastest_fall * behind) - middle


class SlewingOta(NamedTuple):
    """The coefficients of `slewing_ota_step`."""

    ota: Ota
    slews: bool = False
    slewing: SlewingCoefficients = SlewingCoefficients(UNUSED, UNUSED, UNUSED, UNUSED)


def discretise_slewing_ota(ota: Ota, figures: Slewing, clock: Clock) -> SlewingOta:
    """A wide `ota`, which slews if it saturates and has a lag."""
    if not (ota.saturates and np.any(figures.lag_s)):
        return SlewingOta(ota)
    return SlewingOta(ota, True, discretise_slewing(figures, WIDE, clock, ota.per_volt, ota.unit))


def slewing_ota_step(c: SlewingOta, state: Any, fast_v: float, other_v: float) -> tuple[Any, float]:
    """One step of `slewing_ota_equations`. The state is y and f."""
    if not c.slews:
        return state, ota_output(c.ota, fast_v - other_v)
    slewed, before = state
    half_other = 0.5 * c.ota.per_volt * other_v
    rise = slewing_rise(c.slewing, True, fast_v * c.ota.per_volt - half_other - slewed, before)
    steered = saturated(True, slewed + rise - half_other, 0.0)
    bent = c.slewing.bend * (steered * steered - before * before)
    return (slewed + rise, steered), c.ota.unit * steered + c.slewing.lead * rise + bent
