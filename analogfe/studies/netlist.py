"""`netlist`: a design's transistor-level decks, as files that ngspice runs as they are."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from analogfe.design import Chip, DesignLike, chip_of, load_design, region
from analogfe.design.decks import Decks, Slice, Terms, drive_net, slice_of, whole_bank
from analogfe.errors import ConfigError
from analogfe.files import PathLike
from analogfe.outputs import Outputs
from analogfe.report import Part, Table
from analogfe.studies.result import Origin, Result

_MARK = "* Written by analogfe netlist"
_SHARED_FILES = "models.inc", "cells.inc", "bank.inc", "bank.cir"
_STAGE_BENCH = "Bench: a tone through the middle channel, up to the output of {}"
_TONE_V = 0.05
_TONE_CYCLES = 20
_STEPS_PER_CYCLE = 50


@dataclass(frozen=True, repr=False)
class Netlist(Result):
    """The `files` that were written to `folder`, each with what it holds."""

    origin: Origin
    name: str
    folder: Path
    files: dict[str, str]
    problems: list[str]

    @property
    def title(self) -> str:
        return f"Netlist of {self.name}"

    def figures(self) -> dict[str, Any]:
        return {"folder": self.folder, "files": list(self.files), "problems": self.problems}

    def parts(self) -> list[Part]:
        note = (
            "Run any .cir file with `ngspice -b`. Blocks without transistors, such as the preamplifier, are left out."
        )
        return [
            f"Wrote {len(self.files)} files to {self.folder}.",
            Table(self.title, ["file", "holds"], [list(row) for row in self.files.items()], note, labels=2),
        ]


def netlist(
    design: DesignLike,
    output: PathLike,
    *,
    die: int | None = None,
    seed: int = 0,
    changes: Mapping[str, Any] | None = None,
    force: bool = False,
) -> Netlist:
    """Write subcircuits, the whole bank and a test bench per stage to the folder `output`.

    With `die`, they hold that die's offsets, capacitances, biases and trim codes. An earlier design's decks are
    replaced all together, and if one was edited, only with `force`. Other files in the folder stay.
    """
    chip = chip_of(load_design(design, changes))
    chip.require_circuit("netlist")
    if die is not None and die < 0:
        raise ConfigError(f"die is {die}; dies are numbered from 0")
    origin = Origin.of("netlist", chip.design, output=str(output), die=die, seed=seed).reading(design)
    outputs, folder = Outputs(origin.study, origin.inputs, force), Path(output).expanduser()
    earlier_benches = [path.name for path in sorted(folder.glob("stage_*.cir")) if _is_stage_bench(path)]
    for file in [*_SHARED_FILES, *(f"stage_{name}.cir" for name in chip.devices), *earlier_benches]:
        outputs.check(folder / file)
    solved = None if die is None else chip.dies([die], seed)
    problems = region.warn_of_problems(chip, die=solved)
    files = _files(Decks(chip, solved))
    which = "nominal die" if die is None else f"die {die} of seed {seed}"
    name = re.sub(r"[^\w .-]", "_", chip.design.name, flags=re.ASCII)[:60]
    heading = f"{_MARK}: {name}, {chip.process.name}, {chip.technology.corner} corner, {which}"
    contents = {file: f"{heading}\n* {holds}\n{text}".encode() for file, (holds, text) in files.items()}
    outputs.write_folder(folder, contents, outdated=earlier_benches)
    return Netlist(origin, chip.design.name, folder, {file: holds for file, (holds, _) in files.items()}, problems)


def _is_stage_bench(path: Path) -> bool:
    """Whether `netlist` wrote a file under this very name. A user's renamed copy of a bench is theirs."""
    holds = f"* {_STAGE_BENCH.format(path.stem.removeprefix('stage_'))}"
    return path.is_file() and holds in path.read_text(encoding="utf-8", errors="replace").splitlines()


def _files(decks: Decks) -> dict[str, tuple[str, str]]:
    chip = decks.chip
    bank = slice_of(chip, whole_bank(chip))
    files = {
        "models.inc": ("The process's transistors", decks.models()),
        "cells.inc": ("Each stage's subcircuits: one channel, and what the channels share", decks.cells(chip.devices)),
        "bank.inc": ("Every channel of every stage, with its rails", decks.wiring(bank)),
        "bank.cir": ("Bench: the whole bank's power per stage at rest, in watts", _bank_bench(decks, bank)),
    }
    for name in chip.devices:
        files[f"stage_{name}.cir"] = _STAGE_BENCH.format(name), _stage_bench(decks, name)
    return files


def _bank_bench(decks: Decks, bank: Slice) -> str:
    rows = {name: decks.power(bank, name) for name in decks.chip.devices} | {"bias": decks.bias_power()}
    commands = ["op"]
    for name, terms in rows.items():
        first, *others = (_expression({vector: weight}) for vector, weight in terms.items())
        commands += [f"let power_{name} = {first}", *(f"let power_{name} = power_{name} + {term}" for term in others)]
    drives = [f"V{drive_net(source)} {drive_net(source)} 0 dc 0 ac 1" for source in bank.driven]
    return _bench(decks, '.include "bank.inc"\n', drives, [*commands, *(f"print power_{name}" for name in rows)])


def _stage_bench(decks: Decks, name: str) -> str:
    chip = decks.chip
    channel = name, chip.stages[name].signal.channels // 2
    part = slice_of(chip, [channel])
    tone_hz = _tone_hz(chip, part)
    drives = [f"V{drive_net(s)} {drive_net(s)} 0 dc 0 ac 1 sin(0 {_TONE_V} {tone_hz:.4g})" for s in part.driven]
    step_s, stop_s = 1 / (_STEPS_PER_CYCLE * tone_hz), _TONE_CYCLES / tone_hz
    commands = [f"tran {step_s:.3g} {stop_s:.3g} 0 {step_s:.3g}", f"let output = {_expression(decks.output(channel))}"]
    commands += [f"meas tran output_{what} {what} output from={stop_s / 2:.3g}" for what in ("avg", "min", "max")]
    return _bench(decks, decks.wiring(part), drives, commands)


def _tone_hz(chip: Chip, part: Slice) -> float:
    """The frequency of the first channel on the way that has one."""
    found = np.array([chip.stages[name].signal.frequency_hz[k] for name, k in part.live])
    return float(found[found > 0][0]) if found.any() else 1000.0


def _expression(terms: Terms) -> str:
    return " + ".join(f"({weight:g}) * {vector}" for vector, weight in terms.items())


def _bench(decks: Decks, circuit: str, drives: list[str], commands: list[str]) -> str:
    head = '.include "models.inc"\n.include "cells.inc"\n' + decks.conditions()
    control = [".control", "set num_threads=1", *commands, "quit", ".endc", ".end\n"]
    return "\n".join([head, circuit, "* The signal, where the transistors begin", *drives, "", *control])
