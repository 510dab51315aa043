"""Cut a pass's lanes into tiles for the CPU."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numba.extending import register_jitable

from analogfe.engine.intrinsics import RUN_LANES, WIDE_LANES

LINE = 16  # numbers in a cache line
LANES = 128
BLOCK_STEPS = 256  # enough to pay for fetching a tile's numbers, while its wires stay in the cache
INPUT_ROW = LANES + RUN_LANES  # a store for the last lanes runs past them


def width_for(numbers: int) -> int:
    """How many lanes to step at once. A segment with many numbers has registers for only half as many."""
    return WIDE_LANES if numbers <= 30 else WIDE_LANES // 2


@register_jitable
def aligned(memory: Any) -> Any:
    """All but a `LINE` of an array, starting on a cache line."""
    return memory[(-np.int64(memory.ctypes.data) & 63) // 4 :][: len(memory) - LINE]


@register_jitable
def zeros(count: int) -> Any:
    return aligned(np.zeros(count + LINE, np.float32))


@lru_cache(maxsize=64)
def lay_out(parents: tuple[tuple[int, ...], ...], jobs: int) -> tuple[np.ndarray, np.ndarray]:
    """Tiles as (group, first lane, first run, last run), and their runs, given the input channel of each column.

    A run is (first lane, first row of the window, stride): lanes that read one row, or consecutive rows. A tile that
    reads what the one before it has just read has none.
    """
    tiles = []
    runs: list[tuple[int, int, int]] = []
    for group, channels in enumerate(parents):
        rows = (np.array(channels)[:, None] * jobs + np.arange(jobs)).ravel().tolist()
        for first in reversed(range(0, len(rows), LANES)):
            own, first_run = rows[first : first + LANES], len(runs)
            if own != rows[first + LANES : first + 2 * LANES]:
                runs += _runs(own)
            tiles.append((group, first, first_run, len(runs)))
    return np.array(tiles), np.array(runs)


def _runs(rows: list[int]) -> Iterator[tuple[int, int, int]]:
    lane = 0
    while lane < len(rows):
        first, *others = rows[lane : lane + RUN_LANES]
        stride = int(others[:1] != [first])
        yield lane, first, stride
        lane += next((i for i, row in enumerate(others, start=1) if row != first + stride * i), RUN_LANES)
