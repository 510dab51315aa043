"""A user's block, for `speed.py`: a rectifier with a fast attack and a slow release."""

from typing import Any

from analogfe.blocks import SINK, Block, Clock, Signal, register

DESIGN = """
ideal = true
[preamplifier]
[bandpass]
[compressor]
[inhibition]
[peak]
[readout]
"""


@register
class Peak(Block):
    kind = "peak"
    gives = SINK

    def ideal(self, signal: Signal) -> float:
        return 8e-3

    def discretise(self, model: float, clock: Clock) -> tuple[float, float]:
        return 1 - clock.step_s / model, 0.0

    @staticmethod
    def step(c: float, state: float, x: float, white: Any, pink: Any) -> tuple[float, float]:
        state = max(x, c * state)
        return state, state
