"""The AMS filter banks as circuits: three wide-OTA biquads per band."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple

import numpy as np
from pydantic import Field

from analogfe.blocks.ams.ideal import REST, Bands, Bank, Modulation
from analogfe.blocks.ams.otas import Ota, OtaBlock, ota_output, scaled_ota
from analogfe.blocks.ams.sections import Section, butterworth, settling_s, slowest_s, warped_hz
from analogfe.blocks.bandpass import IDEAL_RANGE_V, parabola
from analogfe.blocks.base import StepLimit, Surroundings, register, slow_limit
from analogfe.blocks.cells import biased
from analogfe.blocks.devices import Array, Capacitor, Device, Reference, Size, Value, um
from analogfe.blocks.overdrive import overdrive_limit
from analogfe.blocks.signals import LEAST_STEPS_PER_CYCLE, VOLTAGE, Clock, Signal
from analogfe.blocks.solver import Cell
from analogfe.errors import ConfigError
from analogfe.units import Amperes, Farads

_NETS = (("band0", "low0"), ("band1", "low1"), ("band2", "out"))
_LEAST_F = 1e-15  # stands for a capacitor that a channel leaves out
_LONGEST_SETTLING_S = 5.0
_QUIET_RMS_V = 0.75 * IDEAL_RANGE_V  # no stage takes a difference of these bands, so they bear more than a `bandpass`
_SELECTOR_RATIO = 500


class Model(NamedTuple):
    """All but the resting levels have the three sections on a first axis. Noise is that of dv/dt on each net."""

    centre_hz: Value
    bandwidth_hz: Value
    back_hz: Value  # the back OTA's gm over 2π C
    gain: Value  # over the ideal section's
    drive_range_v: Value
    back_range_v: Value
    forward_range_v: Value
    band_white: Value
    band_flicker: Value
    low_white: Value
    low_flicker: Value
    input_rest_v: Value = 0.0
    rest_v: Value = 0.0

    def __getattr__(self, name: str) -> Value:
        """Let a reference set one section's figure, as in `centre_hz/0`."""
        figure, _, section = name.partition("/")
        if not section:
            raise AttributeError(name)
        return getattr(self, figure)[int(section)]


class Biquad(NamedTuple):
    saturates: bool
    high: Value
    band: Value
    low: Value
    reads_low: Value
    keep: Value
    feed: Value
    back_turn: Value
    forward_turn: Value
    otas: tuple[Ota, ...]  # each gives volts per half step
    noise: tuple[Value, ...]


