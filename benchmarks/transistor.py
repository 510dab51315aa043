"""The transistor engine beside ngspice: its errors on a real word, and its speed. Prints the tables of docs/results.md.

python benchmarks/transistor.py WORD DATA [--designs NAME_OR_FILE ...] [--processes c5 gf180mcu]

WORD is a recording of speech. The engine's speed is measured on clips of the dataset DATA, with noise. A design file's
subcircuits are taken from a folder named after the process, as in examples/.
"""

import argparse
import os
import time
from pathlib import Path

import numpy as np
from timing import table

from analogfe import load_design
from analogfe.data import read_audio
from analogfe.design import Chip, change, chip_of, on_engine
from analogfe.design.storage import spice_files
from analogfe.engine import Simulator
from analogfe.studies.sounds import sounds_of
from analogfe.studies.validation import Check, SpiceComparison, chain, linear

EXAMPLES = Path(__file__).parents[1] / "examples"
CIRCUITS = [str(EXAMPLES / f"{name}.toml") for name in ("c4", "ssf", "peak_detector", "agc", "neuron")]
CLIPS = 128


def chip_on(name: str, process: str) -> Chip:
    """A design on the transistor engine, up to its last subcircuit if it has any."""
    design = on_engine(load_design(name), "transistor")
    if imported := list(spice_files(design)):
        kept = list(design.stages)[: list(design.stages).index(imported[-1]) + 1]
        design = design.model_copy(update={"stages": {stage: design.stages[stage] for stage in kept}})
    files = {
        f"{stage}.file": file.path.parents[1] / process / file.path.name for stage, file in spice_files(design).items()
    }
    return chip_of(change(design, {"process": process, **{key: str(path) for key, path in files.items()}}))


def checks_of(chip: Chip, excerpts: list[chain.Excerpt]) -> list[Check]:
    nominal, die = SpiceComparison(chip), SpiceComparison(chip, chip.dies([0]))
    runs = [(nominal, -8.0), (nominal, 0.0), (nominal, 12.0), (die, -8.0), (die, 12.0)]
    checks = [c for excerpt in excerpts for own, db in runs for c in chain.speech(own, excerpt, db, "speech")]
    return checks + [check for name in nominal.linear_stages for check in linear.noise(nominal, name, 0)]


def ngspice_s(chip: Chip, excerpts: list[chain.Excerpt], finer: int) -> float:
    """CPU seconds for a second of audio, in the mean over the excerpts' channels."""
    comparison, costs = SpiceComparison(chip), []
    comparison.finer_for_transistors = finer
    for excerpt in excerpts:
        first = comparison.path(excerpt.stage)[0].name
        before_s = sum(os.times()[2:4])
        comparison.transient(first, excerpt.stage, excerpt.channel, comparison.arriving(first, excerpt.audio))
        costs.append((sum(os.times()[2:4]) - before_s) * chip.design.sample_rate / len(excerpt.audio))
    return float(np.mean(costs))


def engine_s(chip: Chip, excerpts: list[chain.Excerpt], data: str) -> float:
    """The same for the engine, on the same channels."""
    channels = [excerpt.channel for excerpt in excerpts]
    clips, keys, _ = sounds_of(data, chip.design.sample_rate, CLIPS // len(channels))
    simulator = Simulator(chip, stage=excerpts[0].stage, wanted=channels)
    start_s = time.process_time()
    simulator.run(clips, keys)
    return (time.process_time() - start_s) * chip.design.sample_rate / sum(map(len, clips)) / len(channels)


def worst(checks: list[Check], *starts: str) -> str:
    found = [check for check in checks if check.quantity.startswith(starts)]
    if not found:
        return ""
    check = max(found, key=lambda check: check.error)
    return f"{check.error:.2f} dB" if check.in_db else f"{100 * check.error:.1f} %"


def row(name: str, process: str, word: Path, data: str, parts: list[str]) -> list[object]:
    chip = chip_on(name, process)
    excerpts = chain.excerpts(SpiceComparison(chip), read_audio(word, chip.design.sample_rate))
    cells: list[object] = [f"`{Path(name).stem}`, {process}"]
    if "errors" in parts:
        checks = checks_of(chip, [excerpt for excerpt in excerpts if excerpt.heard])
        groups = (
            ("output at", "offset at", "event rate at"),
            ("output on", "offset on", "event rate on"),
            ("power",),
            ("noise",),
        )
        cells += [worst(checks, *starts) for starts in groups]
    if "speed" in parts:
        ours_s = engine_s(chip, excerpts, data)
        finer = SpiceComparison.finer_for_transistors
        cells += [1000 * ours_s, *(ngspice_s(chip, excerpts, steps) / ours_s for steps in (finer, 1))]
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", type=Path)
    parser.add_argument("data")
    parser.add_argument("--designs", nargs="+", default=["nraf-lean", "nraf", "ams", *CIRCUITS])
    parser.add_argument("--processes", nargs="+", default=["c5", "gf180mcu"])
    parser.add_argument("--parts", nargs="+", choices=["errors", "speed"], default=["errors", "speed"])
    arguments = parser.parse_args()
    columns = ["Design"]
    columns += ["Nominal die", "Die 0", "Power", "Noise"] * ("errors" in arguments.parts)
    columns += ["CPU ms", "Times ngspice", "At half its steps"] * ("speed" in arguments.parts)
    cases = ((name, process) for name in arguments.designs for process in arguments.processes)
    table(columns, (row(*case, arguments.word, arguments.data, arguments.parts) for case in cases))


if __name__ == "__main__":
    main()
