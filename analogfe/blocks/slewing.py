"""What a wide OTA does with an input that moves faster than its bias can charge the nets under its pair.

Those nets follow the input x as a source follower does: quickly upwards, but downwards only as fast as the current J
in the input's branch empties them. With y as the input that they stand for, and f as the OTA's output over its tail,

    lag dy/dt = knee J (exp((x - y) / knee) - 1)        J = (1 + f) (2 + f) / 2, which is 1 at rest
    output    = f + (lag + bend f) dy/dt / range        f = wide_ota((y - other input) / range)

Small signals pass unchanged. Loud, fast ones lift the mean of y, so the OTA demodulates them: a filter at 180 Hz hears
the pitch of a vowel's formants. No figure here is fitted; `measure` reads them off the operating point.
"""

import math
from typing import NamedTuple

import numpy as np

from analogfe.blocks.base import StepLimit
from analogfe.blocks.cells import WIDE_SCALE, diode_charge
from analogfe.blocks.devices import Value
from analogfe.blocks.signals import Clock, Signal
from analogfe.blocks.solver import Cell

_BRANCH_SLOPE = 1.5  # dJ/df at rest
_BRANCH_CURVATURE = 1.25  # -d²(ln J)/df² at rest
_MOST_STEP_TIMES_LAG_S2 = 4.5e-9  # at 16 kHz, a pole under 2.2 kHz takes two steps a sample
_FINE_STEP_S = 8e-6  # enough for any lag
_MOST_STEP_PER_LAG = 300.0  # a shorter lag changes nothing, and float32 would lose it


class Figures(NamedTuple):
    """The figures of the equations above."""

    lag_s: Value
    knee_v: Value
    bend_s: Value


class Coefficients(NamedTuple):
    """Voltages are in the caller's unit, and outputs in that of `scaled_wide_ota` times the caller's weight."""

    half_knee: Value = 0.0
    pace: Value = 0.0
    lead: Value = 0.0
    bend: Value = 0.0


def measure(cell: Cell, ota: str, range_v: Value) -> Figures:
    """The figures of the wide OTA of this name."""
    plus, under = f"{ota}_plus", f"{ota}_under_plus"
    # How far each net moves per volt of input. A source follows its gate by gm / gs.
    mean = cell.gm(plus) / cell.gs(plus) / 2
    apart = cell.gm(plus) / (cell.gs(plus) + cell.gm(under)) / 2
    following = cell.gm(under) / cell.gs(under)
    swings = {"left": mean + apart, "right": mean - apart, "bump": following * (mean + apart)}
    farads = {net: cell.grounded_f(f"{ota}_{net}") for net in (*swings, "common")}
    mirror_c = diode_charge(cell, f"{ota}_load", cell.capacitance_f(f"{ota}_diode"))
    # The tail's share that charges the common net is steered by f, and the mirror's charge goes with ln J.
    bend_c = (farads["common"] + farads["bump"]) * following * mean * range_v + _BRANCH_CURVATURE * mirror_c
    return Figures(
        lag_s=sum(farads[net] * swing for net, swing in swings.items()) / cell.gm(plus),  # the tail empties `common`
        knee_v=cell.amps(plus) / cell.gm(plus),
        bend_s=bend_c / cell.amps(f"{ota}_tail"),
    )


def step_limit(lag_s: Value, signal: Signal) -> StepLimit:
    """A slow OTA rectifies all of speech, which may then be most of its output. That needs the peaks resolved."""
    longest_s = np.maximum(_MOST_STEP_TIMES_LAG_S2 / lag_s, max(_FINE_STEP_S, 1 / (8 * signal.rate_hz)))
    return StepLimit("the slewing of its input OTA", "raise low", longest_s)


def discretise(figures: Figures, clock: Clock, per_volt: Value, weight: Value) -> Coefficients:
    """Coefficients for voltages times `per_volt`, and for outputs times `weight`.

    An implicit step has a closed form if exp(u) - 1 gives way to a hyperbola, u / (1 - u). With a `share` of the lag
    and 2 share² of the knee, the two rectify alike to second order. A share of 3/4 matches the third order too. A step
    longer than the lag smooths the input by itself, and there 1/2 is the share that keeps the fastest fall.
    """
    lag_s = np.maximum(figures.lag_s, clock.step_s / _MOST_STEP_PER_LAG)
    share = 0.5 + 0.25 * np.exp(-clock.step_s / lag_s)
    knee, lag_steps = 2 * share**2 * figures.knee_v * per_volt, share * lag_s / clock.step_s
    bend_s = figures.bend_s + _BRANCH_SLOPE * (1 - share) * figures.lag_s  # makes up for the rest of the lag
    return Coefficients(
        half_knee=knee / 2,
        pace=knee / lag_steps / (2 * WIDE_SCALE**2),
        lead=weight * lag_steps,
        bend=weight * bend_s / (2 * WIDE_SCALE * clock.step_s),
    )


def rise(c: Coefficients, ahead: float, output: float) -> float:
    """How far y moves in a step, if the input is `ahead` of it and `scaled_wide_ota` last gave `output`."""
    fastest_fall = c.pace * (output * output + (3.0 * WIDE_SCALE * output + 2.0 * WIDE_SCALE * WIDE_SCALE))
    middle = c.half_knee + 0.5 * (fastest_fall - ahead)
    return math.sqrt(middle * middle + fastest_fall * ahead) - middle
