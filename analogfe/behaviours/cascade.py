"""Sixth-order bands, as three Gm-C biquads in a row. Each biquad makes one `Section` from three wide OTAs:

    d(stored)/dt = drive(band_share x - band) + back(low_share x - low)        band = stored + high_share x
    d(low)/dt    = forward(band)

An OTA of `hz` and `range` gives 2π hz range curve(v / range). The drive OTA's hz is the bandwidth, and the product of
the other two is the centre squared. A biquad is read at its low net if it is a low-pass, and else at its band net.

A high-pass leaves the whole of a sound on its band net. The three OTAs that read that net therefore slew (`slewing`):
its own drive and forward OTAs, and the next biquad's drive.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from analogfe.behaviours.base import LEAST_STEPS_PER_CYCLE, AnalogBehaviour, StepLimit, slow_limit
from analogfe.behaviours.clock import Clock, NoiseScales, with_noise
from analogfe.behaviours.overdrive import overdrive_limit
from analogfe.behaviours.saturation import WIDE, Ota, discretise_ota, ota_output
from analogfe.behaviours.sections import Section, butterworth, settling_s, slowest_s, warped_hz
from analogfe.behaviours.slewing import (
    Slewing,
    SlewingOta,
    discretise_slewing_ota,
    slewing_limit,
    slewing_ota_equations,
    slewing_ota_step,
)
from analogfe.circuit import Array, Noise, Signal, Value

BIQUAD_NAMES = ("first", "second", "third")
_LONGEST_SETTLING_S = 5.0
_SLEWING_STEPS_PER_SAMPLE = 2  # rectifying a sound doubles its band, which would alias into the pass band
_QUIET_RMS_V = (
    0.75 * WIDE.usual_range_v
)  # no stage takes a difference of these bands, so they bear more than a `bandpass`


class Biquad(NamedTuple):
    """The figures of one biquad. Noise is that of the slope of each net's voltage."""

    centre_hz: Value
    bandwidth_hz: Value
    back_hz: Value
    gain: Value = 1.0  # over the ideal section's
    drive_range_v: Value = WIDE.usual_range_v
    back_range_v: Value = WIDE.usual_range_v
    forward_range_v: Value = WIDE.usual_range_v
    band_noise: Noise = Noise()
    low_noise: Noise = Noise()
    drive_slewing: Slewing = Slewing()  # after the input if that feeds it, and else after the band net
    forward_slewing: Slewing = Slewing()

    @property
    def forward_hz(self) -> Value:
        return self.centre_hz**2 / self.back_hz


class CascadeFigures(NamedTuple):
    """Three biquads, and the input and output without a signal."""

    first: Biquad
    second: Biquad
    third: Biquad
    input_rest_v: Value = 0.0
    rest_v: Value = 0.0

    @property
    def biquads(self) -> tuple[Biquad, Biquad, Biquad]:
        return self.first, self.second, self.third


def ideal_biquad(section: Section) -> Biquad:
    """In a wide band-pass the back OTA must be as strong as the drive, or the low net would swing too far."""
    back_hz = np.maximum(section.centre_hz, section.band * section.bandwidth_hz)
    return Biquad(section.centre_hz, section.bandwidth_hz, back_hz)


def _biquad_equations(biquad: Biquad, section: Section, state: Array, x: float) -> tuple[list[float], float]:
    stored, low, drive_y, forward_y = state
    band = stored + section.high * x
    sign, inputs_v = (1, (section.band * x, band)) if section.band else (-1, (band, 0.0))
    drive_slope, drive = slewing_ota_equations(biquad.drive_slewing, biquad.drive_range_v, drive_y, *inputs_v)
    forward_slope, forward = slewing_ota_equations(biquad.forward_slewing, biquad.forward_range_v, forward_y, band, 0.0)
    back = WIDE.at((section.low * x - low) / biquad.back_range_v)
    driven = biquad.bandwidth_hz * biquad.drive_range_v * sign * drive
    stored_slope = 2 * np.pi * (driven + biquad.back_hz * biquad.back_range_v * back)
    low_slope = 2 * np.pi * biquad.forward_hz * biquad.forward_range_v * forward
    return [stored_slope, low_slope, drive_slope, forward_slope], low if section.low else band


