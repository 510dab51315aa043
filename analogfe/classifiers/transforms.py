"""Transformers between a front end and a classifier: DCT with PCA, and pooling over time."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from analogfe.classifiers.base import ROUNDING, repeatable_arithmetic, require_counts
from analogfe.classifiers.dct import dct_matrix
from analogfe.classifiers.frames import BATCH_FRAMES, Floats, Frames, as_frames


class Projection(TransformerMixin, BaseEstimator):
    """DCT, then PCA, of frames that are already logarithms, as one float32 matrix product.

    An array comes back as an array of the same rank, and any other sequence of clips as a sequence of clips.

    Parameters
    ----------
    dct : int or None
        Coefficients of the orthonormal DCT-II to keep (all, if there are fewer features). None skips the DCT.
    pca : int or None
        Principal components to keep (all, if there are fewer). None skips the PCA.
    max_frames : int
        The PCA is fitted on a fixed sample of this many frames when there are more.
    """

    def __init__(self, dct: int | None = None, pca: int | None = 64, max_frames: int = 200_000) -> None:
        self.dct, self.pca, self.max_frames = dct, pca, max_frames

    def fit(self, X: Any, y: Any = None) -> Self:
        require_counts(**{name: value for name, value in (("dct", self.dct), ("pca", self.pca)) if value is not None})
        require_counts(max_frames=self.max_frames)
        frames = as_frames(X)
        features = frames.values.shape[1]
        matrix = np.eye(features) if self.dct is None else dct_matrix(features, self.dct)
        mean: Floats = np.zeros(features)
        with repeatable_arithmetic():
            if self.pca is not None:
                mean, covariance = self._moments(frames)
                variances, axes = np.linalg.eigh(matrix.T @ covariance @ matrix)
                axes *= np.sign(axes[abs(axes).argmax(axis=0), np.arange(len(axes))])
                # A classifier would scale an axis that holds only rounding up to a full-sized feature.
                axes *= variances > ROUNDING**2 * (mean @ mean + np.trace(covariance)) / features
                matrix = matrix @ axes[:, ::-1][:, : self.pca]
            self.matrix_, self.offset_ = matrix.astype(np.float32), (mean @ matrix).astype(np.float32)
        self.n_features_in_ = features
        return self

    def _moments(self, frames: Frames) -> tuple[Floats, Floats]:
        rows = frames.sample(frames.content_order(), self.max_frames, np.random.default_rng(0))
        origin = frames.values[rows[0]].astype(np.float64)
        total, products = np.zeros(len(origin)), np.zeros((len(origin), len(origin)))
        for start in range(0, len(rows), BATCH_FRAMES):
            batch = frames.values.take(rows[start : start + BATCH_FRAMES], axis=0) - origin
            total += batch.sum(axis=0)
            products += batch.T @ batch
        frames.require_finite(products)
        shift = total / len(rows)
        return origin + shift, products / len(rows) - np.outer(shift, shift)

    def transform(self, X: Any) -> Floats | Frames:
        check_is_fitted(self)
        frames = as_frames(X, self.n_features_in_)
        values = frames.values
        if self.dct is not None or self.pca is not None:
            with repeatable_arithmetic():
                values = frames.times(self.matrix_)
                values -= self.offset_
        return _shaped_as(X, Frames(values, frames.bounds))

    def fit_transform(self, X: Any, y: Any = None, **fit_params: Any) -> Floats | Frames:
        frames = as_frames(X)  # a sequence of clips is joined once, not twice
        return _shaped_as(X, self.fit(frames).transform(frames))


def _shaped_as(X: Any, frames: Any) -> Floats | Frames:
    return frames.values.reshape(*X.shape[:-1], -1) if getattr(X, "ndim", 0) in (2, 3) else frames


class Pooling(TransformerMixin, BaseEstimator):
    """One row per clip, for any scikit-learn classifier: the means of each time segment, then their spreads.

    Parameters
    ----------
    segments : int
        Equal parts that each clip is cut into. More than one keeps the order of events, which keywords need.
    spread : bool
        Append each segment's standard deviations.
    """

    def __init__(self, segments: int = 1, spread: bool = False) -> None:
        self.segments, self.spread = segments, spread

    def fit(self, X: Any, y: Any = None) -> Self:
        require_counts(segments=self.segments)
        self.n_features_in_ = as_frames(X).values.shape[1]
        return self

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        frames = as_frames(X, self.n_features_in_)
        with np.errstate(invalid="ignore"):
            rows = frames.pool(self.segments, self.spread)
        frames.require_finite(rows)
        return rows
