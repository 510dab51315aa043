"""Time a process, and print a table."""

import subprocess
import sys
from typing import Any, NamedTuple


class Cost(NamedTuple):
    wall_s: float
    peak_mb: float
    printed: str


# A child's peak memory starts at its parent's, so a small process stands in between.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:]).returncode
print(f"\\n{time.perf_counter() - start} {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024}", end="")
sys.exit(status)
"""


def python(*arguments: object, **options: Any) -> Cost:
    line = [sys.executable, "-c", LAUNCHER, sys.executable, *map(str, arguments)]
    done = subprocess.run(line, capture_output=True, text=True, **options)
    if done.returncode:
        raise RuntimeError(f"{arguments} failed:\n{done.stderr}")
    printed, _, measured = done.stdout.rpartition("\n")
    wall_s, peak_mb = map(float, measured.split())
    return Cost(wall_s, peak_mb, printed)


def command(*arguments: object, **options: Any) -> Cost:
    return python("-m", "analogfe", *arguments, **options)


def cell(value: object) -> str:
    return (f"{value:,.0f}" if value >= 100 else f"{value:.3g}") if isinstance(value, float) else str(value)


def table(columns: list[str], rows: Any) -> None:
    print(f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
    for row in rows:
        print(f"| {' | '.join(map(cell, row))} |", flush=True)
    print()
