"""A class-AB half-wave rectifier, AC-coupled by a servo."""

from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from analogfe.blocks import half_waves as waves
from analogfe.blocks.base import Block, StepLimit, Surroundings, audio_band_rms, register
from analogfe.blocks.cells import biased, diode_charge, ota, tail
from analogfe.blocks.devices import CASCODE, Capacitor, Device, Fet, Reference, Size, Value, um
from analogfe.blocks.fastmath import clip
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
    passed_coupling: Value = 0.0  # the charge that a sense transistor's gate couples in, over its share of its diode's
    dumped_coupling: Value = 0.0
    servo_limit_a: Value = 0.0
    passed_c: Value = 0.0  # a half-wave's diode: its capacitance times its slope voltage
    dumped_c: Value = 0.0
    input_white: Value = 0.0
    input_flicker: Value = 0.0


class Coefficients(NamedTuple):
    real: bool
    white: Value
    flicker: Value
    saturates: bool = False
    per_amp: Value = 0.0
    amps: Value = 0.0
    ahead: Value = 0.0
    node: waves.Node = waves.Node()
    servo: waves.Servo = waves.Servo()
    diodes: tuple[waves.Diode, ...] = (waves.Diode(),) * 2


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
    parasitic_figures = Model._fields[1:13]
    supply_per_output = 1.0

    rest: Amperes = Field(10e-12, description="current in both halves without a signal")
    servo_bias: Amperes = Field(20e-9, description="servo OTA's tail, and the largest offset it cancels")
    capacitor: Farads = Field(10e-12, description="servo capacitor; with servo_bias it sets the high-pass corner")
    diode: Size = Field(um(18, 9), description="output diode; the next stage's transistors should match")
    servo: Size = Field(um(3, 24), description="servo OTA's pair and mirror")

    def fastest_hz(self, signal: Signal) -> Value:
        return signal.frequency_hz

    def step_limits(self, model: Any, signal: Signal, input_rms: float) -> list[StepLimit]:
        return waves.step_limits(model, signal) if self.parasitics else []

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
        return Model(
            input_rest_a=around.rest[0],
            passed_a=passed_a,
            dumped_a=dumped_a,
            slope_v=(passed_a + dumped_a) / halves_s,
            input_f=seen.c[0, 0] + around.source_f,
            leak_s=seen.g[0, 0] - halves_s + around.source_s,
            passed_c=diode_charge(cell, "diode", seen.c[2, 2]),
            dumped_c=diode_charge(cell, "dump_diode", seen.c[3, 3]),
            input_white=white,
            input_flicker=flicker,
            **waves.servo_figures(cell, seen, 1, (2, 3)),
        )

    def discretise(self, model: Model, clock: Clock) -> tuple[Coefficients, tuple[Any, ...]]:
        white, flicker = clock.white(model.input_white), clock.flicker(model.input_flicker)
        if not self.parasitics:
            return Coefficients(False, white, flicker), ((0.0, 0.0), *[0.0] * 4)
        amps = waves.unit_a(model, clock)
        (node, level), (servo, held) = waves.node_at_rest(model, clock), waves.servo_at_rest(model, clock)
        passed_diode, passing = waves.diode_at_rest(model, clock, model.passed_c, model.passed_a)
        dumped_diode, dumping = waves.diode_at_rest(model, clock, model.dumped_c, model.dumped_a)
        ahead, difference = 1.5 * model.dumped_rate * clock.step_s, (model.passed_a - model.dumped_a) / amps
        coefficients = Coefficients(
            real=True,
            white=white / amps,
            flicker=flicker / amps,
            saturates=self.saturation,
            per_amp=1 / amps,
            amps=amps / 2,
            ahead=ahead,
            node=node,
            servo=servo,
            diodes=(passed_diode, dumped_diode),
        )
        return coefficients, (level, held - ahead * difference, difference, passing, dumping)

    @staticmethod
    def step(c: Coefficients, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        if not c.real:
            return state, max(x + c.white * white[0] + c.flicker * pink[0], 0.0)
        level, held, difference, passing, dumping = state
        # The diodes take the last step's current. That offsets the half steps by which the filter and the smoother
        # lead, and cuts the chain of dependent operations in two, which the processor then overlaps.
        fed = waves.half_waves(c.node, difference)
        passing, passed = waves.diode_step(c.diodes[0], passing, fed[0])
        dumping, dumped = waves.diode_step(c.diodes[1], dumping, fed[1])
        # The servo must not be late: carry P - N on by 1.5 steps, to the middle of this one.
        servo = held + c.ahead * difference
        if c.saturates:
            servo = clip(servo, c.servo.limit)
        held = waves.servo_step(c.servo, servo - c.ahead * difference, fed, passed, dumped)
        others = c.flicker * pink[0] - servo - c.node.leak * level[1] + c.white * white[0]
        level, difference = waves.node_step(c.node, level, others + c.per_amp * x)
        return (level, held, difference, passing, dumping), passed * c.amps

    def noise_and_peak(self, model: Model) -> tuple[Value, Value]:
        return audio_band_rms(model.input_white, model.input_flicker), model.servo_limit_a

    def limits(self, model: Model, signal: Signal) -> list[str]:
        if np.any(np.abs(model.input_rest_a) > 0.9 * model.servo_limit_a):
            return ["the input's offset is more than the servo can cancel; raise servo_bias"]
        if np.any(waves.servo_loop_gain(model) > 1):
            return [f"its servo oscillates; {waves.SLOWER_SERVO}"]
        return []
