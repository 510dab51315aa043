"""A bank of Gm-C biquads, logarithmically spaced."""

from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from analogfe.blocks import slewing
from analogfe.blocks.base import Block, StepLimit, Surroundings, register, slow_limit
from analogfe.blocks.cells import WIDE_SCALE, biased, ota, scaled_wide_ota, tail
from analogfe.blocks.devices import Array, Capacitor, Device, Reference, Size, Trim, Value, um
from analogfe.blocks.overdrive import overdrive_limit
from analogfe.blocks.signals import LEAST_STEPS_PER_CYCLE, VOLTAGE, Clock, Signal
from analogfe.blocks.solver import Cell
from analogfe.errors import ConfigError
from analogfe.units import Farads, Hertz, Unit

IDEAL_RANGE_V = 0.25
_WIDE_Q = 1.3  # a wider filter changes faster than its centre frequency says
_MAX_STRAY = 0.235  # where, on c5, ngspice compresses 1 dB before the model
_QUIET_RMS_V = 0.19 * IDEAL_RANGE_V  # speech up to this stays near the OTAs' linear range
USABLE_BAND = 0.46  # of the sample rate: resampling is flat up to here


class Model(NamedTuple):
    centre_hz: Value
    bandwidth_hz: Value
    gain: Value = 1.0
    range_v: Value = IDEAL_RANGE_V  # an OTA's tail current over its gm
    offset_v: Value = 0.0
    band_white: Value = 0.0  # V²/Hz, as if at the input
    low_white: Value = 0.0  # V²/Hz, reaching the output through the low-pass response
    low_flicker: Value = 0.0
    stray: Value = 0.0  # the capacitance under an OTA's inputs and on its mirror, over the integrating one
    lag_s: Value = 0.0  # this and the next two are the input OTA's `slewing.Figures`
    knee_v: Value = 0.0
    bend_s: Value = 0.0


class Coefficients(NamedTuple):
    saturates: bool
    slews: bool
    inner: slewing.Coefficients
    per_volt: Value
    half_feedback: Value
    ahead: Value
    unit_v: Value
    offset_v: Value
    drive: Value
    leak: Value
    back: Value
    turn: Value
    band_white: Value
    low_white: Value
    low_flicker: Value


def parabola(x: Array, y: Array) -> tuple[Array, Array, Array]:
    """The coefficients, highest first, of the parabola through three points."""
    left, right = (y[1] - y[0]) / (x[1] - x[0]), (y[2] - y[1]) / (x[2] - x[1])
    a = (right - left) / (x[2] - x[0])
    return a, left - a * (x[0] + x[1]), y[0] - x[0] * (left - a * x[1])


