"""Checks of the whole chain: power, the output on speech, and the output at rest."""

from dataclasses import dataclass, replace

import numpy as np

from analogfe.circuit.terminals import Terms
from analogfe.design import power as accounts
from analogfe.design.decks import slice_of, total
from analogfe.studies.validation.checks import Check, Overlay, Place, rms
from analogfe.studies.validation.comparison import SpiceComparison, Traces, mean
from analogfe.studies.validation.linear import kernel_noise

# ngspice's cost grows with the cycles it must resolve, so a fast channel hears a shorter excerpt.
_EXCERPT_CYCLES = 250
_EXCERPT_S = (0.035, 0.16)
_EVENTS_S = 0.4  # events are few, so they need longer
_FEWEST_EVENTS = 5
_LEAST_POWER_SHARE = 0.01  # a stage that draws less of the whole has its error taken over this much
_EXACT = "transistor_speech"
_SILENT_SHARE = 0.12
_FADE_S = 0.002
_RESTING_CYCLES = 150
_RESTING_S = (0.04, 0.12)


def resting_power(comparison: SpiceComparison) -> list[Check]:
    """Each stage's supply power and the bias, over the channels that feed the low, middle and top outputs."""
    chip, dies = comparison.chip, comparison.dies
    part = slice_of(chip, [(name, k) for name in comparison.ends for k in comparison.picks(name)])
    (plot,) = comparison.small_signal(part, [".op"], "power")
    rows = {
        name: (accounts.stage_w(chip, dies, name)[0, part.channels(name)].sum(), comparison.decks.power(part, name))
        for name in chip.devices
    }
    bias_w = sum(accounts.bias_w(chip, dies, name, part.channels(name))[0] for name in chip.devices)
    return [
        Place(name, None).ratio("power at rest", model_w, total(terms, plot)[0], "W", "power")
        for name, (model_w, terms) in [*rows.items(), ("bias", (bias_w, comparison.decks.bias_power()))]
    ]


@dataclass(frozen=True, eq=False)
class Excerpt:
    """The part of a sound that moves one output most. It is `heard` unless that output stays near its rest."""

    stage: str
    channel: int
    audio: np.ndarray
    heard: bool


