"""A dataset's clips as a chip hears them: in batches, at their drawn levels, with any added noise.

Memory follows the frames in hand, and not the clips' length: long clips are streamed side by side, and come out in
*stretches* of a limited number of frames.
"""

import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple, Self

import numpy as np

from analogfe.data import Dataset, add_white_noise
from analogfe.engine import Batch, batches_by_length
from analogfe.engine.target import Target
from analogfe.frontends.extractor import Extractor, unpadded

STRETCH_FRAMES = 16_384
_STRETCH_BYTES, _BATCH_BYTES = 32e6, 128e6  # of frames
_KEPT_SAMPLES = 100_000_000  # beyond this, audio is read again each time it is played
_STREAMED_FROM_SAMPLES = 1 << 20
_CHUNK_SAMPLES = 1 << 16
_STREAMED_CLIPS, _STREAMED_LANES = 16, 256  # either is enough to fill the processor's lanes

Stretch = tuple[np.ndarray, Any]  # some rows of the dataset, and frames × features for each


def _stretch_frames(source: Extractor) -> int:
    """The most frames of one clip that are classified at once."""
    return min(STRETCH_FRAMES, int(_STRETCH_BYTES / (4 * len(source.frequency_hz))))


class Limits(NamedTuple):
    """The size of a batch of whole clips, the length from which clips are streamed, and how many are at once."""

    clips: int
    samples: int
    streamed_from_samples: int
    streamed_clips: int

    @classmethod
    def of(cls, source: Extractor) -> Self:
        channels, frames = len(source.frequency_hz), _stretch_frames(source)
        clips, samples = source.target.batch_limits(channels)
        batch_frames = int(_BATCH_BYTES / (4 * channels))
        return cls(
            clips,
            min(samples, batch_frames * source.frame_samples),
            int(min(_STREAMED_FROM_SAMPLES, frames * source.frame_samples, source.longest_clip)),
            min(max(_STREAMED_CLIPS, _STREAMED_LANES // channels), clips, batch_frames // frames),
        )


@dataclass
class Playback:
    """The first `longest_s` of the clips at `rows`, in the batches that `parts` lists.

    Each clip's level is drawn once from ±`level_spread_db`, by its samples and the seed.
    """

    data: Dataset
    rows: np.ndarray
    rate_hz: float
    target: Target
    limits: Limits
    longest_s: float = np.inf
    snr_db: float | None = None
    level_spread_db: float = 0.0
    seed: int = 0
    noise_seed: int = 0
    _kept: dict[int, Batch] = field(default_factory=dict)

    def __post_init__(self) -> None:
        lengths = np.minimum(self.data.durations_s[self.rows], self.longest_s) * self.rate_hz
        is_long = lengths > self.limits.streamed_from_samples
        whole = batches_by_length(lengths[~is_long], self.limits.clips, self.limits.samples)
        streamed = batches_by_length(lengths[is_long], self.limits.streamed_clips, np.iinfo(int).max)
        self.parts = [self.rows[is_long][part] for part in streamed] + [self.rows[~is_long][part] for part in whole]
        self.keys = self.data.keys
        self._streamed_parts = len(streamed)
        self._keep = lengths[~is_long].sum() <= _KEPT_SAMPLES

    def clip(self, row: int) -> np.ndarray:
        """The samples of the clip at a row of the dataset."""
        (clip,) = self.data.load(row, self.rate_hz)
        if self.snr_db is not None:
            clip = add_white_noise(clip, self.rate_hz, self.snr_db, self.noise_seed)
        if len(clip) > self.longest_s * self.rate_hz:
            clip = clip[: round(self.longest_s * self.rate_hz)].copy()
        if self.level_spread_db:
            (share,) = uniform(self.keys[[row]], self.seed, "level")
            clip = (clip * 10 ** (self.level_spread_db * (2 * share - 1) / 20)).astype(np.float32)
        return clip

    def play(self, part: int, source: Extractor, dies: Any = 0) -> Iterator[Stretch]:
        """The frames of the clips at `parts[part]`, on one of the source's dies or on one for each clip."""
        rows = self.parts[part]
        if part >= self._streamed_parts:
            yield rows, unpadded(*source.run_batch(self._batch(part), dies))
            return
        with tempfile.TemporaryFile() as spool:  # so that only one clip's audio is in memory at a time
            lengths = np.array([spool.write(self.clip(row).data) // 4 for row in rows])
            size = _stretch_frames(source)
            chunks = _side_by_side(spool, lengths, min(_CHUNK_SAMPLES, size * source.frame_samples // 4))
            left = source.frame_counts(lengths)
            for frames in _rechunked(source.stream_batch(chunks, self.keys[rows], dies), size):
                if len(sounding := np.flatnonzero(left > 0)):
                    yield rows[sounding], [frames[i, : left[i]] for i in sounding]
                left = left - size

    def _batch(self, part: int) -> Batch:
        if part in self._kept:
            return self._kept[part]
        rows = self.parts[part]
        batch = Batch.of([self.clip(row) for row in rows], self.keys[rows], self.target)
        if self._keep:
            self._kept[part] = batch
        return batch


def _side_by_side(spool: IO[bytes], lengths: np.ndarray, size: int) -> Iterator[np.ndarray]:
    """Chunks of (clip, time) from clips that lie end to end. Silence follows each, the longest too."""
    starts = np.cumsum(lengths) - lengths
    for first in range(0, lengths.max() + size, size):
        chunk = np.zeros((len(lengths), size), np.float32)
        for samples, start, count in zip(chunk, starts, np.clip(lengths - first, 0, size), strict=True):
            spool.seek(4 * (start + first))
            samples[:count] = np.frombuffer(spool.read(4 * count), np.float32)
        yield chunk


def _rechunked(pieces: Iterable[np.ndarray], size: int) -> Iterator[np.ndarray]:
    """Pieces of (clip, frame, channel), joined and cut again into `size` frames each. The last has the rest."""
    held: list[np.ndarray] = []
    for piece in pieces:
        held.append(piece)
        while sum(own.shape[1] for own in held) >= size:
            joined = np.concatenate(held, axis=1)
            held = [joined[:, size:].copy()]
            yield joined[:, :size]
    yield np.concatenate(held, axis=1)


def uniform(keys: np.ndarray, seed: int, purpose: str) -> np.ndarray:
    """A number in [0, 1) for each clip, which does not depend on the other clips or their order."""
    salt, multiplier = np.random.default_rng([seed, *purpose.encode()]).integers(2**64, size=2, dtype=np.uint64)
    return (keys ^ salt) * (multiplier | np.uint64(1)) / 2.0**64
