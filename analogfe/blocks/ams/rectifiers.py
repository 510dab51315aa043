"""A full-wave rectifier: the half-wave one, with copies of both halves summed."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from analogfe.blocks import half_waves as waves
from analogfe.blocks.ams.diodes import turned, working_gain
from analogfe.blocks.base import Surroundings, register
from analogfe.blocks.cells import cascoded, diode_charge
from analogfe.blocks.devices import Device, Fet, Size, Value, um
from analogfe.blocks.fastmath import clip
from analogfe.blocks.rectifier import Rectifier
from analogfe.blocks.signals import CURRENT, Clock, Signal
from analogfe.blocks.solver import Cell
from analogfe.units import Amperes, Farads

_DIODES = ("diode", "dump_diode", "turn_diode")
_SERVO_PARTS = ("servo", "sense", "store", "bias")


class Halves(NamedTuple):
    """C dv/dt = input - servo - leak v - (P - N), with P N = Iq². The output is the sum of their copies."""

    passed_gain: Value = 1.0
    dumped_gain: Value = 1.0
    offset_a: Value = 0.0
    input_rest_a: Value = 0.0
    passed_a: Value = 0.0
    dumped_a: Value = 0.0
    slope_v: Value = 0.0
    input_f: Value = 0.0
    leak_s: Value = 0.0
    diodes_c: Value = 0.0  # on a first axis, each diode's capacitance times its slope voltage
    passed_rate: Value = 0.0  # how fast the servo's current follows P, in 1/s
    dumped_rate: Value = 0.0
    passed_coupling: Value = 0.0  # as in the half-wave rectifier
    dumped_coupling: Value = 0.0
    servo_limit_a: Value = 0.0
    input_white: Value = 0.0
    input_flicker: Value = 0.0

    @property
    def passed_c(self) -> Value:
        return self.diodes_c[0]

    @property
    def dumped_c(self) -> Value:
        return self.diodes_c[1]


class Coefficients(NamedTuple):
    real: bool
    white: Value
    flicker: Value
    passed_gain: Value
    dumped_gain: Value
    saturates: bool = False
    offset_a: Value = 0.0
    amps: Value = 0.0
    per_amp: Value = 0.0
    node: waves.Node = waves.Node()
    servo: waves.Servo = waves.Servo()
    diodes: tuple[waves.Diode, ...] = (waves.Diode(),) * len(_DIODES)


def _renamed(device: Device, old: str, new: str) -> Device:
    if not isinstance(device, Fet):
        return device
    drain, gate = (new if net == old else net for net in (device.drain, device.gate))
    return replace(device, drain=drain, gate=gate)


@register
class FullWave(Rectifier):
    """The class-AB rectifier, with copies of both its halves summed into one current."""

    kind = "full-wave"
    gives = CURRENT
    sensed = {}
    parasitic_figures = Halves._fields[2:15]  # type: ignore[assignment]
    supply_per_output = 2.0

    coupled: bool = Field(True, description="false leaves out the servo, so that DC is rectified")
    servo_bias: Amperes = Field(8e-9, description="servo OTA's tail, and the largest offset it cancels")
    capacitor: Farads = Field(20e-12, description="servo capacitor; with servo_bias it sets the high-pass corner")
    turn: Size = Field(um(12, 9), description="PMOS mirror that turns the passed half round")

    def settle_s(self, signal: Signal) -> float:
        return 40 * self.capacitor / self.servo_bias * self.coupled  # about seven time constants

    def ideal(self, signal: Signal) -> Any:
        return Halves()

    def devices(self, signal: Signal) -> list[Device]:
        kept = (
            device for device in super().devices(signal) if self.coupled or not device.name.startswith(_SERVO_PARTS)
        )
        return [
            *(_renamed(device, "out", "passed") for device in kept),
            *turned("passed", self.diode, self.turn),
            *cascoded("copy_dumped", "p", "out", "dumped", self.diode),
        ]

    def measure(self, cell: Cell, around: Surroundings) -> Any:
        passed_a, dumped_a = cell.amps("pass"), cell.amps("dump")
        seen = cell.reduce("in", "passed", "dumped", "turn", "out", "gate_n", "gate_p", *["hold"] * self.coupled)
        halves_s, (white, flicker) = cell.gs("pass") + cell.gs("dump"), seen.noise(1)
        copying = [Fet("diode", "n", "passed", "passed", "low", self.diode), *turned("passed", self.diode, self.turn)]
        passed_gain = working_gain(cell, copying, "passed")
        dumped_gain = cell.amps("copy_dumped") / cell.amps("dump_diode")
        model = Halves(
            passed_gain,
            dumped_gain,
            offset_a=-cell.drawn_a("out") - passed_gain * passed_a - dumped_gain * dumped_a,
            input_rest_a=around.rest[0],
            passed_a=passed_a,
            dumped_a=dumped_a,
            slope_v=(passed_a + dumped_a) / halves_s,
            input_f=seen.c[0, 0] + around.source_f,
            leak_s=seen.g[0, 0] - halves_s + around.source_s,
            diodes_c=np.array([diode_charge(cell, fet, seen.c[i, i]) for i, fet in enumerate(_DIODES, start=1)]),
            input_white=white,
            input_flicker=flicker,
        )
        return model._replace(**waves.servo_figures(cell, seen, -1, (1, 2))) if self.coupled else model

    def discretise(self, model: Any, clock: Clock) -> tuple[Any, Any]:
        noise = clock.white(model.input_white), clock.flicker(model.input_flicker)
        if not self.parasitics:
            return Coefficients(False, *noise, model.passed_gain, model.dumped_gain), ((0.0, 0.0), *[0.0] * 4)
        amps = waves.unit_a(model, clock)
        (node, level), (servo, held) = waves.node_at_rest(model, clock), waves.servo_at_rest(model, clock)
        carried = zip(model.diodes_c, (model.passed_a, model.dumped_a, model.passed_a), strict=True)
        diodes, flowing = zip(*(waves.diode_at_rest(model, clock, *each) for each in carried), strict=True)
        coefficients = Coefficients(
            True,
            *noise,
            model.passed_gain,
            model.dumped_gain,
            saturates=self.coupled and self.saturation,
            offset_a=model.offset_a,
            amps=amps / 2,
            per_amp=1 / amps,
            node=node,
            servo=servo,
            diodes=diodes,
        )
        return coefficients, (level, held, *flowing)

    @staticmethod
    def step(c: Any, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        x += c.white * white[0] + c.flicker * pink[0]
        if not c.real:
            return state, max(c.passed_gain * x, -c.dumped_gain * x)
        level, held, passing, dumping, turning = state
        level, difference = waves.node_step(c.node, level, x * c.per_amp - held - c.node.leak * level[1])
        fed = waves.half_waves(c.node, difference)
        passing, passed = waves.diode_step(c.diodes[0], passing, fed[0])
        dumping, dumped = waves.diode_step(c.diodes[1], dumping, fed[1])
        turning, mirrored = waves.diode_step(c.diodes[2], turning, passed)
        held = waves.servo_step(c.servo, held, fed, passed, dumped)
        if c.saturates:
            held = clip(held, c.servo.limit)
        total = c.passed_gain * mirrored + c.dumped_gain * dumped
        return (level, held, passing, dumping, turning), total * c.amps + c.offset_a

    def noise_and_peak(self, model: Any) -> Any:
        return super().noise_and_peak(model) if self.coupled else None

    def limits(self, model: Any, signal: Signal) -> list[str]:
        return super().limits(model, signal) if self.coupled else []
