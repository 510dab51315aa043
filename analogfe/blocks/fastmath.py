"""Functions for steps. Unlike those of `math`, they call no library, so a loop over them runs in SIMD lanes."""

import numpy as np


def clip(x: float, limit: float) -> float:
    """`x`, kept within ±`limit`."""
    return min(max(x, -limit), limit)


def tanh(x: float) -> float:
    """Hyperbolic tangent, within 0.15 %: Lambert's continued fraction, cut where it reaches 1."""
    x = clip(x, 3.64)
    square = x * x
    return x * (945.0 + square * (105.0 + square)) / (945.0 + square * (420.0 + 15.0 * square))


def _split(x: float) -> tuple[float, float]:
    """The e and m of x = 2^e (1 + m)."""
    bits = np.float32(x).view(np.int32)
    mantissa = np.float32(np.int32(bits & 0x7FFFFF)) * 1.1920929e-07
    return np.float32(np.int32((bits >> 23) - 127)), mantissa  # type: ignore[return-value]


def rough_log2(x: float) -> float:
    """Base-2 logarithm of a positive number, within 0.001."""
    exponent, m = _split(x)
    return exponent + m * (1.422865 + m * (-0.582085 + m * 0.15922))


def log2(x: float) -> float:
    """Base-2 logarithm of a positive number, within 5e-6."""
    exponent, m = _split(x)
    return exponent + m * (
        1.4425449 + m * (-0.7181452 + m * (0.4575485 + m * (-0.2779042 + m * (0.1217970 - m * 0.0258411))))
    )


def exp2(x: float) -> float:
    """2 to the power `x`, within 5e-6 of itself, for |x| up to 126."""
    x = clip(x, 126.0)
    whole = np.floor(x)
    f = x - whole
    scale = np.int32((np.int32(whole) + 127) << 23).view(np.float32)
    return scale * (1.0 + f * (0.6930321 + f * (0.2413797 + f * (0.0520323 + f * 0.0135557))))
