"""The digital filters and power laws of Ağcaer, Schlesinger, Hoffmann and Martin (2015). No circuit has them."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from analogfe.behaviours.base import Behaviour, StepLimit, slow_limit
from analogfe.behaviours.clock import Clock
from analogfe.behaviours.fastmath import exp2, log2
from analogfe.behaviours.sections import (
    Section,
    butterworth,
    chebyshev,
    discretise_section,
    section_step,
    settling_s,
    slowest_s,
    warped_hz,
)
from analogfe.circuit import Array, Signal, Value

_SECTION_AT_REST = (0.0, 0.0)
_MOST_SETTLING_SAMPLES = 1 << 13


def _three_sections_step(c: Any, state: Any, x: float) -> tuple[Any, Any, Any, float]:
    first, x = section_step(c[0], state[0], x)
    second, x = section_step(c[1], state[1], x)
    third, x = section_step(c[2], state[2], x)
    return first, second, third, x


@dataclass(frozen=True, eq=False)
class ButterworthBands(Behaviour[tuple[Section, ...]]):
    """A sixth-order band from `low_hz` to `high_hz` for each channel; a low-pass where `low_hz` is 0."""

    low_hz: Array
    high_hz: Array

    def ideal(self, signal: Signal) -> tuple[Section, ...]:
        return self._warped(signal.rate_hz)

    def _warped(self, rate_hz: float) -> tuple[Section, ...]:
        """The sections whose bilinear transform at this rate has the edges in place."""
        return butterworth(warped_hz(self.low_hz, rate_hz), warped_hz(self.high_hz, rate_hz))

    def discretise(self, figures: tuple[Section, ...], clock: Clock) -> tuple[Any, Any]:
        sections = self._warped(1 / clock.step_s)  # a circuit in the same pass may shorten the step
        coefficients = tuple(discretise_section(section, clock.step_s) for section in sections)
        return coefficients, (_SECTION_AT_REST,) * len(sections)

    @staticmethod
    def step(c: Any, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        first, second, third, x = _three_sections_step(c, state, x)
        return (first, second, third), x

    def step_limits(self, figures: tuple[Section, ...], signal: Signal, input_rms: float) -> list[StepLimit]:
        remedy = "space the edges further apart, or lower sample_rate"
        return [slow_limit("its narrowest band", remedy, slowest_s(figures))]

    def settle_s(self, signal: Signal) -> float:
        return settling_s(self.ideal(signal), _MOST_SETTLING_SAMPLES / signal.rate_hz)


@dataclass(frozen=True, eq=False)
class HighpassAndBands(ButterworthBands):
    """The same bands after a second-order Butterworth high-pass, which is the last of its sections."""

    highpass_hz: float

    def _warped(self, rate_hz: float) -> tuple[Section, ...]:
        corner_hz = warped_hz(self.highpass_hz, rate_hz)
        return *super()._warped(rate_hz), Section(corner_hz, math.sqrt(2) * corner_hz, high=1.0)

    @staticmethod
    def step(c: Any, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        # Every band repeats the high-pass, which is quicker than a pass of its own over the audio.
        highpass, x = section_step(c[3], state[3], x)
        first, second, third, x = _three_sections_step(c, state, x)
        return (first, second, third, highpass), x


@dataclass(frozen=True)
class ChebyshevLowpass(Behaviour[tuple[Section, ...]]):
    """A fifth-order Chebyshev II low-pass: one real pole, and two sections, which are its figures."""

    stop_hz: float
    attenuation_db: float

    def ideal(self, signal: Signal) -> tuple[Section, ...]:
        return chebyshev(self.stop_hz, self.attenuation_db)[1]

    def discretise(self, figures: tuple[Section, ...], clock: Clock) -> tuple[Any, Any]:
        pole_hz, sections = chebyshev(warped_hz(self.stop_hz, 1 / clock.step_s), self.attenuation_db)
        pole_gain = np.pi * pole_hz * clock.step_s
        first, second = (discretise_section(section, clock.step_s) for section in sections)
        return (pole_gain / (1 + pole_gain), first, second), (0.0, _SECTION_AT_REST, _SECTION_AT_REST)

    @staticmethod
    def step(c: Any, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        rise = c[0] * (x - state[0])
        low = state[0] + rise
        first, x = section_step(c[1], state[1], low)
        second, x = section_step(c[2], state[2], x)
        return (low + rise, first, second), x

    def step_limits(self, figures: tuple[Section, ...], signal: Signal, input_rms: float) -> list[StepLimit]:
        return [slow_limit("its filter", "raise margin, or lower sample_rate", slowest_s(figures))]

    def settle_s(self, signal: Signal) -> float:
        return settling_s(self.ideal(signal), _MOST_SETTLING_SAMPLES / signal.rate_hz)


class PowerLawRate(NamedTuple):
    """The sample rate at which a power law's smoother keeps `alpha` of its state a sample."""

    rate_hz: float


class _PowerLawCoefficients(NamedTuple):
    takes_log: bool
    floor: Value
    exponent: Value
    closing: Value


@dataclass(frozen=True)
class DigitalPowerLaw(Behaviour[PowerLawRate]):
    """The paper's equations 1 and 3: y = alpha y + (1 - alpha) u, where u is max(x, floor)^exponent or its log10."""

    exponent: float
    takes_log: bool
    alpha: float
    floor: float

    def ideal(self, signal: Signal) -> PowerLawRate:
        return PowerLawRate(signal.rate_hz)

    def discretise(self, figures: PowerLawRate, clock: Clock) -> tuple[_PowerLawCoefficients, float]:
        closing = 1 - self.alpha ** (figures.rate_hz * clock.step_s)
        exponent = self.exponent * math.log10(2) if self.takes_log else self.exponent
        return _PowerLawCoefficients(self.takes_log, self.floor, exponent, closing), 0.0

    @staticmethod
    def step(c: _PowerLawCoefficients, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        x = c.exponent * log2(max(x, c.floor))
        state += c.closing * ((x if c.takes_log else exp2(x)) - state)
        return state, state

    def settle_s(self, signal: Signal) -> float:
        return 10 / (1 - self.alpha) / signal.rate_hz