@register
class Bandpass(Block):
    """Three wide-range OTAs and two capacitors per channel, with unity gain at the centre."""

    kind = "bandpass"
    takes = (VOLTAGE,)
    noise_sources = (2, 1)
    parasitic_figures = ("stray", *slewing.Figures._fields)

    low: Hertz = Field(180.0, description="centre of the lowest filter")
    high: Hertz = Field(7246.0, description="centre of the highest filter")
    q: Annotated[float, Unit("", 0.5, 16)] = Field(4.0, description="centre frequency over bandwidth")
    capacitor: Farads = Field(8e-12, description="each of the two integrating capacitors")
    pair: Size = Field(um(24, 6), description="OTA input transistors")
    mirror: Size = Field(um(12, 12), description="OTA load mirrors")
    tail: Size = Field(um(12, 12), description="OTA tails and their bias diodes")
    trim: Trim = Field(Trim(), description="DAC on each centre frequency and bandwidth; 0 bits for none")

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.low >= self.high:
            raise ValueError(f"low ({self.low:g} Hz) must be below high ({self.high:g} Hz)")
        return self

    def output(self, source: Signal, channels: int) -> Signal:
        if self.high > USABLE_BAND * source.rate_hz:
            raise ConfigError(
                f"high is {self.high:g} Hz, but at a sample rate of {source.rate_hz:g} Hz the band ends at "
                f"{USABLE_BAND * source.rate_hz:g} Hz. Lower it, or raise sample_rate"
            )
        centres_hz = np.tile(np.geomspace(self.low, self.high, channels), source.channels)
        parents = tuple(np.repeat(np.arange(source.channels), channels).tolist())
        return Signal(VOLTAGE, centres_hz, source.rate_hz, parents)

    def fastest_hz(self, signal: Signal) -> Value:
        return signal.frequency_hz * max(1, _WIDE_Q / self.q)

    def step_limits(self, model: Model, signal: Signal, input_rms: float) -> list[StepLimit]:
        fastest_hz = np.maximum(model.centre_hz, _WIDE_Q * model.bandwidth_hz)
        limits = [
            StepLimit("its top channel", "lower high, or raise sample_rate", 1 / (LEAST_STEPS_PER_CYCLE * fastest_hz)),
            slow_limit("its lowest channel", "raise low, or lower q or sample_rate", 1 / (np.pi * model.bandwidth_hz)),
        ]
        if self.saturation:
            limits.append(overdrive_limit(input_rms, _QUIET_RMS_V, fastest_hz, signal))
        if self.saturation and self.parasitics:
            limits.append(slewing.step_limit(model.lag_s, signal))
        return limits

    def settle_s(self, signal: Signal) -> float:
        return 5 * self.q / (np.pi * self.low)

    def ideal(self, signal: Signal) -> Model:
        return Model(signal.frequency_hz, signal.frequency_hz / self.q)

    def devices(self, signal: Signal) -> list[Device]:
        amps = 2 * np.pi * signal.frequency_hz * self.capacitor * IDEAL_RANGE_V
        centre = Reference("centre", "vbias", "centre", amps, sets="centre_hz", solved=True, trim=self.trim)
        width = Reference("width", "vbias", "width", amps / self.q, sets="bandwidth_hz", solved=True, trim=self.trim)
        sizes = self.pair, self.mirror
        return [
            *biased(centre, "n", self.tail),
            *biased(width, "n", self.tail),
            *ota("drive", "in", "out", "out", tail("width", self.tail), *sizes, wide=True),
            *ota("back", "ref", "lowpass", "out", tail("centre", self.tail), *sizes, wide=True),
            *ota("forward", "out", "ref", "lowpass", tail("centre", self.tail), *sizes, wide=True),
            Capacitor("band", "out", "0", self.capacitor),
            Capacitor("integral", "lowpass", "0", self.capacitor),
        ]

    def measure(self, cell: Cell, around: Surroundings) -> Model:
        seen = cell.reduce("out", "lowpass", "in", load=around.load_f)
        g, (a2, a1, a0) = seen.g, seen.characteristic()
        centre_hz, bandwidth_hz = np.sqrt(np.abs(a0 / a2)) / (2 * np.pi), np.abs(a1 / a2) / (2 * np.pi)
        # The OTAs' own poles move the peak, so take the biquad through three points of the exact response.
        square = (1 + bandwidth_hz / centre_hz / 2.4) ** np.array([-2, 0, 2])[:, None, None]
        response = cell.transfer("in", "out", centre_hz * np.sqrt(square), around.load_f)
        a, b, c0 = parabola(square, square / np.abs(response) ** 2)
        if not np.all(
            (np.angle(response[2] / response[0]) < 0) & (a > 0) & (c0 > 0) & (b + 2 * np.sqrt(np.abs(a * c0)) > 0)
        ):
            raise ConfigError("the filter oscillates. Lower q, raise the capacitor, or shrink the pair and mirror")
        gain = 1 / np.sqrt(b + 2 * np.sqrt(a * c0))
        centre_hz, bandwidth_hz = centre_hz * (c0 / a) ** 0.25, centre_hz / (gain * np.sqrt(a))
        (band_white, band_flicker), (low_white, low_flicker) = seen.noise(1), seen.noise(0, 1)
        under_inputs_f = cell.grounded_f("forward_common", "forward_left", "forward_right", "forward_bump")
        range_v = cell.amps("forward_tail") / np.abs(g[1, 0])
        return Model(
            centre_hz=centre_hz,
            bandwidth_hz=bandwidth_hz,
            gain=gain,
            range_v=range_v,
            offset_v=cell.volts("out") - cell.volts("ref"),
            band_white=(band_white + band_flicker / centre_hz) / g[0, 2] ** 2,
            low_white=low_white / g[1, 0] ** 2,
            low_flicker=low_flicker / g[1, 0] ** 2,
            stray=(under_inputs_f + cell.capacitance_f("forward_diode")) / seen.c[1, 1],
            **slewing.measure(cell, "drive", range_v)._asdict(),
        )

    def discretise(self, model: Model, clock: Clock) -> tuple[Coefficients, tuple[float, ...]]:
        # The leapfrog step has the analog response on the frequency axis 2 sin(ω h / 2). Warp f0 and Q onto it.
        half_angle = np.pi * model.centre_hz * clock.step_s
        centre = 2 * np.sin(half_angle)
        width = centre * model.bandwidth_hz / model.centre_hz * half_angle / np.tan(half_angle)
        spread = 2 * width**2 / (4 - centre**2 + np.sqrt((4 - centre**2) ** 2 + 4 * width**2))
        radius = 1 + spread / 2 - np.sqrt(spread + spread**2 / 4)
        drive, turn = model.gain * radius * width, centre * np.sqrt(radius)
        # The input OTA saturates on the error at the middle of a step. This split leaves the linear response as it is.
        feedback = 1 - np.minimum(drive, 1) / 2
        unit_v = model.range_v / WIDE_SCALE
        slews, inner = self.saturation and self.parasitics, slewing.Coefficients()
        if slews:
            figures = slewing.Figures(model.lag_s, model.knee_v, model.bend_s)
            inner = slewing.discretise(figures, clock, feedback / unit_v, drive / feedback)
        coefficients = Coefficients(
            saturates=self.saturation,
            slews=slews,
            inner=inner,
            per_volt=feedback / unit_v,
            half_feedback=feedback / 2,
            ahead=feedback * turn / 2,
            unit_v=unit_v,
            offset_v=model.offset_v,
            drive=drive / feedback,
            leak=1 - radius**2 - drive,
            back=turn * (1 + drive / 2),
            turn=turn,
            band_white=drive * clock.white(model.band_white) / unit_v,
            low_white=turn * clock.white(model.low_white) / unit_v,
            low_flicker=turn * clock.flicker(model.low_flicker) / unit_v,
        )
        return coefficients, (0.0, 0.0, 0.0, 0.0)

    @staticmethod
    def step(c: Coefficients, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        band, low, heard, steered = state  # in units of `unit_v`, from rest; the last two are y and f of `slewing`
        # Where the output follows the input, both sides of the pair slew and nearly cancel. Where it does not, the
        # input's side slews alone. So half of the output is taken off before the slewing, and half after.
        early = x * c.per_volt - c.half_feedback * band
        rise = slewing.rise(c.inner, early - heard, steered) if c.slews else 0.0
        returned = scaled_wide_ota(low) if c.saturates else low
        late = c.ahead * returned - c.half_feedback * band
        kept = band - c.leak * band + c.band_white * white[0] - c.back * returned
        if c.slews:
            kept = kept - c.inner.bend * (steered * steered) + c.inner.lead * rise
            heard += rise
            steered = scaled_wide_ota(heard + late)
            band = kept + steered * (c.drive + c.inner.bend * steered)
        else:
            error = early + late
            band = kept + c.drive * (scaled_wide_ota(error) if c.saturates else error)
        low = low + c.low_flicker * pink[0] + c.low_white * white[1]
        low += c.turn * (scaled_wide_ota(band) if c.saturates else band)
        return (band, low, heard, steered), band * c.unit_v + c.offset_v

    def noise_and_peak(self, model: Model) -> tuple[Value, Value]:
        band = model.band_white * model.gain**2 * model.bandwidth_hz
        low = (model.low_white + model.low_flicker / model.centre_hz) * model.centre_hz**2 / model.bandwidth_hz
        return np.sqrt(np.pi / 2 * (band + low) + model.low_flicker * np.log(model.centre_hz)), model.range_v

    def limits(self, model: Model, signal: Signal) -> list[str]:
        reasons = []
        if (stray := np.max(model.stray)) > _MAX_STRAY:
            reasons.append(
                f"the capacitance inside its OTAs is {stray:.1%} of its capacitor, over {_MAX_STRAY:.1%}, so it "
                "compresses early; raise the capacitor, or shrink the pair, the mirror and the tail's width"
            )
        return reasons

    def output_rms(self, model: Model, input_rms: float) -> float:
        return min(input_rms, float(np.max(model.range_v))) if self.saturation else input_rms

    def input_limit(self, model: Model) -> float:
        return 2 * float(np.min(model.range_v))
