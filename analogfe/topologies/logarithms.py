"""Circuits that take a current's logarithm on the source of a PMOS."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from analogfe.behaviours.logarithm import LOG_SPAN_A, LevelFigures, Logarithm, PowerLawFigures
from analogfe.circuit import Capacitor, Cell, Device, Fet, Noise, Reference, Signal, Size, rails
from analogfe.process import Technology
from analogfe.topologies.base import Surroundings, Topology
from analogfe.topologies.cells import biased, diode_charge
from analogfe.topologies.otas import WideOtas

_COPIES = 4
_BODY_EFFECT_ROUNDS = 6


@dataclass(frozen=True)
class LogInput:
    """The input flows into a PMOS source. A replica sets its gate so that `anchor_a` gives signal ground."""

    anchor_a: float
    size: Size

    def devices(self) -> list[Device]:
        replica = Reference("anchor", "anchor", "0", self.anchor_a / _COPIES, shared=True)
        return [
            *biased(replica, "p", self.size, source="ref"),
            Fet("log", "p", "0", "anchor", "in", self.size, _COPIES),
        ]

    def measure(self, cell: Cell, around: Surroundings, driven: str) -> Logarithm:
        """The logarithm's figures, with the noise of the OTA that it drives into the net `driven`."""
        seen, rest_a = cell.reduce("in", driven, "anchor"), around.rest[0]
        bend_v, octave_v = _log_curve(cell.technology, self.size, self.anchor_a)
        figures = Logarithm(
            anchor_a=_COPIES * cell.values["anchor"],
            octave_v=octave_v,
            bend_v=bend_v,
            input_rest_a=rest_a,
            input_c=(seen.c[0, 0] + around.source_f) * rest_a / cell.gs("log"),
            shot_noise=Noise(seen.noise(1).white / rest_a),
            ota_noise=seen.noise(0, 1).through(1 / seen.g[1, 0]),
        )
        return _resting_at(figures, cell.volts("in") - cell.volts("ref"))


def _resting_at(figures: Logarithm, rest_v: np.ndarray) -> Logarithm:
    """The same curve, with the offset that puts its resting input at this voltage."""
    return figures._replace(offset_v=figures.offset_v + rest_v - figures.rest_v)


@lru_cache(maxsize=16)
def _log_curve(technology: Technology, size: Size, anchor_a: float) -> tuple[float, float]:
    """The bend and the slope that the process tables give for source voltage against octaves of current."""
    fet = technology.transistors((("p", size.width, size.length),))
    rail_v, amps = rails(technology), np.geomspace(*LOG_SPAN_A, 9)
    gate_v = rail_v["ref"] - fet.gate_voltage(anchor_a / _COPIES, rail_v["vdd"] - rail_v["ref"], rail_v["ref"])
    source_v = np.full((1, len(amps)), rail_v["ref"])
    for _ in range(_BODY_EFFECT_ROUNDS):
        source_v = gate_v + fet.gate_voltage(amps / _COPIES, rail_v["vdd"] - source_v, source_v)
    bend_v, octave_v, _ = np.polyfit(np.log2(amps / anchor_a), source_v[0], 2)
    return bend_v, octave_v


@dataclass(frozen=True)
class SmoothedLogarithm(Topology[LevelFigures]):
    """The logarithm, smoothed over `tau_s` by an OTA and a capacitor, and buffered."""

    log_input: LogInput
    otas: WideOtas
    tau_s: float
    capacitor_f: float
    buffer_bias_a: float

    def devices(self, signal: Signal) -> list[Device]:
        amps = self.capacitor_f * self.otas.curve.usual_range_v / self.tau_s
        smooth = Reference("smooth", "vbias", "smooth", amps, shared=True, sets="corner_hz", solved=True)
        buffer = Reference("buffer", "vbias", "buffer", self.buffer_bias_a, shared=True)
        return [
            *self.log_input.devices(),
            *self.otas.biased_ota(smooth, "in", "hold", "hold"),
            Capacitor("store", "hold", "0", self.capacitor_f),
            *self.otas.simple().biased_ota(buffer, "hold", "out", "out"),
        ]

    def measure(self, cell: Cell, around: Surroundings) -> LevelFigures:
        logarithm, seen = self.log_input.measure(cell, around, "hold"), cell.reduce("hold", "out", "in")
        gm_s = -seen.g[0, 2]
        gain = gm_s / seen.g[0, 0] * -seen.g[1, 0] / seen.g[1, 1]
        return LevelFigures(
            logarithm=_resting_at(logarithm, (cell.volts("out") - cell.volts("ref")) / gain),
            corner_hz=seen.g[0, 0] / seen.c[0, 0] / (2 * np.pi),
            range_v=cell.amps("smooth_ota_tail") / gm_s,
            gain=gain,
        )


@dataclass(frozen=True)
class TranslinearPowerLaw(Topology[PowerLawFigures]):
    """The logarithm, two OTAs whose ratio scales it by `exponent`, and a PMOS that takes the exponential."""

    sensed = {"out": ("diode", 1.0)}
    supply_per_output = 1.0

    log_input: LogInput
    otas: WideOtas
    exponent: float
    middle_a: float
    load_bias_a: float
    exp_size: Size
    diode: Size

    def devices(self, signal: Signal) -> list[Device]:
        amps = self.exponent * self.load_bias_a
        scale = Reference("scale", "vbias", "scale", amps, shared=True, sets="exponent", solved=True)
        load = Reference("load", "vbias", "load", self.load_bias_a, shared=True)
        return [
            *self.log_input.devices(),
            *self.otas.biased_ota(scale, "ref", "in", "scaled"),
            *biased(Reference("middle", "middle", "0", self.middle_a, shared=True), "p", self.exp_size),
            *self.otas.biased_ota(load, "middle", "scaled", "scaled"),
            Fet("exponential", "p", "out", "scaled", "vdd", self.exp_size),
            Fet("diode", "n", "out", "out", "low", self.diode),
        ]

    def measure(self, cell: Cell, around: Surroundings) -> PowerLawFigures:
        logarithm, curve = self.log_input.measure(cell, around, "scaled"), self.otas.curve
        # The OTAs rest far from the middle of their range, so their slopes are read with the input at signal ground.
        centred = Cell(cell.technology, cell.devices, cell.values, cell.shape, {"in": cell.volts("ref")}, {})
        seen = centred.reduce("scaled", "in")
        per_volt = seen.g[0, 1] / seen.g[0, 0] * centred.gm("exponential") / centred.amps("exponential")
        range_v = centred.amps("scale_ota_tail") / seen.g[0, 1]
        return PowerLawFigures(
            logarithm=logarithm,
            exponent=per_volt * logarithm.octave_v / math.log(2),
            middle_a=cell.amps("diode") * np.exp(-per_volt * range_v * curve.at(logarithm.rest_v / range_v)),
            range_v=range_v,
            output_c=diode_charge(cell, "diode", cell.reduce("out", load=around.load_f).c[0, 0]),
        )
