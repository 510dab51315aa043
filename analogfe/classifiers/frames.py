"""Clips of unequal length as one matrix, so that no step loops over clips in Python."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from analogfe.errors import DataError

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]

BATCH_FRAMES = 2048  # a batch's temporaries stay in the processor's cache


class Frames(Sequence):
    """A sequence of clips: clip `i` is rows `bounds[i]` to `bounds[i + 1]` of `values` (frames × features)."""

    def __init__(self, values: Floats, bounds: Ints) -> None:
        self.values, self.bounds = values, bounds

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, index: Any) -> Any:
        clip = range(len(self))[index]
        if isinstance(clip, range):
            return [self[i] for i in clip]
        return self.values[self.bounds[clip] : self.bounds[clip + 1]]

    @property
    def lengths(self) -> Ints:
        return np.diff(self.bounds)

    def batches(self) -> Iterator["Frames"]:
        """Views of consecutive whole clips, about `BATCH_FRAMES` frames each."""
        firsts = np.flatnonzero(np.diff(self.bounds[:-1] // BATCH_FRAMES, prepend=-1))
        for first, end in pairwise([*firsts, len(self)]):
            bounds = self.bounds[first : end + 1]
            yield Frames(self.values[bounds[0] : bounds[-1]], bounds - bounds[0])

    def times(self, matrix: Floats) -> Floats:
        """`values @ matrix`, rounded alike wherever a clip stands. In one flat product, BLAS rounds by row number."""
        product = np.empty((len(self.values), matrix.shape[1]), np.float32)
        firsts = np.flatnonzero(np.diff(self.lengths, prepend=0))
        for first, end in pairwise([*firsts, len(self)]):  # one call for each run of clips of equal length
            rows = slice(self.bounds[first], self.bounds[end])
            stack = self.values[rows].reshape(end - first, -1, len(matrix))
            np.matmul(stack, matrix, out=product[rows].reshape(end - first, -1, matrix.shape[1]))
        return product

    def content_order(self) -> Ints:
        """An order of the clips that follows from their values, whatever order they came in."""
        weights = np.sqrt(np.arange(2, self.values.shape[1] + 2, dtype=np.float32))
        key = np.einsum("ij,j->i", self.values, weights)  # unlike BLAS, einsum rounds every row alike
        starts = self.bounds[:-1]
        return np.lexsort((key[starts], np.add.reduceat(key, starts, dtype=np.float64)))

    def sample(self, clips: Ints, limit: int, rng: np.random.Generator) -> Ints:
        """Row numbers of up to `limit` distinct frames of `clips`, in random order."""
        lengths = self.lengths[clips]
        total = int(lengths.sum())
        drawn = rng.choice(total, min(limit, total), replace=False)
        clip = np.repeat(np.arange(len(clips), dtype=np.int32), lengths)[drawn]
        return drawn + (self.bounds[1:][clips] - np.cumsum(lengths))[clip]

    def pool(self, segments: int, spread: bool) -> Floats:
        """Clips × (means of each equal time segment, then their standard deviations if `spread`), in float64."""
        if len(self.values) == len(self) and segments == 1 and not spread:
            return self.values.astype(np.float64)
        return np.concatenate([batch._pool(segments, spread) for batch in self.batches()])

    def _pool(self, segments: int, spread: bool) -> Floats:
        edges = np.append(
            self.bounds[:-1, None] + self.lengths[:, None] * np.arange(segments) // segments, len(self.values)
        )
        counts = np.diff(edges)
        values = self.values.astype(np.float64)
        add = csr_array((np.ones(len(values)), np.arange(len(values)), edges))
        divisor = np.maximum(counts, 1)[:, None]
        # A clip with fewer frames than segments repeats them.
        parts = [np.where(counts[:, None] > 0, add @ values / divisor, values[edges[:-1]])]
        if spread:
            values -= np.repeat(parts[0], counts, axis=0)
            parts.append(np.sqrt(add @ np.square(values, out=values) / divisor))
        return np.hstack([part.reshape(len(self), -1) for part in parts])

    def require_finite(self, derived: Floats) -> None:
        """Refuse NaN and infinity. They reach any sum over the frames, so checking such a result is enough."""
        if not np.isfinite(derived).all():
            rows = np.flatnonzero(~np.isfinite(self.values).all(axis=1))
            if not len(rows):
                raise DataError("features are too large for float32 arithmetic. Scale them as in training.")
            clip = np.searchsorted(self.bounds, rows[0], side="right") - 1
            raise DataError(f"clip {clip} has NaN or infinite features. Put a floor under the logarithm.")


def as_frames(X: Any, features: int | None = None) -> Frames:
    """Read clips × frames × features, a sequence of frames × features, or clips × features (one frame each).

    A contiguous float32 array is not copied. `features` is the width that a fitted estimator expects.
    """
    if not len(X):
        raise DataError("there are no clips.")
    if isinstance(X, Frames):
        frames = X
    elif getattr(X, "ndim", 0) in (2, 3):
        clips = np.ascontiguousarray(X, dtype=np.float32)
        if not clips.size:
            raise DataError(f"the clips have shape {clips.shape}; each needs at least one frame and one feature.")
        values = clips.reshape(-1, clips.shape[-1])
        frames = Frames(values, np.arange(len(clips) + 1) * (len(values) // len(clips)))
    else:
        frames = _join(X)
    if features not in (None, frames.values.shape[1]):
        raise DataError(f"the clips have {frames.values.shape[1]} features, but the training clips had {features}.")
    return frames


def _join(X: Any) -> Frames:
    clips = [np.atleast_2d(clip) for clip in X]
    width = clips[0].shape[-1]
    for index, clip in enumerate(clips):
        if clip.shape[1:] != (width,) or not clip.size:
            raise DataError(
                f"clip {index} has shape {clip.shape}; each clip must be frames × features, "
                f"with at least one frame and as many features as the first ({width})."
            )
    bounds = np.cumsum([0, *map(len, clips)])
    return Frames(np.concatenate(clips, out=np.empty((bounds[-1], width), np.float32)), bounds)
