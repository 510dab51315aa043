"""Low-pass filters for positive currents, made of log-domain poles. Each pole is

    tau d(output)/dt + output = gain × input

Its noise is on a capacitor that holds the logarithm of the output, and so scales with the signal.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from analogfe.behaviours.base import AnalogBehaviour, StepLimit, slow_limit
from analogfe.behaviours.clock import Clock, NoiseScales
from analogfe.behaviours.diode import diode_slope, diode_step
from analogfe.behaviours.fastmath import rough_sqrt
from analogfe.circuit import Noise, Signal, Value

ENVELOPE_POLES = 3
_STEPS_PER_RIPPLE = 128
_MOST_STEP_PER_POLE = 0.5
_MOST_LAG_PER_TAU = 0.08  # `benchmarks/constants.py region` shows the errors beyond it


def pole_slope(corner_hz: float, output_a: float, driven_a: float) -> float:
    """d(output)/dt, where `driven_a` is the gain times the input."""
    return 2 * math.pi * corner_hz * (driven_a - output_a)


def pole_step(output: float, decay: float, drive: float, x: float) -> float:
    """A pole's output a step on. It loses the share `decay` of itself, and gains the share `drive` of `x`."""
    return output - output * decay + drive * x


def pull_hz(corner_hz: Value, gain: Value, poles: int) -> Value:
    """What a filter's pull current alone sets. Its push current trades each pole's corner against the gain."""
    return corner_hz * gain ** (0.5 / poles)


class SmootherFigures(NamedTuple):
    """One pole, and then a short linear lag. Its gain is gain × droop × (1 + excess (√input - √output))."""

    corner_hz: Value
    gain: Value = 1.0
    rest_a: Value = 0.0
    lag_s: Value = 0.0  # of the level shifter, which runs on the same small bias
    peak_a: Value = 0.0
    droop: Value = 1.0  # the gain at a working current over that at rest: the loop's drains move with the level
    excess: Value = 0.0  # per √A: how far ln(current) falls behind the gate, on leaving weak inversion
    relative_noise: Noise = Noise()

    @property
    def pull_hz(self) -> Value:
        return pull_hz(self.corner_hz, self.gain, 1)


class _SmootherCoefficients(NamedTuple):
    has_parasitics: bool
    lag_closing: Value
    decay: Value
    drive: Value
    excess: Value
    noise: NoiseScales


