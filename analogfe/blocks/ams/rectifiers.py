"""A full-wave rectifier: the half-wave one, with copies of both halves summed."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from analogfe.blocks.ams.diodes import diode_charge, turned, working_gain
from analogfe.blocks.base import Surroundings, register
from analogfe.blocks.cells import cascoded
from analogfe.blocks.devices import Device, Fet, Size, Value, um
from analogfe.blocks.fastmath import clip
from analogfe.blocks.rectifier import Rectifier, charge_at, diode_step, input_node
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
    servo_limit_a: Value = 0.0
    input_white: Value = 0.0
    input_flicker: Value = 0.0


class Coefficients(NamedTuple):
    """Currents are in units of C × slope per step."""

    real: bool
    white: Value
    flicker: Value
    passed_gain: Value
    dumped_gain: Value
    offset_a: Value = 0.0
    amps: Value = 0.0
    per_amp: Value = 0.0
    quiescent: Value = 0.0
    leak: Value = 0.0
    speeds: Value = (0.0,) * len(_DIODES)
    passed_rate: Value = 0.0
    dumped_rate: Value = 0.0
    drift: Value = 0.0
    servo_limit: Value = 0.0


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
    parasitic_figures = Halves._fields[2:13]  # type: ignore[assignment]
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
        if not self.coupled:
            return model
        rate = np.abs(seen.g[0, -1]) / seen.c[-1, -1]
        return model._replace(
            passed_rate=rate * cell.amps("sense_passed") / cell.amps("diode"),
            dumped_rate=rate * cell.amps("sense_dumped") / cell.amps("dump_diode"),
            servo_limit_a=cell.amps("servo_tail"),
        )

    def discretise(self, model: Any, clock: Clock) -> tuple[Any, Any]:
        h, noise = clock.step_s, (clock.white(model.input_white), clock.flicker(model.input_flicker))
        if not self.parasitics:
            return Coefficients(False, *noise, model.passed_gain, model.dumped_gain), (0.0,) * 6
        amps = model.input_f * model.slope_v / h
        passed, dumped = model.passed_a / amps, model.dumped_a / amps
        leak = model.leak_s * model.slope_v * math.log(2) / amps
        level = np.sqrt(passed / dumped)
        servo = model.input_rest_a / amps - (passed - dumped) - leak * np.log2(level)
        # Through a mismatched mirror, a saturated servo gives a little more than its tail current.
        servo_limit = np.maximum(model.servo_limit_a / amps, np.abs(servo))
        coefficients = Coefficients(
            True,
            *noise,
            model.passed_gain,
            model.dumped_gain,
            offset_a=model.offset_a,
            amps=amps,
            per_amp=1 / amps,
            quiescent=np.sqrt(passed * dumped),
            leak=leak,
            speeds=tuple(amps * h / model.diodes_c / math.log(2)),
            passed_rate=model.passed_rate * h,
            dumped_rate=model.dumped_rate * h,
            drift=(model.dumped_rate * dumped - model.passed_rate * passed) * h,
            servo_limit=servo_limit if self.coupled and self.saturation else 1e9,
        )
        return coefficients, (level, np.log2(level), servo, *map(charge_at, (passed, dumped, passed)))

    @staticmethod
    def step(c: Any, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        x += c.white * white[0] + c.flicker * pink[0]
        if not c.real:
            return state, max(c.passed_gain * x, -c.dumped_gain * x)
        level, octaves, servo, passed_charge, dumped_charge, turn_charge = state
        level, reached, half = input_node(level, octaves, x * c.per_amp - servo - c.leak * octaves, c.quiescent)
        mean = math.sqrt(half * half + c.quiescent * c.quiescent)
        passed_charge, passed = diode_step(c.speeds[0], passed_charge, mean + half)
        dumped_charge, dumped = diode_step(c.speeds[1], dumped_charge, mean - half)
        turn_charge, mirrored = diode_step(c.speeds[2], turn_charge, passed)
        servo = clip(servo + c.passed_rate * passed - c.dumped_rate * dumped + c.drift, c.servo_limit)
        total = c.passed_gain * mirrored + c.dumped_gain * dumped
        return (level, reached, servo, passed_charge, dumped_charge, turn_charge), total * c.amps + c.offset_a

    def noise_and_peak(self, model: Any) -> Any:
        return super().noise_and_peak(model) if self.coupled else None

    def limits(self, model: Any, signal: Signal) -> list[str]:
        return super().limits(model, signal) if self.coupled else []
