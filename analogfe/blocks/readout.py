"""Sampling and ADCs. They have no netlist: their power comes from stated figures of merit."""

import math
from typing import Annotated, Any, ClassVar, NamedTuple

from pydantic import Field

from analogfe.behaviours import Clock
from analogfe.behaviours.fastmath import floor, log2
from analogfe.blocks.base import Block, register
from analogfe.circuit import DIODE, LOGARITHM, NUMBER, SINK, Port, Signal, Value
from analogfe.units import Amperes, Seconds, Unit

_LOG10_OF_2 = math.log10(2)


class Conversion(NamedTuple):
    """The figures of a converter, which its step uses as they are."""

    quantises: bool
    saturates: bool
    per_amp: Value
    top: Value  # the largest output
    step: Value


def _converted(c: Conversion, level: float) -> float:
    if c.saturates:
        level = min(level, c.top)
    return floor(level / c.step + 0.5) * c.step if c.quantises else level


class Converter(Block):
    """Samples each channel's current once a frame, and rounds it."""

    takes = (SINK, DIODE)
    gives: ClassVar[Port]

    frame: Seconds = Field(8e-3, description="time between samples")
    bits: int = Field(8, ge=1, le=16, description="ADC resolution")
    step_energy: Annotated[float, Unit("J", 0, 1e-9)] = Field(50e-15, description="per ADC level and sample (assumed)")

    def output(self, source: Signal, channels: int) -> Signal:
        samples = max(1, round(self.frame * source.rate_hz))
        return Signal(self.gives, source.frequency_hz, source.rate_hz / samples, decimation=samples)

    def discretise(self, figures: Conversion, clock: Clock) -> tuple[Conversion, tuple[()]]:
        return figures, ()

    def estimated_w(self, signal: Signal, supply_v: float) -> float:
        return signal.channels * self.step_energy * 2**self.bits * signal.rate_hz

    def _conversion(self, unit_a: float, top: float) -> Conversion:
        return Conversion(self.noise, self.saturation, 1 / unit_a, top, top / (2**self.bits - 1))


@register
class Readout(Converter):
    """Once a frame, log10(1 + current / floor), rounded by an ADC. Its `noise` is that rounding."""

    kind = "readout"
    gives = LOGARITHM

    floor: Amperes = Field(10e-12, description="current added before the logarithm")
    decades: Annotated[float, Unit("", 0.5, 8)] = Field(3.5, description="ADC range above the floor")
    log_bias: Amperes = Field(1e-9, description="each channel's log amplifier (assumed)")

    def ideal(self, signal: Signal) -> Conversion:
        return self._conversion(self.floor, self.decades)

    @staticmethod
    def step(c: Conversion, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        return state, _converted(c, _LOG10_OF_2 * log2(1.0 + max(x, 0.0) * c.per_amp))

    def estimated_w(self, signal: Signal, supply_v: float) -> float:
        return super().estimated_w(signal, supply_v) + signal.channels * self.log_bias * supply_v


@register
class Adc(Converter):
    """Once a frame, a current as a share of full scale. Its `noise` is the rounding."""

    kind = "adc"
    gives = NUMBER

    frame: Seconds = Field(4e-3, description="time between samples")
    full_scale: Amperes = Field(2e-9, description="the current that reads 1")

    def ideal(self, signal: Signal) -> Conversion:
        return self._conversion(self.full_scale, 1.0)

    @staticmethod
    def step(c: Conversion, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        return state, _converted(c, x * c.per_amp)
