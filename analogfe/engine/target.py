"""What the simulator asks of a processor."""

from typing import Any, NamedTuple, Protocol

import numpy as np

from analogfe.engine.behavioural.program import Program
from analogfe.engine.transistor.rows import Circuit
from analogfe.engine.transistor.stepping import Task


class Source(NamedTuple):
    """A pass's input `x` (signal, time, channel). Job j hears `x[signals[j]]`, which is zero from `lengths[j]` on.

    It is multiplied by `scale`. Before its start it holds its first value, unless it is `mirrored` there.
    """

    x: Any
    signals: np.ndarray
    lengths: np.ndarray
    mirrored: bool
    scale: np.float32


class Layout(NamedTuple):
    """A pass's columns: its groups end to end, each with the neighbours that it recomputes.

    A row of `groups` is (first column, columns, first output channel, steps a sample). `parents` is each column's
    input channel, `shifts` the distance of each neighbour that is read, and `reaches` how far each stage depends.
    """

    groups: np.ndarray
    parents: np.ndarray
    shifts: np.ndarray
    reaches: np.ndarray


class Span(NamedTuple):
    """Some samples, which start at `source_start` in the source. Each `hop` of them gives `per_hop` frames."""

    source_start: int
    first_sample: int
    samples: int
    first_frame: int
    hop: int
    per_hop: int


class Work(NamedTuple):
    """One call of a kernel. `coefficients` and the `start` state are (row, number, column).

    A row of `jobs` is (row of the coefficients, row of the state, frames to keep, noise key).
    """

    layout: Layout
    source: Source
    span: Span
    jobs: np.ndarray
    coefficients: Any
    start: Any


class Target(Protocol):
    """Arrays live in a target's memory. Signals are indexed (job, time, channel), however they lie there."""

    most_samples: int  # of each job, in one call of a kernel
    most_jobs: int
    speed: float  # roughly, over one processor core's

    def batch_limits(self, channels: int) -> tuple[int, int]:
        """How many clips, and how many samples in all, make a good batch for a design of this width."""

    def upload(self, table: np.ndarray) -> Any: ...

    def upload_signal(self, signal: np.ndarray) -> Any: ...

    def download_signal(self, signal: Any) -> np.ndarray: ...

    def empty_signal(self, jobs: int, frames: int, channels: int) -> Any: ...

    def kernel(self, program: Program) -> Any: ...

    def run(self, kernel: Any, work: Work, out: Any) -> Any:
        """Fill the span's frames of the signal `out`, and return each job's state at their end."""

    def integrate(self, circuit: Circuit, task: Task, rows: int) -> None:
        """Do a task of the transistor engine, whose arrays are the host's, in lanes that have this many rows."""
