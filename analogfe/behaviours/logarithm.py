"""Stages that work on the logarithm of a current. The current passes a `diode`, and n octaves above the anchor give

    volts = offset + octave n + bend n²

A level then follows those volts through an OTA and a capacitor, and a power law takes their scaled exponential:

    level:      d(held)/dt = 2π corner range curve((volts - held) / range),  output = gain held
    power law:  output = middle 2^(exponent range curve(volts / range) / octave)

A power law's output passes another `diode`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from analogfe.behaviours.base import AnalogBehaviour
from analogfe.behaviours.clock import Clock, NoiseScales, with_noise
from analogfe.behaviours.diode import diode_slope, diode_step
from analogfe.behaviours.fastmath import exp2, log2
from analogfe.behaviours.saturation import Curve, Ota, discretise_ota, ota_output
from analogfe.circuit import Noise, Signal, Value

LOG_SPAN_A = (20e-12, 20e-9)  # the currents over which the figures describe the circuit
_IDEAL_OCTAVE_V = 0.02  # U_T ln 2 is 18 mV, and a source-driven transistor takes a little more
_LEAST_A = 1e-13
_LEAST_NOISY_SHARE = 0.01  # of the input, so that shot noise cannot make it negative
_PARASITIC_FIGURES = ("bend_v", "input_c")


class Logarithm(NamedTuple):
    """The figures of the first equation above."""

    anchor_a: Value
    octave_v: Value = _IDEAL_OCTAVE_V
    bend_v: Value = 0.0
    offset_v: Value = 0.0
    input_rest_a: Value = 0.0
    input_c: Value = 0.0  # the input's capacitance times its slope voltage
    shot_noise: Noise = Noise()  # per ampere of input
    ota_noise: Noise = Noise()  # of the OTA that it drives, in volts

    @property
    def rest_a(self) -> Value:
        """The input without a signal, kept above zero."""
        return np.maximum(self.input_rest_a, _LEAST_A)

    @property
    def rest_v(self) -> Value:
        return self.volts(self.rest_a)

    def volts(self, amps: Value) -> Value:
        octaves = np.log2(amps / self.anchor_a)
        return self.offset_v + octaves * (self.octave_v + self.bend_v * octaves)

    def slope_a_per_s(self, amps: float, fed_a: float) -> float:
        return amps * diode_slope(self.input_c, amps, fed_a)


class _LogarithmCoefficients(NamedTuple):
    """Currents are in units of the anchor."""

    has_diode: bool
    per_amp: Value
    diode_per_unit: Value
    octave_v: Value
    bend_v: Value
    offset_v: Value
    shot_white: Value
    noise: NoiseScales


def _discretise_logarithm(figures: Logarithm, has_diode: bool, clock: Clock) -> tuple[_LogarithmCoefficients, Value]:
    coefficients = _LogarithmCoefficients(
        has_diode=has_diode,
        per_amp=1 / figures.anchor_a,
        diode_per_unit=figures.anchor_a * clock.step_s / figures.input_c if has_diode else 0.0,
        octave_v=figures.octave_v,
        bend_v=figures.bend_v,
        offset_v=figures.offset_v,
        shot_white=clock.white(figures.shot_noise.white / figures.anchor_a),
        noise=clock.scales(figures.ota_noise),
    )
    return coefficients, figures.rest_a / figures.anchor_a


def _logarithm_step(c: _LogarithmCoefficients, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
    x = max(x, _LEAST_A) * c.per_amp
    x = max(x + c.shot_white * white[0] * math.sqrt(x), _LEAST_NOISY_SHARE * x)
    if c.has_diode:
        x = state = diode_step(c.diode_per_unit, state, x)
    octaves = log2(x)
    return state, with_noise(c.offset_v + octaves * (c.octave_v + c.bend_v * octaves), c.noise, white[1], pink[0])


class _Coefficients(NamedTuple):
    logarithm: _LogarithmCoefficients
    ota: Ota
    output_scale: Value


class LevelFigures(NamedTuple):
    """The figures of a level."""

    logarithm: Logarithm
    corner_hz: Value
    range_v: Value
    gain: Value = 1.0


@dataclass(frozen=True, kw_only=True, eq=False)
class LogLevel(AnalogBehaviour[LevelFigures]):
    """A current's logarithm as a voltage, which is zero at `anchor_a`, smoothed over `tau_s`."""

    noise_sources = (2, 1)
    parasitic_figures = _PARASITIC_FIGURES

    curve: Curve
    anchor_a: float
    tau_s: float

    def ideal(self, signal: Signal) -> LevelFigures:
        return LevelFigures(Logarithm(self.anchor_a), 1 / (2 * np.pi * self.tau_s), self.curve.usual_range_v)

    def resting_state(self, figures: LevelFigures) -> Sequence[float]:
        return figures.logarithm.rest_a, figures.logarithm.rest_v

    def equations(self, figures: LevelFigures, state: Sequence[float], x: float) -> tuple[Sequence[float], float]:
        amps, held_v = state
        steered = self.curve.at((figures.logarithm.volts(amps) - held_v) / figures.range_v)
        held_slope = 2 * np.pi * figures.corner_hz * figures.range_v * steered
        return (figures.logarithm.slope_a_per_s(amps, x), held_slope), figures.gain * held_v

    def discretise(self, figures: LevelFigures, clock: Clock) -> tuple[_Coefficients, tuple[Value, Value]]:
        logarithm, diode_rest = _discretise_logarithm(figures.logarithm, self.parasitics, clock)
        closing = -np.expm1(-2 * np.pi * figures.corner_hz * clock.step_s)
        ota = discretise_ota(self.curve, self.saturation, figures.range_v, closing * figures.range_v)
        coefficients = _Coefficients(logarithm, ota, figures.gain)
        return coefficients, (diode_rest, figures.logarithm.rest_v)

    @staticmethod
    def step(c: _Coefficients, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        diode, volts = _logarithm_step(c.logarithm, state[0], x, white, pink)
        held = state[1] + ota_output(c.ota, volts - state[1])
        return (diode, held), c.output_scale * held

    def settle_s(self, signal: Signal) -> float:
        return 10 * self.tau_s

    def noise_and_peak(self, figures: LevelFigures) -> tuple[Value, Value]:
        logarithm = figures.logarithm
        shot_white = logarithm.shot_noise.white / logarithm.rest_a * (logarithm.octave_v / math.log(2)) ** 2
        noise = Noise(shot_white + logarithm.ota_noise.white, logarithm.ota_noise.flicker)
        return noise.lowpass_rms(figures.corner_hz), figures.range_v


class PowerLawFigures(NamedTuple):
    """The figures of a power law. `middle_a` is its output for an input at the anchor."""

    logarithm: Logarithm
    exponent: Value
    middle_a: Value
    range_v: Value
    output_c: Value = 0.0  # the output diode's capacitance times its slope voltage

    @property
    def most_octaves(self) -> Value:
        """What the scaling OTA's whole tail current gives."""
        return self.exponent / self.logarithm.octave_v * self.range_v


class _PowerLawCoefficients(NamedTuple):
    """The output is in units of `middle_a` until it is scaled."""

    logarithm: _LogarithmCoefficients
    ota: Ota
    diode_per_unit: Value
    output_scale: Value


@dataclass(frozen=True, kw_only=True, eq=False)
class LogPowerLaw(AnalogBehaviour[PowerLawFigures]):
    """middle × (input / anchor) ^ exponent."""

    noise_sources = (2, 1)
    parasitic_figures = (*_PARASITIC_FIGURES, "output_c")

    curve: Curve
    anchor_a: float
    exponent: float
    middle_a: float

    def ideal(self, signal: Signal) -> PowerLawFigures:
        return PowerLawFigures(Logarithm(self.anchor_a), self.exponent, self.middle_a, self.curve.usual_range_v)

    def _power(self, figures: PowerLawFigures, amps: Value) -> Value:
        """The output over `middle_a`, for a steady input."""
        z = figures.logarithm.volts(amps) / figures.range_v
        return 2 ** (figures.most_octaves * (self.curve.at(z) if self.saturation else z))

    def resting_state(self, figures: PowerLawFigures) -> Sequence[float]:
        return figures.logarithm.rest_a, self._power(figures, figures.logarithm.rest_a)

    def equations(self, figures: PowerLawFigures, state: Sequence[float], x: float) -> tuple[Sequence[float], float]:
        amps, power = state
        power_slope = power * diode_slope(figures.output_c / figures.middle_a, power, self._power(figures, amps))
        return (figures.logarithm.slope_a_per_s(amps, x), power_slope), figures.middle_a * power

    def discretise(self, figures: PowerLawFigures, clock: Clock) -> tuple[_PowerLawCoefficients, tuple[Value, ...]]:
        logarithm, diode_rest = _discretise_logarithm(figures.logarithm, self.parasitics, clock)
        coefficients = _PowerLawCoefficients(
            logarithm=logarithm,
            ota=discretise_ota(self.curve, self.saturation, figures.range_v, figures.most_octaves),
            diode_per_unit=figures.middle_a * clock.step_s / figures.output_c if self.parasitics else 0.0,
            output_scale=figures.middle_a / 2,
        )
        return coefficients, (diode_rest, self._power(figures, figures.logarithm.rest_a))

    @staticmethod
    def step(c: _PowerLawCoefficients, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        diode, before = state
        diode, volts = _logarithm_step(c.logarithm, diode, x, white, pink)
        power = exp2(ota_output(c.ota, volts))
        if c.logarithm.has_diode:
            power = diode_step(c.diode_per_unit, before, power)
        # The next stage takes a diode's current for its mean over the step, and would otherwise lead by half of one.
        return (diode, power), c.output_scale * (before + power)
