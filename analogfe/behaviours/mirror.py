"""A weighted sum of a channel's current and its neighbour's. Half of it passes a mirror's pole (`lag`).

current = offset + own_gain x + neighbour_gain x_neighbour
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from analogfe.behaviours.base import AnalogBehaviour
from analogfe.behaviours.clock import Clock, NoiseScales
from analogfe.behaviours.lag import MIRROR_SHARE, Lag, discretise_lag, lag_equations, lag_step, slow_mirror
from analogfe.circuit import Noise, Signal, Value


class MirrorFigures(NamedTuple):
    """The figures of the equation above. `rest_a` is the output without a signal, and `peak_a` the largest."""

    own_gain: Value
    neighbour_gain: Value
    offset_a: Value = 0.0
    rest_a: Value = 0.0
    lag_s: Value = 0.0
    peak_a: Value = 0.0
    output_noise: Noise = Noise()


class _Coefficients(NamedTuple):
    lags: bool
    own_gain: Value
    neighbour_gain: Value
    offset_a: Value
    lag: Lag
    noise: NoiseScales


def _output(c: _Coefficients, state: float, amps: float, white: Any, pink: Any) -> tuple[float, float]:
    if c.lags:
        state, amps = lag_step(c.lag, state, amps)
    return state, amps + c.noise.flicker * pink[0] + c.noise.white * white[0]


@dataclass(frozen=True, kw_only=True, eq=False)
class CurrentCopy(AnalogBehaviour[MirrorFigures]):
    """A copy of the channel's own current."""

    noise_sources = (1, 1)
    parasitic_figures = ("lag_s",)

    def ideal(self, signal: Signal) -> MirrorFigures:
        return MirrorFigures(own_gain=1.0, neighbour_gain=0.0)

    def resting_state(self, figures: MirrorFigures) -> Sequence[float]:
        return [figures.rest_a]

    def equations(self, figures: MirrorFigures, state: Sequence[float], x: Any) -> tuple[Sequence[float], float]:
        return lag_equations(figures.lag_s, MIRROR_SHARE, state[0], figures.offset_a + figures.own_gain * x)

    def discretise(self, figures: MirrorFigures, clock: Clock) -> tuple[_Coefficients, Value]:
        coefficients = _Coefficients(
            lags=self.parasitics,
            own_gain=figures.own_gain,
            neighbour_gain=figures.neighbour_gain,
            offset_a=figures.offset_a,
            lag=discretise_lag(figures.lag_s, clock, MIRROR_SHARE),
            noise=clock.scales(figures.output_noise),
        )
        return coefficients, figures.rest_a

    @staticmethod
    def step(c: _Coefficients, state: float, x: Any, white: Any, pink: Any) -> tuple[float, float]:
        return _output(c, state, c.offset_a + c.own_gain * x, white, pink)

    def noise_and_peak(self, figures: MirrorFigures) -> tuple[Value, Value]:
        return figures.output_noise.audio_band_rms(), figures.peak_a

    def limits(self, figures: MirrorFigures, signal: Signal) -> list[str]:
        return slow_mirror(figures.lag_s, signal)


class CurrentDifference(CurrentCopy):
    """The channel's own current less its neighbour's. Its input is that pair."""

    def ideal(self, signal: Signal) -> MirrorFigures:
        return MirrorFigures(own_gain=1.0, neighbour_gain=-1.0)

    def equations(self, figures: MirrorFigures, state: Sequence[float], x: Any) -> tuple[Sequence[float], float]:
        amps = figures.offset_a + figures.own_gain * x[0] + figures.neighbour_gain * x[1]
        return lag_equations(figures.lag_s, MIRROR_SHARE, state[0], amps)

    @staticmethod
    def step(c: _Coefficients, state: float, x: Any, white: Any, pink: Any) -> tuple[float, float]:
        return _output(c, state, c.offset_a + c.own_gain * x[0] + c.neighbour_gain * x[1], white, pink)
