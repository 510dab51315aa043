"""A solved circuit as small signals see it: conductances, capacitances and noise at a few nets."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from analogfe.circuit.values import Array, Value

AUDIO_BAND_HZ = (20.0, 8000.0)


class Noise(NamedTuple):
    """A one-sided noise density, white + flicker / f, in the signal's unit squared per hertz."""

    white: Value = 0.0
    flicker: Value = 0.0

    def through(self, gain: Value) -> "Noise":
        """The same noise after an amplitude gain."""
        return Noise(self.white * gain**2, self.flicker * gain**2)

    def density(self, hertz: Value) -> Value:
        """The density at a frequency."""
        return self.white + self.flicker / hertz

    def audio_band_rms(self) -> Value:
        """The rms from 20 Hz to 8 kHz."""
        low_hz, high_hz = AUDIO_BAND_HZ
        return np.sqrt(self.white * (high_hz - low_hz) + self.flicker * np.log(high_hz / low_hz))

    def lowpass_rms(self, corner_hz: Value) -> Value:
        """The rms after a one-pole low-pass filter, with flicker noise counted from 1 Hz."""
        return np.sqrt(self.white * np.pi / 2 * corner_hz + self.flicker * np.log1p(corner_hz))


@dataclass(frozen=True)
class Reduced:
    """A cell seen from a few nets: the current drawn from net i is the sum over j of (g + s c)[i, j] v[j]."""

    g: Array
    c: Array
    transfer: Array  # (nets, devices): the share of a device's noise current that reaches each net
    densities: Noise  # of each transistor and resistor

    def without_first(self, count: int) -> Self:
        """The same view with its first `count` nets held still."""
        return replace(self, g=self.g[count:, count:], c=self.c[count:, count:], transfer=self.transfer[count:])

    def characteristic(self) -> tuple[Array, Array, Array]:
        """The determinant of g + s c over the first two nets, as a2 s² + a1 s + a0."""
        g, c = self.g, self.c
        a1 = g[0, 0] * c[1, 1] + g[1, 1] * c[0, 0] - g[0, 1] * c[1, 0] - g[1, 0] * c[0, 1]
        return c[0, 0] * c[1, 1] - c[0, 1] * c[1, 0], a1, g[0, 0] * g[1, 1] - g[0, 1] * g[1, 0]

    def noise(self, *weights: float) -> Noise:
        """The noise, in A²/Hz, of a weighted sum of the currents into the first nets."""
        share = np.tensordot(weights, self.transfer[: len(weights)], axes=1)
        return Noise(*((share**2 * density).sum(axis=0) for density in self.densities))
