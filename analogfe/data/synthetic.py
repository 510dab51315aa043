"""Generated sound: a speech-like test signal, and the four-class demo corpus. None of it is a recording."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from analogfe.data.audio import Samples, check_rate, resampled
from analogfe.data.dataset import Dataset
from analogfe.data.folds import FOLD_COUNT, generator
from analogfe.errors import ConfigError

Signal = NDArray[np.floating]

RATE_HZ = 16_000
TOP_HZ = 7_200.0
LEVEL_RMS = 10 ** (-26 / 20)
MAX_CLIPS_PER_CLASS = 2_500
MAX_DURATION_S = 600.0

_TIME_S = np.arange(RATE_HZ) / RATE_HZ
_FREQUENCY_HZ = np.fft.rfftfreq(RATE_HZ, 1 / RATE_HZ)
# The first three formants of vowels like those in "father", "see", "boot", "bed", "law" and "cat", rounded.
_VOWELS_HZ = np.array(
    [(730, 1100, 2450), (280, 2300, 3000), (310, 870, 2250), (530, 1850, 2500), (570, 850, 2400), (660, 1700, 2400)]
)


def speech_like(duration_s: float, rate_hz: float, seed: int = 0) -> Samples:
    """Synthetic syllables (a fricative, then a vowel) from 150 Hz to 7 kHz, at -26 dBFS RMS, starting from zero.

    The first syllable is over by 0.11 s, so that even 0.15 s holds two onsets. A seed gives one sound at every rate.
    """
    check_rate(rate_hz)
    if not 0.01 <= duration_s <= MAX_DURATION_S:
        raise ConfigError(f"the duration is {duration_s:g} s. Give one from 0.01 to {MAX_DURATION_S:g} s.")
    rng = generator(seed)
    syllables = [_syllable(rng, 0.11, 165.0, 1.0, fricative=0.4)]
    frames = len(syllables[0])
    while frames < (duration_s + 0.02) * RATE_HZ:
        syllables.append(_syllable(rng, rng.uniform(0.12, 0.26), 165.0, 1.0, fricative=rng.uniform(0.2, 0.5)))
        frames += len(syllables[-1])
    signal = resampled(np.concatenate(syllables).astype(np.float32), RATE_HZ, rate_hz)[: round(duration_s * rate_hz)]
    fade_in = np.minimum(np.arange(len(signal)) / (0.002 * rate_hz), 1)
    return (LEVEL_RMS * _unit(signal * fade_in)).astype(np.float32)


def demo_corpus(clips_per_class: int = 40, seed: int = 0) -> Dataset:
    """A synthetic corpus of noise, animal, music and speech: clips of 1 s at 16 kHz and -26 dBFS RMS.

    The clips of a group share a source, a coloured channel and a level of background noise. The channel hides the
    broad shape of the spectrum, so a front end gains from resolving finer detail.
    """
    if not isinstance(clips_per_class, int | np.integer) or not 1 <= clips_per_class <= MAX_CLIPS_PER_CLASS:
        raise ConfigError(f"clips_per_class is {clips_per_class!r}. Give 1 to {MAX_CLIPS_PER_CLASS:,}.")
    group_size = 2 if clips_per_class >= 4 * FOLD_COUNT else 1
    prefix = f"seed{seed}-" if seed else ""  # another seed gives other sources, so its groups need other names
    clips, labels, groups = [], [], []
    for number, (label, sound) in enumerate(_SOUNDS.items()):
        for index in range(clips_per_class):
            group = index // group_size
            source, take = generator(seed, number, group, 1), generator(seed, number, index, 2)
            clips.append(_record(sound(source, take), source, take))
            labels.append(label)
            groups.append(f"{prefix}{label}-{group}")
    description = "synthetic demo corpus"
    return Dataset.from_arrays(clips, labels, rate_hz=RATE_HZ, groups=groups, description=description, synthetic=True)


def _unit(signal: Signal) -> Signal:
    return signal / np.sqrt(np.mean(signal**2))


def _swell(frames: int) -> Signal:
    """An envelope from zero to zero that rises faster than it falls."""
    return np.sin(np.pi * np.linspace(0, 1, frames) ** 0.7) ** 2


def _peak(frequency_hz: Signal, centre_hz: float, width_hz: float) -> Signal:
    return 1 / np.sqrt(1 + ((frequency_hz - centre_hz) / (width_hz / 2)) ** 2)


def _harmonics(rng: Generator, pitch_hz: Signal, gain: Callable[[Signal], Signal]) -> Signal:
    """A tone that follows `pitch_hz`, with each harmonic weighted by `gain` at its mean frequency."""
    orders = np.arange(1, max(int(TOP_HZ / pitch_hz.max()), 1) + 1)
    cycles = (np.cumsum(pitch_hz) / RATE_HZ % 1).astype(np.float32)
    turns = np.outer(cycles, orders.astype(np.float32)) + rng.random(len(orders), np.float32)
    return _unit(np.einsum("th,h", np.sin(2 * np.pi * turns), gain(orders * pitch_hz.mean()).astype(np.float32)))


def _hiss(rng: Generator, frames: int, gain: Callable[[Signal], Signal]) -> Signal:
    frequency_hz = np.fft.rfftfreq(frames, 1 / RATE_HZ)
    spectrum = np.fft.rfft(rng.standard_normal(frames)) * gain(frequency_hz) * (frequency_hz < TOP_HZ)
    return _unit(np.fft.irfft(spectrum, frames))


def _syllable(rng: Generator, duration_s: float, pitch_hz: float, tract: float, fricative: float) -> Signal:
    frames = round(duration_s * RATE_HZ)
    onset, voiced = round(0.3 * frames), round(0.75 * frames)
    formants_hz = tract * np.append(rng.choice(_VOWELS_HZ), 3600)
    centre_hz = rng.uniform(4000, 6000)

    def vowel(frequency_hz: Signal) -> Signal:
        peaks = [_peak(frequency_hz, formant_hz, 70 + 0.03 * formant_hz) for formant_hz in formants_hz]
        return np.dot((1, 0.6, 0.3, 0.15), peaks) + 0.6 * _peak(frequency_hz, pitch_hz, 100)

    signal = np.zeros(frames)
    signal[:onset] = fricative * _swell(onset) * _hiss(rng, onset, lambda f: _peak(f, centre_hz, 2500) * f)
    intonation = np.linspace(rng.uniform(0.9, 1.1), rng.uniform(0.9, 1.1), voiced)
    signal[-voiced:] += _swell(voiced) * _harmonics(rng, pitch_hz * intonation, vowel)
    return signal


def _fill_second(take: Generator, event: Callable[[], Signal], longest_gap_s: float) -> Signal:
    parts: list[Signal] = []
    while sum(map(len, parts)) < RATE_HZ:
        parts += [take.uniform(0.5, 1) * event(), np.zeros(round(take.uniform(0, longest_gap_s) * RATE_HZ))]
    return np.concatenate(parts)[:RATE_HZ]


def _speech(source: Generator, take: Generator) -> Signal:
    pitch_hz, tract = source.uniform(95, 240), source.uniform(0.9, 1.2)
    return _fill_second(
        take, lambda: _syllable(take, take.uniform(0.16, 0.34), pitch_hz, tract, take.uniform(0, 0.4)), 0.03
    )


def _animal(source: Generator, take: Generator) -> Signal:
    """Repeated calls that glide and warble, from a bark to a chirp."""
    pitch_hz, call_s = 250 * 2 ** source.uniform(0, 2.5), source.uniform(0.12, 0.45)
    glide, warble_hz, resonance_hz = source.uniform(-0.5, 0.5), source.uniform(6, 30), source.uniform(700, 3000)

    def call() -> Signal:
        time_s = _TIME_S[: round(call_s * take.uniform(0.8, 1.2) * RATE_HZ)]
        octaves = take.normal(0, 0.08) + glide * time_s / call_s + 0.04 * np.sin(2 * np.pi * warble_hz * time_s)
        return _swell(len(time_s)) * _harmonics(take, pitch_hz * 2**octaves, lambda f: _peak(f, resonance_hz, 900))

    return _fill_second(take, call, 0.06)


def _music(source: Generator, take: Generator) -> Signal:
    """Chords on a pentatonic scale that are struck and decay."""
    beat_s, decay_s, slope = source.uniform(0.15, 0.5), source.uniform(0.1, 0.6), source.uniform(0.6, 1.4)
    scale_hz = 130.81 * 2 ** (np.add.outer((0, 12, 24), (0, 2, 4, 7, 9)).ravel() / 12)
    time_s = _TIME_S[: round(beat_s * RATE_HZ)]
    envelope = np.exp(-time_s / decay_s) * np.minimum(np.minimum(time_s, time_s[::-1]) / 0.01, 1)

    def chord() -> Signal:
        notes_hz = take.choice(scale_hz, take.integers(1, 4), replace=False)
        return envelope * sum(_harmonics(take, np.full(len(time_s), hz), lambda f: f**-slope) for hz in notes_hz)

    return _fill_second(take, chord, 0.0)


def _noise(source: Generator, take: Generator) -> Signal:
    """Wind, rain or a machine: a resonant hiss that pulses, over a hum."""
    centre_hz, hum_hz, hum = 300 * 2 ** source.uniform(0, 3), source.uniform(90, 220), source.uniform(0, 0.8)
    pulse = 1 + source.uniform(0, 0.9) * np.sin(2 * np.pi * (source.uniform(1, 9) * _TIME_S + take.random()))
    hiss = _hiss(take, RATE_HZ, lambda f: _peak(f, centre_hz, centre_hz))
    return pulse * hiss + hum * _harmonics(take, np.full(RATE_HZ, hum_hz), lambda f: 1 / f)


def _record(sound: Signal, source: Generator, take: Generator) -> Signal:
    """Add the group's background noise, and pass both through its channel."""
    background = _hiss(take, RATE_HZ, lambda f: (f + 200) ** -0.5) * 10 ** (-source.uniform(3, 22) / 20)
    colour_db = np.interp(np.log2(_FREQUENCY_HZ + 1), np.linspace(7, 13, 5), source.normal(0, 5, 5))
    return LEVEL_RMS * _unit(np.fft.irfft(np.fft.rfft(_unit(sound) + background) * 10 ** (colour_db / 20)))


_SOUNDS = {"noise": _noise, "animal": _animal, "music": _music, "speech": _speech}
