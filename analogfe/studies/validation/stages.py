"""Checks of each stage alone, by its behaviour, so that every topology of that behaviour gets them.

Register more with `block_checks` or `response_figures`. A `Block` is its own behaviour.
"""

from collections.abc import Iterator
from functools import partial, singledispatch

import numpy as np

from analogfe.behaviours import Behaviour
from analogfe.behaviours.bandpass import BandpassFilter
from analogfe.behaviours.compressor import TanhCompressor
from analogfe.behaviours.log_domain import LogSmoother
from analogfe.behaviours.measured import compression_per_range
from analogfe.behaviours.mirror import CurrentCopy
from analogfe.behaviours.rectifier import Rectification
from analogfe.studies.validation.checks import Check, Job, Overlay, Place
from analogfe.studies.validation.comparison import FLAT_BAND, Response, SpiceComparison, Traces

Figures = dict[str, tuple[float, str, str]]  # value, unit and the name of its limit

_RAMP_SAMPLES = 2000
_STEP_A = 300e-12
_TONE_HARMONICS = 20  # that a tone's steps resolve, since a circuit distorts it
_LEAD = 32  # samples of silence before a stimulus


@singledispatch
def block_checks(behaviour: Behaviour, comparison: SpiceComparison, name: str, channel: int) -> Iterator[Job]:
    """Large-signal checks of one channel of the stage `name`. By default there are none."""
    return iter(())


@singledispatch
def response_figures(behaviour: Behaviour, response: Response, frequency_hz: float) -> Figures:
    """What to read off the small-signal response at a stage's output, for a channel at `frequency_hz`."""
    near = np.abs(np.log(response.frequency_hz / (frequency_hz or 1000.0))) < np.log(2) / 2
    return {"gain": (response.gain[near].max() if near.any() else response.gain.max(), "", "response")}


@response_figures.register
def _(behaviour: BandpassFilter, response: Response, frequency_hz: float) -> Figures:
    # A biquad's (u / gain)² is a parabola in u². Fitting it needs no band edge, which may lie past the sample rate.
    near = response.gain > 0.7 * response.gain.max()
    square = (response.frequency_hz[near] / frequency_hz) ** 2
    inverse = square / response.gain[near] ** 2
    a, b, c = np.polyfit(square, inverse, 2, w=1 / inverse)
    with np.errstate(invalid="ignore"):
        peak = 1 / np.sqrt(b + 2 * np.sqrt(a * c))
        return {
            "centre frequency": (frequency_hz * np.sqrt(np.sqrt(c / a)), "Hz", "centre"),
            "Q": (peak * np.sqrt(np.sqrt(a * c)), "", "response"),
            "gain": (peak, "", "response"),
        }


@block_checks.register
def _(behaviour: BandpassFilter, comparison: SpiceComparison, name: str, channel: int) -> Iterator[Job]:
    range_v = _figure(comparison, name, channel, "range_v")
    centre_hz = min(
        _figure(comparison, name, channel, "centre_hz"), FLAT_BAND * comparison.chip.stages[name].source.rate_hz
    )
    peak_v = range_v * max(2.2, 1.5 * float(compression_per_range(behaviour.q)))
    yield partial(compression, comparison, name, channel, peak_v, 2 + 1.5 * behaviour.q, centre_hz)


@block_checks.register
def _(behaviour: TanhCompressor, comparison: SpiceComparison, name: str, channel: int) -> Iterator[Job]:
    range_v = _figure(comparison, name, channel, "limit_a") / _figure(comparison, name, channel, "gm_s")
    yield partial(transfer_curve, comparison, name, channel, 3 * range_v)
    yield partial(compression, comparison, name, channel, 1.2 * range_v, 3)


@block_checks.register
def _(behaviour: CurrentCopy, comparison: SpiceComparison, name: str, channel: int) -> Iterator[Job]:
    taps = len(comparison.chip.stages[name].taps)
    peak_a = 0.9 * _figure(comparison, name, channel, "peak_a") / taps
    for tap in range(taps):
        yield partial(transfer_curve, comparison, name, channel, peak_a, tap)


@block_checks.register
def _(behaviour: Rectification, comparison: SpiceComparison, name: str, channel: int) -> Iterator[Job]:
    def job() -> list[Check]:
        source = comparison.chip.stages[name].taps[0].source
        known = comparison.chip.stages[source].behaviour.noise_and_peak(comparison.dies.figures[source])
        peak_a = float(np.min(known[1])) / 2 if known else 5e-9
        amplitudes = peak_a * np.array([0.02, 0.1, 0.25, 0.5, 0.75, 1])
        traces, weights, _ = tone_steps(comparison, name, channel, amplitudes, 4)
        model, spice = weights @ traces.model, weights @ traces.spice
        return [Place(name, channel).curve("transfer curve", Overlay(amplitudes, model, spice, "A", "A"))]

    yield job


