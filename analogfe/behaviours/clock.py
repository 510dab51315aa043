"""The time step, and the scales that turn the engine's raw noise samples into a density."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from analogfe.circuit import Noise, Value

FLICKER_OCTAVES = 12
FLICKER_SHIFT_BITS = 12  # keeps the sum of the octaves exact in float32
_WHITE_RMS = 2**31 / math.sqrt(3)  # the engine's white noise is a uniform int32


class NoiseScales(NamedTuple):
    """What a step multiplies its white and its pink sample by."""

    white: Value
    flicker: Value


@dataclass(frozen=True)
class Clock:
    """A time step, and the noise scales that make a density independent of it."""

    step_s: float

    def white(self, density: Value) -> Value:
        """What to multiply a step's `white` sample by, for a one-sided density in unit²/Hz."""
        return np.sqrt(density / (2 * self.step_s)) / _WHITE_RMS

    def flicker(self, density_at_1_hz: Value) -> Value:
        """What to multiply a step's `pink` sample by, for a 1/f density."""
        return np.sqrt(density_at_1_hz * math.log(2)) / _WHITE_RMS * 2**FLICKER_SHIFT_BITS

    def scales(self, noise: Noise, gain: Value = 1.0) -> NoiseScales:
        """Both scales for a `Noise`, after an amplitude gain."""
        return NoiseScales(gain * self.white(noise.white), gain * self.flicker(noise.flicker))

    def lag(self, tau_s: Value) -> Value:
        """The share of its error that a one-pole filter closes per step, to match a pole's gain at low frequency."""
        return 2 / (1 + np.sqrt(1 + 4 * (tau_s / self.step_s) ** 2))


def with_noise(x: float, scales: NoiseScales, white: Any, pink: Any) -> float:
    """`x` plus one step's noise, from one white and one pink sample."""
    return x + scales.white * white + scales.flicker * pink
