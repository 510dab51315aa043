"""One OTA, from a voltage to a current.

current = limit curve(x / range) + offset
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from analogfe.behaviours.base import AnalogBehaviour
from analogfe.behaviours.clock import Clock, NoiseScales, with_noise
from analogfe.behaviours.saturation import Curve, Ota, discretise_ota, ota_output
from analogfe.circuit import Noise, Signal, Value


class TransconductorFigures(NamedTuple):
    """The figures of the equation above."""

    limit_a: Value
    range_v: Value
    offset_a: Value = 0.0
    balance: Value = 1.0  # a nulling current over the one that would cancel the offset, for sizing and trimming
    output_noise: Noise = Noise()


class _Coefficients(NamedTuple):
    ota: Ota
    offset_a: Value
    noise: NoiseScales


@dataclass(frozen=True, kw_only=True, eq=False)
class Transconductance(AnalogBehaviour[TransconductorFigures]):
    """An OTA whose tail current is `limit_a`."""

    noise_sources = (1, 1)

    limit_a: float
    curve: Curve

    def ideal(self, signal: Signal) -> TransconductorFigures:
        return TransconductorFigures(self.limit_a, self.curve.usual_range_v)

    def resting_state(self, figures: TransconductorFigures) -> Sequence[float]:
        return []

    def equations(
        self, figures: TransconductorFigures, state: Sequence[float], x: float
    ) -> tuple[Sequence[float], float]:
        return [], figures.limit_a * self.curve.at(x / figures.range_v) + figures.offset_a

    def discretise(self, figures: TransconductorFigures, clock: Clock) -> tuple[_Coefficients, tuple[()]]:
        ota = discretise_ota(self.curve, self.saturation, figures.range_v, figures.limit_a)
        noise = clock.scales(figures.output_noise)
        return _Coefficients(ota, figures.offset_a, noise), ()

    @staticmethod
    def step(c: _Coefficients, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        return state, with_noise(ota_output(c.ota, x) + c.offset_a, c.noise, white[0], pink[0])

    def noise_and_peak(self, figures: TransconductorFigures) -> tuple[Value, Value]:
        return figures.output_noise.audio_band_rms(), figures.limit_a
