"""A differential pair as a compressor."""

from dataclasses import dataclass

import numpy as np

from analogfe.behaviours.compressor import CompressorFigures
from analogfe.circuit import Cell, Device, Fet, Reference, Signal, Size, Trim
from analogfe.topologies.base import Surroundings, Topology
from analogfe.topologies.cells import biased, cascoded


@dataclass(frozen=True)
class DifferentialPair(Topology[CompressorFigures]):
    """An NMOS pair into two cascoded PMOS diodes, whose gates are its output."""

    sensed = {"out_p": ("diode_p", 1.0), "out_n": ("diode_n", -1.0)}

    bias_a: float
    pair: Size
    mirror: Size
    tail: Size
    trim: Trim

    def devices(self, signal: Signal) -> list[Device]:
        bias = Reference("bias", "vbias", "bias", self.bias_a, shared=not self.trim.bits, sets="gm_s", trim=self.trim)
        return [
            *biased(bias, "n", self.tail),
            Fet("tail", "n", "common", "bias", "0", self.tail),
            Fet("plus", "n", "out_p", "in", "common", self.pair),
            Fet("minus", "n", "out_n", "ref", "common", self.pair),
            *cascoded("diode_p", "p", "out_p", "out_p", self.mirror),
            *cascoded("diode_n", "p", "out_n", "out_n", self.mirror),
        ]

    def measure(self, cell: Cell, around: Surroundings) -> CompressorFigures:
        plus_a, minus_a = cell.amps("diode_p"), cell.amps("diode_n")
        limit_a, rest_a = plus_a + minus_a, plus_a - minus_a
        seen = cell.reduce("out_p", "out_n", "in", load=around.load_f)
        gm_s = (seen.g[0, 2] - seen.g[1, 2]) / (1 - (rest_a / limit_a) ** 2)  # at the middle of the tanh
        diodes_s = (seen.c[0, 0] / seen.g[0, 0] + seen.c[1, 1] / seen.g[1, 1]) / 2
        return CompressorFigures(
            limit_a=limit_a,
            gm_s=gm_s,
            offset_v=around.rest[0] - limit_a / gm_s * np.arctanh(rest_a / limit_a),
            rest_a=rest_a,
            lag_s=diodes_s - (seen.c[0, 2] - seen.c[1, 2]) / gm_s,
            output_noise=seen.noise(1, -1),
        )
