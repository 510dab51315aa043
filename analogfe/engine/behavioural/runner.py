"""Run a pass of behavioural stages."""

from typing import Any

import numpy as np

from analogfe.behaviours import Clock
from analogfe.design import Chip, Dies
from analogfe.engine.behavioural.program import leaves, write_program
from analogfe.engine.plan import Pass
from analogfe.engine.resampling import MARGIN
from analogfe.engine.runner import Jobs, Runner, State
from analogfe.engine.target import Layout, Source, Span, Target, Work

_USUAL_OVERSAMPLING = 4


class BehaviouralRunner(Runner):
    """A pass's kernel, with its coefficients for some `rows` of the dies."""

    def __init__(
        self, current: Pass, chip: Chip, dies: Dies, target: Target, raw: bool = False, rows: Any = slice(None)
    ) -> None:
        super().__init__(current, chip, target, raw)
        self.margin = MARGIN if current.oversamples else 0
        self._dies = max(len(dies.numbers), 1)
        figures = {stage.name: chip.simulated_figures(dies, stage.name) for stage in current.stages}
        trees = {}
        for factor in {group.oversampling for group in current.groups}:
            clock = Clock(1 / (current.rate_hz * factor))
            trees[factor] = [stage.behaviour.discretise(figures[stage.name], clock) for stage in current.stages]
        program = write_program(current, trees[current.groups[0].oversampling])
        self._kernel = target.kernel(program)

        reaches = [current.reach[stage.name] for stage in current.stages]
        channels = [np.arange(group.first, group.first + group.count + reaches[-1]) for group in current.groups]
        groups, first_column, tables = [], 0, []
        for group, own in zip(current.groups, channels, strict=True):
            groups.append((first_column, len(own), group.first, group.oversampling))
            first_column += len(own)
            tables.append([self._table(own, part)[rows] for part in zip(*trees[group.oversampling], strict=True)])
        self._coefficients, self.rest = (target.upload(np.concatenate(t, axis=2)) for t in zip(*tables, strict=True))
        parents = current.parents.take(np.concatenate(channels), mode="clip")
        self._layout = Layout(np.array(groups), parents, np.array([*program.shifts, 0]), np.array(reaches))

    def _table(self, channels: np.ndarray, trees: tuple[Any, ...]) -> np.ndarray:
        """(die, number, column) from each stage's nested tuples."""
        numbers = [(stage, leaf) for stage, tree in zip(self.plan.stages, trees, strict=True) for leaf in leaves(tree)]
        table = np.zeros((self._dies, len(numbers) or 1, len(channels)), np.float32)
        for i, (stage, leaf) in enumerate(numbers):
            table[:, i] = np.broadcast_to(leaf, (self._dies, stage.signal.channels)).take(channels, axis=1, mode="clip")
        return table

    def advance(
        self, x: Any, lengths: np.ndarray, jobs: Jobs, state: State, span: range, frames: Any, offset: int = 0
    ) -> tuple[Any, State]:
        target, hop = self.target, self.plan.hop
        first_kept = max(span.start, 0)
        out = target.empty_signal(
            len(jobs.keys), self.plan.frames(max(span.stop - first_kept, 0)), self.plan.output.channels
        )
        source = Source(x, jobs.sources, lengths[jobs.sources], self.lead_in > 0, self._scale)
        frames = np.broadcast_to(np.minimum(frames, out.shape[1]), jobs.keys.shape)
        # A call's time and memory go with its steps, so a pass that oversamples more than usual takes fewer samples.
        excess = max(max(group.oversampling for group in self.plan.groups) // _USUAL_OVERSAMPLING, 1)
        chunk = max(target.most_samples // excess // hop, 1) * hop
        for start in range(span.start, span.stop, chunk):
            piece = Span(
                start - offset,
                start,
                min(chunk, span.stop - start),
                self.plan.frames(start - first_kept),
                hop,
                self.plan.phases,
            )
            described = np.stack([jobs.dies, state.rows, frames, jobs.keys], axis=1)
            work = Work(self._layout, source, piece, described, self._coefficients, state.numbers)
            state = State(target.run(self._kernel, work, out), np.arange(len(jobs.keys)))
        return out, state
