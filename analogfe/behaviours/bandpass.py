"""One Gm-C biquad a channel, read at its band-pass net. With B as the bandwidth and ω as the centre, in rad/s:

    d(band)/dt = gain B range f((x - band) / range) + (gain - 1) B band - ω range f(low / range)
    d(low)/dt  = ω range f(band / range)

f is the OTAs' `Curve`. Their own poles undo some damping, which is the middle term. With simple OTAs that term is
large, and saturates as they do. The input OTA has the least bias and hears the whole band, so it also slews
(`slewing`). The output is the band net's voltage, of which half passes the `lag` of that OTA's mirror.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from analogfe.behaviours.base import LEAST_STEPS_PER_CYCLE, UNUSED, AnalogBehaviour, StepLimit, slow_limit
from analogfe.behaviours.clock import Clock, NoiseScales
from analogfe.behaviours.lag import MIRROR_SHARE, Lag, discretise_lag, lag_equations, lag_step
from analogfe.behaviours.overdrive import overdrive_limit
from analogfe.behaviours.saturation import Curve, saturated
from analogfe.behaviours.slewing import (
    Slewing,
    SlewingCoefficients,
    discretise_slewing,
    slewing_equations,
    slewing_limit,
    slewing_rise,
)
from analogfe.circuit import Noise, Signal, Value
from analogfe.errors import ConfigError

_BROAD_Q = 1.3  # a broader filter changes faster than its centre frequency says
_QUIET_RMS_PER_RANGE = 0.19  # speech up to this stays near the OTAs' linear range
_MOST_STRAY = 0.33  # near where ngspice compresses 1 dB before the model: `benchmarks/constants.py region`


class Imbalances(NamedTuple):
    """Each OTA's imbalance at rest, towards the side that a positive argument of its f turns on."""

    drive: Value = 0.0
    back: Value = 0.0
    forward: Value = 0.0


class BandpassFigures(NamedTuple):
    """The figures of the equations above."""

    centre_hz: Value
    bandwidth_hz: Value
    range_v: Value  # an OTA's tail current over its gm
    gain: Value = 1.0
    offset_v: Value = 0.0
    band_noise: Noise = Noise()  # as if at the input; it is narrow, so its flicker counts as white
    low_noise: Noise = Noise()  # reaches the output through the low-pass response
    stray: Value = 0.0  # the capacitance under an OTA's inputs and on its mirror, over the integrating one
    slewing: Slewing = Slewing()
    imbalances: Imbalances = Imbalances()
    lag_s: Value = 0.0


class _Coefficients(NamedTuple):
    """Voltages are in units of `unit_v`, which is what `saturated` takes."""

    saturates: bool
    slews: bool
    is_wide: bool
    lags: bool
    slewing: SlewingCoefficients
    imbalances: Imbalances
    lag: Lag
    per_volt: Value
    half_feedback: Value
    prediction: Value  # how far the low net moves the input OTA's error by the middle of a step
    unit_v: Value
    offset_v: Value
    drive_gain: Value
    leak: Value
    back_gain: Value
    forward_gain: Value
    band_white: Value
    low_noise: NoiseScales


