"""Rectifiers made of the `class_ab` core. With P and N as the currents that its two diodes carry:

half-wave: output = P
full-wave: output = passed_gain P' + dumped_gain N + offset, where P' is P after one more `diode`
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from analogfe.behaviours.base import AnalogBehaviour, StepLimit
from analogfe.behaviours.class_ab import (
    SLOWER_SERVO,
    ClassAb,
    ClassAbCoefficients,
    ClassAbRest,
    class_ab_equations,
    class_ab_limits,
    discretise_class_ab,
    half_waves,
    node_step,
    servo_loop_gain,
    servo_step,
)
from analogfe.behaviours.clock import Clock, NoiseScales
from analogfe.behaviours.diode import MeanDiode, diode_slope, discretise_mean_diode, mean_diode_step
from analogfe.behaviours.fastmath import clip
from analogfe.circuit import Noise, Signal, Value

_SERVO_LEAD_STEPS = 1.5  # from the middle of the step that the half-wave's diodes have seen, to that of the next


class RectifierFigures(NamedTuple):
    """The figures of the equations above. A half-wave rectifier reads only the first two."""

    core: ClassAb = ClassAb()
    input_noise: Noise = Noise()
    passed_gain: Value = 1.0
    dumped_gain: Value = 1.0
    offset_a: Value = 0.0
    mirror_c: Value = 0.0  # the third diode's capacitance times its slope voltage


@dataclass(frozen=True, kw_only=True, eq=False)
class Rectification(AnalogBehaviour[RectifierFigures]):
    """What both rectifiers share. Without parasitics they are ideal, and have no servo."""

    noise_sources = (1, 1)
    parasitic_figures = ("core", "offset_a", "mirror_c")
    rectifies = True

    has_servo: bool = True

    def ideal(self, signal: Signal) -> RectifierFigures:
        return RectifierFigures()

    def fastest_hz(self, signal: Signal) -> Value:
        return signal.frequency_hz

    def step_limits(self, figures: RectifierFigures, signal: Signal, input_rms: float) -> list[StepLimit]:
        return class_ab_limits(figures.core, signal) if self.parasitics else []

    def noise_and_peak(self, figures: RectifierFigures) -> tuple[Value, Value] | None:
        return (figures.input_noise.audio_band_rms(), figures.core.servo_limit_a) if self.has_servo else None

    def limits(self, figures: RectifierFigures, signal: Signal) -> list[str]:
        if not self.has_servo:
            return []
        if np.any(np.abs(figures.core.input_rest_a) > figures.core.servo_limit_a):
            return ["the input's offset is more than the servo can cancel; raise servo_bias"]
        if np.any(servo_loop_gain(figures.core) > 1):
            return [f"its servo oscillates; {SLOWER_SERVO}"]
        return []


class _HalfWaveCoefficients(NamedTuple):
    has_parasitics: bool
    noise: NoiseScales
    saturates: bool = False
    servo_lead: Value = 0.0
    core: ClassAbCoefficients = ClassAbCoefficients()


class HalfWaveRectification(Rectification):
    """The positive half of a current."""

    def resting_state(self, figures: RectifierFigures) -> Sequence[float]:
        return [0.0] * 4

    def equations(self, figures: RectifierFigures, state: Sequence[float], x: float) -> tuple[Sequence[float], float]:
        slopes, passed_a, _ = class_ab_equations(figures.core, state, x)
        return slopes, passed_a

    def discretise(self, figures: RectifierFigures, clock: Clock) -> tuple[_HalfWaveCoefficients, tuple[Any, ...]]:
        if not self.parasitics:
            return _HalfWaveCoefficients(False, clock.scales(figures.input_noise)), (*ClassAbRest(), 0.0)
        core, rest = discretise_class_ab(figures.core, clock)
        servo_lead = _SERVO_LEAD_STEPS * figures.core.dumped.servo_per_s * clock.step_s
        difference = (figures.core.passed.rest_a - figures.core.dumped.rest_a) * core.per_amp
        noise = clock.scales(figures.input_noise, core.per_amp)
        coefficients = _HalfWaveCoefficients(True, noise, self.saturation, servo_lead, core)
        return coefficients, (*rest._replace(servo=rest.servo - servo_lead * difference), difference)

    @staticmethod
    def step(c: _HalfWaveCoefficients, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        if not c.has_parasitics:
            return state, max(x + c.noise.white * white[0] + c.noise.flicker * pink[0], 0.0)
        node, late_servo, passed_diode, dumped_diode, difference = state
        core = c.core
        # The diodes take the last step's current. That offsets the half steps by which the filter and the smoother
        # lead, and cuts the chain of dependent operations in two, which the processor then overlaps.
        fed = half_waves(core.node, difference)
        passed_diode, passed = mean_diode_step(core.passed_diode, passed_diode, fed[0])
        dumped_diode, dumped = mean_diode_step(core.dumped_diode, dumped_diode, fed[1])
        # The servo must not be late, so P - N is carried on to the middle of this step.
        servo = late_servo + c.servo_lead * difference
        if c.saturates:
            servo = clip(servo, core.servo.limit)
        late_servo = servo_step(core.servo, servo - c.servo_lead * difference, fed, passed, dumped)
        others = c.noise.flicker * pink[0] - servo - core.node.leak * node[1] + c.noise.white * white[0]
        node, difference = node_step(core.node, node, others + core.per_amp * x)
        return (node, late_servo, passed_diode, dumped_diode, difference), passed * core.half_wave_a


class _FullWaveCoefficients(NamedTuple):
    has_parasitics: bool
    noise: NoiseScales
    passed_gain: Value
    dumped_gain: Value
    saturates: bool = False
    offset_a: Value = 0.0
    core: ClassAbCoefficients = ClassAbCoefficients()
    mirror_diode: MeanDiode = MeanDiode()


@dataclass(frozen=True, kw_only=True, eq=False)
class FullWaveRectification(Rectification):
    """The size of a current. `servo_settle_s` is how long its servo takes to cancel an offset."""

    servo_settle_s: float

    def resting_state(self, figures: RectifierFigures) -> Sequence[float]:
        return [0.0] * 5

    def equations(self, figures: RectifierFigures, state: Sequence[float], x: float) -> tuple[Sequence[float], float]:
        slopes, passed_a, dumped_a = class_ab_equations(figures.core, state[:4], x)
        mirrored_a = figures.core.passed.rest_a * math.exp(state[4])
        output_a = figures.passed_gain * mirrored_a + figures.dumped_gain * dumped_a + figures.offset_a
        return [*slopes, diode_slope(figures.mirror_c, mirrored_a, passed_a)], output_a

    def discretise(self, figures: RectifierFigures, clock: Clock) -> tuple[_FullWaveCoefficients, tuple[Any, ...]]:
        noise = clock.scales(figures.input_noise)
        coefficients = _FullWaveCoefficients(self.parasitics, noise, figures.passed_gain, figures.dumped_gain)
        if not self.parasitics:
            return coefficients, (*ClassAbRest(), 0.0)
        core, rest = discretise_class_ab(figures.core, clock)
        diode, diode_rest = discretise_mean_diode(figures.mirror_c, figures.core.passed.rest_a, core.half_wave_a, clock)
        coefficients = coefficients._replace(
            saturates=self.has_servo and self.saturation, offset_a=figures.offset_a, core=core, mirror_diode=diode
        )
        return coefficients, (*rest, diode_rest)

    @staticmethod
    def step(c: _FullWaveCoefficients, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        x += c.noise.white * white[0] + c.noise.flicker * pink[0]
        if not c.has_parasitics:
            return state, max(c.passed_gain * x, -c.dumped_gain * x)
        node, servo, passed_diode, dumped_diode, mirror_diode = state
        core = c.core
        node, difference = node_step(core.node, node, x * core.per_amp - servo - core.node.leak * node[1])
        fed = half_waves(core.node, difference)
        passed_diode, passed = mean_diode_step(core.passed_diode, passed_diode, fed[0])
        dumped_diode, dumped = mean_diode_step(core.dumped_diode, dumped_diode, fed[1])
        mirror_diode, mirrored = mean_diode_step(c.mirror_diode, mirror_diode, passed)
        servo = servo_step(core.servo, servo, fed, passed, dumped)
        if c.saturates:
            servo = clip(servo, core.servo.limit)
        total = c.passed_gain * mirrored + c.dumped_gain * dumped
        return (node, servo, passed_diode, dumped_diode, mirror_diode), total * core.half_wave_a + c.offset_a

    def settle_s(self, signal: Signal) -> float:
        return self.servo_settle_s if self.has_servo else 0.0
