"""Calibration: each die hears one test sound, and its departure from the nominal response is divided out."""

from collections.abc import Callable
from functools import cache

import numpy as np

from analogfe.design.schema import REFERENCE_DBFS
from analogfe.engine import Batch
from analogfe.frontends.extractor import Extractor

TEST_SOUND_S = 4.0
_LOWEST_HZ = 30.0

Correction = Callable[[np.ndarray], np.ndarray]


@cache
def _test_sound(rate_hz: float) -> np.ndarray:
    """Pink noise at the nominal level."""
    count = round(TEST_SOUND_S * rate_hz)
    frequency_hz = np.fft.rfftfreq(count, 1 / rate_hz)
    phases = np.exp(2j * np.pi * np.random.default_rng(0).random(len(frequency_hz)))
    sound = np.fft.irfft(phases * (frequency_hz >= _LOWEST_HZ) / np.sqrt(np.maximum(frequency_hz, 1)), count)
    return (sound * 10 ** (REFERENCE_DBFS / 20) / sound.std()).astype(np.float32)


def responses(source: Extractor, rate_hz: float, dies: int) -> np.ndarray:
    """Each die's mean output for the test sound, as (die, channel)."""
    batch = Batch.of([_test_sound(rate_hz)], [1], source.target)
    out, _ = source.run_batch(batch, np.arange(dies))
    return out[:, out.shape[1] // 10 :].mean(axis=1)


def corrector(own: np.ndarray, nominal: np.ndarray, logarithmic: bool) -> Correction:
    """What turns a die's frames into calibrated ones, given its response and the nominal die's."""
    if logarithmic:
        return lambda frames: np.add(frames, nominal - own, out=frames)
    gain = np.divide(nominal, own, out=np.ones_like(own), where=own != 0)
    return lambda frames: np.multiply(frames, gain, out=frames)
