"""The three GMM methods of Ravindran, Anderson and Slaney, "Low-power audio classification for ubiquitous sensor
networks" (2004): one diagonal mixture per class, and the highest likelihood wins, without class priors."""

from typing import Any

import numpy as np
from scipy.linalg import eigh, null_space

from analogfe.classifiers.base import ROUNDING, ClipClassifier, require_counts
from analogfe.classifiers.frames import Floats, Frames, Ints
from analogfe.classifiers.mixture import fit_mixtures

RIDGE = 1e-4  # share of each feature's variance added to a scatter matrix


def _generator(random_state: Any) -> np.random.Generator:
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31)
    return np.random.default_rng(random_state)


def _sample_classes(frames: Frames, labels: Ints, limit: int, rng: np.random.Generator) -> list[Ints]:
    order = frames.content_order()
    return [frames.sample(order[labels[order] == label], limit, rng) for label in range(labels.max() + 1)]


class AllFramesGMM(ClipClassifier):
    """Every frame votes for its likeliest class; the clip's mean likelihood breaks ties.

    Parameters
    ----------
    components : int
        Gaussians per class; fewer if a class has under 20 frames for each.
    max_frames : int
        A class with more frames is fitted on a random sample of this many.
    random_state : int or None
        Seeds the sample and the initial clusters.
    """

    def __init__(self, components: int = 16, max_frames: int = 100_000, random_state: int | None = 0) -> None:
        self.components, self.max_frames, self.random_state = components, max_frames, random_state

    def _fit(self, frames: Frames, labels: Ints) -> None:
        require_counts(components=self.components, max_frames=self.max_frames)
        rng = _generator(self.random_state)
        samples = _sample_classes(frames, labels, self.max_frames, rng)
        self.mixtures_ = fit_mixtures(self._training_rows(frames, samples), self.components, rng)

    def _training_rows(self, frames: Frames, samples: list[Ints]) -> list[Floats]:
        return [frames.values.take(rows, axis=0) for rows in samples]

    def _score_rows(self, frames: Frames) -> tuple[Floats, Ints]:
        return self.mixtures_.log_likelihood(frames.values), frames.bounds


class MeanVarianceGMM(AllFramesGMM):
    """Each clip is one row: the mean and variance of its frames, in each of `segments` equal time segments.

    The other parameters are those of `AllFramesGMM`, with clips in place of frames.
    """

    def __init__(
        self, components: int = 16, segments: int = 1, max_frames: int = 100_000, random_state: int | None = 0
    ) -> None:
        super().__init__(components, max_frames, random_state)
        self.segments = segments

    def _summarise(self, frames: Frames) -> Frames:
        rows = frames.pool(self.segments, spread=True)
        rows[:, rows.shape[1] // 2 :] **= 2
        return Frames(rows, np.arange(len(rows) + 1))

    def _fit(self, frames: Frames, labels: Ints) -> None:
        require_counts(segments=self.segments)
        super()._fit(self._summarise(frames), labels)

    def _score_rows(self, frames: Frames) -> tuple[Floats, Ints]:
        return super()._score_rows(self._summarise(frames))


class StackedGMM(AllFramesGMM):
    """`AllFramesGMM` on each frame joined to its two neighbours and reduced to `dimensions` discriminant directions.

    A clip's first and last frames stand in for their missing neighbours.
    """

    def __init__(
        self, components: int = 16, dimensions: int = 8, max_frames: int = 100_000, random_state: int | None = 0
    ) -> None:
        super().__init__(components, max_frames, random_state)
        self.dimensions = dimensions

    def _training_rows(self, frames: Frames, samples: list[Ints]) -> list[Floats]:
        require_counts(dimensions=self.dimensions)
        moments = [_mean_and_scatter(_stack(frames, rows)) for rows in samples]
        means, scatters = (np.array(part) for part in zip(*moments, strict=True))
        counts = np.array([len(rows) for rows in samples])
        centre = counts @ means / counts.sum()
        between, within = counts * (means - centre).T @ (means - centre), scatters.sum(axis=0)
        total = np.diag(between + within)
        varies = total > counts.sum() * (ROUNDING * centre) ** 2
        gain = varies / np.sqrt(np.where(varies, total, 1))  # orthogonality should not depend on the features' units
        between, within = between * np.outer(gain, gain), within * np.outer(gain, gain) + RIDGE * np.eye(len(gain))
        directions = discriminant_directions(between, within, self.dimensions)
        # The directions give correlated outputs; diagonal Gaussians need uncorrelated axes of the same subspace.
        # The ridge decides among the axes that separate no class means, which rounding would do otherwise.
        between += RIDGE * np.eye(len(gain))
        axes = eigh(directions.T @ between @ directions, directions.T @ within @ directions)[1]
        self.directions_ = (gain[:, None] * directions @ axes * np.sqrt(counts.sum())).astype(np.float32)
        return [_stack(frames, rows) @ self.directions_ for rows in samples]

    def _score_rows(self, frames: Frames) -> tuple[Floats, Ints]:
        rows = [_stack(batch, np.arange(len(batch.values))) @ self.directions_ for batch in frames.batches()]
        return self.mixtures_.log_likelihood(np.concatenate(rows)), frames.bounds


def _stack(frames: Frames, rows: Ints) -> Floats:
    starts_clip = np.zeros(len(frames.values) + 1, bool)
    starts_clip[frames.bounds] = True
    triples = np.column_stack([rows - ~starts_clip[rows], rows, rows + ~starts_clip[rows + 1]])
    return frames.values.take(triples, axis=0).reshape(len(rows), -1)


def _mean_and_scatter(rows: Floats) -> tuple[Floats, Floats]:
    mean = rows.mean(axis=0, dtype=np.float64)
    centred = rows - mean
    return mean, centred.T @ centred


def discriminant_directions(between: Floats, within: Floats, count: int) -> Floats:
    """Orthonormal columns, each with the highest Fisher ratio among directions orthogonal to those before it.

    Unlike LDA's, their number is not limited by the classes. J. Duchene and S. Leclercq, "An optimal transformation
    for discriminant and principal component analysis", IEEE Trans. PAMI 10(6), 1988.
    """
    free = np.eye(len(within))
    directions = []
    for _ in range(min(count, len(within))):
        last = free.shape[1] - 1
        best = eigh(free.T @ between @ free, free.T @ within @ free, subset_by_index=(last, last))[1]
        directions.append(free @ best / np.linalg.norm(best))
        free = free @ null_space(best.T)
    return np.hstack(directions)
