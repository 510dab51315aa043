"""White noise at a stated signal-to-noise ratio."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analogfe.data.audio import Samples, check_rate, clip_key, mono_samples
from analogfe.data.folds import generator
from analogfe.errors import ConfigError

BAND_HZ = 8000.0
MAX_SNR_DB = 200.0


def add_white_noise(clip: ArrayLike, rate_hz: float, snr_db: float, seed: int = 0) -> Samples:
    """Add white Gaussian noise whose power over 0-8 kHz lies `snr_db` below the clip's power in that band.

    The noise depends only on `seed` and the clip's samples. A constant offset is not sound, so it counts for nothing,
    and a silent clip stays silent.
    """
    check_rate(rate_hz)
    if not abs(snr_db) <= MAX_SNR_DB:
        raise ConfigError(f"the SNR is {snr_db:g} dB. Give one from {-MAX_SNR_DB:g} to {MAX_SNR_DB:g} dB.")
    samples = mono_samples(clip, "clip")
    noise = generator(seed, clip_key(samples)).standard_normal(len(samples))
    sound = samples - samples.mean(dtype=np.float64)
    gain = np.sqrt(_band_energy(sound, rate_hz) / _band_energy(noise, rate_hz)) * 10 ** (-snr_db / 20)
    return (samples + gain * noise).astype(np.float32)


def _band_energy(samples: NDArray[np.floating], rate_hz: float) -> float:
    samples = samples.astype(np.float64, copy=False)
    if rate_hz <= 2 * BAND_HZ:
        return float(np.square(samples).sum())
    bins = np.abs(np.fft.rfft(samples)[np.fft.rfftfreq(len(samples), 1 / rate_hz) <= BAND_HZ]) ** 2
    return float(2 * bins.sum() - bins[0]) / len(samples)