def _biquad(c: Biquad, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
    """Predict the middle of the step by the linear trapezoidal rule, and let the real OTAs charge from there."""
    stored = state[0] + c.noise[0] * white[0] + c.noise[1] * pink[0]  # the band net, less what the feed couples in
    integral = state[1] + c.noise[2] * white[1] + c.noise[3] * pink[1]
    band = c.keep * (stored - c.back_turn * integral + c.feed * x)
    low = integral + c.forward_turn * band
    rise = ota_output(c.otas[0], c.band * x - band, c.saturates) + ota_output(c.otas[1], c.low * x - low, c.saturates)
    climb = ota_output(c.otas[2], band, c.saturates)
    band, low = stored + rise + c.high * x, integral + climb
    return (stored + rise + rise, low + climb), band + c.reads_low * (low - band)


def _stacked(low_hz: Array, high_hz: Array) -> Section:
    figures = zip(*butterworth(low_hz, high_hz), strict=True)
    return Section(*(np.array(np.broadcast_arrays(*three, low_hz))[:3, None] for three in figures))


def _back_hz(sections: Section) -> Value:
    """In a wide band-pass the back OTA must be as strong as the drive, or the low net would swing too far."""
    return np.maximum(sections.centre_hz, sections.band * sections.bandwidth_hz)


class Biquads(OtaBlock, Bank):
    """Each biquad has a drive and a back OTA on its band net, and a forward OTA from there to its low net.

    It is a high-pass if fed through the band net's capacitor, a band-pass if fed at the drive OTA, and a low-pass,
    read at the low net, if fed at the back OTA.
    """

    takes = (VOLTAGE,)
    gives = VOLTAGE
    noise_sources = (6, 6)
    fed_by: ClassVar[tuple[tuple[str, str], ...]]
    """For each biquad, the nets at its drive and back OTAs."""
    capacitor_scales: ClassVar[tuple[int, ...]] = (1, 1, 1)

    capacitor: Farads

    @property
    def sections(self) -> Section:
        """The ideal sections, with figures shaped (section, 1, channel)."""
        return _stacked(*self.spans_hz)

    def fastest_hz(self, signal: Signal) -> Value:
        return self.spans_hz[1]

    def step_limits(self, model: Model, signal: Signal, input_rms: float) -> list[StepLimit]:
        longest_s = 1 / (LEAST_STEPS_PER_CYCLE * model.centre_hz.max(axis=0))
        slowest = slowest_s(tuple(map(Section, model.centre_hz, model.bandwidth_hz)))
        return [
            StepLimit("its highest band", "lower the edges, or raise sample_rate", longest_s),
            slow_limit("its narrowest band", "space the edges further apart, or lower sample_rate", slowest),
        ]

    def settle_s(self, signal: Signal) -> float:
        return settling_s((self.sections,), _LONGEST_SETTLING_S)

    def ideal(self, signal: Signal) -> Model:
        s = self.sections
        one = np.ones_like(s.centre_hz)
        ranges_v, noise = [one * IDEAL_RANGE_V] * 3, [0 * one] * 4
        return Model._make([s.centre_hz, s.bandwidth_hz, _back_hz(s), one, *ranges_v, *noise, 0, 0])

    def devices(self, signal: Signal) -> list[Device]:
        return list(self._biquads(self.ideal(signal)))

    def _biquads(self, wanted: Model) -> Iterator[Device]:
        for i, ((band, low), (at_drive, at_back)) in enumerate(zip(_NETS, self.fed_by, strict=True)):
            centre_hz, back_hz = wanted.centre_hz[i, 0], wanted.back_hz[i, 0]
            farads = self.capacitor * self.capacitor_scales[i]
            for role, hz, figure, nets in (
                ("drive", wanted.bandwidth_hz[i, 0], "bandwidth_hz", (at_drive, band, band)),
                ("back", back_hz, "back_hz", (at_back, low, band)),
                ("forward", centre_hz**2 / back_hz, "centre_hz", (band, "ref", low)),
            ):
                name, amps = f"{role}{i}", 2 * np.pi * hz * farads * IDEAL_RANGE_V
                bias = Reference(name, "vbias", name, amps, sets=f"{figure}/{i}", solved=True)
                yield from self._biased_ota(bias, *nets)
            fed_f = np.maximum(self.sections.high[i, 0] * farads, _LEAST_F) if i == 0 else 0.0
            yield Capacitor(f"store{i}", band, "0", np.maximum(farads - fed_f, _LEAST_F))
            yield Capacitor(f"integral{i}", low, "0", farads)
            if i == 0:
                yield Capacitor("feed", "in", band, fed_f)

    def measure(self, cell: Cell, around: Surroundings) -> Model:
        seen = cell.reduce(*(net for pair in _NETS for net in pair), "in", load=around.load_f)
        g, c, ideal, found = seen.g, seen.c, self.sections, []
        for i in range(3):
            a, b, reads_low = 2 * i, 2 * i + 1, ideal.low[i] > 0
            a2, a1, a0 = replace(seen, g=g[a:, a:], c=c[a:, a:]).characteristic()
            if (a0 <= 0).any() or (a1 <= 0).any():
                raise ConfigError("a filter oscillates. Widen the narrowest band, or raise the capacitor")
            centre = np.sqrt(a0 / a2)
            y = g + 1j * centre * c
            fed = np.where(ideal.low[i - 1] > 0, y[:, a - 1], y[:, a - 2]) if i else y[:, -1]
            passed = np.where(reads_low, y[b, a] * fed[a] - y[a, a] * fed[b], y[a, b] * fed[b] - y[b, b] * fed[a])
            wanted = (ideal.high[i] + ideal.low[i]) * a0 + ideal.band[i] * centre * a1
            ranges_v = [
                cell.amps(f"{role}{i}_ota_tail") / np.abs(gm)
                for role, gm in (("drive", g[a, a]), ("back", g[a, b]), ("forward", g[b, a]))
            ]
            noise = [density / c[net, net] ** 2 for net in (a, b) for density in seen.noise(*np.eye(6)[net])]
            hertz = np.array([centre, a1 / a2, g[a, b] / c[a, a]]) / (2 * np.pi)
            found.append([*hertz, np.abs(passed) / wanted, *ranges_v, *noise])
        rest_v = cell.volts("out") - cell.volts("ref")
        return Model._make([*np.swapaxes(found, 0, 1), around.rest[0], rest_v])

    def discretise(self, model: Model, clock: Clock) -> tuple[Any, Any]:
        ideal, h = self.sections, clock.step_s
        # Move each section as prewarping moves the ideal one, so that both edges of the band stay in place.
        warped = _stacked(*(warped_hz(hz, 1 / h) for hz in self.spans_hz))
        drive = np.pi * h * model.bandwidth_hz * warped.bandwidth_hz / ideal.bandwidth_hz
        back = np.pi * h * model.back_hz * _back_hz(warped) / _back_hz(ideal)
        forward = (np.pi * h * model.centre_hz * warped.centre_hz / ideal.centre_hz) ** 2 / back
        high, band, low = (model.gain * share for share in (warped.high, warped.band, warped.low))
        keep, feed = 1 / (1 + drive + back * forward), high + drive * band + back * low
        otas = (drive, model.drive_range_v), (back, model.back_range_v), (forward, model.forward_range_v)
        noise = clock.white(model.band_white), clock.flicker(model.band_flicker)
        noise += clock.white(model.low_white), clock.flicker(model.low_flicker)  # type: ignore[assignment]
        biquads = (
            Biquad(
                self.saturation,
                high[i],
                band[i],
                low[i],
                ideal.low[i],
                keep[i],
                feed[i],
                back[i],
                forward[i],
                tuple(scaled_ota(range_v[i], turn[i] * range_v[i]) for turn, range_v in otas),
                tuple(h * scale[i] for scale in noise),
            )
            for i in range(3)
        )
        return (*biquads, model.input_rest_v, model.rest_v), (REST,) * 3

    @staticmethod
    def step(c: Any, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        first, x = _biquad(c[0], state[0], x - c[3], white[0:2], pink[0:2])
        second, x = _biquad(c[1], state[1], x, white[2:4], pink[2:4])
        third, x = _biquad(c[2], state[2], x, white[4:6], pink[4:6])
        return (first, second, third), x + c[4]

    def noise_and_peak(self, model: Model) -> tuple[Value, Value]:
        hertz = np.geomspace(0.5, 1e5, 600)
        s, ideal, density = 1j * hertz[:, None, None], self.sections, 0.0
        for i in range(3):
            centre, width, back = model.centre_hz[i], model.bandwidth_hz[i], model.back_hz[i]
            poles = s * s + s * width + centre**2
            passed = model.gain[i] * (ideal.high[i] * s * s + ideal.band[i] * s * width + ideal.low[i] * centre**2)
            from_band, from_low = np.where(
                ideal.low[i] > 0, [centre**2 / back + 0 * s, s + width], [s + 0 * back, back + 0 * s]
            )
            own = np.abs(from_band) ** 2 * (model.band_white[i] + model.band_flicker[i] / s.imag)
            own += np.abs(from_low) ** 2 * (model.low_white[i] + model.low_flicker[i] / s.imag)
            density = (density * np.abs(passed) ** 2 + own / (2 * np.pi) ** 2) / np.abs(poles) ** 2
        return np.sqrt(np.trapezoid(density, hertz, axis=0)), model.forward_range_v.min(axis=0)

    def input_limit(self, model: Model) -> float:
        return 2 * float(np.min(model.drive_range_v))


@register
class OtaBands(Biquads, Bands):
    """Contiguous sixth-order Gm-C bands of the audio. The first one starts at `highpass`."""

    kind = "ota-bands"
    fed_by = ("ref", "ref"), ("band0", "ref"), ("ref", "band1")
    capacitor_scales = 4, 1, 1  # the next gate loads the high-pass, which is only a capacitor at high frequencies

    capacitor: Farads = Field(5e-12, description="each integrating capacitor; four of them in the high-pass")
    pair: Size = Field(um(12, 3), description="OTA input transistors; small ones keep up with loud, high tones")

    @property
    def spans_hz(self) -> tuple[Array, Array]:
        return np.array([min(self.highpass, self.edges[0] / 2), *self.edges[:-1]]), np.array(self.edges)

    def step_limits(self, model: Model, signal: Signal, input_rms: float) -> list[StepLimit]:
        limits = super().step_limits(model, signal, input_rms)
        if self.saturation:
            limits.append(overdrive_limit(input_rms, _QUIET_RMS_V, self.spans_hz[1], signal))
        return limits

    def measure(self, cell: Cell, around: Surroundings) -> Model:
        """At audio frequencies the OTAs' own poles count, so take each biquad through three exact points."""
        model, found = super().measure(cell, around), []
        for i, (source, net) in enumerate(pairwise(("in", "band0", "band1", "out"))):
            centre_hz, power = model.centre_hz[i], 2 - i  # the power of s in the numerator
            ratio = 1 + model.bandwidth_hz[i] / centre_hz / 2.4
            square = ratio ** (np.array([-2, 0, 2])[:, None, None] + power - 1)
            transfer = partial(cell.transfer, "in", hertz=centre_hz * np.sqrt(square), load=around.load_f)
            a, b, c = parabola(square, square**power / np.abs(transfer(net) / (transfer(source) if i else 1)) ** 2)
            damping = np.sqrt(np.abs(b + 2 * np.sqrt(np.abs(a * c))))
            gain = 1 / (np.sqrt(a) * self.sections.high[0], damping, np.sqrt(c))[i]
            found.append((centre_hz * (c / a) ** 0.25, centre_hz * damping / np.sqrt(a), gain))
        centre_hz, bandwidth_hz, gain = np.swapaxes(found, 0, 1)
        return model._replace(centre_hz=centre_hz, bandwidth_hz=bandwidth_hz, gain=gain)


@register
class OtaModulation(Biquads, Modulation):
    """Contiguous sixth-order Gm-C filters on each band's level. Selectors make the first of each a low-pass."""

    kind = "ota-modulation"
    fed_by = ("ref", "back0_in"), ("drive1_in", "back1_in"), ("ref", "back2_in")

    capacitor: Farads = Field(10e-12, description="each of a filter's six integrating capacitors")
    pair: Size = Field(um(24, 12), description="OTA input transistors; large ones keep the offsets small")
    mirror: Size = Field(um(12, 24), description="OTA load mirrors")
    selector_bias: Amperes = Field(5e-9, description="tail of the follower that a selector turns on")

    def devices(self, signal: Signal) -> list[Device]:
        """A selector is two followers on one net. The one with nearly all the bias decides what the net copies."""
        devices, dc = super().devices(signal), self.spans_hz[0] == 0
        for mode, on in (("bandpass", ~dc), ("lowpass", dc)):
            amps = self.selector_bias / np.where(on, 1, _SELECTOR_RATIO)
            devices += biased(Reference(mode, "vbias", mode, amps), "n", self.tail)
        for net, *sources in (
            ("back0_in", "ref", "in"),
            ("drive1_in", "band0", "ref"),
            ("back1_in", "ref", "low0"),
            ("back2_in", "band1", "low1"),
        ):
            for mode, source in zip(("bandpass", "lowpass"), sources, strict=True):
                devices += self._ota(f"{net}_{mode}", source, net, net, mode, wide=False)
        return devices
