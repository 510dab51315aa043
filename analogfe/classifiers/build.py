"""Classifiers by name, as pipelines from log features to labels."""

import math
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from analogfe.classifiers import NAMES
from analogfe.classifiers.base import ClipClassifier, require_counts
from analogfe.classifiers.frames import Floats
from analogfe.classifiers.gmm import AllFramesGMM, MeanVarianceGMM, StackedGMM
from analogfe.classifiers.lda import PairwiseLDA
from analogfe.classifiers.transforms import Pooling, Projection
from analogfe.errors import ConfigError, unknown


def make_classifier(
    name_or_estimator: str | BaseEstimator,
    *,
    frame_s: float,
    dct: int | None = None,
    pca: int | None = None,
    components: int = 16,
    segments: int = 1,
    spread: bool = False,
    window_s: float = 5.0,
    seed: int = 0,
) -> Pipeline:
    """An unfitted pipeline whose first step is "projection" and whose last is "classifier".

    Parameters
    ----------
    name_or_estimator : str or classifier
        One of `NAMES`, or a scikit-learn classifier, which is cloned and gets pooled, standardised clips.
    frame_s : float
        Time from one frame to the next, in s.
    dct, pca : int or None
        See `Projection`.
    components : int
        Gaussians per class, for the GMMs.
    segments, spread
        See `Pooling`; for `lda` and scikit-learn classifiers. `gmm-mean-variance` takes `segments` too.
    window_s : float
        Length of the windows that vote in `lda`, in s.
    seed : int
        Seeds the GMMs, and every `random_state` that a given classifier leaves at None.
    """
    counts = {"dct": dct, "pca": pca, "components": components, "segments": segments}
    require_counts(**{name: value for name, value in counts.items() if value is not None})
    for name, seconds in (("frame_s", frame_s), ("window_s", window_s)):
        if not 0 < seconds < math.inf:
            raise ConfigError(f"{name} is {seconds!r}; it must be a positive time in seconds.")
    match name_or_estimator:
        case "gmm-all-frames":
            classifier: Any = AllFramesGMM(components, random_state=seed)
        case "gmm-mean-variance":
            classifier = MeanVarianceGMM(components, segments, random_state=seed)
        case "gmm-stacked":
            classifier = StackedGMM(components, random_state=seed)
        case "lda":
            classifier = PairwiseLDA(max(1, round(window_s / frame_s)), segments, spread)
        case str():
            raise ConfigError(unknown("classifier", name_or_estimator, NAMES))
        case _:
            classifier = _seeded_clone(name_or_estimator, seed)
    steps = [("projection", Projection(dct, pca))]
    if not isinstance(classifier, ClipClassifier):
        steps += [("pooling", Pooling(segments, spread)), ("scaling", StandardScaler())]
    return Pipeline([*steps, ("classifier", classifier)])


def _seeded_clone(estimator: Any, seed: int) -> BaseEstimator:
    if isinstance(estimator, type) or not all(hasattr(estimator, name) for name in ("fit", "predict", "get_params")):
        raise ConfigError(
            f"classifier is {estimator!r}; give a scikit-learn classifier such as SVC(), or one of {', '.join(NAMES)}."
        )
    unseeded = [key for key, value in estimator.get_params().items() if key.endswith("random_state") and value is None]
    return clone(estimator).set_params(**dict.fromkeys(unseeded, seed))


def class_scores(classifier: Any, X: Any) -> Floats:
    """Clips × classes from any fitted classifier: its decision function, or else its probabilities."""
    scores = (
        classifier.decision_function(X) if hasattr(classifier, "decision_function") else classifier.predict_proba(X)
    )
    return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
