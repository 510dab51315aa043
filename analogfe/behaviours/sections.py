"""Filters as cascades of second-order sections: their poles in closed form, and a digital step."""

from typing import Any, NamedTuple

import numpy as np

from analogfe.circuit import Array, Value

_SETTLING_TIME_CONSTANTS = 10


class Section(NamedTuple):
    """(high s² + band B s + low ω²) / (s² + B s + ω²), where ω is the centre and B the bandwidth."""

    centre_hz: Value
    bandwidth_hz: Value
    high: Value = 0.0
    band: Value = 0.0
    low: Value = 0.0

    @property
    def decay_per_s(self) -> Value:
        """The rate at which its slower pole forgets."""
        overdamping = np.sqrt(np.maximum(self.bandwidth_hz**2 - 4 * self.centre_hz**2, 0))
        return np.pi * (self.bandwidth_hz - overdamping)


def butterworth(low_hz: Array, high_hz: Array) -> tuple[Section, Section, Section]:
    """Sixth-order bands as high-pass, band-pass and low-pass sections; three low-passes where `low_hz` is 0."""
    dc = low_hz == 0
    width_hz, centre_hz = high_hz - low_hz, np.sqrt(np.where(dc, high_hz, low_hz) * high_hz)
    half = np.exp(2j * np.pi / 3) * width_hz / 2
    pole = half + np.sqrt(half**2 - centre_hz**2)
    ratio = np.maximum(np.abs(pole) / centre_hz, centre_hz / np.abs(pole))
    damping = -2 * pole.real / np.abs(pole)
    centres_hz = [np.where(dc, high_hz, centre_hz * ratio**power) for power in (-1, 0, 1)]
    dampings = zip(2 * np.sin(np.radians([75, 45, 15])), (damping, width_hz / centre_hz, damping), strict=True)
    widths_hz = [hz * np.where(dc, *either) for hz, either in zip(centres_hz, dampings, strict=True)]
    low_share, band_share = np.where(dc, 1.0, 0.0), np.where(dc, 0.0, 1.0)
    return (
        Section(centres_hz[0], widths_hz[0], high=band_share * (width_hz / centres_hz[2]) ** 2, low=low_share),
        Section(centres_hz[1], widths_hz[1], band=band_share, low=low_share),
        Section(centres_hz[2], widths_hz[2], low=1.0),
    )


def chebyshev(stop_hz: float, attenuation_db: float) -> tuple[float, tuple[Section, ...]]:
    """The fifth-order Chebyshev II low-pass: its real pole in Hz, and two sections with zeros."""
    spread = np.arcsinh(np.sqrt(10 ** (attenuation_db / 10) - 1)) / 5
    angles = np.radians([54, 18])
    poles_hz = stop_hz / (np.sinh(spread) * np.sin(angles) + 1j * np.cosh(spread) * np.cos(angles))
    pairs = zip(poles_hz, stop_hz / np.cos(angles), strict=True)
    sections = tuple(Section(abs(pole), 2 * pole.real, high=(abs(pole) / zero) ** 2, low=1.0) for pole, zero in pairs)
    return stop_hz / np.sinh(spread), sections


def chebyshev_corner_hz(stop_hz: float, attenuation_db: float) -> float:
    """Where that filter is 3 dB down."""
    return stop_hz / np.cosh(np.arccosh(np.sqrt(10 ** (attenuation_db / 10) - 1)) / 5)


def slowest_s(sections: tuple[Section, ...]) -> Value:
    """The longest time constant among the sections, for each channel."""
    return 1 / np.min(np.broadcast_arrays(*(section.decay_per_s for section in sections)), axis=0)


def settling_s(sections: tuple[Section, ...], longest_s: float) -> float:
    """How long the sections need to forget their start. It is capped, so that a sliver of a band cannot stall a run."""
    return min(_SETTLING_TIME_CONSTANTS * float(np.max(slowest_s(sections))), longest_s)


def warped_hz(hz: Value, rate_hz: float) -> Value:
    """The analog frequency that the bilinear transform maps to `hz`."""
    return rate_hz / np.pi * np.tan(np.pi * hz / rate_hz)


class SectionCoefficients(NamedTuple):
    """A section by the bilinear transform, in state-variable form: float32 holds poles far below the sample rate."""

    integrator_gain: Value
    band_decay: Value
    error_gain: Value
    output_per_error: Value
    output_per_band: Value
    output_per_low: Value


def discretise_section(section: Section, step_s: float) -> SectionCoefficients:
    """The coefficients of `section_step`. Warp the section first, if its frequencies must stay in place."""
    gain, damping = np.pi * section.centre_hz * step_s, section.bandwidth_hz / section.centre_hz
    share = 1 / (1 + gain * (gain + damping))
    per_band = share * (damping * (section.band - section.high) + gain * (section.low - section.high))
    return SectionCoefficients(
        integrator_gain=gain,
        band_decay=2 * share - 1,
        error_gain=2 * share * gain,
        output_per_error=section.high + gain * per_band,
        output_per_band=per_band,
        output_per_low=section.low,
    )


def section_step(c: SectionCoefficients, state: Any, x: float) -> tuple[Any, float]:
    """One step of a section. Its output does not wait for the new state, so a cascade's sections overlap."""
    band, low = state
    error = x - low
    new_band = c.band_decay * band + c.error_gain * error
    output = c.output_per_low * low + c.output_per_band * band + c.output_per_error * error
    return (new_band, low + c.integrator_gain * (band + new_band)), output
