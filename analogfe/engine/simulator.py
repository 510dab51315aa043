"""Audio in, a stage's output out: whole clips in batches, or one recording in chunks."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from analogfe.design import Chip, Dies
from analogfe.engine.cpu import Cpu
from analogfe.engine.noise import text_key
from analogfe.engine.plan import plan
from analogfe.engine.runner import Jobs, Runner, State
from analogfe.errors import ConfigError, unknown

DEVICES = ("cpu", "cuda")
_STREAM_SAMPLES = 1 << 16


def target_for(device: str) -> Cpu:
    """The target of this name, or the reason why it cannot run."""
    if device not in DEVICES:
        raise ConfigError(unknown("device", device, DEVICES))
    if device == "cpu":
        return Cpu()
    from analogfe.engine.cuda import Cuda

    return Cuda()


class Simulator:
    """A chip's signal path on some dies (by default the nominal one). Several threads may use it at once.

    The output is that of `stage` (by default the last), once in `hop` of its samples (by default as often as the
    next stage reads it). The input is audio with full scale at 1 or, with `first`, that stage's own input in volts or
    amperes, as (time, channel).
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
    ) -> None:
        dies = dies or chip.nominal
        self.target = target_for(device)
        self.passes = plan(chip, stage, first, hop)
        self._runners = [Runner(current, chip, dies, self.target) for current in self.passes]
        self._scale = np.float32(1 if first else chip.design.microphone_v_per_full_scale)
        self._die_keys = np.array([text_key(f"{noise_seed}/{die}") for die in dies.numbers or ["nominal"]])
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
        out, frames = self.run_padded(clips, keys)
        out = self.target.download(out).reshape(len(self._die_keys), len(clips), *out.shape[1:])
        return [out[:, i, :count] for i, count in enumerate(frames)]

    def run_padded(self, clips: Sequence[np.ndarray], keys: Sequence[int]) -> tuple[Any, np.ndarray]:
        """The outputs in the target's memory as (die × clip, frame, channel), and each clip's number of frames."""
        lengths = np.array([max(len(clip), self.frame_samples) for clip in clips])
        x = np.zeros((len(clips), lengths.max(), clips[0][0].size), np.float32)
        for row, clip in zip(x, clips, strict=True):
            np.multiply(clip.reshape(len(clip), -1), self._scale, out=row[: len(clip)])
        out, _ = self._through(self.target.upload(x), lengths, self._jobs(keys))
        return out, lengths // self.frame_samples

    def stream(self, chunks: Iterable[np.ndarray], key: int) -> Iterator[np.ndarray]:
        """One recording's output in pieces of (die, frame, channel) that join to what `run` gives."""
        pieces = self._scaled(chunks)
        jobs = self._jobs([key])
        for runner, start in zip(self._runners, self._starts, strict=True):
            pieces = self._streamed(runner, pieces, jobs, State(start, jobs.dies))
            jobs = jobs.chained()
        return pieces

    def _jobs(self, clip_keys: Sequence[int]) -> Jobs:
        dies, sources = np.divmod(np.arange(len(self._die_keys) * len(clip_keys)), len(clip_keys))
        keys = np.array(clip_keys, np.uint64)[sources] + self._die_keys[dies].astype(np.uint64) * 0x9E3779B97F4A7C15
        return Jobs(sources, dies, (keys % (1 << 47)).astype(np.int64))

    def _through(self, x: Any, lengths: np.ndarray, jobs: Jobs) -> tuple[Any, list[Any]]:
        ends = []
        for runner, start in zip(self._runners, self._starts, strict=True):
            span = range(-runner.lead_in, x.shape[1] - x.shape[1] % runner.plan.hop)
            x, end = runner.advance(x, lengths, jobs, State(start, jobs.dies), span)
            lengths, jobs = lengths[jobs.sources] // runner.plan.hop, jobs.chained()
            ends.append(end.groups)
        return x, ends

    def _settle(self) -> None:
        """Let each die listen to silence, so that clips start from the level that its noise holds it at."""
        settle_s = max(current.settle_s for current in self.passes)
        samples = max(math.ceil(settle_s * self.frame_rate_hz), 1) * self.frame_samples
        silence = self.target.upload(np.zeros((1, samples, 1), np.float32))
        _, self._starts = self._through(silence, np.array([samples]), self._jobs([0]))

    def _scaled(self, chunks: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        total, width = 0, 1
        for chunk in chunks:
            for start in range(0, len(chunk), _STREAM_SAMPLES):
                piece = chunk[start : start + _STREAM_SAMPLES]
                total, width = total + len(piece), piece[0].size
                yield (piece.reshape(1, -1, width) * self._scale).astype(np.float32)
        if total < self.frame_samples:
            yield np.zeros((1, self.frame_samples - total, width), np.float32)

    def _streamed(self, runner: Runner, pieces: Iterator[np.ndarray], jobs: Jobs, state: State) -> Iterator[np.ndarray]:
        held, offset, done = next(pieces), 0, -runner.lead_in  # `held` starts at sample `offset`
        margin, hop = runner.margin, runner.plan.hop
        while True:
            piece = next(pieces, None)
            known = offset + held.shape[1]
            stop = (known if piece is None else known - margin) // hop * hop
            # The lead-in mirrors the start, so it must wait until that much has come.
            if stop > max(done, 0) and (piece is None or known > runner.lead_in + margin):
                lengths = np.full(len(held), held.shape[1])
                x = self.target.upload(np.ascontiguousarray(held))
                out, state = runner.advance(x, lengths, jobs, state, range(done, stop), offset)
                yield self.target.download(out)
                done, dropped = stop, max(stop - margin, 0) - offset
                held, offset = held[:, dropped:], offset + dropped
            if piece is None:
                return
            held = np.concatenate([held, piece], axis=1)
