"""One-vs-one LDA with a vote over windows, after Ağcaer, Schlesinger, Hoffmann and Martin, "Optimization of amplitude
modulation features for low-resource acoustic scene classification" (2015)."""

import numpy as np

from analogfe.classifiers.base import ClipClassifier, break_ties, require_counts, standard_scale
from analogfe.classifiers.frames import BATCH_FRAMES, Floats, Frames, Ints
from analogfe.errors import ConfigError

VARIANCE_FLOOR = 1e-8  # share of a feature's variance over all classes
MOST_SHRINKAGE = 0.5


class PairwiseLDA(ClipClassifier):
    """One linear discriminant per pair of classes, from that pair's pooled covariance and priors.

    Each window goes to the class that wins most pairs, and each clip to the class that wins most windows.

    Parameters
    ----------
    window_frames : int or None
        A clip is cut into the number of equal windows that brings them nearest to this length. None keeps it whole.
    segments, spread
        How a window's frames become one row; see `Pooling`.
    shrinkage : float or None
        From 0 to 1: how far covariances are pulled towards their diagonal. None takes (features / rows of the pair)²,
        at most 0.5, which is next to nothing with ample data and keeps few clips from overfitting.
    """

    def __init__(
        self, window_frames: int | None = None, segments: int = 1, spread: bool = False, shrinkage: float | None = None
    ) -> None:
        self.window_frames, self.segments, self.spread, self.shrinkage = window_frames, segments, spread, shrinkage

    def _windows(self, frames: Frames) -> Frames:
        """Each clip's pooled windows."""
        lengths = frames.lengths
        counts = np.maximum(np.rint(lengths / (self.window_frames or np.inf)), 1).astype(int)
        bounds = np.append(0, np.cumsum(counts))
        clip = np.repeat(np.arange(len(frames)), counts)
        starts = frames.bounds[clip] + lengths[clip] * (np.arange(len(clip)) - bounds[clip]) // counts[clip]
        windows = Frames(frames.values, np.append(starts, len(frames.values)))
        return Frames(windows.pool(self.segments, self.spread), bounds)

    def _fit(self, frames: Frames, labels: Ints) -> None:
        require_counts(segments=self.segments, window_frames=1 if self.window_frames is None else self.window_frames)
        if self.shrinkage is not None and not 0 <= self.shrinkage <= 1:
            raise ConfigError(f"shrinkage is {self.shrinkage!r}; it must be from 0 to 1, or None.")
        windows = self._windows(frames)
        labels = np.repeat(labels, windows.lengths)
        centre, gain = standard_scale(windows.values)
        rows = (windows.values - centre) * gain
        counts = np.bincount(labels)
        classes, features = len(counts), len(gain)
        means = (labels == np.arange(classes)[:, None]) @ rows / counts[:, None]
        rows -= means[labels]
        scatters = np.array([part.T @ part for part in (rows[labels == label] for label in range(classes))])

        weights, offsets = np.zeros((classes, classes, features)), np.zeros((classes, classes))
        pairs = np.transpose(np.triu_indices(classes, 1))
        step = max(1, 2**20 // features**2)  # pairs solved at once, within 8 MB
        for start in range(0, len(pairs), step):
            a, b = pairs[start : start + step].T
            covariance = self._regularise(scatters[a] + scatters[b], counts[a] + counts[b])
            normal = np.linalg.solve(covariance, (means[a] - means[b])[..., None])[..., 0]
            weights[a, b] = normal * gain
            offsets[a, b] = np.log(counts[a] / counts[b]) - np.sum(normal * (means[a] + means[b]), axis=1) / 2
        self.coef_ = weights - weights.transpose(1, 0, 2)  # log odds of the first index against the second
        self.intercept_ = offsets - offsets.T - self.coef_ @ centre

    def _regularise(self, scatters: Floats, counts: Ints) -> Floats:
        features = scatters.shape[-1]
        counts = counts[:, None, None]
        shrinkage = np.minimum((features / counts) ** 2, MOST_SHRINKAGE) if self.shrinkage is None else self.shrinkage
        identity = np.eye(features)
        return scatters / np.maximum(counts - 2, 1) * (1 - shrinkage * (1 - identity)) + VARIANCE_FLOOR * identity

    def _score_rows(self, frames: Frames) -> tuple[Floats, Ints]:
        windows = self._windows(frames)
        classes = np.arange(len(self.classes_))
        scores = []
        for start in range(0, len(windows.values), BATCH_FRAMES):
            odds = self.coef_ @ windows.values[start : start + BATCH_FRAMES].T + self.intercept_[..., None]
            wins = (odds > 0).sum(axis=1)
            odds[classes, classes] = np.inf
            scores.append(break_ties(wins, odds.min(axis=1)))
        return np.hstack(scores), windows.bounds