@block_checks.register
def _(behaviour: LogSmoother, comparison: SpiceComparison, name: str, channel: int) -> Iterator[Job]:
    def job() -> list[Check]:
        samples = round(7 * behaviour.tau_s * comparison.chip.stages[name].source.rate_hz)
        x = _STEP_A * np.pad(_fade(samples + _LEAD, 4), (_LEAD, 0))
        traces = comparison.transient(name, name, channel, comparison.only(name, channel, x), behaviour.tau_s / 100)
        time_s = traces.time_s[:-_LEAD]
        model, spice = (y[:-_LEAD] - y[0] for y in (traces.model, traces.spice))
        # The decay of what is left to go, between two fixed shares of the step.
        taus_s = [np.ptp(np.interp([0.2, 1 - 0.8 * np.exp(-1.5)], y / y[-1], time_s)) / 1.5 for y in (model, spice)]
        place = Place(name, channel)
        return [
            place.ratio(
                "time constant", taus_s[0], taus_s[1], "s", "response", Overlay(time_s, model, spice, "s", "A")
            ),
            place.ratio("gain", model[-1] / _STEP_A, spice[-1] / _STEP_A, "", "response"),
        ]

    yield job


def transfer_curve(comparison: SpiceComparison, name: str, channel: int, peak: float, tap: int = 0) -> list[Check]:
    """Ramp one input slowly over ±`peak`."""
    stage = comparison.chip.stages[name]
    corners = np.array([0, 0.05, 0.3, 0.35, 0.9, 1]) * _RAMP_SAMPLES
    x = np.interp(np.arange(_RAMP_SAMPLES), corners, peak * np.array([0, 0, -1, -1, 1, 1]))
    step_s = _RAMP_SAMPLES / stage.source.rate_hz / 400
    traces = comparison.transient(name, name, channel, comparison.only(name, channel, x, tap), step_s)
    rising = slice(int(corners[3]), int(corners[4]))
    units = stage.source.port.unit, stage.signal.port.unit
    overlay = Overlay(x[rising], traces.model[rising], traces.spice[rising], *units)
    quantity = f"transfer curve, input {tap + 1}" if tap else "transfer curve"
    return [Place(name, channel).curve(quantity, overlay)]


def compression(
    comparison: SpiceComparison, name: str, channel: int, peak: float, cycles: float, tone_hz: float = 0.0
) -> list[Check]:
    """Find the amplitude, below `peak`, at which the gain for a tone has fallen by 1 dB."""
    amplitudes = peak * np.array([0.08, *np.geomspace(0.28, 1, 7)])
    traces, weights, phase = tone_steps(comparison, name, channel, amplitudes, cycles, tone_hz)
    basis = np.stack([np.cos(phase), np.sin(phase), np.ones(len(phase))], axis=1)
    gains, points = [], []
    for y in (traces.model, traces.spice):
        fits = [np.linalg.lstsq(basis * w[:, None], y * w)[0] for w in np.sqrt(weights)]
        gain = np.array([np.hypot(*fit[:2]) for fit in fits]) / amplitudes
        loss_db = np.maximum.accumulate(-20 * np.log10(gain / gain[0]))
        gains.append(gain * amplitudes)
        points.append(np.exp(np.interp(1.0, loss_db, np.log(amplitudes), right=np.nan)))
    stage = comparison.chip.stages[name]
    overlay = Overlay(amplitudes, gains[0], gains[1], stage.source.port.unit, stage.signal.port.unit)
    place = Place(name, channel)
    return [place.ratio("1 dB compression", points[0], points[1], overlay.x_unit, "compression_db", overlay)]


def tone_steps(
    comparison: SpiceComparison, name: str, channel: int, amplitudes: np.ndarray, cycles: float, tone_hz: float = 0.0
) -> tuple[Traces, np.ndarray, np.ndarray]:
    """Hold a tone, by default at the channel's frequency, at each amplitude, after `cycles` to settle.

    Returns the traces, weights (amplitude, time) that average each settled part, and the tone's phase.
    """
    stage = comparison.chip.stages[name]
    rate_hz, tone_hz = stage.source.rate_hz, tone_hz or stage.signal.frequency_hz[channel] or 1000.0
    # Near half the sample rate, a change of amplitude must be slow to stay within the band.
    fade = max(round(0.8 * rate_hz / (rate_hz / 2 - tone_hz)), 4)
    window = max(round(3 * rate_hz / tone_hz), fade)
    hold = fade + round(cycles * rate_hz / tone_hz) + window + fade // 2  # interpolation hears the next rise early
    envelope = np.zeros(_LEAD + hold * len(amplitudes) + _LEAD)
    weights = np.zeros((len(amplitudes), len(envelope)))
    for i, rise in enumerate(np.diff(amplitudes, prepend=0)):
        start = _LEAD + i * hold
        envelope[start:] += rise * _fade(len(envelope) - start, fade)
        weights[i, start + hold - fade // 2 - window :][:window] = np.hanning(window + 2)[1:-1]
    phase = 2 * np.pi * tone_hz / rate_hz * np.arange(len(envelope))
    x = comparison.only(name, channel, envelope * np.sin(phase))
    traces = comparison.transient(name, name, channel, x, top_hz=_TONE_HARMONICS * tone_hz)
    return traces, weights / weights.sum(axis=1, keepdims=True), phase


def _fade(samples: int, length: int) -> np.ndarray:
    return np.sin(np.pi / 2 * np.minimum(np.arange(samples) / length, 1)) ** 2


def _figure(comparison: SpiceComparison, name: str, channel: int, field: str) -> float:
    """One of the stage's figures, used only to scale a stimulus."""
    return float(
        np.broadcast_to(getattr(comparison.dies.figures[name], field), comparison.dies.cells[name].shape)[0, channel]
    )
