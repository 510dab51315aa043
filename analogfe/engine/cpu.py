"""The CPU target: 64 lanes at a time, in SIMD registers."""

from typing import Any

import numpy as np

from analogfe.engine.intrinsics import FAST_MATH
from analogfe.engine.program import Program, load_kernel, load_module


class Cpu:
    """What the simulator asks of a target. Arrays live in the target's memory until `download`."""

    chunk_samples = 4096  # keeps a batch's oversampled input in the processor's cache
    batch_clips = 64
    batch_samples = 8_000_000

    def upload(self, array: np.ndarray) -> Any:
        return array

    def download(self, array: Any) -> np.ndarray:
        return array

    def empty(self, *shape: int) -> Any:
        return np.empty(shape, np.float32)

    def kernel(self, program: Program) -> Any:
        return load_kernel(program, "cpu", forceinline=True, fastmath=FAST_MATH, error_model="numpy").run

    def run(self, kernel: Any, tiles: int, *arguments: Any) -> None:
        kernel(tiles, *arguments)

    def cut(self, x: Any, lengths: Any, start: int, mirrored: bool, scale: Any, window: Any) -> None:
        """Fill `window` (source × channel, 1, time) from `x` (source, time, channel)."""
        self._resample("cut", x, lengths, start, mirrored, scale, window)

    def upsample(self, window: Any, taps: Any, out: Any) -> None:
        """Fill `out` (row, phase, time) from a window that is longer by the interpolator's margins."""
        self._resample("upsample", window, taps, out)

    def _resample(self, name: str, *arguments: Any) -> None:
        getattr(load_module("cpu_resampling"), name)(*arguments)
