"""Dies that take the same steps, and so can share a kernel's lanes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from analogfe.design import Chip, Dies
from analogfe.engine.batch import Batch
from analogfe.engine.behavioural.runner import BehaviouralRunner
from analogfe.engine.plan import Pass, samples_per_frame
from analogfe.engine.runner import Jobs, Runner, State
from analogfe.engine.target import Target
from analogfe.engine.transistor.runner import TransistorRunner


class Cohort:
    """The passes of a signal path, ready to run on the `rows` of `dies`. Jobs name their die by its row in `dies`."""

    def __init__(
        self,
        passes: Sequence[Pass],
        chip: Chip,
        dies: Dies,
        rows: np.ndarray,
        target: Target,
        raw: bool,
        with_supplies: bool,
    ) -> None:
        self.rows, self.target = rows, target
        self.runners: list[Runner] = [
            TransistorRunner(current, chip, dies, target, raw, rows, with_supplies)
            if current.engine == "transistor"
            else BehaviouralRunner(current, chip, dies, target, raw, rows)
            for current in passes
        ]
        self.frame_samples = math.ceil(samples_per_frame(passes))
        self._starts = [runner.rest for runner in self.runners]

    def settle(self, frames: int, jobs: Jobs) -> None:
        """Let each die listen to silence, so that clips start from the level that its noise holds it at.

        `jobs` has one job for each of `rows`.
        """
        samples = frames * self.frame_samples
        silence = self.target.upload_signal(np.zeros((1, samples, 1), np.float32))
        out, ends = self._through(silence, np.array([samples]), jobs)
        self._starts = [end.numbers for end in ends]
        self.target.download_signal(out)  # waits for a GPU, so that other threads may read the state

    def run(self, batch: Batch, jobs: Jobs) -> np.ndarray:
        """The jobs' outputs as (job, frame, channel)."""
        return self.target.download_signal(self._through(batch.samples, batch.lengths, jobs)[0])

    def run_with_supplies(self, batch: Batch, jobs: Jobs) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """The same, and each stage's `State.extra_a`."""
        out, ends = self._through(batch.samples, batch.lengths, jobs)
        return self.target.download_signal(out), {k: amps for end in ends for k, amps in (end.extra_a or {}).items()}

    def stream(self, pieces: Iterator[np.ndarray], jobs: Jobs) -> Iterator[np.ndarray]:
        """The output for one recording, in pieces of (job, frame, channel)."""
        jobs = self._own(jobs)
        for runner, start in zip(self.runners, self._starts, strict=True):
            pieces = self._streamed(runner, pieces, jobs, State(start, jobs.dies))
            jobs = jobs.chained()
        return pieces

    def _own(self, jobs: Jobs) -> Jobs:
        return replace(jobs, dies=np.searchsorted(self.rows, jobs.dies))

    def _through(self, x: Any, lengths: np.ndarray, jobs: Jobs) -> tuple[Any, list[State]]:
        jobs = self._own(jobs)
        ends, spans = [], np.maximum(lengths, self.frame_samples)[jobs.sources]
        for runner, start in zip(self.runners, self._starts, strict=True):
            span = range(-runner.lead_in, int(spans.max()) // runner.plan.hop * runner.plan.hop)
            spans = runner.plan.frames(spans)
            x, end = runner.advance(x, lengths, jobs, State(start, jobs.dies), span, spans)
            lengths, jobs = spans, jobs.chained()
            ends.append(end)
        return x, ends

    def _streamed(self, runner: Runner, pieces: Iterator[np.ndarray], jobs: Jobs, state: State) -> Iterator[np.ndarray]:
        held, offset, done = next(pieces), 0, -runner.lead_in  # `held` starts at sample `offset`
        margin, hop = runner.margin, runner.plan.hop
        least = self.frame_samples if runner is self.runners[0] else 0
        while True:
            piece = next(pieces, None)
            known = offset + held.shape[1]
            stop = (max(known, least) if piece is None else known - margin) // hop * hop
            # The lead-in mirrors the start, so it must wait until that much has come.
            if stop > max(done, 0) and (piece is None or known > runner.lead_in + margin):
                x, lengths = self.target.upload_signal(held), np.full(len(held), held.shape[1])
                out, state = runner.advance(
                    x, lengths, jobs, state, range(done, stop), runner.plan.frames(stop), offset
                )
                yield self.target.download_signal(out)
                done, dropped = stop, max(stop - margin, 0) - offset
                held, offset = held[:, dropped:], offset + dropped
            if piece is None:
                return
            held = np.concatenate([held, piece], axis=1)
