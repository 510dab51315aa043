"""The parts of a class-AB rectifier's step: the input node, the diodes that its half-waves feed, and the servo.

The node and the diodes store charge as the logarithm of a current. What they do not store they give out, so every
mean is exact however roughly the logarithm is taken. Currents are in the node's unit, and half-waves are doubled.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from analogfe.blocks.base import StepLimit
from analogfe.blocks.devices import Value
from analogfe.blocks.fastmath import BITS_PER_OCTAVE, bits, clip, from_bits, rough_log2
from analogfe.blocks.signals import Clock, Signal
from analogfe.blocks.solver import Cell, Reduced

# A real node has let go of a large current's charge by the time that the current reverses, between two steps. So
# charge is counted up to this current. It gives the least error against finer steps, over processes and levels.
_COUNTED_UNITS = 1.8
_MOST_SERVO_SHARE = 0.04  # of its error, that the servo may close in a step
_LOW_REST_A, _STEPS_PER_CYCLE = 2e-12, 6.5  # a lower rest current needs more steps than that
_MOST_COUPLING = 1e3  # where a saturated servo starves a sense transistor
SLOWER_SERVO = "raise capacitor, or lower servo_bias"


class Node(NamedTuple):
    """C dv/dt = input - leak v - (P - N), where P N = quiescent². A unit of current moves P an octave a step."""

    quiescent: Value = 0.0
    floor: Value = 0.0  # (2 quiescent)²
    leak: Value = 0.0
    inertia: Value = 0.0  # the fourth root of the weight that a step gives the old level
    counted_octaves: Value = 0.0


class Diode(NamedTuple):
    """A diode's state is the current through it, in units that move it an octave a step."""

    per_unit: Value = 0.0
    units_per_bit: Value = 0.0


class Servo(NamedTuple):
    """What a step adds to the servo's current, per unit that each diode gives out and is fed."""

    per_passed: Value = 0.0
    per_dumped: Value = 0.0
    per_fed_passed: Value = 0.0
    per_fed_dumped: Value = 0.0
    drift: Value = 0.0
    limit: Value = 0.0


def servo_figures(cell: Cell, seen: Reduced, hold: int, diodes: tuple[int, int]) -> dict[str, Value]:
    """The servo's figures. `seen` starts with the input, and has `hold` and the two diodes' gates at these places."""
    rate = np.abs(seen.g[0, hold]) / seen.c[hold, hold]
    figures = {"servo_limit_a": cell.amps("servo_tail")}
    for half, diode, gate in zip(("passed", "dumped"), ("diode", "dump_diode"), diodes, strict=True):
        share = cell.amps(f"sense_{half}") / cell.amps(diode)
        figures[f"{half}_rate"] = rate * share
        figures[f"{half}_coupling"] = np.clip(-seen.c[hold, gate] / (share * seen.c[gate, gate]), 0, _MOST_COUPLING)
    return figures


def servo_loop_gain(model: Any) -> Value:
    """The servo's rate over that at which it oscillates at rest, by Routh's criterion.

    In its loop are the poles of the node and of a diode, and the zero that the sense transistors' coupling makes.
    """
    node_s = model.input_f / ((model.passed_a + model.dumped_a) / model.slope_v + model.leak_s)
    diode_s = 2 / (model.passed_a / model.passed_c + model.dumped_a / model.dumped_c)
    zero_s = diode_s * (model.passed_coupling + model.dumped_coupling) / 2
    sensed_a_per_s = model.passed_rate * model.passed_a + model.dumped_rate * model.dumped_a
    rate = sensed_a_per_s * node_s / (model.slope_v * model.input_f)
    return rate * (zero_s + node_s * diode_s / (node_s + diode_s))


def step_limits(model: Any, signal: Signal) -> list[StepLimit]:
    """The servo and the leak act a step late, so each must be slow beside it. So must the node's reversals."""
    servo_per_s = np.maximum(model.passed_rate, model.dumped_rate)
    # The half-waves' own conductance is stepped implicitly, and steadies a leak of its size.
    leak_per_s = (model.leak_s - (model.passed_a + model.dumped_a) / (2 * model.slope_v)) / model.input_f
    # The smaller the rest current, the further the node must swing whenever the input reverses.
    swing = np.cbrt(_LOW_REST_A / np.sqrt(model.passed_a * model.dumped_a))
    reversals_hz = np.maximum(_STEPS_PER_CYCLE * swing * signal.frequency_hz, 1)
    less_leak = "lower servo_bias, or the bias of the stages before it"
    return [
        StepLimit("its servo", SLOWER_SERVO, _MOST_SERVO_SHARE / np.maximum(servo_per_s, 1)),
        StepLimit("the leak at its input", less_leak, 1 / np.maximum(leak_per_s, 1)),
        StepLimit("its switching", "raise rest", 1 / reversals_hz),
    ]


