"""Clip classifiers as scikit-learn estimators. They load on first use, so `NAMES` and `metrics` need no sklearn."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from analogfe.classifiers.build import class_scores, make_classifier
    from analogfe.classifiers.gmm import AllFramesGMM, MeanVarianceGMM, StackedGMM
    from analogfe.classifiers.lda import PairwiseLDA
    from analogfe.classifiers.transforms import Pooling, Projection

NAMES = ("gmm-all-frames", "gmm-mean-variance", "gmm-stacked", "lda")

__all__ = [
    "NAMES",
    "AllFramesGMM",
    "MeanVarianceGMM",
    "PairwiseLDA",
    "Pooling",
    "Projection",
    "StackedGMM",
    "class_scores",
    "make_classifier",
]


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(import_module("analogfe.classifiers.build"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
