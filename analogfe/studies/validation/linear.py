"""Checks that any circuit gets up to its first rectifier: response, noise, and their spread over dies."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from analogfe.design import change, chip_of
from analogfe.design.decks import drive_net, slice_of
from analogfe.engine import Simulator
from analogfe.studies.validation.checks import Check, Overlay, Place
from analogfe.studies.validation.comparison import FLAT_BAND, SpiceComparison
from analogfe.studies.validation.stages import response_figures

_NOISE_S = 24.0
_STRETCHES, _CHUNK = 16, 256  # side by side, stretches fill the transistor engine's lanes
_FLICKER_BAND_HZ = (8.0, 64.0)
_NOISE_BIN_HZ = 2.0


class _Spectra(NamedTuple):
    """A channel's noise densities. The low band `shows_flicker` noise, unless what is folded into it hides that."""

    channel: int
    hertz: np.ndarray
    model: np.ndarray
    spice: np.ndarray
    shows_flicker: bool


def response(comparison: SpiceComparison, name: str) -> list[Check]:
    """The small-signal figures from the circuit's input to a stage's output."""
    stage, channels, checks = comparison.chip.stages[name], comparison.picks(name), []
    first = comparison.path(name)[0]
    unit = "" if stage.signal.port is first.source.port else f"{stage.signal.port.unit}/{first.source.port.unit}"
    for channel, (model, spice) in zip(channels, comparison.responses(first.name, name, channels)[0], strict=True):
        ours, theirs = (
            response_figures(stage.behaviour, r, stage.signal.frequency_hz[channel]) for r in (model, spice)
        )
        overlay = Overlay(spice.frequency_hz, model.gain, spice.gain, "Hz", unit, log="xy")
        for quantity, (value, own_unit, limit) in ours.items():
            shown = (unit, limit, overlay) if quantity == "gain" else (own_unit, limit, None)
            checks.append(Place(name, channel).ratio(quantity, value, theirs[quantity][0], *shown))
    return checks


def spread(comparison: SpiceComparison, name: str) -> list[Check]:
    """σ of centre frequency, gain and offset at a stage's output, over the comparison's dies.

    The gain is for a tone at the channel's nominal frequency.
    """
    stage, channels, checks = comparison.chip.stages[name], comparison.picks(name), []
    by_die = comparison.responses(comparison.path(name)[0].name, name, channels)
    for i, channel in enumerate(channels):
        sigmas = []
        for responses in zip(*(pairs[i] for pairs in by_die), strict=True):
            figures = [response_figures(stage.behaviour, r, stage.signal.frequency_hz[channel]) for r in responses]
            at_hz = stage.signal.frequency_hz[channel] or 1000.0
            values = {key: np.array([f[key][0] for f in figures]) for key in figures[0] if key == "centre frequency"}
            values["gain"] = np.array([np.interp(at_hz, r.frequency_hz, r.gain) for r in responses])
            sigma = {key: (column.std(ddof=1) / column.mean(), "") for key, column in values.items()}
            sigmas.append(sigma | {"offset": (np.std([r.rest for r in responses], ddof=1), stage.signal.port.unit)})
        for key, (model, unit) in sigmas[0].items():
            checks.append(Place(name, channel).ratio(f"σ of {key}", model, sigmas[1][key][0], unit, "spread"))
    return checks


def kernel_noise(comparison: SpiceComparison, name: str, channels: list[int], seconds: float, seed: int) -> np.ndarray:
    """The circuits' own noise at a stage's output, as (time, channel), with a silent source."""
    first = comparison.path(name)[0]
    chip = chip_of(change(comparison.chip.design, {"start": "silence"}))
    simulator = Simulator(chip, comparison.dies, stage=name, first=first.name, hop=1, noise_seed=seed, wanted=channels)
    silence = [np.zeros((1024, first.source.channels))] * int(np.ceil(seconds * first.source.rate_hz / 1024))
    return np.concatenate([piece[0][:, channels] for piece in simulator.stream(silence, 0)]).astype(float)


