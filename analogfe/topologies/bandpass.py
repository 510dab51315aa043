"""A Gm-C band-pass filter of three OTAs and two capacitors, with OTAs of either kind."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from analogfe.behaviours.bandpass import BandpassFigures, Imbalances
from analogfe.circuit import Capacitor, Cell, Device, Noise, Reference, Signal, Trim, Value
from analogfe.errors import ConfigError
from analogfe.topologies.base import Surroundings, Topology
from analogfe.topologies.biquad_fit import BAND_PASS, estimate_biquad, fit_biquad, fit_lagged_bandpass
from analogfe.topologies.cells import biased
from analogfe.topologies.otas import SimpleOtas


@dataclass(frozen=True)
class GmCBandpass(Topology[BandpassFigures]):
    """The `drive` OTA sets the bandwidth, and the loop of `back` and `forward` the centre."""

    otas: SimpleOtas
    capacitor_f: float
    q: float
    trim: Trim

    def devices(self, signal: Signal) -> list[Device]:
        amps = 2 * np.pi * signal.frequency_hz * self.capacitor_f * self.otas.curve.usual_range_v
        centre = Reference("centre", "vbias", "centre", amps, sets="centre_hz", solved=True, trim=self.trim)
        width = Reference("width", "vbias", "width", amps / self.q, sets="bandwidth_hz", solved=True, trim=self.trim)
        return [
            *biased(centre, "n", self.otas.tail),
            *biased(width, "n", self.otas.tail),
            *self.otas.ota("drive", "in", "out", "out", "width"),
            *self.otas.ota("back", "ref", "lowpass", "out", "centre"),
            *self.otas.ota("forward", "out", "ref", "lowpass", "centre"),
            Capacitor("band", "out", "0", self.capacitor_f),
            Capacitor("integral", "lowpass", "0", self.capacitor_f),
        ]

    def measure(self, cell: Cell, around: Surroundings) -> BandpassFigures:
        seen = cell.reduce("out", "lowpass", "in", load=around.load_f)
        response = partial(cell.transfer, "in", "out", load=around.load_f)
        fitted = fit_biquad(response, *estimate_biquad(seen), BAND_PASS)
        lag_s: Value = 0.0
        if self.otas.has_slow_mirror:
            fitted, lag_s = fit_lagged_bandpass(response, fitted)
        if not fitted.is_stable.all():
            raise ConfigError("the filter oscillates. Lower q, raise the capacitor, or shrink the pair and mirror")
        drive_s, forward_s = seen.g[0, 2], seen.g[1, 0]
        range_v = cell.amps("forward_tail") / np.abs(forward_s)
        return BandpassFigures(
            centre_hz=fitted.centre_hz,
            bandwidth_hz=fitted.bandwidth_hz,
            range_v=range_v,
            gain=fitted.gain,
            offset_v=cell.volts("out") - cell.volts("ref"),
            band_noise=Noise(seen.noise(1).through(1 / drive_s).density(fitted.centre_hz)),
            low_noise=seen.noise(0, 1).through(1 / forward_s),
            stray=self.otas.inner_f(cell, "forward") / seen.c[1, 1],
            slewing=self.otas.slewing(cell, "drive", range_v),
            imbalances=Imbalances(
                drive=self.otas.imbalance(cell, "drive"),
                back=-self.otas.imbalance(cell, "back"),  # the low net is on its minus input
                forward=self.otas.imbalance(cell, "forward"),
            ),
            lag_s=lag_s,
        )