class _BiquadCoefficients(NamedTuple):
    """Gains are in volts per half step, for a volt at an OTA's input."""

    is_fed_at_drive: bool
    high_share: Value
    band_share: Value
    low_share: Value
    reads_low: Value
    implicit_share: Value
    input_gain: Value
    back_gain: Value
    forward_gain: Value
    drive: SlewingOta
    back: Ota
    forward: SlewingOta
    band_noise: NoiseScales
    low_noise: NoiseScales


class _Coefficients(NamedTuple):
    biquads: tuple[_BiquadCoefficients, ...]
    input_rest_v: Value
    rest_v: Value


def _biquad_step(c: _BiquadCoefficients, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
    """Predict the middle of the step by the linear trapezoidal rule, and let the real OTAs charge from there."""
    stored = with_noise(state[0], c.band_noise, white[0], pink[0])
    integral = with_noise(state[1], c.low_noise, white[1], pink[1])
    band = c.implicit_share * (stored - c.back_gain * integral + c.input_gain * x)
    low = integral + c.forward_gain * band
    if c.is_fed_at_drive:
        drive, driven = slewing_ota_step(c.drive, state[2], c.band_share * x, band)
    else:
        drive, drawn = slewing_ota_step(c.drive, state[2], band, 0.0)
        driven = -drawn
    band_rise = driven + ota_output(c.back, c.low_share * x - low)
    forward, low_rise = slewing_ota_step(c.forward, state[3], band, 0.0)
    band, low = stored + band_rise + c.high_share * x, integral + low_rise
    return (stored + band_rise + band_rise, low + low_rise, drive, forward), band + c.reads_low * (low - band)


@dataclass(frozen=True, kw_only=True, eq=False)
class BiquadCascade(AnalogBehaviour[CascadeFigures]):
    """A Butterworth band from `low_hz` to `high_hz` for each channel; a low-pass where `low_hz` is 0."""

    noise_sources = (6, 6)
    parasitic_figures = ("drive_slewing", "forward_slewing")

    low_hz: Array
    high_hz: Array

    @cached_property
    def sections(self) -> tuple[Section, ...]:
        """The three ideal sections."""
        return butterworth(self.low_hz, self.high_hz)

    def ideal(self, signal: Signal) -> CascadeFigures:
        first, second, third = map(ideal_biquad, self.sections)
        return CascadeFigures(first, second, third)

    def resting_state(self, figures: CascadeFigures) -> Sequence[float]:
        return [0.0] * 12

    def equations(self, figures: CascadeFigures, state: Sequence[float], x: float) -> tuple[Sequence[float], float]:
        slopes, x = [], x - figures.input_rest_v
        for biquad, section, own in zip(figures.biquads, self.sections, np.reshape(state, (3, 4)), strict=True):
            own_slopes, x = _biquad_equations(biquad, section, own, biquad.gain * x)
            slopes += own_slopes
        return slopes, x + figures.rest_v

    def discretise(self, figures: CascadeFigures, clock: Clock) -> tuple[_Coefficients, Any]:
        warped = butterworth(*(warped_hz(hertz, 1 / clock.step_s) for hertz in (self.low_hz, self.high_hz)))
        rows = zip(figures.biquads, self.sections, warped, strict=True)
        biquads = tuple(self._discretise_biquad(*row, clock) for row in rows)
        return _Coefficients(biquads, figures.input_rest_v, figures.rest_v), ((0.0, 0.0, (0.0, 0.0), (0.0, 0.0)),) * 3

    def _discretise_biquad(self, biquad: Biquad, ideal: Section, warped: Section, clock: Clock) -> _BiquadCoefficients:
        # Move the biquad as prewarping moves the ideal section, so that both edges of the band stay in place.
        half_step = np.pi * clock.step_s
        drive = half_step * biquad.bandwidth_hz * warped.bandwidth_hz / ideal.bandwidth_hz
        back = half_step * biquad.back_hz * ideal_biquad(warped).back_hz / ideal_biquad(ideal).back_hz
        forward = (half_step * biquad.centre_hz * warped.centre_hz / ideal.centre_hz) ** 2 / back
        high, band, low = (biquad.gain * share for share in (warped.high, warped.band, warped.low))

        def ota(range_v: Value, gain: Value) -> Ota:
            return discretise_ota(WIDE, self.saturation, range_v, gain * range_v)

        return _BiquadCoefficients(
            is_fed_at_drive=bool(np.any(ideal.band)),
            high_share=high,
            band_share=band,
            low_share=low,
            reads_low=ideal.low,
            implicit_share=1 / (1 + drive + back * forward),
            input_gain=high + drive * band + back * low,
            back_gain=back,
            forward_gain=forward,
            drive=discretise_slewing_ota(ota(biquad.drive_range_v, drive), biquad.drive_slewing, clock),
            back=ota(biquad.back_range_v, back),
            forward=discretise_slewing_ota(ota(biquad.forward_range_v, forward), biquad.forward_slewing, clock),
            band_noise=clock.scales(biquad.band_noise, clock.step_s),
            low_noise=clock.scales(biquad.low_noise, clock.step_s),
        )

    @staticmethod
    def step(c: _Coefficients, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        first, x = _biquad_step(c.biquads[0], state[0], x - c.input_rest_v, white[0:2], pink[0:2])
        second, x = _biquad_step(c.biquads[1], state[1], x, white[2:4], pink[2:4])
        third, x = _biquad_step(c.biquads[2], state[2], x, white[4:6], pink[4:6])
        return (first, second, third), x + c.rest_v

    def fastest_hz(self, signal: Signal) -> Value:
        return self.high_hz

    def step_limits(self, figures: CascadeFigures, signal: Signal, input_rms: float) -> list[StepLimit]:
        fastest_hz = np.max([biquad.centre_hz for biquad in figures.biquads], axis=0)
        decay_s = slowest_s(tuple(Section(biquad.centre_hz, biquad.bandwidth_hz) for biquad in figures.biquads))
        longest_s = 1 / (LEAST_STEPS_PER_CYCLE * fastest_hz)
        return [
            StepLimit("its highest band", "lower the edges, or raise sample_rate", longest_s),
            slow_limit("its narrowest band", "space the edges further apart, or lower sample_rate", decay_s),
        ]

    def settle_s(self, signal: Signal) -> float:
        return settling_s(self.sections, _LONGEST_SETTLING_S)

    def noise_and_peak(self, figures: CascadeFigures) -> tuple[Value, Value]:
        hertz = np.geomspace(0.5, 1e5, 600)[:, None, None]
        s, density = 1j * hertz, 0.0
        for biquad, section in zip(figures.biquads, self.sections, strict=True):
            centre, width = biquad.centre_hz, biquad.bandwidth_hz
            passed = biquad.gain * (section.high * s * s + section.band * s * width + section.low * centre**2)
            from_band = np.where(section.low > 0, biquad.forward_hz, s)
            from_low = np.where(section.low > 0, s + width, biquad.back_hz)
            own = np.abs(from_band) ** 2 * biquad.band_noise.density(hertz)
            own = own + np.abs(from_low) ** 2 * biquad.low_noise.density(hertz)
            density = density * np.abs(passed) ** 2 + own / (2 * np.pi) ** 2
            density = density / np.abs(s * s + s * width + centre**2) ** 2
        peak_v = np.min([biquad.forward_range_v for biquad in figures.biquads], axis=0)
        return np.sqrt(np.trapezoid(density, hertz.ravel(), axis=0)), peak_v

    def input_limit(self, figures: CascadeFigures) -> float:
        return 2 * min(float(np.min(biquad.drive_range_v)) for biquad in figures.biquads)


class AudioCascade(BiquadCascade):
    """Bands of the sound itself, which can be loud enough to switch their OTAs."""

    def step_limits(self, figures: CascadeFigures, signal: Signal, input_rms: float) -> list[StepLimit]:
        limits = super().step_limits(figures, signal, input_rms)
        if self.saturation:
            limits.append(overdrive_limit(WIDE, input_rms, _QUIET_RMS_V, self.high_hz, signal))
        if self.saturation and self.parasitics:
            slewing = slewing_limit(figures.second.drive_slewing, signal, "raise capacitor, or shrink pair")
            longest_s = np.minimum(slewing.longest_s, 1 / (_SLEWING_STEPS_PER_SAMPLE * signal.rate_hz))
            limits.append(replace(slewing, longest_s=longest_s))
        return limits
