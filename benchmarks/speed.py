"""Speed and memory of every command, beside the SciPy baseline in the same run. Prints Markdown tables.

python benchmarks/speed.py DATA [--only kernels,targets,commands] [--peers PYTHON]

DATA is any labelled dataset of short clips, in a form that `evaluate` reads.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import scipy_baseline
from breadth import time_commands
from peers import best_cpu_s
from timing import command, table

import analogfe
from analogfe.design import chip_of, load_design
from analogfe.engine import Batch, Simulator
from analogfe.experiment import Experiment, run_trial


def white(clips: int, samples: int) -> np.ndarray:
    return 0.05 * np.random.default_rng(1).standard_normal((clips, samples), dtype=np.float32)


def timed(name: str, audio: np.ndarray, changes: dict | None = None, dies: int = 1) -> Callable[[], float]:
    """What measures the seconds of audio per CPU second. A circuit runs on mismatched dies, with its noise."""
    chip = chip_of(load_design(name, changes))
    simulator = Simulator(chip, chip.dies(range(dies)) if chip.devices else None)
    batch = Batch.of(audio, range(len(audio)), simulator.target)
    audio_s = dies * audio.size / chip.design.sample_rate
    return lambda: audio_s / best_cpu_s(lambda: simulator.run_batch(batch, np.arange(dies)), repeats=2)


def kernels(measure_baseline: Callable[[], dict[str, float]], peers: str | None) -> None:
    """Each batch is as large as `evaluate` makes it. All take turns, so that a busy spell spoils none alone."""
    clips, burst, long_clips = white(128, 16_000), white(64, 32_000), white(128, 5 * 22_050)
    burst[:, 800:] = 0
    cases = {
        "`nraf`, 64 clips": (128, timed("nraf", clips[:64])),
        "`nraf`, a burst and then silence": (128, timed("nraf", burst)),
        "`nraf`, one clip of 20 s": (128, timed("nraf", white(1, 320_000))),
        "`nraf`, 8 channels, 128 clips": (8, timed("nraf", clips, {"channels": 8})),
        "`nraf`, 8 channels, 128 dies": (8, timed("nraf", clips[:1], {"channels": 8}, dies=128)),
        "`nraf`, 1,024 channels, 8 clips": (1024, timed("nraf", clips[:8], {"channels": 1024})),
        "`nraf-ideal`": (128, timed("nraf-ideal", clips[:64])),
        "`nraf-ideal`, a burst and then silence": (128, timed("nraf-ideal", burst)),
        "`ams-ideal`": (0, timed("ams-ideal", long_clips)),
        "`ams`": (0, timed("ams", long_clips[:, :22_050])),
    }
    rounds = [[*measure_baseline().values(), *(measure() for _, measure in cases.values())] for _ in range(5)]
    nraf, ams, *speeds = np.max(rounds, axis=0).tolist()
    baseline = {"nraf": nraf, "ams": ams}
    rows = [["SciPy baseline, NRAF", baseline["nraf"], 128 * 0.016 * baseline["nraf"], 1.0]]
    rows.append(["SciPy baseline, AMS", baseline["ams"], "", 1.0])
    for (label, (channels, _)), speed in zip(cases.items(), speeds, strict=True):
        ratio = speed * channels / 128 / baseline["nraf"] if channels else speed / baseline["ams"]
        rows.append([label, speed, channels * 0.016 * speed or "", ratio])
    if peers:
        printed = subprocess.run([peers, Path(__file__).with_name("peers.py")], capture_output=True, check=True).stdout
        for label, rate in json.loads(printed.splitlines()[-1]).items():
            rows.append([label, "", rate / 1e6, rate / 128 / 16_000 / baseline["nraf"]])
    table(["", "s of audio per CPU s", "M channel-samples per CPU s", "times the baseline"], rows)


def whole_commands(baseline: dict[str, float], folder: Path) -> None:
    def best_s(*arguments: object) -> float:
        return min(command(*arguments).wall_s for _ in range(3))

    evaluate_s, data = best_s("evaluate", "nraf", folder), analogfe.open_dataset(folder)
    rows = [
        ["`--help`, s", best_s("--help")],
        ["`power nraf`, s", best_s("power", "nraf")],
        ["`evaluate nraf` on DATA, s", evaluate_s],
        ["the same over the baseline's time for the features", evaluate_s * baseline["nraf"] / data.durations_s.sum()],
    ]
    design, some, dies, wall_s = load_design("nraf"), data.subset(slice(0, None, 10)), range(100), {}
    for jobs in (1, 2):
        trial = run_trial(Experiment(some, jobs=jobs), design)
        start = time.perf_counter()
        list(trial.dies(dies))
        wall_s[jobs] = time.perf_counter() - start
    bare_s = len(dies) * len(some) / timed("nraf", np.stack(some.load(slice(64), 16_000)))()
    rows.append([f"100 dies on {len(some)} clips, over their bare simulation", wall_s[1] / bare_s])
    rows.append(["the same, two cores over one", wall_s[1] / wall_s[2]])
    table(["", "measured"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="labelled clips of about a second")
    parser.add_argument("--only", default="kernels,targets,commands")
    parser.add_argument("--peers", help="a Python that has the peers installed; see peers.py")
    options = parser.parse_args()
    folder_of_clips = options.data.absolute()
    print(f"{os.cpu_count()} cores, Python {sys.version.split()[0]}, load {os.getloadavg()[0]:.1f}\n")
    if "kernels" in options.only:
        kernels(scipy_baseline.speeds, options.peers)
    if "targets" in options.only:
        whole_commands(scipy_baseline.speeds(), folder_of_clips)
    if "commands" in options.only:
        with tempfile.TemporaryDirectory() as folder:
            time_commands(Path(folder), folder_of_clips)


if __name__ == "__main__":
    main()
