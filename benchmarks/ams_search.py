"""The AMS paper's search, beside the same number of SciPy evaluations.

    python benchmarks/ams_search.py DATA [JOBS]

DATA has six or more clips in each class. The search is 60 generations of 22 on 100 recordings of 30 s at
22.05 kHz, with five-fold LDA; 20 more are held out. The recordings are its clips joined end to end, some of
them in several folds, so the accuracy means nothing. The baseline computes features alone, on the same 3,000 s. It
is timed before and after the search, and its best time is multiplied by 1,320 and shared evenly among the cores.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import scipy_baseline

from analogfe import Dataset, evaluate, open_dataset, optimize
from analogfe.parallel import thread_count

RATE_HZ = 22_050
GENERATIONS, POPULATION, FOLDS = 60, 22, 6
WINDOWS = 6  # of 5 s in each recording


def scenes(pack: Dataset) -> Dataset:
    """Two recordings of each class in each fold."""
    rng, recordings, labels = np.random.default_rng(0), [], np.tile(pack.classes, 2 * FOLDS)
    for label in labels:
        rows = rng.choice(np.flatnonzero(pack.labels == label), WINDOWS, replace=False)
        recordings.append(np.resize(np.concatenate(pack.load(rows, RATE_HZ)), WINDOWS * 5 * RATE_HZ))
    return Dataset.from_arrays(recordings, labels, rate_hz=RATE_HZ, folds=np.arange(len(labels)) * FOLDS // len(labels))


def timed(work: Callable[[], object]) -> np.ndarray:
    """CPU seconds and wall seconds."""
    start = np.array([time.process_time(), time.perf_counter()])
    work()
    return np.array([time.process_time(), time.perf_counter()]) - start


def main(folder: Path, jobs: int) -> None:
    data = scenes(open_dataset(folder))
    searched = np.reshape(data.load(data.holdout(1 / FOLDS)[0], RATE_HZ), (10, -1, 5 * RATE_HZ))
    evaluate("ams-ideal", data)  # compiles the kernel

    def baseline_s() -> float:
        return min(timed(lambda: [scipy_baseline.ams(batch) for batch in searched])[0] for _ in range(2))

    before_s = baseline_s()
    with tempfile.TemporaryDirectory() as folder:
        options = {"generations": GENERATIONS, "population": POPULATION, "holdout": 1 / FOLDS, "jobs": jobs}
        cpu_s, wall_s = timed(lambda: optimize("ams-ideal", data, folder, **options))
    scipy_s = GENERATIONS * POPULATION * min(before_s, baseline_s())
    print(f"{searched.size / RATE_HZ:,.0f} s of audio, {jobs} core(s)")
    print(f"baseline: {scipy_s:,.0f} CPU s")
    print(f"optimize: {cpu_s:,.0f} CPU s, {wall_s:,.0f} s of wall time")
    print(f"{scipy_s / cpu_s:.1f} times as fast by CPU time, {scipy_s / jobs / wall_s:.1f} times by wall time")


if __name__ == "__main__":
    main(Path(sys.argv[1]), thread_count(int(sys.argv[2]) if sys.argv[2:] else None))
