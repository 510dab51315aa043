"""The CUDA target on a real GPU: agreement with the CPU, kernel speed, and many dies end to end.

python benchmarks/gpu.py DATA [DIES]
"""

import json
import sys
import time

import numpy as np
from numba import cuda
from timing import command

import analogfe
from analogfe.design import chip_of, load_design
from analogfe.engine import Batch, Simulator
from analogfe.parallel import in_threads, thread_count


def agreement(data: analogfe.Dataset, name: str, stage: str | None, engine: str = "") -> float:
    """The largest difference between the targets over the output's peak, with noise, on two mismatched dies."""
    chip = chip_of(load_design(name, {"engine": engine} if engine else None))
    rows = np.arange(0, len(data), len(data) // 16)
    clips = data.load(rows, chip.design.sample_rate)
    dies = chip.dies([0, 1]) if chip.devices else None
    cpu, gpu = (
        np.stack(Simulator(chip, dies, stage=stage, device=d).run(clips, data.keys[rows])) for d in ("cpu", "cuda")
    )
    return float(np.abs(gpu - cpu).max() / np.abs(cpu).max())


def audio_s_per_s(data: analogfe.Dataset) -> float:
    """Bare simulation from four host threads, with the copy of the features back to the host."""
    simulator = Simulator(chip_of(load_design("nraf")), device="cuda")
    batch = Batch.of(data.load(slice(None), 16_000), data.keys, simulator.target)
    for _ in range(2):
        start = time.perf_counter()
        list(in_threads(lambda _: len(simulator.run_batch(batch)), range(16), 4))
    return 16 * data.durations_s.sum() / (time.perf_counter() - start)


def main(folder: str, dies: str = "1000") -> None:
    data = analogfe.open_dataset(folder)
    print("GPU:", cuda.current_context().device.name, "host cores:", thread_count(None), flush=True)
    for name, stage in (("nraf", "smoother"), ("nraf-ideal", None), ("ams-ideal", None), ("ams", None)):
        print(f"{name}: largest difference from the CPU {agreement(data, name, stage):.1e} of the peak", flush=True)
    exact = agreement(data, "nraf-lean", "smoother", "transistor")
    print(f"nraf-lean on the transistor engine: largest difference from the CPU {exact:.1e} of the peak", flush=True)
    print(f"nraf, bare: {audio_s_per_s(data):,.0f} s of audio a second", flush=True)
    cost = command("evaluate", "nraf", folder, "--dies", dies, "--device", "cuda", "--json")
    result = json.loads(cost.printed)
    print(f"evaluate nraf --dies {dies}: {cost.wall_s:.1f} s, whole process")
    print(f"nominal accuracy {result['accuracy']:.4f}, dies {np.quantile(result['die_accuracy'], [0, 0.5, 1])}")


if __name__ == "__main__":
    main(*sys.argv[1:])
