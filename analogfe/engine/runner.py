"""Run one pass, for a batch of jobs, over a span of time."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from analogfe.blocks import Clock
from analogfe.design import Chip, Dies
from analogfe.design.graph import AUDIO
from analogfe.engine.cpu import Cpu
from analogfe.engine.plan import Group, Pass
from analogfe.engine.program import LANES, leaves, write_program
from analogfe.engine.resampling import MARGIN, interpolator


@dataclass(frozen=True)
class Jobs:
    """Runs of a clip on a die. Each has the index of its input signal and of its die, and a noise key."""

    sources: np.ndarray
    dies: np.ndarray
    keys: np.ndarray

    def chained(self) -> "Jobs":
        """The same jobs in the next pass, where each reads its own output."""
        return replace(self, sources=np.arange(len(self.sources)))


@dataclass(frozen=True)
class State:
    """Per group, an array (row, state variable, column). Job j starts from row `rows[j]`."""

    groups: list[Any]
    rows: np.ndarray


class Runner:
    """A pass's kernel, with its coefficients for some dies. Audio is scaled to volts unless it is `raw`."""

    def __init__(self, current: Pass, chip: Chip, dies: Dies, target: Cpu, raw: bool = False) -> None:
        self.plan, self.target = current, target
        self._reach = current.reach[current.stages[-1].name]
        self.margin = MARGIN if any(group.oversampling > 1 for group in current.groups) else 0
        self.lead_in = 0 if chip.design.start == "silence" else self.settle_samples
        self._scale = np.float32(chip.design.microphone_v_per_full_scale if current.source == AUDIO and not raw else 1)
        self._dies = max(len(dies.numbers), 1)
        models = [chip.simulated_model(dies, stage.name) for stage in current.stages]
        trees = {}
        for factor in {group.oversampling for group in current.groups}:
            clock = Clock(1 / (current.rate_hz * factor))
            trees[factor] = [s.block.discretise(model, clock) for s, model in zip(current.stages, models, strict=True)]
        program = write_program(current, trees[current.groups[0].oversampling])
        self._kernel = target.kernel(program)
        self._wiring = [target.upload(np.array([*numbers, 0])) for numbers in (program.shifts, program.state_reach)]
        self._tables, self.rest = (
            [self._table(group, [tree[part] for tree in trees[group.oversampling]]) for group in current.groups]
            for part in (0, 1)
        )
        self._parents = [target.upload(current.parents.take(self._columns(g), mode="clip")) for g in current.groups]
        self._taps = {factor: target.upload(interpolator(factor)) for factor in trees if factor > 1}

    @property
    def settle_samples(self) -> int:
        return math.ceil(self.plan.settle_s * self.plan.rate_hz / self.plan.hop) * self.plan.hop

    def _columns(self, group: Group) -> np.ndarray:
        return np.arange(group.first, group.first + group.count + self._reach)

    def _table(self, group: Group, trees: list[Any]) -> Any:
        """(die, number, column) from each stage's nested tuples."""
        numbers = [(stage, leaf) for stage, tree in zip(self.plan.stages, trees, strict=True) for leaf in leaves(tree)]
        columns = self._columns(group)
        table = np.zeros((self._dies, len(numbers) or 1, len(columns)), np.float32)
        for i, (stage, leaf) in enumerate(numbers):
            table[:, i] = np.broadcast_to(leaf, (self._dies, stage.signal.channels)).take(columns, axis=1, mode="clip")
        return self.target.upload(table)

    def advance(
        self, x: Any, lengths: np.ndarray, jobs: Jobs, state: State, span: range, frames: Any, offset: int = 0
    ) -> tuple[Any, State]:
        """Step through the samples in `span`, a whole number of hops; return (job, frame, channel) and the new state.

        `x` is (source, time, channel) and holds `lengths` samples from sample `offset` on. Samples before 0 only
        settle the state. Each job's output is zero after its number of `frames`.
        """
        target, hop = self.target, self.plan.hop
        first_kept = max(span.start, 0)
        out = target.empty(len(jobs.keys), max(span.stop - first_kept, 0) // hop, self.plan.output.channels)
        frames = np.broadcast_to(frames, jobs.keys.shape)
        limits = target.upload(lengths)
        chunk = max(target.chunk_samples // hop, 1) * hop
        for start in range(span.start, span.stop, chunk):
            count = min(chunk, span.stop - start)
            inputs = self._inputs(x, limits, start - offset, count)
            described = target.upload(np.stack([jobs.sources, jobs.dies, state.rows, frames, jobs.keys], axis=1))
            ends = [target.empty(len(jobs.keys), *rest.shape[1:]) for rest in self.rest]
            for group, *arrays in zip(self.plan.groups, self._parents, self._tables, state.groups, ends, strict=True):
                lanes = len(jobs.keys) * (group.count + self._reach) - self._reach
                position = x.shape[2], self._reach, group.first, start, (start - first_kept) // hop, hop
                arguments = inputs[group.oversampling], described, *arrays, out, *self._wiring, *position
                target.run(self._kernel, math.ceil(lanes / (LANES - self._reach)), *arguments)
            state = State(ends, np.arange(len(jobs.keys)))
        return out, state

    def _inputs(self, x: Any, lengths: Any, start: int, count: int) -> dict[int, Any]:
        """A span of the input as (source × channel, phase, time), at each rate that the groups need."""
        rows = x.shape[0] * x.shape[2]

        def cut(margin: int) -> Any:
            window = self.target.empty(rows, 1, count + 2 * margin)
            self.target.cut(x, lengths, start - margin, self.lead_in > 0, self._scale, window)
            return window

        inputs = {factor: self.target.empty(rows, factor, count) for factor in self._taps}
        if inputs:
            wide = cut(self.margin)
            for factor, taps in self._taps.items():
                self.target.upsample(wide, taps, inputs[factor])
        if any(group.oversampling == 1 for group in self.plan.groups):
            inputs[1] = cut(0)
        return inputs
