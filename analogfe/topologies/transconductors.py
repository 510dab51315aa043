"""One OTA that turns a voltage into a current."""

from dataclasses import dataclass

import numpy as np

from analogfe.behaviours.transconductor import TransconductorFigures
from analogfe.circuit import Cell, Device, Fet, Reference, Signal, Size, Trim
from analogfe.topologies.base import Surroundings, Topology
from analogfe.topologies.otas import WideOtas

_NULL_SHARE = 0.4  # of the OTA's tail
_MOST_BALANCE = 100  # keeps the figure finite where the offset has the other sign


@dataclass(frozen=True)
class OtaTransconductor(Topology[TransconductorFigures]):
    """An OTA with its other input at signal ground."""

    supply_per_output = 1.0

    otas: WideOtas
    bias_a: float

    def devices(self, signal: Signal) -> list[Device]:
        return self.otas.biased_ota(Reference("gm", "vbias", "gm", self.bias_a, shared=True), "in", "ref", "out")

    def measure(self, cell: Cell, around: Surroundings) -> TransconductorFigures:
        seen, limit_a, curve = cell.reduce("out", "in"), cell.amps("gm_ota_tail"), self.otas.curve
        range_v = limit_a / -seen.g[0, 1]
        offset_a = -cell.drawn_a("out") - limit_a * curve.at(around.rest[0] / range_v)
        return TransconductorFigures(limit_a, range_v, offset_a, output_noise=seen.noise(1))


@dataclass(frozen=True)
class NulledOtaTransconductor(OtaTransconductor):
    """The same with a fixed sink and a trimmed source on its output, which cancel each channel's offset."""

    trim: Trim

    def devices(self, signal: Signal) -> list[Device]:
        tail = self.otas.tail
        # Not validated here: a size that the process does not cover is refused with the stage's name.
        size = Size.model_construct(width=tail.width / 2, length=tail.length / 2 / _NULL_SHARE)
        amps = np.full(signal.channels, _NULL_SHARE * self.bias_a)
        return [
            *super().devices(signal),
            Reference("null", "vbias", "out", amps, sets="balance", solved=True, trim=self.trim),
            Fet("null_sink", "n", "out", "gm", "0", size),
        ]

    def measure(self, cell: Cell, around: Surroundings) -> TransconductorFigures:
        null_a = cell.values["null"]
        needed_a = np.maximum(null_a + cell.drawn_a("out"), null_a / _MOST_BALANCE)
        return super().measure(cell, around)._replace(balance=null_a / needed_a)
