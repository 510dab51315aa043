"""Time other simulators on white noise, in their own environment, since they pin other versions of numpy.

python -m venv peers && peers/bin/pip install brian2hears rockpool "numpy<2.3" "setuptools<80" matplotlib tqdm
python benchmarks/speed.py DATA --peers peers/bin/python
"""

import json
import sys
import time
from collections.abc import Callable
from unittest.mock import MagicMock

import numpy as np


def best_cpu_s(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def noise(samples: int) -> np.ndarray:
    return 0.05 * np.random.default_rng(0).standard_normal(samples)


def brian2hears() -> float:
    """128 biquads, rectifier and low-pass, in its compiled form."""
    import brian2hears as hears
    from brian2 import Hz
    from scipy.signal import iirpeak

    b, a = np.array([iirpeak(f, 4, 16_000) for f in np.geomspace(180, 7246, 128)]).transpose(1, 0, 2)[..., None]

    def run() -> None:
        bank = hears.LinearFilterbank(hears.Sound(noise(80_000), samplerate=16_000 * Hz), b, a)
        hears.LowPass(hears.FunctionFilterbank(bank, lambda x: np.maximum(x, 0)), 20 * Hz).process(
            lambda _: None, None, 512
        )

    return 128 * 80_000 / best_cpu_s(run)


def rockpool() -> float:
    """The 16-channel Xylo audio front end."""
    # Its hardware driver, which it imports and the simulator does not use.
    sys.modules |= dict.fromkeys(("samna", "samna.xyloAudio3", "samna.xyloAudio3.configuration"), MagicMock())
    from rockpool.devices.xylo.syns61201 import AFESim

    front_end = AFESim(fs=110_000)
    return 16 * 110_000 / best_cpu_s(lambda: front_end(noise(110_000)))


if __name__ == "__main__":
    print(json.dumps({"Brian2Hears": brian2hears(), "Rockpool AFESim": rockpool()}))
