"""What runs one pass, for a batch of jobs, over a span of time. Each engine has its own kind."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from analogfe.design import Chip
from analogfe.design.graph import AUDIO
from analogfe.engine.plan import Pass
from analogfe.engine.target import Target


@dataclass(frozen=True)
class Jobs:
    """Runs of a clip on a die. Each has the index of its input signal and of its die, and a noise key."""

    sources: np.ndarray
    dies: np.ndarray
    keys: np.ndarray

    def chained(self) -> "Jobs":
        """The same jobs in the next pass, where each reads its own output."""
        return replace(self, sources=np.arange(len(self.sources)))

    def part(self, rows: np.ndarray) -> "Jobs":
        return Jobs(self.sources[rows], self.dies[rows], self.keys[rows])


@dataclass(frozen=True)
class State:
    """An engine's `numbers`, in which job j starts from row `rows[j]`.

    `extra_a` is the mean current that each transistor-level stage was given in the last span, beyond what it takes at
    rest, as (job, channel). A rail counts only if it gives current on the whole.
    """

    numbers: Any
    rows: np.ndarray
    extra_a: dict[str, np.ndarray] | None = None


class Runner(ABC):
    """A pass on some dies, which start from the state `rest`. Audio is scaled to volts unless it is `raw`.

    It reads `margin` samples beyond each end of a span.
    """

    rest: Any
    margin: int

    def __init__(self, current: Pass, chip: Chip, target: Target, raw: bool) -> None:
        self.plan, self.target = current, target
        settle_samples = math.ceil(current.settle_s * current.rate_hz / current.hop) * current.hop
        self.lead_in = 0 if chip.design.start == "silence" else settle_samples
        self._scale = np.float32(chip.design.microphone_v_per_full_scale if current.source == AUDIO and not raw else 1)

    @abstractmethod
    def advance(
        self, x: Any, lengths: np.ndarray, jobs: Jobs, state: State, span: range, frames: Any, offset: int = 0
    ) -> tuple[Any, State]:
        """Step through the samples in `span`, a whole number of hops; return (job, frame, channel) and the new state.

        `x` is (source, time, channel) and holds `lengths` samples from sample `offset` on. Samples before 0 only
        settle the state. Each job's output is zero after its number of `frames`.
        """
