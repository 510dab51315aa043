"""Cut a window from a pass's input and interpolate it, one sample at a time, for either target."""

from functools import cache
from typing import Any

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
def fetch(x: Any, source: int, index: int, channel: int, length: int, mirrored: bool) -> np.float32:
    """A sample of a signal that is silent after its end, and before its start unless `mirrored` there."""
    if index < 0 and mirrored:
        period = max(2 * length - 2, 1)
        index = -index % period
        index = min(index, period - index)
    return x[source, index, channel] if 0 <= index < length else np.float32(0)
