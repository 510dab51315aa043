"""A class-AB half-wave rectifier, AC-coupled by a servo."""

import math
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from analogfe.blocks.base import Block, Surroundings, audio_band_rms, register
from analogfe.blocks.cells import biased, ota, tail
from analogfe.blocks.devices import CASCODE, Capacitor, Device, Fet, Reference, Size, Value, um
from analogfe.blocks.fastmath import clip, rough_log2
from analogfe.blocks.signals import CURRENT, DIODE, Clock, Signal
from analogfe.blocks.solver import Cell
from analogfe.units import Amperes, Farads

SENSE = um(1.5, 48)
SERVO_TAIL = um(12, 12)


class Model(NamedTuple):
    """C dv/dt = input - servo - leak v - (P - N), for half-waves with P N = Iq² and P ∝ exp(v / slope)."""

    input_rest_a: Value = 0.0
    passed_a: Value = 0.0  # P at rest
    dumped_a: Value = 0.0  # N at rest
    slope_v: Value = 0.0
    input_f: Value = 0.0
    leak_s: Value = 0.0
    passed_rate: Value = 0.0  # how fast the servo's current follows P, in 1/s
    dumped_rate: Value = 0.0
    servo_limit_a: Value = 0.0
    passed_c: Value = 0.0  # a half-wave's diode: its capacitance times its slope voltage
    dumped_c: Value = 0.0
    input_white: Value = 0.0
    input_flicker: Value = 0.0


class Coefficients(NamedTuple):
    """Currents are in units of C × slope per step."""

    real: bool
    saturates: bool
    per_amp: Value
    amps: Value
    quiescent: Value
    leak: Value
    passed_rate: Value
    dumped_rate: Value
    drift: Value
    servo_limit: Value
    passed_diode: Value
    dumped_diode: Value
    white: Value
    flicker: Value


def input_node(level: float, octaves: float, current: float, quiescent: float) -> tuple[float, float, float]:
    """One step of the Riccati equation in level = exp(v / slope): the new level, its log2, and (P - N) / 2."""
    growth = 1.0 + abs(current) * (0.5 + 0.25 * (current * current))  # (e^s - 1) / s for s = |current| up to 7
    pull, rest = current * growth, quiescent * growth
    level = (level * (1.0 + max(pull, 0.0)) + rest) / (1.0 - min(pull, 0.0) + rest * level)
    reached = rough_log2(level)
    # What did not charge the input capacitance went through the two halves.
    return level, reached, 0.5 * (current - 0.693147 * (reached - octaves))


def diode_step(per_unit: float, charge: float, fed: float) -> tuple[float, float]:
    """One implicit step of a diode that stores log2 of its current: its new charge, and its mean current.

    What is not stored is given out, so the mean is exact, although the power and the reciprocal come from float bits.
    """
    present: Any = np.int32(charge * 8388608.0 + 1065353216.0).view(np.float32)
    stiffness = 1.0 + per_unit * max(fed, present)
    stored: Any = (fed - present) * np.int32(0x7F000000 - np.float32(stiffness).view(np.int32)).view(np.float32)
    return charge + per_unit * stored, fed - stored


def charge_at(current: Value) -> Value:
    """The charge at which `diode_step` carries a current."""
    mantissa, exponent = np.frexp(current)
    return exponent + 2 * mantissa - 2


