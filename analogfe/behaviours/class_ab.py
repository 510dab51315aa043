"""The core of every rectifier: a net that splits a current into half-waves P and N, and a servo that cancels its DC.

    C dv/dt      = input - servo - leak v - (P - N)        P = P_rest exp(v / slope),  N = N_rest exp(-v / slope)
    d(servo)/dt  = rate_P sensed_P - rate_N sensed_N + drift

Each half-wave flows into a `diode`. The servo senses what that diode carries, less the charge that the sense
transistor's gate couples in: sensed = carried - coupling (fed - carried). `drift` makes the slope zero at rest.

In the steps, currents are in the node's `unit_a`, and half-waves are doubled.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from analogfe.behaviours.base import StepLimit
from analogfe.behaviours.clock import Clock
from analogfe.behaviours.diode import MeanDiode, diode_slope, discretise_mean_diode
from analogfe.behaviours.fastmath import clip, rough_log2
from analogfe.circuit import Signal, Value

# A real node has let go of a large current's charge by the time that the current reverses, between two steps. So
# charge is counted up to this current. `benchmarks/constants.py rectifier` finds it, and the next two.
_COUNTED_UNITS = 1.8
_WEIGHT_SLOPE, _LEAST_WEIGHT_ROOT = 0.095, 0.38
_MOST_SERVO_SHARE = 0.04  # of its error, that the servo may close in a step
_LOW_REST_A, _STEPS_PER_CYCLE = 2e-12, 6.5  # a lower rest current needs more steps than that
SLOWER_SERVO = "raise capacitor, or lower servo_bias"


class HalfWave(NamedTuple):
    """The figures of one half-wave."""

    rest_a: Value = 0.0
    diode_c: Value = 0.0  # its diode's capacitance times its slope voltage
    servo_per_s: Value = 0.0  # `rate` above
    coupling: Value = 0.0


class ClassAb(NamedTuple):
    """The figures of the equations above. P is `passed` and N is `dumped`."""

    passed: HalfWave = HalfWave()
    dumped: HalfWave = HalfWave()
    input_rest_a: Value = 0.0
    slope_v: Value = 0.0
    input_f: Value = 0.0
    leak_s: Value = 0.0
    servo_limit_a: Value = 0.0

    @property
    def quiescent_a(self) -> Value:
        """The root of P N, which never changes."""
        return np.sqrt(self.passed.rest_a * self.dumped.rest_a)

    @property
    def drift_a_per_s(self) -> Value:
        return self.dumped.servo_per_s * self.dumped.rest_a - self.passed.servo_per_s * self.passed.rest_a


def class_ab_equations(core: ClassAb, state: Sequence[float], x: float) -> tuple[list[float], float, float]:
    """The slopes of v / slope, the servo's current and each diode's ln(current), then the two diodes' currents.

    Every state is a departure from rest. The servo is taken to stay within its limit.
    """
    level, servo_a, *log_carried = state
    halves = core.passed, core.dumped
    fed_a = core.passed.rest_a * math.exp(level), core.dumped.rest_a * math.exp(-level)
    carried_a = [half.rest_a * math.exp(log) for half, log in zip(halves, log_carried, strict=True)]
    rows = list(zip(halves, carried_a, fed_a, strict=True))
    sensed = [half.servo_per_s * (carried - half.coupling * (fed - carried)) for half, carried, fed in rows]
    split_a = (fed_a[0] - core.passed.rest_a) - (fed_a[1] - core.dumped.rest_a)
    charging_a = x - core.input_rest_a - servo_a - core.leak_s * core.slope_v * level - split_a
    slopes = [charging_a / (core.input_f * core.slope_v), sensed[0] - sensed[1] + core.drift_a_per_s]
    slopes += [diode_slope(half.diode_c, carried, fed) for half, carried, fed in rows]
    return slopes, carried_a[0], carried_a[1]


def servo_loop_gain(core: ClassAb) -> Value:
    """The servo's rate over that at which it oscillates at rest, by Routh's criterion.

    In its loop are the poles of the node and of a diode, and the zero that the sense transistors' coupling makes.
    """
    passed, dumped = core.passed, core.dumped
    node_s = core.input_f / ((passed.rest_a + dumped.rest_a) / core.slope_v + core.leak_s)
    diode_s = 2 / (passed.rest_a / passed.diode_c + dumped.rest_a / dumped.diode_c)
    zero_s = diode_s * (passed.coupling + dumped.coupling) / 2
    sensed_a_per_s = passed.servo_per_s * passed.rest_a + dumped.servo_per_s * dumped.rest_a
    rate = sensed_a_per_s * node_s / (core.slope_v * core.input_f)
    return rate * (zero_s + node_s * diode_s / (node_s + diode_s))


def class_ab_limits(core: ClassAb, signal: Signal) -> list[StepLimit]:
    """The servo and the leak act a step late, so each must be slow beside it. So must the node's reversals."""
    servo_per_s = np.maximum(core.passed.servo_per_s, core.dumped.servo_per_s)
    # The half-waves' own conductance is stepped implicitly, and steadies a leak of its size.
    leak_per_s = (core.leak_s - (core.passed.rest_a + core.dumped.rest_a) / (2 * core.slope_v)) / core.input_f
    # The smaller the rest current, the further the node must swing whenever the input reverses.
    swing = np.cbrt(_LOW_REST_A / core.quiescent_a)
    reversals_hz = np.maximum(_STEPS_PER_CYCLE * swing * signal.frequency_hz, 1)
    less_leak = "lower servo_bias, or the bias of the stages before it"
    return [
        StepLimit("its servo", SLOWER_SERVO, _MOST_SERVO_SHARE / np.maximum(servo_per_s, 1)),
        StepLimit("the leak at its input", less_leak, 1 / np.maximum(leak_per_s, 1)),
        StepLimit("its switching", "raise rest", 1 / reversals_hz),
    ]


