"""Time a process, and print a table."""

import os
import subprocess
import sys
import tempfile
import time
from typing import Any, NamedTuple


class Cost(NamedTuple):
    wall_s: float
    peak_mb: float
    printed: str


def python(*arguments: object, **options: Any) -> Cost:
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=output, stderr=output, **options)
        _, status, usage = os.wait4(process.pid, 0)
        wall_s = time.perf_counter() - start
        output.seek(0)
        printed = output.read()
    if status:
        raise RuntimeError(f"{arguments} failed:\n{printed}")
    return Cost(wall_s, usage.ru_maxrss / 1024, printed)


def command(*arguments: object, **options: Any) -> Cost:
    return python("-m", "analogfe", *arguments, **options)


def cell(value: object) -> str:
    return (f"{value:,.0f}" if value >= 100 else f"{value:.3g}") if isinstance(value, float) else str(value)


def table(columns: list[str], rows: Any) -> None:
    print(f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
    for row in rows:
        print(f"| {' | '.join(map(cell, row))} |", flush=True)
    print()
