"""The two front ends in plain SciPy, which speeds are stated against. Run it to print their speeds.

They are what a careful user would write without analogfe: single precision, and no noise, mismatch or oversampling.
"""

from itertools import pairwise

import numpy as np
from peers import best_cpu_s
from scipy import signal

NRAF_RATE_HZ, AMS_RATE_HZ = 16_000, 22_050
FRAME_SAMPLES = 128  # 8 ms, which is also the smoother's time constant

# Table 1 of the AMS paper: each band's edges, and the edges of the modulation filters on it.
AMS_EDGES_HZ = {(0, 74): (0, 12, 32, 220), (74, 142): (0, 5, 152, 332), (142, 10_000): (0, 5, 8, 188)}
AMS_STOP_HZ = 332 + 40


def nraf(audio: np.ndarray) -> np.ndarray:
    """Channels × frames for one clip: 129 filters of Q 4, compressed, differenced, rectified and smoothed."""
    filters = (signal.iirpeak(centre_hz, 4, NRAF_RATE_HZ) for centre_hz in np.geomspace(180, 7246, 129))
    bands = np.stack([signal.sosfilt(np.float32([[*b, *a]]), audio) for b, a in filters])
    compressed = np.tanh(10 * bands)
    rectified = np.maximum(compressed[:-1] - compressed[1:], 0)
    return one_pole(rectified, np.exp(-1 / FRAME_SAMPLES))[:, FRAME_SAMPLES - 1 :: FRAME_SAMPLES]


def ams(clips: np.ndarray) -> np.ndarray:
    """Clips × 9: the mean depth of each modulation in each band, with the paper's exponents and smoothers."""
    decimation = AMS_RATE_HZ // (2 * AMS_STOP_HZ)
    lowpass = np.float32(signal.cheby2(5, 30, AMS_STOP_HZ, fs=AMS_RATE_HZ, output="sos"))
    clips = signal.sosfilt(np.float32(signal.butter(2, 25, "highpass", fs=AMS_RATE_HZ, output="sos")), clips)
    depths = []
    for band_hz, modulation_edges_hz in AMS_EDGES_HZ.items():
        band = signal.sosfilt(np.float32(sixth_order(*band_hz, AMS_RATE_HZ)), clips)
        envelope = signal.sosfilt(lowpass, np.abs(band))[:, ::decimation]
        level = one_pole(1.184 * np.log10(np.maximum(envelope, 1e-6)), 0.806)
        for edges_hz in pairwise(modulation_edges_hz):
            modulation = signal.sosfilt(sixth_order(*edges_hz, AMS_RATE_HZ / decimation), level)
            depths.append(one_pole(np.abs(modulation) ** 0.317, 0.707).mean(axis=1))
    return np.stack(depths, axis=1)


def sixth_order(low_hz: float, high_hz: float, rate_hz: float) -> np.ndarray:
    if low_hz == 0:
        return signal.butter(6, high_hz, fs=rate_hz, output="sos")
    return signal.butter(3, (low_hz, high_hz), "bandpass", fs=rate_hz, output="sos")


def one_pole(rows: np.ndarray, kept: float) -> np.ndarray:
    """Smooth each row, keeping this share of the last output at every sample."""
    return signal.lfilter(np.array([1 - kept], rows.dtype), np.array([1, -kept], rows.dtype), rows)


def speeds() -> dict[str, float]:
    """Seconds of audio per CPU second, on white noise."""
    rng = np.random.default_rng(0)
    clip = 0.1 * rng.standard_normal(10 * NRAF_RATE_HZ, dtype=np.float32)
    clips = 0.1 * rng.standard_normal((60, 5 * AMS_RATE_HZ), dtype=np.float32)
    return {"nraf": 10 / best_cpu_s(lambda: nraf(clip)), "ams": 60 * 5 / best_cpu_s(lambda: ams(clips))}


if __name__ == "__main__":
    print(speeds())
