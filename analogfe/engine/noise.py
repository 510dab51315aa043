"""Noise as a stateless hash of (job, channel, step), so chunks, threads and the GPU all agree.

A lane's key and the step's are hashed apart and XORed; each source multiplies that by its own odd constant.
Samples are uniform, and the filters that follow make them Gaussian.
"""

import hashlib

import numpy as np
from numba.extending import register_jitable

from analogfe.behaviours.clock import FLICKER_SHIFT_BITS

TICK = 16  # input samples between moves of the flicker noise


def text_key(text: str) -> int:
    """32 well-mixed bits for a name."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=4).digest())


@register_jitable
def mix(number: int) -> np.uint32:
    """Hash a 64-bit integer to 32 bits (MurmurHash3's finaliser)."""
    x = np.uint64(np.int64(number))
    x = (x ^ (x >> np.uint64(33))) * np.uint64(0xFF51AFD7ED558CCD)
    x = (x ^ (x >> np.uint64(33))) * np.uint64(0xC4CEB9FE1A85EC53)
    return np.uint32(x >> np.uint64(32))


@register_jitable
def stir(lane_key: np.uint32, step_key: np.uint32) -> np.uint32:
    return np.uint32(lane_key ^ step_key)


@register_jitable
def white(stirred: np.uint32, source: int) -> np.float32:
    return np.float32(np.int32(np.uint32(stirred * np.uint32(source))))


@register_jitable
def octave_term(stirred: np.uint32, source: int) -> np.float32:
    """One term of Voss's sum. It is a small integer, so the running sum is exact."""
    return np.float32(np.int32(np.int32(np.uint32(stirred * np.uint32(source))) >> np.int32(FLICKER_SHIFT_BITS)))


@register_jitable
def octave_moment(tick: int, octave: int) -> int:
    """How often an octave has changed by a tick. Octave k changes when the tick has k trailing zeros."""
    return (tick + (1 << octave)) >> (octave + 1)


@register_jitable
def octave_key(tick: int, octave: int) -> np.uint32:
    """The key that an octave holds at a tick."""
    return mix((octave_moment(tick, octave) << 4) + octave + (1 << 60))


@register_jitable
def trailing_zeros(tick: int, most: int) -> int:
    count = 0
    while count < most and not (tick >> count) & 1:
        count += 1
    return count
