"""Sampling, logarithm and ADC. It has no netlist: its power comes from stated figures of merit."""

import math
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

from analogfe.blocks.base import Block, register
from analogfe.blocks.devices import Value
from analogfe.blocks.fastmath import log2
from analogfe.blocks.signals import DIODE, LOGARITHM, SINK, Clock, Signal
from analogfe.units import Amperes, Seconds, Unit


class Coefficients(NamedTuple):
    quantises: bool
    saturates: bool
    per_amp: Value
    decades: Value
    step: Value


@register
class Readout(Block):
    """Once a frame, log10(1 + current / floor), rounded by an ADC. Its `noise` is that rounding."""

    kind = "readout"
    takes = (SINK, DIODE)

    frame: Seconds = Field(8e-3, description="time between samples")
    floor: Amperes = Field(10e-12, description="current added before the logarithm")
    bits: int = Field(8, ge=1, le=16, description="ADC resolution")
    decades: Annotated[float, Unit("", 0.5, 8)] = Field(3.5, description="ADC range above the floor")
    step_energy: Annotated[float, Unit("J", 0, 1e-9)] = Field(50e-15, description="per ADC level and sample (assumed)")
    log_bias: Amperes = Field(1e-9, description="each channel's log amplifier (assumed)")

    def output(self, source: Signal, channels: int) -> Signal:
        samples = max(1, round(self.frame * source.rate_hz))
        return Signal(LOGARITHM, source.frequency_hz, source.rate_hz / samples, decimation=samples)

    def ideal(self, signal: Signal) -> Coefficients:
        return Coefficients(
            self.noise, self.saturation, 1 / self.floor, self.decades, self.decades / (2**self.bits - 1)
        )

    def discretise(self, model: Coefficients, clock: Clock) -> tuple[Coefficients, tuple[()]]:
        return model, ()

    @staticmethod
    def step(c: Coefficients, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        level = _LOG10_OF_2 * log2(1.0 + max(x, 0.0) * c.per_amp)
        if c.saturates:
            level = min(level, c.decades)
        if c.quantises:
            level = np.floor(level / c.step + 0.5) * c.step
        return state, level

    def estimated_w(self, signal: Signal, supply_v: float) -> float:
        return signal.channels * (self.step_energy * 2**self.bits * signal.rate_hz + self.log_bias * supply_v)


_LOG10_OF_2 = math.log10(2)
