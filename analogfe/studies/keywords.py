"""Keyword spotting: which classes are the words, and how often they are missed."""

from collections.abc import Sequence

import numpy as np

from analogfe.classifiers import metrics
from analogfe.errors import ConfigError, unknown
from analogfe.studies.bench import Bench

NOT_KEYWORDS = ("unknown", "silence", "_unknown_", "_silence_", "_background_noise_")


def keyword_classes(keywords: str | Sequence[str] | None, classes: tuple[str, ...], false_accept: float) -> list[int]:
    """The indices of the classes named in a list, in text with commas, or by "all"."""
    if not keywords:
        return []
    if keywords == "all":
        keywords = [name for name in classes if name.lower() not in NOT_KEYWORDS]
    names = [name.strip() for name in keywords.split(",")] if isinstance(keywords, str) else list(keywords)
    for name in names:
        if name not in classes:
            raise ConfigError(f"keywords: {unknown('class', name, classes)}")
    if set(names) == set(classes):
        raise ConfigError("keywords: every class is a keyword, so no clip could be a false accept. Name only the words")
    if not 0 < false_accept < 1:
        raise ConfigError(f"false_accept is {false_accept:g}; give a fraction such as 0.05, or 5%")
    return [classes.index(name) for name in names]


def keyword_errors(bench: Bench, scores: np.ndarray, keywords: list[int], false_accept: float) -> metrics.KeywordErrors:
    """Misses and false accepts, from the bench's held-out scores."""
    folds = bench.split_of[bench.tested]
    if len(bench.splits) == 1:  # thresholds must come from other clips than those they score
        folds = np.unique(bench.groups, return_inverse=True)[1] % 2
    classes = np.arange(scores.shape[1])
    return metrics.false_reject_rate(
        bench.true, scores, classes, keywords, folds, bench.groups, false_accept=false_accept, seed=bench.seed
    )
