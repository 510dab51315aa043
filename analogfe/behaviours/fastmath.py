"""Functions for steps. Unlike those of `math`, they call no library, so a loop over them runs in SIMD lanes."""

from typing import Any

import numpy as np

BITS_PER_OCTAVE = 1 << 23
EXP2_TERMS = (1.0, 0.6930321, 0.2413797, 0.0520323, 0.0135557)  # a polynomial for 2^x, from x = 0 to 1


def bits(x: float) -> Any:
    """A float's bits as an integer. For a positive `x` it grows by 2²³ an octave, linearly between powers of two."""
    return np.float32(x).view(np.int32)


def from_bits(number: Any) -> Any:
    """The float that has these `bits`."""
    return np.int32(number).view(np.float32)


def clip(x: float, limit: float) -> float:
    """`x`, kept within ±`limit`."""
    return min(max(x, -limit), limit)


def floor(x: float) -> Any:
    """The largest whole number up to `x`, for |x| under 2³¹. Unlike `np.floor`, it compiles for a GPU."""
    towards_zero = np.float32(np.int32(x))
    return towards_zero - 1.0 if towards_zero > x else towards_zero


def tanh(x: float) -> float:
    """Hyperbolic tangent, within 0.15 %: Lambert's continued fraction, cut where it reaches 1."""
    x = clip(x, 3.64)
    square = x * x
    return x * (945.0 + square * (105.0 + square)) / (945.0 + square * (420.0 + 15.0 * square))


def rough_sqrt(x: float) -> float:
    """The square root of the size of `x`, within 4 %."""
    return from_bits(((bits(x) >> 1) & 0x3FFFFFFF) + 0x1FBB4F2E)


def _split(x: float) -> tuple[float, float]:
    """The e and m of x = 2^e (1 + m)."""
    mantissa = np.float32(np.int32(bits(x) & 0x7FFFFF)) * 1.1920929e-07
    return np.float32(np.int32((bits(x) >> 23) - 127)), mantissa  # type: ignore[return-value]


def rough_log2(x: float) -> float:
    """Base-2 logarithm of a positive number, within 0.001."""
    m = from_bits(bits(x) & 0x7FFFFF | 0x3F800000)  # the mantissa, from 1 to 2
    return np.float32(bits(x)) * 1.1920929e-07 - 128.16417 + m * (2.064695 + m * (m * 0.15922 - 1.059745))


def log2(x: float) -> float:
    """Base-2 logarithm of a positive number, within 5e-6."""
    exponent, m = _split(x)
    return exponent + m * (
        1.4425449 + m * (-0.7181452 + m * (0.4575485 + m * (-0.2779042 + m * (0.1217970 - m * 0.0258411))))
    )


def exp2(x: float) -> float:
    """2 to the power `x`, within 5e-6 of itself, for |x| up to 126."""
    x = clip(x, 126.0)
    whole = floor(x)
    f = x - whole
    scale = from_bits((np.int32(whole) + 127) << 23)
    a, b, c, d, e = EXP2_TERMS
    return scale * (a + f * (b + f * (c + f * (d + f * e))))