class Node(NamedTuple):
    """The coefficients of `node_step` and `half_waves`."""

    quiescent: Value = 0.0
    twice_quiescent_squared: Value = 0.0
    leak: Value = 0.0
    weight_root: Value = 0.0  # the fourth root of the weight that a step gives the old level, without a signal
    counted_octaves: Value = 0.0


class Servo(NamedTuple):
    """What a step adds to the servo's current, per unit that each diode carries and is fed."""

    per_passed: Value = 0.0
    per_dumped: Value = 0.0
    per_fed_passed: Value = 0.0
    per_fed_dumped: Value = 0.0
    drift: Value = 0.0
    limit: Value = 0.0


class ClassAbCoefficients(NamedTuple):
    """Everything that the core's steps need."""

    per_amp: Value = 0.0
    half_wave_a: Value = 0.0  # the unit of the half-waves
    node: Node = Node()
    servo: Servo = Servo()
    passed_diode: MeanDiode = MeanDiode()
    dumped_diode: MeanDiode = MeanDiode()


class ClassAbRest(NamedTuple):
    """The core's states without a signal."""

    node: tuple[Value, Value] = (0.0, 0.0)  # P / quiescent, and the log2 of that
    servo: Value = 0.0
    passed_diode: Value = 0.0
    dumped_diode: Value = 0.0


def discretise_class_ab(core: ClassAb, clock: Clock) -> tuple[ClassAbCoefficients, ClassAbRest]:
    """The coefficients, and the states at rest. One unit of current moves P by an octave in a step."""
    unit_a = core.input_f * core.slope_v * math.log(2) / clock.step_s
    quiescent, level = core.quiescent_a / unit_a, np.sqrt(core.passed.rest_a / core.dumped.rest_a)
    node = Node(
        quiescent=quiescent,
        twice_quiescent_squared=4 * quiescent**2,
        leak=core.leak_s * clock.step_s / core.input_f,
        weight_root=(quiescent / np.tanh(math.log(2) * quiescent)) ** 0.25,
        counted_octaves=np.arcsinh(_COUNTED_UNITS / (2 * quiescent)) / math.log(2),
    )
    leak_a = core.leak_s * core.slope_v * np.log(level)
    servo_rest = (core.input_rest_a - core.passed.rest_a + core.dumped.rest_a - leak_a) / unit_a
    passed, dumped = (half.servo_per_s * clock.step_s / 2 for half in (core.passed, core.dumped))
    servo = Servo(
        per_passed=passed * (1 + core.passed.coupling),
        per_dumped=dumped * (1 + core.dumped.coupling),
        per_fed_passed=passed * core.passed.coupling,
        per_fed_dumped=dumped * core.dumped.coupling,
        drift=core.drift_a_per_s * clock.step_s / unit_a,
        # Through a mismatched mirror, a saturated servo gives a little more than its tail current.
        limit=np.maximum(core.servo_limit_a / unit_a, np.abs(servo_rest)),
    )
    passed_diode, passed_rest = discretise_mean_diode(core.passed.diode_c, core.passed.rest_a, unit_a / 2, clock)
    dumped_diode, dumped_rest = discretise_mean_diode(core.dumped.diode_c, core.dumped.rest_a, unit_a / 2, clock)
    coefficients = ClassAbCoefficients(1 / unit_a, unit_a / 2, node, servo, passed_diode, dumped_diode)
    return coefficients, ClassAbRest((level, np.log2(level)), servo_rest, passed_rest, dumped_rest)


def node_step(c: Node, state: tuple[float, float], current: float) -> tuple[tuple[float, float], float]:
    """One step of the node, for a current less its leak: the new state, and the mean of P - N.

    In P the equation is a Riccati equation, whose exact step is a ratio with the weight s / (1 - 2^-s) for a current
    s. The mean is what came in less what the node stored, so it is exact however roughly the logarithm is taken.
    """
    level, octaves = state
    root = max(c.weight_root - _WEIGHT_SLOPE * abs(current), _LEAST_WEIGHT_ROOT)
    root *= root
    weight = max(current, 0.0) + root * root
    level = (level * weight + c.quiescent) / (weight + (c.quiescent * level - current))
    reached = rough_log2(level)
    return (level, reached), current + clip(octaves, c.counted_octaves) - clip(reached, c.counted_octaves)


def half_waves(c: Node, difference: float) -> tuple[float, float]:
    """2 P and 2 N, from P - N."""
    total = math.sqrt(difference * difference + c.twice_quiescent_squared)
    return abs(total + difference), abs(total - difference)  # a GPU's root may round to below the difference


def servo_step(c: Servo, servo: float, fed: tuple[float, float], passed: float, dumped: float) -> float:
    """The servo's current a step on, from the half-waves that the diodes were `fed`, and those that they carried."""
    servo = servo + c.drift - c.per_fed_passed * fed[0] + c.per_fed_dumped * fed[1]
    return servo - c.per_dumped * dumped + c.per_passed * passed
