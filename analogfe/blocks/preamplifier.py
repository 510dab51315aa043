"""The microphone amplifier. It has no netlist: its power comes from a noise efficiency factor."""

import math
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from analogfe.blocks.base import Block, audio_band_rms, register
from analogfe.blocks.devices import Value
from analogfe.blocks.fastmath import clip
from analogfe.blocks.signals import VOLTAGE, Clock, Signal
from analogfe.units import Unit, Volts

_THERMAL_V = 0.02586
_KT_J = 4.144e-21


class Model(NamedTuple):
    gain: Value
    swing_v: Value
    output_white: Value


class Coefficients(NamedTuple):
    saturates: bool
    gain: Value
    swing_v: Value
    white: Value


@register
class Preamplifier(Block):
    """Gain, white noise and clipping."""

    kind = "preamplifier"
    takes = (VOLTAGE,)
    noise_sources = (1, 0)

    gain: Annotated[float, Unit("dB", -20, 80)] = Field(29.0, description="voltage gain")
    noise_density: Annotated[float, Unit("V", 1e-9, 1e-4)] = Field(50e-9, description="per √Hz, at the input")
    swing: Volts = Field(0.5, description="output peak at which it clips")
    efficiency_factor: Annotated[float, Unit("", 1, 100)] = Field(3.0, description="NEF, for its power (assumed)")

    def ideal(self, signal: Signal) -> Model:
        gain = 10 ** (self.gain / 20)
        return Model(gain, self.swing, (gain * self.noise_density) ** 2)

    def discretise(self, model: Model, clock: Clock) -> tuple[Coefficients, tuple[()]]:
        return Coefficients(self.saturation, model.gain, model.swing_v, clock.white(model.output_white)), ()

    @staticmethod
    def step(c: Coefficients, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        volts = c.gain * x + c.white * white[0]
        return state, clip(volts, c.swing_v) if c.saturates else volts

    def noise_and_peak(self, model: Model) -> tuple[Value, Value]:
        return audio_band_rms(model.output_white, 0.0), model.swing_v

    def output_rms(self, model: Model, input_rms: float) -> float:
        return min(model.gain * input_rms, self.swing if self.saturation else math.inf)

    def input_limit(self, model: Model) -> float:
        return self.swing / model.gain

    def estimated_w(self, signal: Signal, supply_v: float) -> float:
        return supply_v * self.efficiency_factor**2 * 2 * math.pi * _THERMAL_V * _KT_J / self.noise_density**2
