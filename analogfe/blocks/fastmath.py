"""Functions for steps. Unlike those of `math`, they call no library, so a loop over them runs in SIMD lanes."""

from analogfe.behaviours.fastmath import bits, clip, exp2, floor, from_bits, log2, rough_log2, rough_sqrt, tanh

__all__ = ["bits", "clip", "exp2", "floor", "from_bits", "log2", "rough_log2", "rough_sqrt", "tanh"]
