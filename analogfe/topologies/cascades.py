"""Sixth-order Gm-C filters, as three biquads of wide OTAs.

Each biquad has a drive and a back OTA on its band net, and a forward OTA from there to its low net. It is a high-pass
if fed through the band net's capacitor, a band-pass if fed at the drive OTA, and a low-pass if fed at the back OTA.
"""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from analogfe.behaviours.cascade import BIQUAD_NAMES, Biquad, CascadeFigures, ideal_biquad
from analogfe.behaviours.sections import Section
from analogfe.circuit import Array, Capacitor, Cell, Device, Reduced, Reference, Signal
from analogfe.errors import ConfigError
from analogfe.topologies.base import Surroundings, Topology
from analogfe.topologies.biquad_fit import BAND_PASS, HIGH_PASS, LOW_PASS, estimate_biquad, fit_biquad
from analogfe.topologies.cells import biased
from analogfe.topologies.otas import WideOtas

_NETS = (("band0", "low0"), ("band1", "low1"), ("band2", "out"))
_LEAST_F = 1e-15  # stands for a capacitor that a channel leaves out
_SELECTOR_RATIO = 500  # of the bias of a follower that is on to that of one that is off


@dataclass(frozen=True, eq=False)
class GmCCascade(Topology[CascadeFigures]):
    """Three biquads that make these `sections`."""

    fed_by: ClassVar[tuple[tuple[str, str], ...]]
    """For each biquad, the nets at its drive and back OTAs."""
    capacitor_scales: ClassVar[tuple[int, ...]] = (1, 1, 1)

    sections: tuple[Section, ...]
    otas: WideOtas
    capacitor_f: float

    def devices(self, signal: Signal) -> list[Device]:
        return [device for i in range(len(_NETS)) for device in self._biquad_devices(i)]

    def _biquad_devices(self, i: int) -> list[Device]:
        (band, low), (at_drive, at_back) = _NETS[i], self.fed_by[i]
        wanted, farads = ideal_biquad(self.sections[i]), self.capacitor_f * self.capacitor_scales[i]
        devices = []
        for role, hertz, figure, nets in (
            ("drive", wanted.bandwidth_hz, "bandwidth_hz", (at_drive, band, band)),
            ("back", wanted.back_hz, "back_hz", (at_back, low, band)),
            ("forward", wanted.forward_hz, "centre_hz", (band, "ref", low)),
        ):
            name, amps = f"{role}{i}", 2 * np.pi * hertz * farads * self.otas.curve.usual_range_v
            bias = Reference(name, "vbias", name, amps, sets=f"{BIQUAD_NAMES[i]}.{figure}", solved=True)
            devices += self.otas.biased_ota(bias, *nets)
        integral = Capacitor(f"integral{i}", low, "0", farads)
        if i > 0:
            return [*devices, Capacitor(f"store{i}", band, "0", farads), integral]
        feed_f = np.maximum(self.sections[0].high * farads, _LEAST_F)
        store = Capacitor("store0", band, "0", np.maximum(farads - feed_f, _LEAST_F))
        return [*devices, store, integral, Capacitor("feed", "in", band, feed_f)]

    def measure(self, cell: Cell, around: Surroundings) -> CascadeFigures:
        seen = cell.reduce(*(net for pair in _NETS for net in pair), "in", load=around.load_f)
        first, second, third = (self._measure_biquad(cell, seen, i) for i in range(len(_NETS)))
        rest_v = cell.volts("out") - cell.volts("ref")
        return CascadeFigures(first, second, third, around.rest[0], rest_v)

    def _measure_biquad(self, cell: Cell, seen: Reduced, i: int) -> Biquad:
        band, low, own = 2 * i, 2 * i + 1, seen.without_first(2 * i)
        _, a1, a0 = own.characteristic()
        if (a0 <= 0).any() or (a1 <= 0).any():
            raise ConfigError("a filter oscillates. Widen the narrowest band, or raise the capacitor")
        centre_hz, bandwidth_hz = estimate_biquad(own)
        # The gain compares the numerator at the centre, by Cramer's rule, with the ideal section's.
        centre, section = 2 * np.pi * centre_hz, self.sections[i]
        y = seen.g + 1j * centre * seen.c
        fed = np.where(self.sections[i - 1].low > 0, y[:, band - 1], y[:, band - 2]) if i else y[:, -1]
        to_low = y[low, band] * fed[band] - y[band, band] * fed[low]
        to_band = y[band, low] * fed[low] - y[low, low] * fed[band]
        wanted = (section.high + section.low) * a0 + section.band * centre * a1
        return Biquad(
            centre_hz=centre_hz,
            bandwidth_hz=bandwidth_hz,
            back_hz=own.g[0, 1] / own.c[0, 0] / (2 * np.pi),
            gain=np.abs(np.where(section.low > 0, to_low, to_band)) / wanted,
            drive_range_v=cell.amps(f"drive{i}_ota_tail") / np.abs(own.g[0, 0]),
            back_range_v=cell.amps(f"back{i}_ota_tail") / np.abs(own.g[0, 1]),
            forward_range_v=cell.amps(f"forward{i}_ota_tail") / np.abs(own.g[1, 0]),
            band_noise=own.noise(1).through(1 / own.c[0, 0]),
            low_noise=own.noise(0, 1).through(1 / own.c[1, 1]),
        )


