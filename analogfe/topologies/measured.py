"""Behaviours' figures, read from the ports of a circuit whose insides are not known."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from analogfe.behaviours.bandpass import BandpassFigures
from analogfe.behaviours.measured import LowpassFigures, compression_per_range
from analogfe.circuit import Array, Cell, Noise, Value
from analogfe.errors import ConfigError
from analogfe.topologies.base import Surroundings
from analogfe.topologies.biquad_fit import BAND_PASS, fit_biquad
from analogfe.topologies.compression import compression_v
from analogfe.topologies.imported import ImportedCircuit
from analogfe.topologies.port_response import SEARCHED_HZ, PortResponse, corner_hz, peak_hz
from analogfe.units import render

MOST_MISFIT = 0.25  # of the pass band's gain, anywhere within a factor of `_CHECKED_SPAN` of the filter's frequency

_CHECKED_SPAN = 4.0
_FIT_ROUNDS = 4  # each starts from the one before; for a true biquad the first is exact
_ZERO_FITTED_AT = np.array([1.0, 3.0, 9.0])[:, None, None]  # times the centre
_MOST_ZERO_RADIANS = 0.7  # at the centre; a nearer zero makes it a high-pass filter
_REMEDY = "Leave `behaviour` out, to run it on the transistor engine"


@dataclass(frozen=True, eq=False)
class ImportedBandpass(ImportedCircuit):
    """A second-order band-pass filter of any gain. Each die's fit starts from the figures of the circuit `alone`.

    Small signals give each die's range, and `range_factor` corrects it by what large ones do to the circuit alone.
    """

    alone: BandpassFigures
    range_factor: Array

    @classmethod
    def of(cls, cell: Cell) -> Self:
        """The filter that a cell without a load is. A circuit that is no such filter is refused."""
        response = PortResponse(cell)
        centre_hz = peak_hz(response.searched_gain())
        _require(np.isfinite(centre_hz), "band-pass filter", f"its gain has no peak {_searched()}")
        figures = _bandpass(response, centre_hz, centre_hz)
        ratios = np.geomspace(1 / _CHECKED_SPAN, _CHECKED_SPAN, 17)[:, None, None]
        hertz = ratios * figures.centre_hz
        shape = _biquad(hertz, figures.centre_hz, figures.bandwidth_hz) * _zero(hertz, figures.lag_s)
        _require_fit(response.gain(hertz) / figures.gain - shape, "second-order band-pass filter")
        factor = _range_factor(cell, figures)
        return cls(tuple(cell.devices), figures._replace(range_v=figures.range_v * factor), factor)

    def measure(self, cell: Cell, around: Surroundings) -> BandpassFigures:
        start = (np.broadcast_to(hertz, cell.shape) for hertz in (self.alone.centre_hz, self.alone.bandwidth_hz))
        figures = _bandpass(PortResponse(cell, around.load_f["out"]), *start)
        return figures._replace(range_v=figures.range_v * self.range_factor)


@dataclass(frozen=True, eq=False)
class ImportedLowpass(ImportedCircuit):
    """A first-order low-pass filter of any gain, which is also what a plain amplifier is."""

    alone: LowpassFigures

    @classmethod
    def of(cls, cell: Cell) -> Self:
        """The filter that a cell without a load is. A circuit that is no such filter is refused."""
        response = PortResponse(cell)
        start_hz = corner_hz(response.searched_gain())
        _require(np.isfinite(start_hz), "low-pass filter", f"its gain does not fall by 3 dB {_searched()}")
        figures = _lowpass(response, start_hz)
        ratios = np.geomspace(1 / _CHECKED_SPAN**2, _CHECKED_SPAN, 13)[:, None, None]
        misfit = response.gain(ratios * figures.corner_hz) / figures.gain - 1 / (1 + 1j * ratios)
        _require_fit(misfit, "first-order low-pass filter")
        return cls(tuple(cell.devices), figures)

    def measure(self, cell: Cell, around: Surroundings) -> LowpassFigures:
        return _lowpass(PortResponse(cell, around.load_f["out"]), np.broadcast_to(self.alone.corner_hz, cell.shape))


def _bandpass(response: PortResponse, centre_hz: Array, bandwidth_hz: Array) -> BandpassFigures:
    lag_s = np.zeros_like(centre_hz)

    def without_zero(hertz: Array) -> Array:
        return response.gain(hertz) / _zero(hertz, lag_s)

    for _ in range(_FIT_ROUNDS):
        centre_hz, bandwidth_hz, gain, is_stable = fit_biquad(without_zero, centre_hz, bandwidth_hz, BAND_PASS)
        # The zero is the least-squares fit of what the biquad leaves, at the centre and above it.
        hertz = _ZERO_FITTED_AT * centre_hz
        actual, biquad = response.gain(hertz), _biquad(hertz, centre_hz, bandwidth_hz)
        gain, per_lag = np.copysign(gain, actual[0].real), -2j * np.pi * hertz * biquad
        lag_s = ((actual / gain - biquad) * per_lag.conj()).real.sum(axis=0) / (np.abs(per_lag) ** 2).sum(axis=0)
        lag_s = np.clip(lag_s, *(np.array([-1, 1])[:, None, None] * _MOST_ZERO_RADIANS / (2 * np.pi * centre_hz)))
    _require(is_stable, "stable band-pass filter", "it oscillates, or no biquad fits its peak")
    # Noise below the band passes the biquad's low-pass response, which at the centre has a gain of Q.
    q = centre_hz / bandwidth_hz
    below = response.noise(centre_hz * np.minimum(q, 1) / 10).through(1 / gain)
    at_centre = response.noise(centre_hz).through(1 / np.abs(gain * _zero(centre_hz, lag_s))).density(centre_hz)
    low = below.through(np.sqrt(np.minimum(at_centre / (q**2 * below.density(centre_hz)), 1)))
    return BandpassFigures(
        centre_hz=centre_hz,
        bandwidth_hz=bandwidth_hz,
        range_v=response.range_v(centre_hz),
        gain=gain,
        offset_v=response.cell.volts("out") - response.cell.volts("ref"),
        band_noise=Noise(np.maximum(at_centre - q**2 * low.density(centre_hz), 0)),
        low_noise=low,
        lag_s=lag_s,
    )


def _biquad(hertz: Array, centre_hz: Array, bandwidth_hz: Array) -> Value:
    return 1 / (1 + 1j * (hertz - centre_hz**2 / hertz) / bandwidth_hz)


def _zero(hertz: Array, lag_s: Array) -> Value:
    return 1 - 2j * np.pi * hertz * lag_s


def _range_factor(cell: Cell, figures: BandpassFigures) -> Array:
    """What gives the behaviour the circuit's 1 dB compression: found for three channels, and drawn between them."""
    count = cell.shape[1]
    channels = sorted({0, count // 2, count - 1})
    modelled_v = figures.range_v * compression_per_range(figures.centre_hz / figures.bandwidth_hz)
    factors = compression_v(cell, figures.centre_hz, modelled_v, channels) / modelled_v[0, channels]
    return np.interp(np.arange(count), channels, np.where(np.isfinite(factors), factors, 1.0))


def _lowpass(response: PortResponse, corner: Array) -> LowpassFigures:
    gain = response.gain(np.zeros((1, *corner.shape)))[0].real
    for _ in range(_FIT_ROUNDS):
        at_corner = response.gain(corner[None])[0] / gain
        _require((np.abs(at_corner) < 1) & (at_corner.imag < 0), "stable low-pass filter", "its gain peaks")
        corner = corner / np.sqrt(np.abs(at_corner) ** -2 - 1)
    return LowpassFigures(
        corner_hz=corner,
        gain=gain,
        range_v=response.range_v(corner) / np.sqrt(2),  # there, the pair sees this share of the input
        swing_v=response.range_v(np.zeros_like(corner)),
        offset_v=response.cell.volts("out") - response.cell.volts("ref"),
        input_noise=response.noise(corner / 10).through(1 / gain),
    )


def _searched() -> str:
    return f"between {render(SEARCHED_HZ[0], 'Hz')} and {render(SEARCHED_HZ[-1], 'Hz')}"


def _require_fit(misfit: Array, what: str) -> None:
    worst = np.abs(misfit).max(axis=0)
    first = worst.flat[np.argmax(worst > MOST_MISFIT)]
    reason = f"its response is {first:.0%} of its gain away from the nearest one, and the limit is {MOST_MISFIT:.0%}"
    _require(worst <= MOST_MISFIT, what, reason)


def _require(holds: Array, what: str, reason: str) -> None:
    if not np.all(holds):
        channel = f" in channel {np.argwhere(holds == 0)[0, 1]}" if holds.shape[1] > 1 else ""
        raise ConfigError(f"the circuit is no {what}{channel}: {reason}. {_REMEDY}")
