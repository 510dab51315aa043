"""How either target reads a pass's input beyond its ends, and between its samples."""

from functools import cache

import numpy as np
from numba.extending import register_jitable

TAPS = 48
MARGIN = TAPS // 2  # input samples needed on each side of a window
_KAISER_BETA = 6.0


@cache
def interpolator(factor: int) -> np.ndarray:
    """Polyphase taps, flat to 0.46 of the input rate. Phase p of sample n falls at n - 1 + (p + 1) / factor.

    So the last phase is the sample itself, and groups of any rate end a frame at the same instant.
    """
    distance = np.arange(TAPS) - MARGIN + 1 - (np.arange(factor)[:, None] + 1) / factor
    taps = np.sinc(distance) * np.i0(_KAISER_BETA * np.sqrt(np.maximum(1 - (distance / MARGIN) ** 2, 0)))
    return (taps / taps.sum(axis=1, keepdims=True)).astype(np.float32)


@register_jitable
def heard_index(index: int, length: int, mirrored: bool) -> int:
    """Which sample of a signal sounds at a time, or -1 for the silence after its end.

    Before its start it is `mirrored`, or holds its first value: a stage's output need not rest at zero.
    """
    if mirrored and 0 < -index < length:
        return -index
    if mirrored and index < 0:
        period = max(2 * length - 2, 1)
        index = -index % period
        index = min(index, period - index)
    return max(index, 0) if index < length else -1
