"""`validate --full` over presets, processes, corners, temperatures and seeded random designs.

With `--words FOLDER` it runs `validate --audio` instead, on recordings drawn from that folder, at 12 to 64 channels on
both processes. Prints the tables of docs/results.md, and exits 1 if any check fails.
"""

import argparse
import itertools
import os
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from analogfe import load_design, presets, validate
from analogfe.design import Design, chip_of
from analogfe.studies.validation import Check
from analogfe.studies.validation.samples import random_designs

COLD, HOT = {"corner": "slow", "temperature": -20}, {"corner": "fast", "temperature": 85}
GF180MCU = {"process": "gf180mcu"}
SIMPLE_OTAS = {"bandpass.topology": "simple-ota"}
WORD_CHANNELS = {"c5": (13, 18, 29, 43, 56, 63), "gf180mcu": (12, 19, 26, 41, 53, 64)}


def designs(pairs: int) -> Iterator[Design]:
    """The rows of the matrix. Random designs take the conditions in turn."""

    def under(design: Design, changes: dict) -> Design:
        return load_design(design, changes | {"name": ", ".join([design.name, *map(str, changes.values())])})

    nraf, conditions = load_design("nraf"), itertools.cycle([HOT, COLD, {"bias": "fixed", **HOT, "corner": "slow"}, {}])
    yield from (nraf, under(nraf, GF180MCU))
    for pair in itertools.islice(zip(random_designs(lean=True), random_designs(lean=False), strict=True), pairs):
        yield from (under(design, next(conditions)) for design in pair)
    yield from (under(nraf, process | changes) for process in (GF180MCU, {}) for changes in (HOT, COLD))
    yield from (under(nraf, SIMPLE_OTAS | changes) for changes in ({}, GF180MCU | HOT))
    yield from (design for name in presets() if name != "nraf" and chip_of(design := load_design(name)).devices)


def spoken(folder: Path, seed: int) -> Iterator[tuple[Design, Path]]:
    """The rows for real words: each bank hears another of the folder's recordings, drawn at random."""
    banks = [(process, channels) for process, counts in WORD_CHANNELS.items() for channels in counts]
    words = sorted(path for path in folder.rglob("*") if path.suffix.lower() in (".flac", ".wav"))
    if len(words) < len(banks):
        sys.exit(f"{folder} holds {len(words)} WAV or FLAC files; give one with at least {len(banks)}")
    for (process, channels), word in zip(banks, random.Random(seed).sample(words, len(banks)), strict=True):
        name = f"{channels} channels, {process}, {word.stem}"
        yield load_design("nraf", {"name": name, "process": process, "channels": channels}), word


def _error(check: Check, value: float) -> str:
    return f"{value:.2f} dB" if check.in_db else f"{100 * value:.1f} %"


def _worst(checks: list[Check]) -> Check:
    return max(checks, key=lambda check: (not check.passed, check.error / check.limit))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--random", type=int, default=2, help="designs of each kind, lean and full-sized")
    parser.add_argument("--words", type=Path, metavar="FOLDER", help="recordings of spoken words")
    parser.add_argument("--seed", type=int, default=0, help="picks the words")
    parser.add_argument("--only", default="", metavar="REGEX", help="run the designs whose name matches")
    parser.add_argument("--save", type=Path, metavar="DIR", help="write each design's checks as JSON")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()

    print("| Design | Checks passed | Nearest its limit | CPU s |\n|---|---|---|---|")
    by_quantity: dict[str, list[Check]] = {}
    if arguments.words:
        rows: list[tuple[Design, Path | None]] = list(spoken(arguments.words, arguments.seed))
    else:
        rows = [(design, None) for design in designs(arguments.random)]
    for design, word in (row for row in rows if re.search(arguments.only, row[0].name)):
        start_s = sum(os.times()[:4])
        result = validate(design, audio=word, full=word is None, jobs=arguments.jobs)
        worst, count = _worst(result.checks), len(result.checks)
        nearest = f"{worst.stage} {worst.quantity}: {_error(worst, worst.error)} of {_error(worst, worst.limit)}"
        cost_s = sum(os.times()[:4]) - start_s
        print(f"| {design.name} | {count - len(result.failed)} of {count} | {nearest} | {cost_s:.0f} |", flush=True)
        for check in result.checks:
            by_quantity.setdefault(check.quantity.split(", input")[0], []).append(check)
        for remark in [*result.failed, *result.problems]:
            print(f"{design.name}: {remark}", file=sys.stderr)
        if arguments.save:
            result.save(arguments.save / f"{design.name}.json")

    print("\n| Quantity | Checks | Median error | Largest | Limit |\n|---|---|---|---|---|")
    for quantity, checks in by_quantity.items():
        worst, median = _worst(checks), sorted(check.error for check in checks)[len(checks) // 2]
        errors = (_error(worst, value) for value in (median, worst.error, worst.limit))
        print(f"| {quantity} | {len(checks)} | {' | '.join(errors)} |")
    sys.exit(not all(check.passed for checks in by_quantity.values() for check in checks))


if __name__ == "__main__":
    main()
