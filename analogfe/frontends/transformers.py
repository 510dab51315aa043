"""Front ends as scikit-learn transformers."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from analogfe.classifiers import Pooling, Projection
from analogfe.data import Dataset, as_clip, clip_key
from analogfe.data.audio import resampled
from analogfe.design import DesignLike, chip_of, load_design, region
from analogfe.engine import Batch, batches_by_length
from analogfe.errors import ConfigError, DataError
from analogfe.frontends.extractor import extractor, unpadded
from analogfe.parallel import in_threads


class FrontEnd(TransformerMixin, BaseEstimator):
    """Audio clips of any lengths in; per clip, an array of frames × features out.

    The features are the design's: its last stage, then its DCT, then a PCA that `fit` learns.

    Parameters
    ----------
    design : preset name, path or Design
    rate_hz : float
        Sample rate of the clips, which have full scale at 1 or are int16. A `Dataset` knows its own.
    changes : mapping, optional
        Design keys to change, such as `{"channels": 16}`. Give `GridSearchCV` a list of these.
    die : int, optional
        A mismatched die, drawn with `seed`, in place of the nominal one.
    pooled : bool
        Give one row per clip, each feature's mean and standard deviation, as scikit-learn's own classifiers need.
    """

    _preset: ClassVar[str] = "nraf"

    def __init__(
        self,
        design: DesignLike | None = None,
        *,
        rate_hz: float | None = None,
        changes: Mapping[str, Any] | None = None,
        die: int | None = None,
        pooled: bool = False,
        seed: int = 0,
        noise_seed: int = 0,
        jobs: int | None = None,
        device: str = "cpu",
    ) -> None:
        self.design, self.rate_hz, self.changes, self.die, self.pooled = design, rate_hz, changes, die, pooled
        self.seed, self.noise_seed, self.jobs, self.device = seed, noise_seed, jobs, device

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None, **fit_params: Any) -> Any:
        self.design_ = load_design(self.design or self._preset, self.changes)
        chip = chip_of(self.design_)
        region.warn_of_problems(chip, die=None if self.die is None else chip.dies([self.die], self.seed))
        frames, features = self._frames(X), self.design_.features
        self.projection_ = Projection(features.dct or None, features.pca or None).fit(frames)
        return self._finish(frames)

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        return self._finish(self._frames(X))

    def _finish(self, frames: list[np.ndarray]) -> Any:
        projected = self.projection_.transform(frames)
        return Pooling(spread=True).fit_transform(projected) if self.pooled else list(projected)

    def _frames(self, X: Any) -> list[np.ndarray]:
        clips, keys = self._clips(X)
        dies = [] if self.die is None else [self.die]
        source = extractor(chip_of(self.design_), dies, self.seed, noise_seed=self.noise_seed, device=self.device)
        target = source.target
        lengths = np.array([len(clip) for clip in clips])
        most_clips, most_samples = target.batch_limits(len(source.frequency_hz))
        # The audio is all in memory already, and long clips need company to fill the processor's lanes.
        groups = batches_by_length(lengths, most_clips, max(most_samples, int(lengths.sum()) // 2))

        def run(rows: np.ndarray) -> dict[int, np.ndarray]:
            batch = Batch.of([clips[row] for row in rows], keys[rows], target)
            return dict(zip(rows, unpadded(*source.run_batch(batch)), strict=True))

        found = {row: frames for part in in_threads(run, groups, self.jobs) for row, frames in part.items()}
        return [found[row] for row in range(len(clips))]

    def _clips(self, X: Any) -> tuple[list[np.ndarray], np.ndarray]:
        if isinstance(X, Dataset):
            return X.load(slice(None), self.design_.sample_rate), X.keys
        if self.rate_hz is None:
            raise ConfigError("give the clips' sample rate, as in FrontEnd('nraf', rate_hz=16_000)")
        clips = [as_clip(clip, self.rate_hz, name=f"clip {i}") for i, clip in enumerate(X)]
        if not clips:
            raise DataError("there are no clips.")
        keys = np.array([clip_key(clip) for clip in clips], np.uint64)
        return [resampled(clip, self.rate_hz, self.design_.sample_rate) for clip in clips], keys


class NRAF(FrontEnd):
    """A `FrontEnd` whose design is `nraf` by default."""


class AMS(FrontEnd):
    """A `FrontEnd` whose design is `ams` by default."""

    _preset = "ams"


class MFCC(FrontEnd):
    """A `FrontEnd` whose design is `mfcc` by default."""

    _preset = "mfcc"
