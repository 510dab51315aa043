"""A differential pair, whose output passes one pole (`lag`).

current = limit tanh((x - offset) gm / limit)
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from analogfe.behaviours.base import AnalogBehaviour, StepLimit
from analogfe.behaviours.clock import Clock, NoiseScales
from analogfe.behaviours.fastmath import tanh
from analogfe.behaviours.lag import Lag, discretise_lag, lag_equations, lag_step, slow_mirror
from analogfe.behaviours.overdrive import switching_limit
from analogfe.behaviours.saturation import PAIR
from analogfe.circuit import Noise, Signal, Value

_SMOOTH_RMS_PER_RANGE = 0.7  # the usual steps resolve the edges of an input up to this, even after the widest filters
_MOST_SHARPNESS = 64.0  # enough for a perfect square wave


class CompressorFigures(NamedTuple):
    """The figures of the equation above. `rest_a` is the output without a signal."""

    limit_a: Value
    gm_s: Value
    offset_v: Value = 0.0
    rest_a: Value = 0.0
    lag_s: Value = 0.0
    output_noise: Noise = Noise()


class _Coefficients(NamedTuple):
    lags: bool
    per_volt: Value
    offset: Value
    limit_a: Value
    lag: Lag
    noise: NoiseScales


@dataclass(frozen=True, kw_only=True, eq=False)
class TanhCompressor(AnalogBehaviour[CompressorFigures]):
    """A tanh that levels off at `limit_a`. It compresses even when ideal."""

    noise_sources = (1, 1)
    parasitic_figures = ("lag_s",)

    limit_a: float

    def ideal(self, signal: Signal) -> CompressorFigures:
        return CompressorFigures(self.limit_a, self.limit_a / PAIR.usual_range_v)

    def resting_state(self, figures: CompressorFigures) -> Sequence[float]:
        return [figures.rest_a]

    def equations(self, figures: CompressorFigures, state: Sequence[float], x: float) -> tuple[Sequence[float], float]:
        amps = figures.limit_a * math.tanh((x - figures.offset_v) * figures.gm_s / figures.limit_a)
        return lag_equations(figures.lag_s, 1.0, state[0], amps)

    def discretise(self, figures: CompressorFigures, clock: Clock) -> tuple[_Coefficients, Value]:
        per_volt = figures.gm_s / figures.limit_a
        coefficients = _Coefficients(
            lags=self.parasitics,
            per_volt=per_volt,
            offset=per_volt * figures.offset_v,
            limit_a=figures.limit_a,
            lag=discretise_lag(figures.lag_s, clock),
            noise=clock.scales(figures.output_noise),
        )
        return coefficients, figures.rest_a

    @staticmethod
    def step(c: _Coefficients, state: float, x: float, white: Any, pink: Any) -> tuple[float, float]:
        amps = c.noise.flicker * pink[0] + c.noise.white * white[0] + c.limit_a * tanh(x * c.per_volt - c.offset)
        return lag_step(c.lag, state, amps) if c.lags else (state, amps)

    def fastest_hz(self, signal: Signal) -> Value:
        return signal.frequency_hz

    def step_limits(self, figures: CompressorFigures, signal: Signal, input_rms: float) -> list[StepLimit]:
        # A loud channel is nearly a square wave, and a difference of two neighbours is a train of narrow pulses.
        sharpness = (input_rms * figures.gm_s / figures.limit_a / _SMOOTH_RMS_PER_RANGE) ** (2 / 3)
        return [switching_limit("its switching", np.minimum(sharpness, _MOST_SHARPNESS), signal.frequency_hz, signal)]

    def noise_and_peak(self, figures: CompressorFigures) -> tuple[Value, Value]:
        return figures.output_noise.audio_band_rms(), figures.limit_a

    def limits(self, figures: CompressorFigures, signal: Signal) -> list[str]:
        return slow_mirror(figures.lag_s, signal)
