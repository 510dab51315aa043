"""Checks of the AMS stages alone."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from analogfe.behaviours.cascade import AudioCascade, BiquadCascade
from analogfe.behaviours.log_domain import LogEnvelopeFilter
from analogfe.behaviours.logarithm import LOG_SPAN_A, LogLevel, LogPowerLaw
from analogfe.behaviours.rectifier import FullWaveRectification, Rectification
from analogfe.behaviours.transconductor import Transconductance
from analogfe.design.decks import slice_of, total
from analogfe.studies.validation.checks import Check, Job, Overlay, Place
from analogfe.studies.validation.comparison import FLAT_BAND, STEPS_PER_CYCLE, Response, SpiceComparison, Traces
from analogfe.studies.validation.stages import Figures, block_checks, compression, response_figures, transfer_curve

_PEDESTAL_A = 2e-9
_SMALL_V = 0.005
_LEVEL_STEP_V = 0.15  # two and a half decades
_SLOW_STEPS = 600


class _Slow(SpiceComparison):
    """A comparison whose stimuli hold nothing above `fastest_hz`, so ngspice need not step at the sample rate."""

    def __init__(self, comparison: SpiceComparison, fastest_hz: float) -> None:
        vars(self).update(vars(comparison))
        self._step_s = 1 / (STEPS_PER_CYCLE * fastest_hz)

    def transient(
        self, first: str, last: str, channel: int, x: np.ndarray, step_s: float | None = None, top_hz: float = np.inf
    ) -> Traces:
        return super().transient(first, last, channel, x, step_s or self._step_s)


def _ramps(
    comparison: SpiceComparison,
    name: str,
    channel: int,
    times_s: list[float],
    values: list[float],
    shape: Callable = np.asarray,
) -> tuple[np.ndarray, Traces]:
    """Drive a stage along straight lines between corners, seen through `shape`. Return the stimulus and the answer."""
    rate_hz = comparison.chip.stages[name].source.rate_hz
    x = shape(np.interp(np.arange(round(times_s[-1] * rate_hz)) / rate_hz, times_s, values))
    traces = comparison.transient(name, name, channel, comparison.only(name, channel, x), times_s[-1] / _SLOW_STEPS)
    return shape(np.interp(traces.time_s, times_s, values)), traces


@response_figures.register
def _(behaviour: BiquadCascade, response: Response, frequency_hz: float) -> Figures:
    return _butterworth(response, low_pass=False)


def _butterworth(response: Response, low_pass: bool) -> Figures:
    """Fit a sixth-order Butterworth band down to -6 dB, which needs no edge to lie below the sample rate."""
    from scipy.optimize import curve_fit

    def band(hz: np.ndarray, gain: float, centre_hz: float, q: float) -> np.ndarray:
        return gain / np.sqrt(1 + (q * (hz / centre_hz - centre_hz / hz)) ** 6)

    def low(hz: np.ndarray, gain: float, corner_hz: float) -> np.ndarray:
        return gain / np.sqrt(1 + (hz / corner_hz) ** 12)

    peak = response.gain.max()
    hz, passed = (values[response.gain > peak / 2] for values in (response.frequency_hz, response.gain))
    low_hz, high_hz = hz[passed > peak / np.sqrt(2)][[0, -1]]
    if low_pass:
        (gain, corner_hz), _ = curve_fit(low, hz, passed, (peak, high_hz))
        return {"corner frequency": (corner_hz, "Hz", "centre"), "gain": (gain, "", "response")}
    middle_hz = np.sqrt(low_hz * high_hz)
    (gain, centre_hz, q), _ = curve_fit(band, hz, passed, (peak, middle_hz, middle_hz / (high_hz - low_hz)))
    return {"centre frequency": (centre_hz, "Hz", "centre"), "Q": (q, "", "response"), "gain": (gain, "", "response")}


@block_checks.register
def _(behaviour: AudioCascade, comparison: SpiceComparison, name: str, channel: int) -> Iterator[Job]:
    low_hz, high_hz = behaviour.low_hz[channel], behaviour.high_hz[channel]
    peak_v, cycles = behaviour.input_limit(comparison.dies.figures[name]), 2 + 3 * high_hz / (high_hz - low_hz)
    # In the middle of a wide band the OTAs see almost nothing, so the tone is near the upper edge.
    yield partial(compression, _Slow(comparison, high_hz), name, channel, peak_v, cycles, 0.8 * high_hz)


@block_checks.register
def _(behaviour: BiquadCascade, comparison: SpiceComparison, name: str, channel: int) -> Iterator[Job]:
    stage, place = comparison.chip.stages[name], Place(name, channel)
    low_hz, high_hz = behaviour.low_hz[channel], behaviour.high_hz[channel]

    def response() -> list[Check]:
        rate_hz, part = stage.signal.rate_hz, slice_of(comparison.chip, [(name, channel)], name)
        sweep = f".ac dec 100 {(low_hz or high_hz) / 5:g} {min(5 * high_hz, FLAT_BAND * rate_hz):g}"
        (plot,) = comparison.small_signal(part, [sweep], name)
        # A step's slope is the impulse response, and float32 resolves a step far better in a slow filter.
        x = comparison.only(name, channel, np.full(round(behaviour.settle_s(stage.signal) * rate_hz), _SMALL_V))
        up, down = (comparison.model(name, name, sign * x)[:, channel].astype(float) for sign in (1, -1))
        spectrum = np.abs(np.fft.rfft(np.diff(up - down, prepend=0), 8 * len(x))) / (2 * _SMALL_V)
        model = np.interp(plot.axis, np.fft.rfftfreq(8 * len(x), 1 / rate_hz), spectrum)
        spice = np.abs(total(comparison.decks.output((name, channel)), plot))
        ours, theirs = (_butterworth(Response(plot.axis, gain, 0.0), not low_hz) for gain in (model, spice))
        overlay = Overlay(plot.axis, model, spice, "Hz", "", log="xy")
        return [
            place.ratio(quantity, value, theirs[quantity][0], unit, limit, overlay if quantity == "gain" else None)
            for quantity, (value, unit, limit) in ours.items()
        ]

    def onset() -> list[Check]:
        # The level's own smoother keeps a real onset about this slow.
        rise_s, values = max(0.5 / high_hz, 0.01), [0, _LEVEL_STEP_V, _LEVEL_STEP_V]
        _, traces = _ramps(comparison, name, channel, [0, rise_s, rise_s + 2 / (low_hz or high_hz)], values)
        overlay = Overlay(traces.time_s, traces.model - traces.rest, traces.spice - traces.rest, "s", "V")
        return [place.curve("response to an onset", overlay)]

    yield from (response, onset)


@block_checks.register
def _(behaviour: Transconductance, comparison: SpiceComparison, name: str, channel: int) -> Iterator[Job]:
    yield partial(transfer_curve, comparison, name, channel, float(np.mean(comparison.dies.figures[name].range_v)))


@block_checks.register
def _(behaviour: FullWaveRectification, comparison: SpiceComparison, name: str, channel: int) -> Iterator[Job]:
    if behaviour.has_servo:
        tone_hz = comparison.chip.stages[name].signal.frequency_hz[channel]
        yield from block_checks.dispatch(Rectification)(behaviour, _Slow(comparison, 3 * tone_hz), name, channel)
    else:
        yield partial(transfer_curve, comparison, name, channel, LOG_SPAN_A[1])


@block_checks.register
def _(behaviour: LogEnvelopeFilter, comparison: SpiceComparison, name: str, channel: int) -> Iterator[Job]:
    def job() -> list[Check]:
        """A shallow tone at the corner, on a pedestal, reads the gain there and the pedestal's own."""
        rate_hz, cycles = comparison.chip.stages[name].source.rate_hz, 8
        phase = 2 * np.pi * behaviour.corner_hz / rate_hz * np.arange(round(cycles * rate_hz / behaviour.corner_hz))
        x = _PEDESTAL_A * (1 + 0.3 * np.sin(phase)) * np.minimum(phase / np.pi, 1)
        traces = _Slow(comparison, 3 * behaviour.corner_hz).transient(
            name, name, channel, comparison.only(name, channel, x)
        )
        kept = slice(len(x) // 2, -len(x) // cycles)
        basis = np.stack([np.ones(len(x)), np.sin(phase), np.cos(phase)], axis=1)[kept]
        model, spice = (
            np.linalg.lstsq(basis, y[kept] - traces.rest)[0] / _PEDESTAL_A for y in (traces.model, traces.spice)
        )
        corners = (np.hypot(*fit[1:]) / fit[0] / 0.3 for fit in (model, spice))
        overlay, place = Overlay(traces.time_s, traces.model, traces.spice, "s", "A"), Place(name, channel)
        return [
            place.ratio("gain", model[0], spice[0], "", "response", overlay),
            place.ratio("relative gain at the corner", next(corners), next(corners), "", "response"),
        ]

    yield job


@block_checks.register
def _(behaviour: LogLevel | LogPowerLaw, comparison: SpiceComparison, name: str, channel: int) -> Iterator[Job]:
    stage = comparison.chip.stages[name]
    rest_a = comparison.dies.rest[stage.taps[0].source][0, channel]

    def drive(times_s: list[float], amps: list[float]) -> tuple[np.ndarray, Traces]:
        return _ramps(comparison, name, channel, times_s, np.log(amps).tolist(), lambda level: np.exp(level) - rest_a)

    def curve() -> list[Check]:
        x, traces = drive([0, 0.02, 0.2], [rest_a, *LOG_SPAN_A])
        kept = (traces.time_s > 0.02) & (traces.time_s < 0.195)
        overlay = Overlay(x[kept] + rest_a, traces.model[kept], traces.spice[kept], "A", stage.signal.port.unit, "x")
        return [Place(name, channel).curve("transfer curve", overlay)]

    def time_constant() -> list[Check]:
        settle_s = behaviour.settle_s(stage.signal)
        times_s = [0, 0.2 * settle_s, 1.5 * settle_s, 1.501 * settle_s, 2.5 * settle_s]
        _, traces = drive(times_s, [rest_a, _PEDESTAL_A, _PEDESTAL_A, 3 * _PEDESTAL_A, 3 * _PEDESTAL_A])
        kept = (traces.time_s > times_s[2]) & (traces.time_s < 2.4 * settle_s)
        time_s, model, spice = traces.time_s[kept], traces.model[kept], traces.spice[kept]
        taus_s = [np.trapezoid((y[-1] - y) / (y[-1] - y[0]), time_s) for y in (model, spice)]
        overlay = Overlay(time_s, model, spice, "s", "V")
        return [Place(name, channel).ratio("time constant", taus_s[0], taus_s[1], "s", "response", overlay)]

    yield curve
    if isinstance(behaviour, LogLevel):
        yield time_constant