def excerpts(comparison: SpiceComparison, audio: np.ndarray) -> list[Excerpt]:
    """An excerpt for the low, middle and top channel at the end of each chain."""
    rate_hz, found = comparison.chip.design.sample_rate, []
    audio = np.pad(audio, (0, round(_EXCERPT_S[0] * rate_hz / 2)))  # so that even a short sound dies away
    for last in comparison.ends:
        first, signal = comparison.path(last)[0].name, comparison.chip.stages[last].signal
        rest = comparison.dies.rest[last][0]
        # An envelope must rise well above its rest. A waveform may ride on a far larger bias.
        is_envelope = any(stage.behaviour.rectifies or stage.signal.port.rectified for stage in comparison.path(last))
        least_share = 0.5 if is_envelope else 0.001
        moved = comparison.model(first, last, comparison.arriving(first, audio), comparison.picks(last)) - rest
        for channel in comparison.picks(last):
            fastest_hz = comparison.fastest_hz(first, slice_of(comparison.chip, [(last, channel)]))
            seconds = np.clip(_EXCERPT_CYCLES / max(fastest_hz, 1), *_EXCERPT_S)
            seconds = max(seconds, 1.5 / (signal.frequency_hz[channel] or np.inf))
            if comparison.chip.terminal(last).reading.counts:
                seconds = _EVENTS_S
            frames = min(round(seconds * signal.rate_hz), len(moved))
            energy = np.cumsum(np.square(moved[:, channel], dtype=float))
            start = int(np.argmax(energy[frames - 1 :] - np.append(0, energy[:-frames])))
            heard = rms(moved[start : start + frames, channel]) > least_share * abs(rest[channel])
            # A smoothed output lags its cause, so begin a little earlier.
            start, length = (round(n * rate_hz / signal.rate_hz) for n in (max(start - frames // 5, 0), frames))
            piece = audio[start : start + length]
            # It ends in silence, so that the output falls again.
            edges = np.minimum(np.arange(len(piece)), np.arange(len(piece))[::-1] - _SILENT_SHARE * len(piece))
            fade = np.sin(np.pi / 2 * np.clip(edges / (_FADE_S * rate_hz), 0, 1)) ** 2
            found.append(Excerpt(last, channel, piece * fade, heard))
    return found


def speech(comparison: SpiceComparison, excerpt: Excerpt, level_db: float, limit: str) -> list[Check]:
    """The chain's output on a sound. The run at +6 dB also gives the driven power."""
    last, first = excerpt.stage, comparison.path(excerpt.stage)[0].name
    x = comparison.arriving(first, excerpt.audio * 10 ** (level_db / 20))
    traces = comparison.transient(first, last, excerpt.channel, x)
    signal, spice = comparison.chip.stages[last].signal, traces.spice
    terminal, is_exact = comparison.chip.terminal(last), comparison.is_exact(last)
    if (lead_steps := terminal.sample_lead_steps * _leading(comparison, last)) and comparison.is_linear(last):
        time_s = traces.time_s + lead_steps / (signal.rate_hz * comparison.oversampling(last, excerpt.channel))
        spice = np.interp(
            time_s, traces.plot.axis, total(comparison.decks.output((last, excerpt.channel)), traces.plot)
        )
    overlay = Overlay(traces.time_s, traces.model, spice, "s", signal.port.unit)
    quantity = (
        f"output on die {comparison.dies.numbers[0]}" if comparison.dies.numbers else f"output at {level_db:+g} dB"
    )
    place = Place(last, excerpt.channel)
    if terminal.reading.counts:
        times_s = comparison.event_times_s(last, excerpt.channel, traces)
        checks = _event_rate(place, quantity.replace("output", "event rate"), *times_s)
    elif is_exact:
        checks = _about_its_offset(place, quantity, overlay, traces.rest, comparison.is_linear(last))
    else:
        checks = [place.waveform(quantity, overlay, traces.rest, limit)]
    if is_exact:
        checks += _measured_power(comparison, first, x, traces, place, quantity.replace("output", "power"))
    elif level_db == 6:
        checks += _driven_power(comparison, first, x, traces, comparison.stored(last, excerpt.channel))
    return checks


def _leading(comparison: SpiceComparison, last: str) -> bool:
    """Whether an output leads by a part of its step, as the behavioural engine's do."""
    return comparison.chip.stages[last].engine == "behavioural"


def _about_its_offset(place: Place, quantity: str, overlay: Overlay, rest: float, is_linear: bool) -> list[Check]:
    """A waveform and its offset, each on its own, since the offset can be many times the signal.

    A linear stage's is the mean difference: ngspice's own operating point is only within its tolerance, 0.1 mV or so.
    """
    offset = float(np.mean(overlay.model - overlay.spice) if is_linear else overlay.model[0] - rest)
    wave = place.waveform(quantity, replace(overlay, model=overlay.model - offset), rest, _EXACT)
    at_rest = place.ratio(quantity.replace("output", "offset"), rest + offset, rest, overlay.y_unit, _EXACT)
    return [wave, replace(at_rest, error=abs(offset) / max(abs(rest), wave.spice))]


def _event_rate(place: Place, quantity: str, model_s: np.ndarray, spice_s: np.ndarray) -> list[Check]:
    """Both rates up to the time by which ngspice has given nine tenths of its events. Part of an event counts."""
    if max(len(model_s), len(spice_s)) < _FEWEST_EVENTS:
        return []
    if min(len(model_s), len(spice_s)) < _FEWEST_EVENTS:
        return [place.ratio(quantity, len(model_s), len(spice_s), "", "events")]
    count = round(0.9 * len(spice_s))
    until_s = spice_s[count - 1]
    model_count = np.interp(until_s, model_s, np.arange(1, len(model_s) + 1))
    times_s = np.union1d(model_s, spice_s)
    ours, theirs = (np.searchsorted(own, times_s, "right") for own in (model_s, spice_s))
    overlay = Overlay(times_s, ours, theirs, "s", "")
    return [place.ratio(quantity, model_count / until_s, count / until_s, "Hz", "events", overlay)]


def _measured_power(
    comparison: SpiceComparison, first: str, x: np.ndarray, traces: Traces, place: Place, quantity: str
) -> list[Check]:
    """The power that the transistor engine measures over the whole excerpt, for the stage that differs most."""
    chip, checks = comparison.chip, []
    for name, extra_a in comparison.extra_supply_a(first, place.stage, x, place.channel or 0).items():
        channels = traces.part.channels(name)
        watts = accounts.stage_w(chip, comparison.dies, name)[0] + extra_a * chip.process.supply_v
        spice_w = mean(comparison.decks.power(traces.part, name), traces.plot, 0, traces.time_s[-1])
        checks.append(Place(name, channels[0]).ratio(quantity, watts[channels].sum(), spice_w, "W", "transistor_power"))
    least_w = _LEAST_POWER_SHARE * sum(check.spice for check in checks)
    checks = [replace(check, error=abs(check.model - check.spice) / max(check.spice, least_w)) for check in checks]
    return [max(checks, key=lambda check: check.error)]


def _driven_power(comparison: SpiceComparison, first: str, x: np.ndarray, traces: Traces, stored: Terms) -> list[Check]:
    # Between two instants with the same `stored` value, the capacitors give back the charge that they take. A
    # smoother's output will not do, since at a sharp onset it lags its capacitor.
    values = total(stored, traces.plot)
    moved = np.abs(np.interp(traces.time_s, traces.plot.axis, values) - values[0])
    above_s = traces.time_s[moved >= min(max(moved[-1], 0.3 * moved.max()), 0.9 * moved.max())]
    start_s, stop_s = (above_s[0], above_s[-1]) if len(above_s) > 1 else traces.time_s[[0, -1]]
    chip, checks = comparison.chip, []
    for name in dict(traces.part.live):
        channels = traces.part.channels(name)
        watts = accounts.stage_w(chip, comparison.dies, name)[0]
        if share := chip.stages[name].topology.supply_per_output:
            start, stop = (round(s * chip.stages[name].signal.rate_hz) for s in (start_s, stop_s))
            # A log-domain stage draws mostly its own output, so both get the same input, as for a block alone.
            alone = chip.stages[name].source.port.rectified
            output = (
                comparison.model(name, name, comparison.carried(name, traces.part, traces.plot), channels)
                if alone
                else comparison.model(first, name, x, channels)
            )
            above_rest_a = output[start : stop + 1].mean(axis=0) - comparison.dies.rest[name][0]
            watts = watts + share * above_rest_a * chip.process.supply_v
        spice_w = mean(comparison.decks.power(traces.part, name), traces.plot, start_s, stop_s)
        checks.append(Place(name, channels[0]).ratio("power, driven", watts[channels].sum(), spice_w, "W", "power"))
    return checks


def resting_output(comparison: SpiceComparison, last: str, channel: int, seed: int) -> list[Check]:
    """Feed both simulators one waveform of the noise that reaches the first rectifier."""
    path = comparison.path(last)
    first = next((stage for stage in path if not comparison.is_linear(stage.name)), None)
    if first is None or first is path[0]:
        return []
    part = slice_of(comparison.chip, [(last, channel)], first.name)
    seconds = float(np.clip(_RESTING_CYCLES / max(comparison.fastest_hz(first.name, part), 1), *_RESTING_S))
    source, channels = first.taps[0].source, [k for _, k in part.driven]
    waveform = kernel_noise(comparison, source, channels, seconds, seed) - comparison.dies.rest[source][0, channels]
    x = np.zeros((len(waveform), first.source.channels))
    x[:, channels] = _band_limited(waveform)
    traces = comparison.transient(first.name, last, channel, x)
    unit, settled = path[-1].signal.port.unit, slice(len(traces.time_s) * 2 // 5, None)
    model, spice = traces.model[settled], traces.spice[settled]
    overlay, place = Overlay(traces.time_s, traces.model, traces.spice, "s", unit), Place(last, channel)
    return [
        place.ratio("resting mean", model.mean(), spice.mean(), unit, "resting", overlay),
        place.ratio("resting spread", model.std(), spice.std(), unit, "resting"),
    ]


def _band_limited(x: np.ndarray) -> np.ndarray:
    """Drop the top of the band, where the two interpolators differ."""
    spectrum = np.fft.rfft(x, axis=0)
    spectrum[round(0.9 * len(spectrum)) :] = 0
    return np.fft.irfft(spectrum, len(x), axis=0)