def unit_a(model: Any, clock: Clock) -> Value:
    """The node's unit of current."""
    return model.input_f * model.slope_v * math.log(2) / clock.step_s


def node_at_rest(model: Any, clock: Clock) -> tuple[Node, tuple[Value, Value]]:
    """The node's coefficients, and its state: P / quiescent, and the log2 of that."""
    quiescent = np.sqrt(model.passed_a * model.dumped_a) / unit_a(model, clock)
    level = np.sqrt(model.passed_a / model.dumped_a)
    node = Node(
        quiescent=quiescent,
        floor=4 * quiescent**2,
        leak=model.leak_s * clock.step_s / model.input_f,
        inertia=(quiescent / np.tanh(math.log(2) * quiescent)) ** 0.25,
        counted_octaves=np.arcsinh(_COUNTED_UNITS / (2 * quiescent)) / math.log(2),
    )
    return node, (level, np.log2(level))


def node_step(c: Node, state: tuple[float, float], current: float) -> tuple[tuple[float, float], float]:
    """One step of the node's Riccati equation, for a current less its leak: the new state, and the mean of P - N."""
    level, octaves = state
    root = max(c.inertia - 0.095 * abs(current), 0.38)
    root *= root
    weight = max(current, 0.0) + root * root  # s / (1 - 2^-s), for a current s of up to ±8
    level = (level * weight + c.quiescent) / (weight + (c.quiescent * level - current))
    reached = rough_log2(level)
    return (level, reached), current + clip(octaves, c.counted_octaves) - clip(reached, c.counted_octaves)


def half_waves(c: Node, difference: float) -> tuple[float, float]:
    """2 P and 2 N, from P - N."""
    total = math.sqrt(difference * difference + c.floor)
    return abs(total + difference), abs(total - difference)  # a GPU's root may round to below the difference


def diode_at_rest(model: Any, clock: Clock, charge_c: Value, current_a: Value) -> tuple[Diode, Value]:
    """A diode's coefficients and state. `charge_c` is its capacitance times its slope voltage."""
    per_amp = clock.step_s / (charge_c * math.log(2))
    per_unit = per_amp * unit_a(model, clock) / 2
    return Diode(per_unit, 1 / (per_unit * BITS_PER_OCTAVE)), per_amp * current_a


def diode_step(c: Diode, flowing: float, fed: float) -> tuple[float, float]:
    """One implicit step of a diode: its new state, and its mean current. A float's bits serve as its logarithm."""
    rise: Any = np.int32(bits(1.0 + c.per_unit * fed) - bits(1.0 + flowing))
    return from_bits(bits(flowing) + rise), fed - c.units_per_bit * np.float32(rise)


def servo_at_rest(model: Any, clock: Clock) -> tuple[Servo, Value]:
    """The servo's coefficients, and the current with which it holds the node at rest."""
    amps, node_v = unit_a(model, clock), model.slope_v * np.log(model.passed_a / model.dumped_a) / 2
    held = (model.input_rest_a - model.passed_a + model.dumped_a - model.leak_s * node_v) / amps
    passed, dumped = model.passed_rate * clock.step_s / 2, model.dumped_rate * clock.step_s / 2
    # A sense transistor's gate pushes charge against its current, as a share of what its diode stores.
    servo = Servo(
        per_passed=passed * (1 + model.passed_coupling),
        per_dumped=dumped * (1 + model.dumped_coupling),
        per_fed_passed=passed * model.passed_coupling,
        per_fed_dumped=dumped * model.dumped_coupling,
        drift=(model.dumped_rate * model.dumped_a - model.passed_rate * model.passed_a) * clock.step_s / amps,
        # Through a mismatched mirror, a saturated servo gives a little more than its tail current.
        limit=np.maximum(model.servo_limit_a / amps, np.abs(held)),
    )
    return servo, held


def servo_step(c: Servo, held: float, fed: tuple[float, float], passed: float, dumped: float) -> float:
    """The servo's current a step on, from the half-waves that the diodes were `fed`, and those that they gave out."""
    held = held + c.drift - c.per_fed_passed * fed[0] + c.per_fed_dumped * fed[1]
    return held - c.per_dumped * dumped + c.per_passed * passed
