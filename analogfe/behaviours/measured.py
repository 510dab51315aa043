"""Filters whose figures were all measured on a user's circuit. Their gain may be large, small or negative.

The band-pass filter is that of `bandpass` at unity gain. Its output is scaled, and in place of a mirror's lag it has a
zero, such as a capacitor from input to output gives:

    output = gain (band - lag d(band)/dt) + offset

The low-pass filter is a follower-integrator, as in Mead (1989), with its output scaled and limited:

    dy/dt = 2π corner range tanh((x - y) / range)        output = gain swing tanh(y / swing) + offset
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from analogfe.behaviours.bandpass import BandpassFigures, BandpassFilter
from analogfe.behaviours.base import LEAST_STEPS_PER_CYCLE, AnalogBehaviour, StepLimit, slow_limit
from analogfe.behaviours.clock import Clock, NoiseScales, with_noise
from analogfe.behaviours.fastmath import tanh
from analogfe.behaviours.lag import Lag
from analogfe.behaviours.saturation import WIDE
from analogfe.circuit import Noise, Signal, Value

_RETUNE = "change the parameters that tune it, or sample_rate"
# A lag that closes its whole error each step gives a slope that is half a step late. This one's is a quarter late.
_OVERCLOSING = 4 / 3


def compression_per_range(q: Value) -> Value:
    """The peak of a tone at the centre that loses 1 dB in the band-pass filter, over its range.

    Each OTA is taken to have its gain for the fundamental. As the loop's two lose gain, the centre moves off the tone.
    """
    kept, peaks = 10 ** (-1 / 20), np.linspace(0.05, 6, 120)
    sine = np.sin(np.linspace(0, np.pi, 32, endpoint=False))

    def gain(peak: Value) -> Value:
        return 2 * np.mean(WIDE.at(peak[:, None] * sine) * sine, axis=1) / peak

    detuning = np.sqrt(kept**-2 - 1)  # which is also the input OTA's swing over the output's
    inverse_q = (1 - gain(peaks) * gain(gain(peaks) * peaks)) / (detuning * gain(detuning * peaks))
    return np.interp(1 / q, inverse_q, peaks) / kept


@dataclass(frozen=True, kw_only=True, eq=False)
class MeasuredBandpass(BandpassFilter):
    """`alone` has the figures of the typical circuit without a load. Ranges and noise are those at the input."""

    alone: BandpassFigures

    def ideal(self, signal: Signal) -> BandpassFigures:
        return self.alone

    def equations(self, figures: BandpassFigures, state: Sequence[float], x: float) -> tuple[Sequence[float], float]:
        # Nothing slews, so the state that would lag the input is the input.
        band, low, _, lagged = state
        unity = figures._replace(gain=1.0, offset_v=0.0, lag_s=0.0, slewing=figures.slewing._replace(knee_v=1.0))
        slopes, output_v = super().equations(unity, (band, low, x - band / 2, lagged), x)
        return slopes, figures.gain * (output_v - figures.lag_s * slopes[0]) + figures.offset_v

    def discretise(self, figures: BandpassFigures, clock: Clock) -> tuple[Any, tuple[float, ...]]:
        coefficients, state = super().discretise(figures._replace(gain=1.0, lag_s=0.0), clock)
        zero = Lag(_OVERCLOSING, _OVERCLOSING * figures.lag_s / clock.step_s)
        return coefficients._replace(unit_v=coefficients.unit_v * figures.gain, lags=True, lag=zero), state

    def step_limits(self, figures: BandpassFigures, signal: Signal, input_rms: float) -> list[StepLimit]:
        limits = super().step_limits(figures, signal, input_rms)
        return [replace(limit, remedy=_RETUNE) if limit.part.endswith("channel") else limit for limit in limits]

    def settle_s(self, signal: Signal) -> float:
        centre_hz, bandwidth_hz = self.alone.centre_hz, self.alone.bandwidth_hz
        slowest_hz = np.minimum(bandwidth_hz / 2, centre_hz**2 / bandwidth_hz)  # below a Q of 0.5, the poles part
        return 5 / (2 * np.pi * float(slowest_hz.min()))

    def noise_and_peak(self, figures: BandpassFigures) -> tuple[Value, Value]:
        rms_v, peak_v = super().noise_and_peak(figures._replace(gain=1.0))
        return rms_v * np.abs(figures.gain), peak_v * np.abs(figures.gain)

    def largest_output(self, figures: BandpassFigures, input_level: float) -> float:
        return super().largest_output(figures, input_level) * float(np.max(np.abs(figures.gain)))


class LowpassFigures(NamedTuple):
    """The figures of the equations above. `range_v` and `swing_v` are at the input."""

    corner_hz: Value
    gain: Value
    range_v: Value
    swing_v: Value
    offset_v: Value
    input_noise: Noise


class _Coefficients(NamedTuple):
    saturates: bool
    per_range: Value
    closing_v: Value
    per_swing: Value
    output_v: Value
    offset_v: Value
    noise: NoiseScales


@dataclass(frozen=True, kw_only=True, eq=False)
class MeasuredLowpass(AnalogBehaviour[LowpassFigures]):
    """`alone` has the figures of the typical circuit without a load."""

    noise_sources = (1, 1)

    alone: LowpassFigures

    def ideal(self, signal: Signal) -> LowpassFigures:
        return self.alone

    def resting_state(self, figures: LowpassFigures) -> Sequence[float]:
        return (0.0,)

    def equations(self, figures: LowpassFigures, state: Sequence[float], x: float) -> tuple[Sequence[float], float]:
        (y,) = state
        slope = 2 * np.pi * figures.corner_hz * figures.range_v * np.tanh((x - y) / figures.range_v)
        return (slope,), figures.gain * figures.swing_v * np.tanh(y / figures.swing_v) + figures.offset_v

    def discretise(self, figures: LowpassFigures, clock: Clock) -> tuple[_Coefficients, float]:
        closing = clock.lag(1 / (2 * np.pi * figures.corner_hz))
        coefficients = _Coefficients(
            saturates=self.saturation,
            per_range=1 / figures.range_v,
            closing_v=closing * figures.range_v,
            per_swing=1 / figures.swing_v,
            output_v=figures.gain * figures.swing_v,
            offset_v=figures.offset_v,
            noise=clock.scales(figures.input_noise),
        )
        return coefficients, 0.0

    @staticmethod
    def step(c: _Coefficients, state: float, x: float, white: Any, pink: Any) -> tuple[float, float]:
        error = (with_noise(x, c.noise, white[0], pink[0]) - state) * c.per_range
        state += c.closing_v * (tanh(error) if c.saturates else error)
        level = state * c.per_swing
        return state, c.output_v * (tanh(level) if c.saturates else level) + c.offset_v

    def fastest_hz(self, signal: Signal) -> Value:
        # Above its corner a step passes too much, so it must also resolve the sound that it is there to reject.
        return np.maximum(signal.frequency_hz, np.minimum(4 * self.alone.corner_hz[0], signal.rate_hz / 2))

    def step_limits(self, figures: LowpassFigures, signal: Signal, input_rms: float) -> list[StepLimit]:
        limits = [slow_limit("its lowest channel", _RETUNE, 1 / (2 * np.pi * figures.corner_hz))]
        if self.saturation:  # a step must not seem to slew where the circuit follows
            limits.append(StepLimit("its top channel", _RETUNE, 1 / (LEAST_STEPS_PER_CYCLE * figures.corner_hz)))
        return limits

    def settle_s(self, signal: Signal) -> float:
        return 5 / (2 * np.pi * float(self.alone.corner_hz.min()))

    def noise_and_peak(self, figures: LowpassFigures) -> tuple[Value, Value]:
        gain = np.abs(figures.gain)
        return gain * figures.input_noise.lowpass_rms(figures.corner_hz), gain * np.minimum(
            figures.range_v, figures.swing_v
        )

    def largest_output(self, figures: LowpassFigures, input_level: float) -> float:
        level = np.minimum(input_level, figures.swing_v) if self.saturation else input_level
        return float(np.max(np.abs(figures.gain) * level))

    def input_limit(self, figures: LowpassFigures) -> float:
        return 2 * float(np.min(np.minimum(figures.range_v, figures.swing_v)))
