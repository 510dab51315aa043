"""The microphone amplifier. It has no netlist: its power comes from a noise efficiency factor."""

import math
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from analogfe.behaviours import Clock
from analogfe.behaviours.fastmath import clip
from analogfe.blocks.base import Block, register
from analogfe.circuit import VOLTAGE, Noise, Signal, Value
from analogfe.units import Unit, Volts

_THERMAL_V = 0.02586
_KT_J = 4.144e-21


class AmplifierFigures(NamedTuple):
    """The output is gain × input plus noise, kept within ± swing."""

    gain: Value
    swing_v: Value
    output_noise: Noise


class _Coefficients(NamedTuple):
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

    def ideal(self, signal: Signal) -> AmplifierFigures:
        gain = 10 ** (self.gain / 20)
        return AmplifierFigures(gain, self.swing, Noise((gain * self.noise_density) ** 2))

    def discretise(self, figures: AmplifierFigures, clock: Clock) -> tuple[_Coefficients, tuple[()]]:
        white = clock.white(figures.output_noise.white)
        return _Coefficients(self.saturation, figures.gain, figures.swing_v, white), ()

    @staticmethod
    def step(c: _Coefficients, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        volts = c.gain * x + c.white * white[0]
        return state, clip(volts, c.swing_v) if c.saturates else volts

    def noise_and_peak(self, figures: AmplifierFigures) -> tuple[Value, Value]:
        return figures.output_noise.audio_band_rms(), figures.swing_v

    def largest_output(self, figures: AmplifierFigures, input_level: float) -> float:
        return min(figures.gain * input_level, self.swing if self.saturation else math.inf)

    def input_limit(self, figures: AmplifierFigures) -> float:
        return self.swing / figures.gain

    def estimated_w(self, signal: Signal, supply_v: float) -> float:
        return supply_v * self.efficiency_factor**2 * 2 * math.pi * _THERMAL_V * _KT_J / self.noise_density**2