@dataclass(frozen=True, kw_only=True, eq=False)
class LogSmoother(AnalogBehaviour[SmootherFigures]):
    """A one-pole smoother. `steps_per_tau` is the fewest steps that its ripple allows."""

    noise_sources = (1, 1)
    parasitic_figures = ("rest_a", "lag_s", "droop", "excess")

    tau_s: float
    steps_per_tau: float

    def ideal(self, signal: Signal) -> SmootherFigures:
        return SmootherFigures(1 / (2 * np.pi * self.tau_s))

    def resting_state(self, figures: SmootherFigures) -> Sequence[float]:
        return figures.rest_a, figures.rest_a

    def equations(self, figures: SmootherFigures, state: Sequence[float], x: float) -> tuple[Sequence[float], float]:
        held_a, output_a = state
        # The input diode carries the peaks and the output only their mean, so the diode is the less exponential.
        gain = figures.gain * figures.droop * (1 + figures.excess * (math.sqrt(x) - math.sqrt(held_a)))
        return (pole_slope(figures.corner_hz, held_a, gain * x), (held_a - output_a) / figures.lag_s), output_a

    def discretise(self, figures: SmootherFigures, clock: Clock) -> tuple[_SmootherCoefficients, tuple[Value, ...]]:
        decay = -np.expm1(-2 * np.pi * figures.corner_hz * clock.step_s)
        drive = decay * figures.gain * figures.droop
        coefficients = _SmootherCoefficients(
            has_parasitics=self.parasitics,
            lag_closing=1 / (1 + figures.lag_s / clock.step_s),
            decay=decay,
            drive=drive,
            excess=drive * figures.excess,
            noise=clock.scales(figures.relative_noise, decay),
        )
        return coefficients, (figures.rest_a, figures.rest_a)

    @staticmethod
    def step(c: _SmootherCoefficients, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        held, output = state
        drive = c.drive + c.excess * (rough_sqrt(x) - rough_sqrt(held)) if c.has_parasitics else c.drive
        held = pole_step(held, c.decay - c.noise.flicker * pink[0] - c.noise.white * white[0], drive, x)
        if not c.has_parasitics:
            return (held, output), held
        output += c.lag_closing * (held - output)
        return (held, output), output

    def step_limits(self, figures: SmootherFigures, signal: Signal, input_rms: float) -> list[StepLimit]:
        tau_s = 1 / (2 * np.pi * figures.corner_hz)
        # A short tau passes the channel's ripple, which a step's delay moves.
        cycle_s = 1 / np.maximum(signal.frequency_hz, 1 / tau_s / self.steps_per_tau)
        longest_s = np.maximum(tau_s / self.steps_per_tau, cycle_s / _STEPS_PER_RIPPLE)
        return [StepLimit("its ripple", "raise tau", longest_s), slow_limit("its decay", "lower tau", tau_s)]

    def settle_s(self, signal: Signal) -> float:
        return 8 * self.tau_s

    def limits(self, figures: SmootherFigures, signal: Signal) -> list[str]:
        if np.any(2 * np.pi * figures.corner_hz * figures.lag_s > _MOST_LAG_PER_TAU):
            return ["its loop transistors lag by over 8 % of tau; raise the capacitor or shrink the loop"]
        return []

    def noise_and_peak(self, figures: SmootherFigures) -> tuple[Value, Value]:
        return figures.rest_a * figures.relative_noise.lowpass_rms(figures.corner_hz), figures.peak_a


class EnvelopeFigures(NamedTuple):
    """An input `diode`, three poles, and an output diode. The first pole is driven by gain × input + offset."""

    poles_hz: Value  # on a first axis
    gain: Value = 1.0
    offset_a: Value = 0.0
    rest_a: Value = 0.0
    input_c: Value = 0.0  # a diode's capacitance times its slope voltage
    output_c: Value = 0.0
    peak_a: Value = 0.0
    shot_noise: Noise = Noise()  # per ampere of output
    relative_noise: Noise = Noise()

    @property
    def pull_hz(self) -> Value:
        return pull_hz(self.poles_hz.mean(axis=0), self.gain, ENVELOPE_POLES)

    @property
    def input_rest_a(self) -> Value:
        return (self.rest_a - self.offset_a) / self.gain


class _EnvelopeCoefficients(NamedTuple):
    has_diodes: bool
    input_per_amp: Value
    output_per_amp: Value
    decays: tuple[Value, ...]
    gain: Value
    offset_a: Value
    shot_white: Value
    noise: NoiseScales


@dataclass(frozen=True, kw_only=True, eq=False)
class LogEnvelopeFilter(AnalogBehaviour[EnvelopeFigures]):
    """Three equal poles in a row, together 3 dB down at `corner_hz`."""

    noise_sources = (2, 1)
    parasitic_figures = ("offset_a", "rest_a", "input_c", "output_c")

    corner_hz: float
    settling_s: float

    @property
    def pole_hz(self) -> float:
        """The corner of each pole."""
        return self.corner_hz / math.sqrt(2 ** (1 / ENVELOPE_POLES) - 1)

    def ideal(self, signal: Signal) -> EnvelopeFigures:
        return EnvelopeFigures(poles_hz=np.full((ENVELOPE_POLES, 1, 1), self.pole_hz))

    def resting_state(self, figures: EnvelopeFigures) -> Sequence[float]:
        return figures.input_rest_a, *[figures.rest_a] * (ENVELOPE_POLES + 1)

    def equations(self, figures: EnvelopeFigures, state: Sequence[float], x: float) -> tuple[Sequence[float], float]:
        entered_a, *poles_a, output_a = state
        driven_a = [figures.gain * entered_a + figures.offset_a, *poles_a[:-1]]
        return [
            entered_a * diode_slope(figures.input_c, entered_a, x),
            *map(pole_slope, figures.poles_hz, poles_a, driven_a),
            output_a * diode_slope(figures.output_c, output_a, poles_a[-1]),
        ], output_a

    def discretise(self, figures: EnvelopeFigures, clock: Clock) -> tuple[_EnvelopeCoefficients, tuple[Value, ...]]:
        coefficients = _EnvelopeCoefficients(
            has_diodes=self.parasitics,
            input_per_amp=clock.step_s / figures.input_c if self.parasitics else 0.0,
            output_per_amp=clock.step_s / figures.output_c if self.parasitics else 0.0,
            decays=tuple(clock.lag(1 / (2 * np.pi * figures.poles_hz))),
            gain=figures.gain,
            offset_a=figures.offset_a,
            shot_white=clock.white(figures.shot_noise.white),
            noise=clock.scales(figures.relative_noise),
        )
        return coefficients, tuple(self.resting_state(figures))

    @staticmethod
    def step(c: _EnvelopeCoefficients, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        entered, first, second, third, output = state
        entered = diode_step(c.input_per_amp, entered, max(x, 0.0)) if c.has_diodes else max(x, 0.0)
        first = pole_step(first, c.decays[0], c.decays[0], max(c.gain * entered + c.offset_a, 0.0))
        # The three poles' noise enters together, at the middle one.
        noisy = first * (1.0 + c.noise.white * white[1] + c.noise.flicker * pink[0])
        second = pole_step(second, c.decays[1], c.decays[1], noisy)
        third = pole_step(third, c.decays[2], c.decays[2], second)
        output = diode_step(c.output_per_amp, output, third) if c.has_diodes else third
        return (entered, first, second, third, output), output + c.shot_white * white[0] * math.sqrt(output)

    def step_limits(self, figures: EnvelopeFigures, signal: Signal, input_rms: float) -> list[StepLimit]:
        poles_s = 1 / (2 * np.pi * figures.poles_hz)
        return [
            StepLimit("its filter", "lower margin or the modulation edges", _MOST_STEP_PER_POLE * poles_s.min(axis=0)),
            slow_limit("its filter", "raise margin, or lower sample_rate", poles_s.max(axis=0)),
        ]

    def settle_s(self, signal: Signal) -> float:
        return self.settling_s

    def noise_and_peak(self, figures: EnvelopeFigures) -> tuple[Value, Value]:
        return np.sqrt(figures.rest_a) * figures.shot_noise.lowpass_rms(self.corner_hz), figures.peak_a
