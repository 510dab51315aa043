"""Audio in, a stage's output out: whole clips in batches, or one recording in chunks."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from analogfe.design import Chip, Dies
from analogfe.engine.batch import Batch
from analogfe.engine.cpu import Cpu
from analogfe.engine.noise import text_key
from analogfe.engine.plan import plan
from analogfe.engine.runner import Jobs, Runner, State
from analogfe.engine.target import Target
from analogfe.errors import ConfigError, unknown

DEVICES = ("cpu", "cuda")
_STREAM_SAMPLES = 1 << 16


def target_for(device: str, threads: int = 1) -> Target:
    """The target of this name, or the reason why it cannot run."""
    if device not in DEVICES:
        raise ConfigError(unknown("device", device, DEVICES))
    if device == "cpu":
        return Cpu(threads)
    from analogfe.engine.cuda import Cuda

    return Cuda()


class Simulator:
    """A chip's signal path on some dies (by default the nominal one). Several threads may use it at once.

    The output is that of `stage` (by default the last), once in `hop` of its samples (by default as often as the
    next stage reads it). The input is audio with full scale at 1 or, with `first`, that stage's own input in volts or
    amperes, as (time, channel), after any decimation. `threads` share each run, for one long recording.
    """

    def __init__(
        self,
        chip: Chip,
        dies: Dies | None = None,
        *,
        stage: str | None = None,
        first: str | None = None,
        hop: int | None = None,
        noise_seed: int = 0,
        device: str = "cpu",
        threads: int = 1,
    ) -> None:
        dies = dies or chip.nominal
        self.target = target_for(device, threads)
        self.passes = plan(chip, stage, first, hop)
        self._runners = [Runner(current, chip, dies, self.target, raw=bool(first)) for current in self.passes]
        self._die_keys = np.array([text_key(f"{noise_seed}/{die}") for die in dies.numbers or ["nominal"]], np.uint64)
        self.frame_samples = math.prod(current.hop for current in self.passes)
        self.frame_rate_hz = self.passes[0].rate_hz / self.frame_samples
        self.frequency_hz = self.passes[-1].output.frequency_hz
        self._starts = [runner.rest for runner in self._runners]
        if chip.design.start == "silence" and not first:
            self._settle()

    def run(self, clips: Sequence[np.ndarray], keys: Sequence[int]) -> list[np.ndarray]:
        """Each clip's output as (die, frame, channel). `keys` pick the clips' noise.

        A last partial frame is dropped, and a clip shorter than a frame is filled up with silence.
        """
        batch = Batch.of(clips, keys, self.target)
        dies, sources = np.divmod(np.arange(len(self._die_keys) * len(clips)), len(clips))
        out, frames = self.run_batch(batch, dies, sources)
        out = out.reshape(-1, len(clips), *out.shape[1:])
        return [out[:, i, : frames[i]] for i in range(len(clips))]

    def run_batch(self, batch: Batch, dies: Any = 0, clips: Any = None) -> tuple[np.ndarray, np.ndarray]:
        """Run job j as clip `clips[j]` on the `dies[j]`-th die: (job, frame, channel), and each job's frame count."""
        jobs, most = self._jobs(batch.keys, dies, clips), self.target.most_jobs
        counts = np.maximum(batch.lengths[jobs.sources] // self.frame_samples, 1)

        def run(first: int) -> np.ndarray:
            out, _ = self._through(batch.samples, batch.lengths, jobs.part(slice(first, first + most)))
            return self.target.download_signal(out)

        if len(counts) <= most:
            return run(0), counts
        out = np.zeros((len(counts), counts.max(), len(self.frequency_hz)), np.float32)
        for first in range(0, len(counts), most):
            part = run(first)
            out[first : first + most, : part.shape[1]] = part
        return out, counts

    def stream(self, chunks: Iterable[np.ndarray], key: int) -> Iterator[np.ndarray]:
        """One recording's output in pieces of (die, frame, channel) that join to what `run` gives."""
        pieces = _pieces(chunks)
        jobs = self._on_every_die(key)
        for runner, start in zip(self._runners, self._starts, strict=True):
            pieces = self._streamed(runner, pieces, jobs, State(start, jobs.dies))
            jobs = jobs.chained()
        return pieces

    def _jobs(self, keys: np.ndarray, dies: Any, clips: Any) -> Jobs:
        dies, clips = np.broadcast_arrays(dies, np.arange(len(keys)) if clips is None else clips)
        mixed = keys[clips] + self._die_keys[dies] * np.uint64(0x9E3779B97F4A7C15)
        return Jobs(clips.astype(np.int64), dies, (mixed % (1 << 47)).astype(np.int64))

    def _on_every_die(self, key: int) -> Jobs:
        return self._jobs(np.array([key], np.uint64), np.arange(len(self._die_keys)), 0)

    def _through(self, x: Any, lengths: np.ndarray, jobs: Jobs) -> tuple[Any, list[Any]]:
        ends, spans = [], np.maximum(lengths, self.frame_samples)[jobs.sources]
        for runner, start in zip(self._runners, self._starts, strict=True):
            spans = spans // runner.plan.hop
            span = range(-runner.lead_in, int(spans.max()) * runner.plan.hop)
            x, end = runner.advance(x, lengths, jobs, State(start, jobs.dies), span, spans)
            lengths, jobs = spans, jobs.chained()
            ends.append(end.numbers)
        return x, ends

    def _settle(self) -> None:
        """Let each die listen to silence, so that clips start from the level that its noise holds it at."""
        settle_s = max(current.settle_s for current in self.passes)
        samples = max(math.ceil(settle_s * self.frame_rate_hz), 1) * self.frame_samples
        silence = self.target.upload_signal(np.zeros((1, samples, 1), np.float32))
        out, self._starts = self._through(silence, np.array([samples]), self._on_every_die(0))
        self.target.download_signal(out)  # waits for a GPU, so that other threads may read the state

    def _streamed(self, runner: Runner, pieces: Iterator[np.ndarray], jobs: Jobs, state: State) -> Iterator[np.ndarray]:
        held, offset, done = next(pieces), 0, -runner.lead_in  # `held` starts at sample `offset`
        margin, hop = runner.margin, runner.plan.hop
        least = self.frame_samples if runner is self._runners[0] else 0
        while True:
            piece = next(pieces, None)
            known = offset + held.shape[1]
            stop = (max(known, least) if piece is None else known - margin) // hop * hop
            # The lead-in mirrors the start, so it must wait until that much has come.
            if stop > max(done, 0) and (piece is None or known > runner.lead_in + margin):
                x, lengths = self.target.upload_signal(held), np.full(len(held), held.shape[1])
                out, state = runner.advance(x, lengths, jobs, state, range(done, stop), stop, offset)
                yield self.target.download_signal(out)
                done, dropped = stop, max(stop - margin, 0) - offset
                held, offset = held[:, dropped:], offset + dropped
            if piece is None:
                return
            held = np.concatenate([held, piece], axis=1)


def _pieces(chunks: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    for chunk in chunks:
        for start in range(0, len(chunk), _STREAM_SAMPLES):
            piece = chunk[start : start + _STREAM_SAMPLES]
            yield piece.reshape(1, len(piece), -1).astype(np.float32)
