"""The error that the kernel's time step adds, against the same model on steps 16 times shorter.

    python benchmarks/step_error.py DATA

Each channel's error is the median, over 32 clips, of the NRMSE at the smoother's output. Noise is off.
"""

import sys

import numpy as np
from timing import table

from analogfe import load_design, open_dataset
from analogfe.design import chip_of
from analogfe.engine import Simulator

CASES = {
    "`nraf`": {},
    "12 dB louder": {"level": 77},
    "12 dB quieter": {"level": 53},
    "`gf180mcu`": {"process": "gf180mcu"},
    "8 channels": {"channels": 8},
}
SAMPLES_PER_CYCLE = (5.5, load_design("nraf").samples_per_cycle, 16)


def above_rest(clips: list[np.ndarray], changes: dict, samples_per_cycle: float, refinement: int = 1) -> np.ndarray:
    chip = chip_of(load_design("nraf", changes | {"noise": False, "samples_per_cycle": samples_per_cycle}))
    simulator = Simulator(chip, stage="smoother", refinement=refinement)
    out = np.concatenate(simulator.run(clips, range(len(clips))), dtype=float)
    return out - chip.nominal.rest["smoother"]


def errors(clips: list[np.ndarray], changes: dict) -> list[str]:
    fine, cells = above_rest(clips, changes, SAMPLES_PER_CYCLE[1], refinement=16), []
    for samples_per_cycle in SAMPLES_PER_CYCLE:
        wrong = above_rest(clips, changes, samples_per_cycle) - fine
        by_channel = 100 * np.median(np.linalg.norm(wrong, axis=1) / np.linalg.norm(fine, axis=1), axis=0)
        cells.append(f"{by_channel.mean():.1f}, {by_channel.max():.1f}")
    return cells


def main(folder: str) -> None:
    data = open_dataset(folder)
    stride = len(data) // 32
    clips = data.load(slice(stride // 2, None, stride), 16_000)  # the step's constants were chosen on rows 0, stride...
    columns = ["Mean and worst channel, %", *(f"{count:g} samples a cycle" for count in SAMPLES_PER_CYCLE)]
    table(columns, ([label, *errors(clips, changes)] for label, changes in CASES.items()))


if __name__ == "__main__":
    main(*sys.argv[1:])
