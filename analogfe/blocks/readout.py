"""Sampling and ADCs. They have no netlist: their power comes from stated figures of merit."""

import math
from dataclasses import replace
from typing import Annotated, Any, ClassVar, NamedTuple

from pydantic import Field

from analogfe.behaviours import Clock
from analogfe.behaviours.fastmath import floor, log2
from analogfe.blocks.base import Block, register
from analogfe.circuit import CURRENT, DIODE, EVENTS, LOGARITHM, NUMBER, SINK, VOLTAGE, Port, Signal, Value
from analogfe.units import Amperes, Seconds, Unit, Volts

_LOG10_OF_2 = math.log10(2)

_Level = Annotated[float, Unit("V", -10, 10)]


class Conversion(NamedTuple):
    """The figures of a converter, which its step uses as they are."""

    quantises: bool
    saturates: bool
    per_unit: Value  # per ampere, volt or hertz
    top: Value  # the largest output
    step: Value
    zero: Value = 0.0  # the input that reads 0


def _converted(c: Conversion, level: float) -> float:
    if c.saturates:
        level = min(max(level, 0.0), c.top)
    return floor(level / c.step + 0.5) * c.step if c.quantises else level


class Converter(Block):
    """Samples each channel once a frame, and rounds it."""

    takes: ClassVar[tuple[Port, ...]] = (SINK, DIODE, CURRENT)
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

    def _conversion(self, unit: float, top: float, zero: float = 0.0) -> Conversion:
        return Conversion(self.noise, self.saturation, 1 / unit, top, top / (2**self.bits - 1), zero)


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
        return state, _converted(c, _LOG10_OF_2 * log2(1.0 + max(x - c.zero, 0.0) * c.per_unit))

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
        return state, _converted(c, (x - c.zero) * c.per_unit)


@register
class VoltageReadout(Readout):
    """Once a frame, log10(1 + (voltage - zero) / floor), rounded by an ADC. Its `noise` is that rounding."""

    kind = "voltage-readout"
    takes = (VOLTAGE,)

    floor: Volts = Field(1e-3, description="voltage added before the logarithm")
    decades: Annotated[float, Unit("", 0.5, 8)] = Field(3.0, description="ADC range above the floor")
    zero: _Level = Field(0.0, description="the voltage that reads 0, from signal ground")

    def ideal(self, signal: Signal) -> Conversion:
        return self._conversion(self.floor, self.decades, self.zero)


@register
class VoltageAdc(Adc):
    """Once a frame, a voltage above `zero` as a share of full scale. Its `noise` is the rounding."""

    kind = "voltage-adc"
    takes = (VOLTAGE,)

    full_scale: Volts = Field(1.0, description="how far above zero it reads 1")
    zero: _Level = Field(-0.5, description="the voltage that reads 0, from signal ground")

    def ideal(self, signal: Signal) -> Conversion:
        return self._conversion(self.full_scale, 1.0, self.zero)


@register
class Counter(Converter):
    """The number of events in each frame, up to the most that its bits hold."""

    kind = "counter"
    takes = (EVENTS,)
    gives = NUMBER

    frame: Seconds = Field(16e-3, description="time that it counts for")
    bits: int = Field(8, ge=1, le=16, description="the counter's length")
    step_energy: Annotated[float, Unit("J", 0, 1e-9)] = Field(50e-15, description="per count that it holds (assumed)")

    def output(self, source: Signal, channels: int) -> Signal:
        return replace(super().output(source, channels), averages=True)

    def ideal(self, signal: Signal) -> Conversion:
        return self._conversion(signal.rate_hz, 2.0**self.bits - 1)

    @staticmethod
    def step(c: Conversion, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        return state, _converted(c, x * c.per_unit)
