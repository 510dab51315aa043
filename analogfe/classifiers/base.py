"""What the classifiers share: checks, feature scaling and the vote over a clip's rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from analogfe.classifiers.frames import Floats, Frames, Ints, as_frames
from analogfe.errors import ConfigError, DataError
from analogfe.parallel import one_blas_thread

ROUNDING = 1e-6  # variation below this share of a value is float32 rounding


@contextmanager
def repeatable_arithmetic() -> Iterator[None]:
    """One BLAS thread, and no warnings of the NaN and overflow that `Frames.require_finite` reports."""
    with one_blas_thread(), np.errstate(invalid="ignore", over="ignore"):
        yield


def require_counts(**counts: Any) -> None:
    for name, value in counts.items():
        if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < 1:
            raise ConfigError(f"{name} is {value!r}; it must be a whole number, 1 or more.")


def standard_scale(rows: Floats) -> tuple[Floats, Floats]:
    """Each feature's mean, and the gain that gives it unit variance. A constant feature gets a gain of zero."""
    mean = rows.mean(axis=0, dtype=np.float64)
    centred = rows - mean
    spread = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(rows))
    return mean, np.divide(1, spread, out=np.zeros_like(spread), where=spread > ROUNDING * abs(mean))


def break_ties(votes: Floats | Ints, margin: Floats) -> Floats:
    """Add less than half a vote, rising with `margin`."""
    return np.add(votes, 0.5 * margin / (1 + abs(margin)))


class ClipClassifier(ClassifierMixin, BaseEstimator):
    """A classifier that scores rows of a clip (frames or windows) and lets them vote.

    `X` is clips × frames × features, a sequence of frames × features arrays, or clips × features.
    """

    def _fit(self, frames: Frames, labels: Ints) -> None:
        raise NotImplementedError

    def _score_rows(self, frames: Frames) -> tuple[Floats, Ints]:
        """Scores as classes × rows, and the bounds of each clip's rows."""
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        frames = as_frames(X)
        if np.shape(y) != (len(frames),):
            raise DataError(f"there are {len(frames)} clips, but y has shape {np.shape(y)}. Give one label per clip.")
        classes, labels = np.unique(y, return_inverse=True)
        if len(classes) < 2:
            raise DataError(f"every training clip is of class '{classes[0]}'. A classifier needs two classes or more.")
        frames.require_finite(np.array([frames.values.min(), frames.values.max()]))
        self.classes_, self.n_features_in_ = classes, frames.values.shape[1]
        with repeatable_arithmetic():
            self._fit(frames, labels)
        return self

    def decision_function(self, X: Any) -> Floats:
        """Scores as clips × classes, for two classes too; the highest is the prediction.

        A score is the class's share of the votes, plus less than half a vote for its lead over its best rival.
        """
        check_is_fitted(self)
        frames = as_frames(X, self.n_features_in_)
        with repeatable_arithmetic():
            scores, bounds = self._score_rows(frames)
            rows = np.diff(bounds)
            mean = np.add.reduceat(scores, bounds[:-1], axis=1, dtype=np.float64) / rows
        frames.require_finite(mean)
        votes = np.add.reduceat(scores == scores.max(axis=0), bounds[:-1], axis=1, dtype=np.int32)
        second, best = np.sort(mean, axis=0)[-2:]
        return (break_ties(votes, mean - np.where(mean == best, second, best)) / rows).T

    def predict(self, X: Any) -> np.ndarray:
        winners = self.decision_function(X).argmax(axis=1)
        return self.classes_[winners]