@register
class Rectifier(Block):
    """An NMOS and a PMOS that share their source. The PMOS half-wave flows into the output diode.

    A small share of each half-wave charges a capacitor, and an OTA cancels the input's DC until the two are equal.
    """

    kind = "rectifier"
    takes = (CURRENT,)
    gives = DIODE
    noise_sources = (1, 1)
    sensed = {"out": ("diode", 1.0)}
    parasitic_figures = Model._fields[1:11]
    supply_per_output = 1.0

    rest: Amperes = Field(10e-12, description="current in both halves without a signal")
    servo_bias: Amperes = Field(20e-9, description="servo OTA's tail, and the largest offset it cancels")
    capacitor: Farads = Field(10e-12, description="servo capacitor; with servo_bias it sets the high-pass corner")
    diode: Size = Field(um(18, 9), description="output diode; the next stage's transistors should match")
    servo: Size = Field(um(3, 24), description="servo OTA's pair and mirror")

    def fastest_hz(self, signal: Signal) -> Value:
        return signal.frequency_hz

    def ideal(self, signal: Signal) -> Model:
        return Model()

    def devices(self, signal: Signal) -> list[Device]:
        return [
            *biased(Reference("gate_n", "vbias", "gate_n", self.rest, shared=True), "n", CASCODE, source="mid"),
            *biased(Reference("gate_p", "gate_p", "0", self.rest, shared=True), "p", CASCODE, source="mid"),
            *biased(Reference("bias", "vbias", "bias", self.servo_bias, shared=True), "n", SERVO_TAIL),
            Fet("dump", "n", "dumped", "gate_n", "in", CASCODE),
            Fet("pass", "p", "out", "gate_p", "in", CASCODE),
            Fet("dump_diode", "p", "dumped", "dumped", "vdd", self.diode),
            Fet("diode", "n", "out", "out", "low", self.diode),
            Fet("sense_dumped", "p", "hold", "dumped", "vdd", SENSE),
            Fet("sense_passed", "n", "hold", "out", "low", SENSE),
            Capacitor("store", "hold", "0", self.capacitor),
            *ota("servo", "hold", "mid", "in", tail("bias", SERVO_TAIL), self.servo, self.servo, wide=False),
        ]

    def measure(self, cell: Cell, around: Surroundings) -> Model:
        passed_a, dumped_a = cell.amps("pass"), cell.amps("dump")
        seen = cell.reduce("in", "hold", "out", "dumped", "gate_n", "gate_p", load=around.load_f)
        white, flicker = seen.noise(1)
        halves_s = cell.gs("pass") + cell.gs("dump")
        rate = np.abs(seen.g[0, 1]) / seen.c[1, 1]
        return Model(
            input_rest_a=around.rest[0],
            passed_a=passed_a,
            dumped_a=dumped_a,
            slope_v=(passed_a + dumped_a) / halves_s,
            input_f=seen.c[0, 0] + around.source_f,
            leak_s=seen.g[0, 0] - halves_s + around.source_s,
            passed_rate=rate * cell.amps("sense_passed") / passed_a,
            dumped_rate=rate * cell.amps("sense_dumped") / dumped_a,
            servo_limit_a=cell.amps("servo_tail"),
            passed_c=seen.c[2, 2] * cell.amps("diode") / cell.gm("diode"),
            dumped_c=seen.c[3, 3] * cell.amps("dump_diode") / cell.gm("dump_diode"),
            input_white=white,
            input_flicker=flicker,
        )

    def discretise(self, model: Model, clock: Clock) -> tuple[Coefficients, tuple[Value, ...]]:
        white, flicker = clock.white(model.input_white), clock.flicker(model.input_flicker)
        if not self.parasitics:
            return Coefficients(False, False, *[0.0] * 10, white, flicker), (0.0,) * 6  # type: ignore[call-arg]
        amps = model.input_f * model.slope_v / clock.step_s
        passed, dumped = model.passed_a / amps, model.dumped_a / amps
        leak = model.leak_s * model.slope_v * math.log(2) / amps
        coefficients = Coefficients(
            real=True,
            saturates=self.saturation,
            per_amp=1 / amps,
            amps=amps,
            quiescent=np.sqrt(passed * dumped),
            leak=leak,
            passed_rate=model.passed_rate * clock.step_s,
            dumped_rate=model.dumped_rate * clock.step_s,
            drift=(model.dumped_rate * dumped - model.passed_rate * passed) * clock.step_s,
            servo_limit=model.servo_limit_a / amps,
            passed_diode=amps * clock.step_s / model.passed_c / math.log(2),
            dumped_diode=amps * clock.step_s / model.dumped_c / math.log(2),
            white=white,
            flicker=flicker,
        )
        level = np.sqrt(passed / dumped)
        servo = model.input_rest_a / amps - (passed - dumped) - leak * np.log2(level)
        return coefficients, (level, np.log2(level), servo, (passed - dumped) / 2, charge_at(passed), charge_at(dumped))

    @staticmethod
    def step(c: Coefficients, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        x += c.white * white[0] + c.flicker * pink[0]
        if not c.real:
            return state, max(x, 0.0)
        level, octaves, servo, half, passed_charge, dumped_charge = state
        # The diodes take the last step's current. That offsets the half steps by which the filter and the smoother
        # lead, and cuts the chain of dependent operations in two, which the processor then overlaps.
        root = math.sqrt(half * half + c.quiescent * c.quiescent)
        passed_charge, passed = diode_step(c.passed_diode, passed_charge, root + half)
        dumped_charge, dumped = diode_step(c.dumped_diode, dumped_charge, root - half)
        level, octaves, new = input_node(level, octaves, x * c.per_amp - servo - c.leak * octaves, c.quiescent)
        # The servo must not be late: carry P - N = 2 half on by 1.5 steps, to the middle of the next.
        servo += c.passed_rate * passed + c.dumped_rate * (3.0 * (new - half) - dumped) + c.drift
        if c.saturates:
            servo = clip(servo, c.servo_limit)
        return (level, octaves, servo, new, passed_charge, dumped_charge), passed * c.amps

    def noise_and_peak(self, model: Model) -> tuple[Value, Value]:
        return audio_band_rms(model.input_white, model.input_flicker), model.servo_limit_a

    def limits(self, model: Model, signal: Signal) -> list[str]:
        if np.any(np.abs(model.input_rest_a) > 0.9 * model.servo_limit_a):
            return ["the input's offset is more than the servo can cancel; raise servo_bias"]
        return []
