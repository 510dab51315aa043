"""Audio in, a stage's output out: whole clips in batches, or one recording in chunks."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import tee
from typing import Any

import numpy as np

from analogfe.design import Chip, Dies
from analogfe.engine.batch import Batch
from analogfe.engine.behavioural.rates import die_multiples
from analogfe.engine.cohort import Cohort
from analogfe.engine.cpu import Cpu
from analogfe.engine.noise import text_key
from analogfe.engine.plan import Pass, plan, samples_per_frame
from analogfe.engine.runner import Jobs
from analogfe.engine.target import Target
from analogfe.errors import ConfigError, unknown

DEVICES = ("cpu", "cuda")
_STREAM_SAMPLES = 1 << 16
_MOST_CARRIED = 1 << 24  # numbers between two passes at a time, where they are many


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

    The output is that of `stage` (by default the last), `phases` times in `hop` of its samples (by default as often as
    the next stage reads it). The input is audio with full scale at 1 or, with `first`, that stage's own input in volts
    or amperes, as (time, channel), after any decimation. `threads` share each run, for one long recording.
    A `refinement` of 2, 4, 8 and so on makes every step that many times shorter, to show the error that steps add
    to a design without noise. `with_supplies` has the transistor engine measure supply currents, for `means`. If only
    some output channels are `wanted`, it may leave the others at zero.
    """

    def __init__(
        self,
        chip: Chip,
        dies: Dies | None = None,
        *,
        stage: str | None = None,
        first: str | None = None,
        hop: int | None = None,
        phases: int = 1,
        noise_seed: int = 0,
        device: str = "cpu",
        threads: int = 1,
        refinement: int = 1,
        with_supplies: bool = False,
        wanted: Sequence[int] | None = None,
    ) -> None:
        if refinement < 1 or refinement.bit_count() != 1:
            raise ConfigError(f"refinement is {refinement}. Give a power of two")
        dies = dies or chip.nominal
        self.target = target_for(device, threads)
        self.passes = plan(chip, stage, first, hop, phases)
        if wanted is not None:
            self.passes[-1] = replace(self.passes[-1], wanted=list(wanted))
        self._die_keys = np.array([text_key(f"{noise_seed}/{die}") for die in dies.numbers or ["nominal"]], np.uint64)
        self._per_frame = samples_per_frame(self.passes)
        self.frame_samples = math.ceil(self._per_frame)
        self.frame_rate_hz = self.passes[0].rate_hz / float(self._per_frame)
        rates = np.cumprod([current.phases / current.hop for current in self.passes])
        widths = (rate * p.output.channels for rate, p in zip(rates, self.passes, strict=True) if p.phases > 1)
        self._carried = max(widths, default=0)  # numbers for each sample of a job, between engines
        self.longest_clip = _MOST_CARRIED / self._carried if self._carried else math.inf  # in samples, unless streamed
        self.frequency_hz = self.passes[-1].output.frequency_hz
        multiples = np.transpose([_die_multiples(chip, dies, current) for current in self.passes])
        self._cohorts = []
        for own in np.unique(multiples, axis=0):
            passes = [p.refined(refinement * int(multiple)) for p, multiple in zip(self.passes, own, strict=True)]
            rows = np.flatnonzero((multiples == own).all(axis=1))
            self._cohorts.append(Cohort(passes, chip, dies, rows, self.target, bool(first), with_supplies))
        if chip.design.start == "silence" and not first:
            frames = max(math.ceil(max(current.settle_s for current in self.passes) * self.frame_rate_hz), 1)
            for cohort in self._cohorts:
                cohort.settle(frames, self._on_each_die(cohort, 0))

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
        jobs = self._jobs(batch.keys, dies, clips)
        counts = self.frame_counts(batch.lengths[jobs.sources])
        parts = self._parts(batch, jobs)
        if len(parts) == 1:
            return parts[0][0].run(batch, jobs), counts
        out = np.zeros((len(counts), counts.max(), len(self.frequency_hz)), np.float32)
        for cohort, rows in parts:
            part = cohort.run(batch, jobs.part(rows))
            out[rows, : part.shape[1]] = part
        return out, counts

    def means(self, batch: Batch, dies: Any = 0) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """As (clip, channel): the mean output, and each transistor-level stage's supply current beyond its rest."""
        jobs = self._jobs(batch.keys, dies, None)
        sums = np.zeros((len(jobs.keys), len(self.frequency_hz)))
        extra_a: dict[str, np.ndarray] = {}
        for cohort, rows in self._parts(batch, jobs):
            out, by_stage = cohort.run_with_supplies(batch, jobs.part(rows))
            sums[rows] = out.sum(axis=1, dtype=float)
            for name, amps in by_stage.items():
                extra_a.setdefault(name, np.zeros((len(sums), amps.shape[1])))[rows] = amps
        return sums / self.frame_counts(batch.lengths)[:, None], extra_a

    def stream(self, chunks: Iterable[np.ndarray], key: int) -> Iterator[np.ndarray]:
        """One recording's output in pieces of (die, frame, channel) that join to what `run` gives."""
        return self._streamed(
            _pieces(chunks), self._jobs(np.array([key], np.uint64), np.arange(len(self._die_keys)), 0)
        )

    def stream_batch(self, chunks: Iterable[np.ndarray], keys: np.ndarray, dies: Any = 0) -> Iterator[np.ndarray]:
        """`run_batch` for clips that come side by side, as chunks of (clip, time): pieces of (clip, frame, channel)."""
        return self._streamed((chunk[..., None] for chunk in chunks), self._jobs(keys, dies, None))

    def frame_counts(self, lengths: np.ndarray) -> np.ndarray:
        """How many frames clips of these lengths give."""
        return np.maximum(lengths * self._per_frame.denominator // self._per_frame.numerator, 1)

    def _parts(self, batch: Batch, jobs: Jobs) -> list[tuple[Cohort, np.ndarray]]:
        """The jobs that run together: those of one cohort, as many as the target takes and as fit between passes."""
        most, parts = self.target.most_jobs, []
        if self._carried:
            most = int(np.clip(_MOST_CARRIED // (self._carried * batch.lengths.max()), 1, most))
        for cohort in self._cohorts:
            own = np.flatnonzero(np.isin(jobs.dies, cohort.rows))
            parts += [(cohort, own[first : first + most]) for first in range(0, len(own), most)]
        return parts

    def _streamed(self, pieces: Iterator[np.ndarray], jobs: Jobs) -> Iterator[np.ndarray]:
        if self._carried:
            size = max(int(_MOST_CARRIED / (self._carried * len(jobs.keys))), 1)
            pieces = (piece[:, start : start + size] for piece in pieces for start in range(0, piece.shape[1], size))
        shares = [(cohort, np.flatnonzero(np.isin(jobs.dies, cohort.rows))) for cohort in self._cohorts]
        shares = [(cohort, rows) for cohort, rows in shares if len(rows)]
        if len(shares) == 1:
            return shares[0][0].stream(pieces, jobs)
        copies = zip(shares, tee(pieces, len(shares)), strict=True)
        streams = [cohort.stream(copy, jobs.part(rows)) for (cohort, rows), copy in copies]
        return _side_by_side(streams, np.argsort(np.concatenate([rows for _, rows in shares])))

    def _jobs(self, keys: np.ndarray, dies: Any, clips: Any) -> Jobs:
        dies, clips = np.broadcast_arrays(dies, np.arange(len(keys)) if clips is None else clips)
        mixed = keys[clips] + self._die_keys[dies] * np.uint64(0x9E3779B97F4A7C15)
        return Jobs(clips.astype(np.int64), dies, (mixed % (1 << 47)).astype(np.int64))

    def _on_each_die(self, cohort: Cohort, key: int) -> Jobs:
        return self._jobs(np.array([key], np.uint64), cohort.rows, 0)


def _die_multiples(chip: Chip, dies: Dies, current: Pass) -> np.ndarray:
    if current.engine == "transistor":  # each lane shortens its own steps
        return np.ones(max(len(dies.numbers), 1), int)
    return die_multiples(chip, dies, current.family, current.groups, current.rate_hz)


def _side_by_side(streams: list[Iterator[np.ndarray]], order: np.ndarray) -> Iterator[np.ndarray]:
    """Stack streams of (die, frame, channel) that are equally long but cut differently, with the dies in `order`."""
    held = [next(stream) for stream in streams]
    while held:
        frames = min(piece.shape[1] for piece in held)
        yield np.concatenate([piece[:, :frames] for piece in held])[order]
        following = (
            piece[:, frames:] if piece.shape[1] > frames else next(stream, None)
            for piece, stream in zip(held, streams, strict=True)
        )
        held = [piece for piece in following if piece is not None]


def _pieces(chunks: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    for chunk in chunks:
        for start in range(0, len(chunk), _STREAM_SAMPLES):
            piece = chunk[start : start + _STREAM_SAMPLES]
            yield piece.reshape(1, len(piece), -1).astype(np.float32)
