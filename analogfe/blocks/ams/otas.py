"""What the AMS blocks that are made of OTAs share, and the plainest of them: the transconductor."""

from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from analogfe.blocks.bandpass import IDEAL_RANGE_V
from analogfe.blocks.base import Block, Surroundings, audio_band_rms, register
from analogfe.blocks.cells import WIDE_SCALE, biased, ota, scaled_wide_ota, tail, wide_ota
from analogfe.blocks.devices import Device, Fet, Reference, Size, Trim, Value, um
from analogfe.blocks.signals import CURRENT, VOLTAGE, Clock, Signal
from analogfe.blocks.solver import Cell
from analogfe.units import Amperes

_NULL_SHARE = 0.4  # of the OTA's tail

wide_otas = np.vectorize(wide_ota, otypes=[float])


class Ota(NamedTuple):
    """A wide OTA's coefficients, from `scaled_ota`."""

    per_volt: Value
    unit: Value


def scaled_ota(range_v: Value, limit: Value) -> Ota:
    """An OTA with this input range, and this largest output in whatever unit the step needs."""
    return Ota(WIDE_SCALE / range_v, limit / WIDE_SCALE)


def ota_output(c: Ota, volts: float, saturates: bool) -> float:
    u = volts * c.per_volt
    return c.unit * (scaled_wide_ota(u) if saturates else u)


class OtaBlock(Block):
    """A block made of OTAs."""

    pair: Size = Field(um(24, 6), description="OTA input transistors")
    mirror: Size = Field(um(12, 12), description="OTA load mirrors")
    tail: Size = Field(um(12, 12), description="OTA tails and their bias diodes")

    def _ota(self, name: str, plus: str, minus: str, out: str, bias: str, wide: bool = True) -> list[Device]:
        return ota(name, plus, minus, out, tail(bias, self.tail), self.pair, self.mirror, wide)

    def _biased_ota(self, bias: Reference, plus: str, minus: str, out: str, wide: bool = True) -> list[Device]:
        """An OTA with a reference of its own, whose name it takes."""
        return [*biased(bias, "n", self.tail), *self._ota(f"{bias.name}_ota", plus, minus, out, bias.name, wide)]


class Transconductance(NamedTuple):
    limit_a: Value
    range_v: Value = IDEAL_RANGE_V
    offset_a: Value = 0.0
    balance: Value = 1.0  # the nulling current over the one that would cancel the offset
    output_white: Value = 0.0
    output_flicker: Value = 0.0


@register
class Transconductor(OtaBlock):
    """A wide-range OTA that turns a voltage into a current."""

    kind = "transconductor"
    takes = (VOLTAGE,)
    gives = CURRENT
    noise_sources = (1, 1)
    supply_per_output = 1.0

    bias: Amperes = Field(30e-9, description="tail current, which is also the largest output")

    def ideal(self, signal: Signal) -> Transconductance:
        return Transconductance(self.bias)

    def devices(self, signal: Signal) -> list[Device]:
        return self._biased_ota(Reference("gm", "vbias", "gm", self.bias, shared=True), "in", "ref", "out")

    def measure(self, cell: Cell, around: Surroundings) -> Transconductance:
        seen, limit_a = cell.reduce("out", "in"), cell.amps("gm_ota_tail")
        range_v = limit_a / -seen.g[0, 1]
        offset_a = -cell.drawn_a("out") - limit_a * wide_otas(around.rest[0] / range_v)
        return Transconductance(limit_a, range_v, offset_a, 1.0, *seen.noise(1))

    def discretise(self, model: Transconductance, clock: Clock) -> tuple[Any, Any]:
        noise = clock.white(model.output_white), clock.flicker(model.output_flicker)
        return (self.saturation, scaled_ota(model.range_v, model.limit_a), model.offset_a, *noise), ()

    @staticmethod
    def step(c: Any, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        saturates, gm, offset_a, white_a, flicker_a = c
        return state, ota_output(gm, x, saturates) + offset_a + white_a * white[0] + flicker_a * pink[0]

    def noise_and_peak(self, model: Transconductance) -> tuple[Value, Value]:
        return audio_band_rms(model.output_white, model.output_flicker), model.limit_a


@register
class NulledTransconductor(Transconductor):
    """A transconductor with a DAC that cancels each channel's output in silence."""

    kind = "nulled-transconductor"

    bias: Amperes = Field(10e-9, description="tail current, which is also the largest output")
    pair: Size = Field(um(24, 24), description="OTA input transistors; long ones keep the null from leaking away")
    mirror: Size = Field(um(12, 48), description="OTA load mirror")
    trim: Trim = Field(Trim(bits=9, range=0.9), description="DAC on each offset; 0 bits for none")

    def devices(self, signal: Signal) -> list[Device]:
        # Not validated here: a size that the process does not cover is refused with the stage's name.
        size = Size.model_construct(width=self.tail.width / 2, length=self.tail.length / 2 / _NULL_SHARE)
        amps = np.full(signal.channels, _NULL_SHARE * self.bias)
        return [
            *super().devices(signal),
            Reference("null", "vbias", "out", amps, sets="balance", solved=True, trim=self.trim),
            Fet("null_sink", "n", "out", "gm", "0", size),
        ]

    def measure(self, cell: Cell, around: Surroundings) -> Transconductance:
        null_a = cell.values["null"]
        needed_a = null_a + cell.drawn_a("out")
        return super().measure(cell, around)._replace(balance=null_a / np.maximum(needed_a, 0.01 * null_a))
