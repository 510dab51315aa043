"""Class-AB current rectifiers: an NMOS and a PMOS that share their source, each with a diode for its half-wave.

A small share of each half-wave charges a capacitor, and an OTA cancels the input's DC until the two are equal.
"""

from dataclasses import dataclass

import numpy as np

from analogfe.behaviours.class_ab import ClassAb, HalfWave
from analogfe.behaviours.rectifier import RectifierFigures
from analogfe.circuit import CASCODE, Capacitor, Cell, Device, Fet, Reduced, Reference, Signal, Size, um
from analogfe.topologies.base import Surroundings, Topology
from analogfe.topologies.cells import biased, cascoded, diode_charge, turned, working_gain
from analogfe.topologies.otas import SimpleOtas

_SENSE = um(1.5, 48)
_SERVO_TAIL = um(12, 12)
_MOST_COUPLING = 1e3  # where a saturated servo starves a sense transistor
_INPUT, _PASSED, _DUMPED, _HOLD = 0, 1, 2, -1  # places in the reduced circuit


@dataclass(frozen=True)
class Servo:
    """The parameters of the loop that cancels an input's offset."""

    bias_a: float
    capacitor_f: float
    size: Size


@dataclass(frozen=True)
class ClassAbCore:
    """The part that both rectifiers share. The PMOS half-wave flows into a diode on `passed_net`."""

    rest_a: float
    diode: Size
    servo: Servo | None

    def devices(self, passed_net: str) -> list[Device]:
        gates = [
            *biased(Reference("gate_n", "vbias", "gate_n", self.rest_a, shared=True), "n", CASCODE, source="mid"),
            *biased(Reference("gate_p", "gate_p", "0", self.rest_a, shared=True), "p", CASCODE, source="mid"),
        ]
        halves = [
            Fet("dump", "n", "dumped", "gate_n", "in", CASCODE),
            Fet("pass", "p", passed_net, "gate_p", "in", CASCODE),
            Fet("dump_diode", "p", "dumped", "dumped", "vdd", self.diode),
            Fet("diode", "n", passed_net, passed_net, "low", self.diode),
        ]
        if self.servo is None:
            return [*gates, *halves]
        return [
            *gates,
            *biased(Reference("bias", "vbias", "bias", self.servo.bias_a, shared=True), "n", _SERVO_TAIL),
            *halves,
            Fet("sense_dumped", "p", "hold", "dumped", "vdd", _SENSE),
            Fet("sense_passed", "n", "hold", passed_net, "low", _SENSE),
            Capacitor("store", "hold", "0", self.servo.capacitor_f),
            *SimpleOtas(self.servo.size, self.servo.size, _SERVO_TAIL).ota("servo", "hold", "mid", "in", "bias"),
        ]

    def nets(self, passed_net: str, *others: str) -> list[str]:
        """The nets to reduce the circuit to, for `measure`. The `others` start at place 3."""
        nets = ["in", passed_net, "dumped", *others, "gate_n", "gate_p"]
        return [*nets, "hold"] if self.servo else nets

    def measure(self, cell: Cell, seen: Reduced, around: Surroundings) -> ClassAb:
        passed = self._half_wave(cell, seen, _PASSED, "pass", "diode", "sense_passed")
        dumped = self._half_wave(cell, seen, _DUMPED, "dump", "dump_diode", "sense_dumped")
        halves_s = cell.gs("pass") + cell.gs("dump")
        return ClassAb(
            passed=passed,
            dumped=dumped,
            input_rest_a=around.rest[0],
            slope_v=(passed.rest_a + dumped.rest_a) / halves_s,
            input_f=seen.c[_INPUT, _INPUT] + around.source_f,
            leak_s=seen.g[_INPUT, _INPUT] - halves_s + around.source_s,
            servo_limit_a=cell.amps("servo_tail") if self.servo else 0.0,
        )

    def _half_wave(self, cell: Cell, seen: Reduced, gate: int, half: str, diode: str, sense: str) -> HalfWave:
        figures = HalfWave(cell.amps(half), diode_charge(cell, diode, seen.c[gate, gate]))
        if self.servo is None:
            return figures
        sensed_share = cell.amps(sense) / cell.amps(diode)
        return figures._replace(
            servo_per_s=np.abs(seen.g[_INPUT, _HOLD]) / seen.c[_HOLD, _HOLD] * sensed_share,
            coupling=np.clip(-seen.c[_HOLD, gate] / (sensed_share * seen.c[gate, gate]), 0, _MOST_COUPLING),
        )


@dataclass(frozen=True)
class HalfWaveRectifier(Topology[RectifierFigures]):
    """The core alone. Its output is the gate of the diode that takes the PMOS half-wave."""

    sensed = {"out": ("diode", 1.0)}
    supply_per_output = 1.0

    core: ClassAbCore

    def devices(self, signal: Signal) -> list[Device]:
        return self.core.devices("out")

    def measure(self, cell: Cell, around: Surroundings) -> RectifierFigures:
        seen = cell.reduce(*self.core.nets("out"), load=around.load_f)
        return RectifierFigures(self.core.measure(cell, seen, around), seen.noise(1))


@dataclass(frozen=True)
class FullWaveRectifier(Topology[RectifierFigures]):
    """The core, with copies of both halves summed. A PMOS mirror of the size `turn` turns the passed half round."""

    supply_per_output = 2.0

    core: ClassAbCore
    turn: Size

    def devices(self, signal: Signal) -> list[Device]:
        return [
            *self.core.devices("passed"),
            *turned("passed", self.core.diode, self.turn),
            *cascoded("copy_dumped", "p", "out", "dumped", self.core.diode),
        ]

    def measure(self, cell: Cell, around: Surroundings) -> RectifierFigures:
        seen = cell.reduce(*self.core.nets("passed", "turn", "out"))
        core, diode = self.core.measure(cell, seen, around), self.core.diode
        copying = [Fet("diode", "n", "passed", "passed", "low", diode), *turned("passed", diode, self.turn)]
        passed_gain = working_gain(cell, copying, "passed")
        dumped_gain = cell.amps("copy_dumped") / cell.amps("dump_diode")
        return RectifierFigures(
            core=core,
            input_noise=seen.noise(1),
            passed_gain=passed_gain,
            dumped_gain=dumped_gain,
            offset_a=-cell.drawn_a("out") - passed_gain * core.passed.rest_a - dumped_gain * core.dumped.rest_a,
            mirror_c=diode_charge(cell, "turn_diode", seen.c[3, 3]),
        )