@dataclass(frozen=True, kw_only=True, eq=False)
class BandpassFilter(AnalogBehaviour[BandpassFigures]):
    """Filters at the signal's frequencies, with unity gain at the centre, whose OTAs have this curve."""

    noise_sources = (2, 1)
    parasitic_figures = ("stray", "slewing", "lag_s")

    q: float
    curve: Curve

    def ideal(self, signal: Signal) -> BandpassFigures:
        return BandpassFigures(signal.frequency_hz, signal.frequency_hz / self.q, self.curve.usual_range_v)

    def resting_state(self, figures: BandpassFigures) -> Sequence[float]:
        return 0.0, 0.0, 0.0, 0.0

    def equations(self, figures: BandpassFigures, state: Sequence[float], x: float) -> tuple[Sequence[float], float]:
        band, low, slewed, lagged = state
        range_v, f = figures.range_v, self.curve.at
        centre, width = 2 * np.pi * figures.centre_hz, 2 * np.pi * figures.bandwidth_hz
        # Where the output follows the input, both sides of the pair slew and nearly cancel. Where it does not, the
        # input's side slews alone. So half of the output is taken off before the slewing, and half after.
        behind_v = x - band / 2 - slewed
        steered = f((slewed - band / 2) / range_v, figures.imbalances.drive)
        slewing, drive = slewing_equations(figures.slewing, self.curve, range_v, behind_v, steered)
        undamped_v = band if self.curve.is_wide else range_v * f(band / range_v)
        driven_v = figures.gain * range_v * drive + (figures.gain - 1) * undamped_v
        band_slope = width * driven_v - centre * range_v * f(low / range_v, figures.imbalances.back)
        low_slope = centre * range_v * f(band / range_v, figures.imbalances.forward)
        (lag_slope,), output_v = lag_equations(figures.lag_s, MIRROR_SHARE, lagged, band)
        return (band_slope, low_slope, slewing, lag_slope), output_v + figures.offset_v

    def discretise(self, figures: BandpassFigures, clock: Clock) -> tuple[_Coefficients, tuple[float, ...]]:
        # The leapfrog step has the analog response on the frequency axis 2 sin(ω h / 2). Warp f0 and Q onto it.
        half_angle = np.pi * figures.centre_hz * clock.step_s
        centre = 2 * np.sin(half_angle)
        width = centre * figures.bandwidth_hz / figures.centre_hz * half_angle / np.tan(half_angle)
        spread = 2 * width**2 / (4 - centre**2 + np.sqrt((4 - centre**2) ** 2 + 4 * width**2))
        pole_radius = 1 + spread / 2 - np.sqrt(spread + spread**2 / 4)
        drive_gain, forward_gain = figures.gain * pole_radius * width, centre * np.sqrt(pole_radius)
        # The input OTA saturates on the error at the middle of a step. This split leaves the linear response as it is.
        feedback = 1 - np.minimum(drive_gain, 1) / 2
        unit_v = figures.range_v / self.curve.scale
        slews, slewing = self.saturation and self.parasitics, SlewingCoefficients()
        if slews:
            slewing = discretise_slewing(figures.slewing, self.curve, clock, feedback / unit_v, drive_gain / feedback)
        lags = bool(np.any(figures.lag_s))
        coefficients = _Coefficients(
            saturates=self.saturation,
            slews=slews,
            is_wide=self.curve.is_wide,
            lags=lags,
            slewing=slewing,
            imbalances=Imbalances(UNUSED, UNUSED, UNUSED) if self.curve.is_wide else figures.imbalances,
            lag=discretise_lag(figures.lag_s, clock, MIRROR_SHARE) if lags else Lag(UNUSED, UNUSED),
            per_volt=feedback / unit_v,
            half_feedback=feedback / 2,
            prediction=feedback * forward_gain / 2,
            unit_v=unit_v,
            offset_v=figures.offset_v,
            drive_gain=drive_gain / feedback,
            leak=1 - pole_radius**2 - drive_gain,
            back_gain=forward_gain * (1 + drive_gain / 2),
            forward_gain=forward_gain,
            band_white=drive_gain * clock.white(figures.band_noise.white) / unit_v,
            low_noise=clock.scales(figures.low_noise, forward_gain / unit_v),
        )
        return coefficients, (0.0,) * 5

    @staticmethod
    def step(c: _Coefficients, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        band, low, slewed, steered, lagged = state  # `slewed` and `steered` are y and f of `slewing`
        before_slewing = x * c.per_volt - c.half_feedback * band
        rise = slewing_rise(c.slewing, c.is_wide, before_slewing - slewed, steered) if c.slews else 0.0
        returned = saturated(c.is_wide, low, c.imbalances.back) if c.saturates else low
        after_slewing = c.prediction * returned - c.half_feedback * band
        leaking = saturated(c.is_wide, band, 0.0) if c.saturates and not c.is_wide else band
        undriven = band - c.leak * leaking + c.band_white * white[0] - c.back_gain * returned
        if c.slews:
            undriven = undriven - c.slewing.bend * (steered * steered) + c.slewing.lead * rise
            slewed += rise
            steered = saturated(c.is_wide, slewed + after_slewing, c.imbalances.drive)
            band = undriven + steered * (c.drive_gain + c.slewing.bend * steered)
        else:
            error = before_slewing + after_slewing
            band = undriven + c.drive_gain * (saturated(c.is_wide, error, c.imbalances.drive) if c.saturates else error)
        low = low + c.low_noise.flicker * pink[0] + c.low_noise.white * white[1]
        low += c.forward_gain * (saturated(c.is_wide, band, c.imbalances.forward) if c.saturates else band)
        lagged, output = lag_step(c.lag, lagged, band) if c.lags else (lagged, band)
        return (band, low, slewed, steered, lagged), output * c.unit_v + c.offset_v

    def fastest_hz(self, signal: Signal) -> Value:
        return signal.frequency_hz * max(1, _BROAD_Q / self.q)

    def step_limits(self, figures: BandpassFigures, signal: Signal, input_rms: float) -> list[StepLimit]:
        if self.saturation and not self.curve.is_wide and self.q < _BROAD_Q:
            raise ConfigError(
                f"with simple OTAs and a q under {_BROAD_Q:g}, ever shorter steps agree too slowly on its distortion; "
                "raise q, or use wide OTAs"
            )
        fastest_hz = np.maximum(figures.centre_hz, _BROAD_Q * figures.bandwidth_hz)
        decay_s = 1 / (np.pi * figures.bandwidth_hz)
        limits = [
            StepLimit("its top channel", "lower high, or raise sample_rate", 1 / (LEAST_STEPS_PER_CYCLE * fastest_hz)),
            slow_limit("its lowest channel", "raise low, or lower q or sample_rate", decay_s),
        ]
        if self.saturation:
            quiet_v = _QUIET_RMS_PER_RANGE * self.curve.usual_range_v
            limits.append(overdrive_limit(self.curve, input_rms, quiet_v, fastest_hz, signal))
        if self.saturation and self.parasitics:
            limits.append(slewing_limit(figures.slewing, signal, "raise low"))
        return limits

    def settle_s(self, signal: Signal) -> float:
        return 5 * self.q / (np.pi * float(signal.frequency_hz.min()))

    def noise_and_peak(self, figures: BandpassFigures) -> tuple[Value, Value]:
        centre_hz, bandwidth_hz = figures.centre_hz, figures.bandwidth_hz
        band = figures.band_noise.white * figures.gain**2 * bandwidth_hz
        low = figures.low_noise.density(centre_hz) * centre_hz**2 / bandwidth_hz
        return np.sqrt(np.pi / 2 * (band + low) + figures.low_noise.flicker * np.log(centre_hz)), figures.range_v

    def limits(self, figures: BandpassFigures, signal: Signal) -> list[str]:
        if (stray := np.max(figures.stray)) <= _MOST_STRAY:
            return []
        return [
            f"the capacitance inside its OTAs is {stray:.1%} of its capacitor, over {_MOST_STRAY:.0%}, so it "
            "compresses early; raise the capacitor, or shrink the pair, the mirror and the tail's width"
        ]

    def largest_output(self, figures: BandpassFigures, input_level: float) -> float:
        return min(input_level, float(np.max(figures.range_v))) if self.saturation else input_level

    def input_limit(self, figures: BandpassFigures) -> float:
        return 2 * float(np.min(figures.range_v))