def _folded_spectra(comparison: SpiceComparison, name: str, seed: int) -> Iterator[_Spectra]:
    """For the behavioural engine. `.noise` is folded as sampling the kernel's steps folds it."""
    from scipy.signal import welch

    channels, rate_hz = comparison.picks(name), comparison.chip.stages[name].signal.rate_hz
    samples = kernel_noise(comparison, name, channels, _NOISE_S, seed)
    hertz, densities = welch(samples, rate_hz, nperseg=round(rate_hz / _NOISE_BIN_HZ), axis=0)
    for channel, model in zip(channels, densities.T, strict=True):
        factor = comparison.oversampling(name, channel)
        swept_hz, density = _spice_noise(comparison, name, channel, factor * rate_hz / 2)
        images_hz = np.abs(hertz[:, None] + rate_hz * np.arange(-(factor // 2), (factor + 1) // 2))
        spice = np.interp(images_hz, swept_hz, density).sum(axis=1)
        clear = np.interp(_FLICKER_BAND_HZ[1], swept_hz, density) > 0.8 * np.interp(_FLICKER_BAND_HZ[1], hertz, spice)
        yield _Spectra(channel, hertz, model, spice, bool(clear))


def _spectra_in_band(comparison: SpiceComparison, name: str, seed: int) -> Iterator[_Spectra]:
    """For the transistor engine, whose every step is read, so that nothing folds into the audio band."""
    from scipy.signal import welch

    first, rate_hz = comparison.path(name)[0], comparison.chip.stages[name].signal.rate_hz
    chip = chip_of(change(comparison.chip.design, {"start": "silence"}))
    silence = [np.zeros((_STRETCHES, _CHUNK), np.float32)] * round(
        _NOISE_S / _STRETCHES * first.source.rate_hz / _CHUNK
    )
    for channel in comparison.picks(name):
        steps = comparison.oversampling(name, channel)
        options: dict[str, Any] = {"stage": name, "first": first.name, "hop": 1, "phases": steps, "wanted": [channel]}
        simulator = Simulator(chip, comparison.dies, noise_seed=seed, **options)
        pieces = simulator.stream_batch(silence, np.arange(_STRETCHES, dtype=np.uint64))
        samples = np.concatenate([piece[..., channel].astype(float) for piece in pieces], axis=1)
        hertz, densities = welch(samples, steps * rate_hz, nperseg=round(steps * rate_hz / _NOISE_BIN_HZ))
        hertz = hertz[hertz < FLAT_BAND * rate_hz]
        spice = np.interp(hertz, *_spice_noise(comparison, name, channel, hertz[-1]))
        yield _Spectra(channel, hertz, densities.mean(axis=0)[: len(hertz)], spice, shows_flicker=True)


def noise(comparison: SpiceComparison, name: str, seed: int) -> list[Check]:
    """The kernel's noise beside `.noise`."""
    stage, checks = comparison.chip.stages[name], []
    spectra = _spectra_in_band if stage.engine == "transistor" else _folded_spectra
    unit = stage.signal.port.unit
    for channel, hertz, model, spice, shows_flicker in spectra(comparison, name, seed):
        edges = np.unique(np.geomspace(2, len(hertz) - 1, 60).astype(int))
        x, *smooth = (np.add.reduceat(y, edges)[:-1] / np.diff(edges) for y in (hertz, model, spice))
        overlay: Overlay | None = Overlay(x, np.sqrt(smooth[0]), np.sqrt(smooth[1]), "Hz", f"{unit}/√Hz", log="xy")
        bands = {"noise": (_FLICKER_BAND_HZ[0], np.inf)}
        if shows_flicker:
            bands["noise below 64 Hz"] = _FLICKER_BAND_HZ
        for quantity, (low_hz, high_hz) in bands.items():
            ours, theirs = (np.sqrt(y[(hertz >= low_hz) & (hertz < high_hz)].sum() * hertz[1]) for y in (model, spice))
            checks.append(Place(name, channel).ratio(quantity, ours, theirs, unit, "noise_db", overlay))
            overlay = None
    return checks


def _spice_noise(comparison: SpiceComparison, name: str, channel: int, top_hz: float) -> tuple[np.ndarray, np.ndarray]:
    part = slice_of(comparison.chip, [(name, channel)])
    signal = " + ".join(f"({weight:g})*{vector}" for vector, weight in comparison.decks.output((name, channel)).items())
    sweep = f".noise v(probe) V{drive_net(part.driven[0])} dec 100 1 {1.05 * top_hz:g}"
    scale = 1 / comparison.decks.drive_unit((name, channel))  # ngspice floors tiny densities
    plots = comparison.small_signal(part, [f"Bprobe probe 0 V={scale:g}*({signal})", sweep], f"{name}, noise")
    plot = next(plot for plot in plots if plot.analysis == "noise")
    return plot.axis, (plot["onoise_spectrum"] / scale) ** 2
