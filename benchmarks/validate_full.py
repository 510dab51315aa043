"""`validate --full` over presets, processes, corners, temperatures and seeded random designs.

Prints the tables of docs/validation.md, and exits 1 if any check fails.
"""

import argparse
import itertools
import os
import re
import sys
from collections.abc import Iterator

from analogfe import load_design, presets, validate
from analogfe.design import Design, chip_of
from analogfe.studies.validation import Check
from analogfe.studies.validation.samples import random_designs

CONDITIONS = [
    {"corner": "slow", "temperature": -20},
    {"corner": "fast", "temperature": 85},
    {"corner": "slow", "temperature": 85, "bias": "fixed"},
    {"process": "gf180mcu"},
    {"process": "gf180mcu", "corner": "slow", "temperature": -20},
    {"process": "gf180mcu", "corner": "fast", "temperature": 85},
]


def designs(random: int) -> Iterator[Design]:
    """The rows of the matrix."""
    yield load_design("nraf")
    for changes in CONDITIONS:
        yield load_design("nraf", {"name": ", ".join(["nraf", *map(str, changes.values())]), **changes})
    for lean in (True, False):
        yield from itertools.islice(random_designs(lean), random)
    yield from (design for name in presets() if name != "nraf" and chip_of(design := load_design(name)).devices)


def _error(check: Check, value: float) -> str:
    return f"{value:.2f} dB" if check.in_db else f"{100 * value:.1f} %"


def _worst(checks: list[Check]) -> Check:
    return max(checks, key=lambda check: (not check.passed, check.error / check.limit))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--random", type=int, default=2, help="designs of each kind, lean and full-sized")
    parser.add_argument("--only", default="", metavar="REGEX", help="run the designs whose name matches")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()

    print("| Design | Checks passed | Nearest its limit | CPU s |\n|---|---|---|---|")
    by_quantity: dict[str, list[Check]] = {}
    for design in (design for design in designs(arguments.random) if re.search(arguments.only, design.name)):
        start_s = sum(os.times()[:4])
        result = validate(design, full=True, jobs=arguments.jobs)
        worst, count = _worst(result.checks), len(result.checks)
        nearest = f"{worst.stage} {worst.quantity}: {_error(worst, worst.error)} of {_error(worst, worst.limit)}"
        cost_s = sum(os.times()[:4]) - start_s
        print(f"| {design.name} | {count - len(result.failed)} of {count} | {nearest} | {cost_s:.0f} |", flush=True)
        for check in result.checks:
            by_quantity.setdefault(check.quantity.split(", input")[0], []).append(check)
        for check in result.failed:
            print(f"{design.name}: {check}", file=sys.stderr)

    print("\n| Quantity | Checks | Median error | Largest | Limit |\n|---|---|---|---|---|")
    for quantity, checks in by_quantity.items():
        worst, median = _worst(checks), sorted(check.error for check in checks)[len(checks) // 2]
        errors = (_error(worst, value) for value in (median, worst.error, worst.limit))
        print(f"| {quantity} | {len(checks)} | {' | '.join(errors)} |")
    sys.exit(not all(check.passed for checks in by_quantity.values() for check in checks))


if __name__ == "__main__":
    main()