class BandCascade(GmCCascade):
    """A high-pass, a band-pass and a low-pass in a row."""

    fed_by = ("ref", "ref"), ("band0", "ref"), ("ref", "band1")
    capacitor_scales = 4, 1, 1  # the next gate loads the high-pass, which is only a capacitor at high frequencies

    def measure(self, cell: Cell, around: Surroundings) -> CascadeFigures:
        """At audio frequencies the OTAs' own poles count, so each biquad is fitted to its exact response."""

        def response(source: str, net: str, hertz: Array) -> Array:
            from_input = partial(cell.transfer, "in", hertz=hertz, load=around.load_f)
            return from_input(net) if source == "in" else from_input(net) / from_input(source)

        def fitted(biquad: Biquad, source: str, net: str, power: int, ideal_gain: Array | float = 1.0) -> Biquad:
            fit = fit_biquad(partial(response, source, net), biquad.centre_hz, biquad.bandwidth_hz, power)
            return biquad._replace(centre_hz=fit.centre_hz, bandwidth_hz=fit.bandwidth_hz, gain=fit.gain / ideal_gain)

        figures = super().measure(cell, around)
        first, second, slewing = figures.first, figures.second, partial(self.otas.slewing, cell)
        first = first._replace(
            drive_slewing=slewing("drive0_ota", first.drive_range_v, "minus"),
            forward_slewing=slewing("forward0_ota", first.forward_range_v),
        )
        second = second._replace(drive_slewing=slewing("drive1_ota", second.drive_range_v))
        return figures._replace(
            first=fitted(first, "in", "band0", HIGH_PASS, self.sections[0].high),
            second=fitted(second, "band0", "band1", BAND_PASS),
            third=fitted(figures.third, "band1", "out", LOW_PASS),
        )


@dataclass(frozen=True, eq=False)
class SelectableCascade(GmCCascade):
    """The same three biquads, or three low-passes, as each channel's selectors choose.

    A selector is two followers on one net. The one with nearly all the bias decides what the net copies.
    """

    fed_by = ("ref", "back0_in"), ("drive1_in", "back1_in"), ("ref", "back2_in")

    selector_bias_a: float

    def devices(self, signal: Signal) -> list[Device]:
        devices, is_lowpass = super().devices(signal), self.sections[0].low > 0
        for mode, is_on in (("bandpass", ~is_lowpass), ("lowpass", is_lowpass)):
            amps = self.selector_bias_a / np.where(is_on, 1, _SELECTOR_RATIO)
            devices += biased(Reference(mode, "vbias", mode, amps), "n", self.otas.tail)
        for net, *sources in (
            ("back0_in", "ref", "in"),
            ("drive1_in", "band0", "ref"),
            ("back1_in", "ref", "low0"),
            ("back2_in", "band1", "low1"),
        ):
            for mode, source in zip(("bandpass", "lowpass"), sources, strict=True):
                devices += self.otas.simple().ota(f"{net}_{mode}", source, net, net, mode)
        return devices
