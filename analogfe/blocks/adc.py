"""A linear ADC. It has no netlist: its power comes from a stated figure of merit."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

from analogfe.blocks.base import Block, register
from analogfe.blocks.devices import Value
from analogfe.blocks.signals import DIODE, NUMBER, SINK, Clock, Signal
from analogfe.units import Amperes, Seconds, Unit


class Coefficients(NamedTuple):
    quantises: bool
    saturates: bool
    per_amp: Value
    levels: Value


@register
class Adc(Block):
    """Once a frame, a current as a share of full scale. Its `noise` is the rounding."""

    kind = "adc"
    takes = (SINK, DIODE)

    frame: Seconds = Field(4e-3, description="time between samples")
    full_scale: Amperes = Field(2e-9, description="the current that reads 1")
    bits: int = Field(8, ge=1, le=16, description="resolution")
    step_energy: Annotated[float, Unit("J", 0, 1e-9)] = Field(50e-15, description="per level and sample (assumed)")

    def output(self, source: Signal, channels: int) -> Signal:
        samples = max(1, round(self.frame * source.rate_hz))
        return Signal(NUMBER, source.frequency_hz, source.rate_hz / samples, decimation=samples)

    def ideal(self, signal: Signal) -> Coefficients:
        return Coefficients(self.noise, self.saturation, 1 / self.full_scale, 2.0**self.bits - 1)

    def discretise(self, model: Coefficients, clock: Clock) -> tuple[Coefficients, tuple[()]]:
        return model, ()

    @staticmethod
    def step(c: Coefficients, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        share = min(x * c.per_amp, 1.0) if c.saturates else x * c.per_amp
        return state, np.floor(share * c.levels + 0.5) / c.levels if c.quantises else share

    def estimated_w(self, signal: Signal, supply_v: float) -> float:
        return signal.channels * self.step_energy * 2**self.bits * signal.rate_hz
