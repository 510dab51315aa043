"""Keyword spotting: which classes are the words, and how often they are missed."""

from collections.abc import Sequence

import numpy as np

from analogfe.classifiers import metrics
from analogfe.design import Design
from analogfe.errors import ConfigError, DataError, unknown
from analogfe.studies.bench import Bench

DEFAULT_FALSE_ACCEPT = 0.05
NOT_KEYWORDS = ("unknown", "silence", "_unknown_", "_silence_", "_background_noise_")


def keyword_classes(keywords: str | Sequence[str] | None, classes: tuple[str, ...]) -> list[int]:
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
    return [classes.index(name) for name in names]


def false_accept_rate(asked: float | None, keywords: str | Sequence[str] | None) -> float:
    """The rate that thresholds aim at."""
    if asked is None:
        return DEFAULT_FALSE_ACCEPT
    if not keywords:
        raise ConfigError("false_accept sets the threshold of keywords, so it needs some, as in --keywords yes,no")
    if not 0 < asked < 1:
        raise ConfigError(f"false_accept is {asked:g}; give a fraction such as 0.05, or 5%")
    return asked


def keyword_errors(
    bench: Bench, design: Design, snr: float | None, scores: np.ndarray, keywords: list[int], false_accept: float
) -> metrics.KeywordErrors:
    """Misses and false accepts, from the held-out `scores` of a design in its test conditions.

    Thresholds are part of the classifier: they are set in the conditions that it was trained in, and then held.
    """
    trained = bench.trained(design, snr)
    if len(bench.splits) > 1:
        unchanged = (trained.design, trained.snr_db) == (design, snr)
        setting_scores = scores if unchanged else bench.scores(trained.design, trained.snr_db)
        chosen_on = metrics.ThresholdClips(bench.true, setting_scores, bench.split_of[bench.tested], bench.groups)
    else:  # a separate test set may be of another room or microphone, which the threshold must not learn
        try:
            inner = bench.on_training_clips()
        except DataError as error:
            raise DataError(f"keywords: the threshold is set on folds of the training clips, but {error}") from None
        in_no_test_fold = np.full(len(inner.tested), -1)
        setting_scores = inner.scores(trained.design, trained.snr_db)
        chosen_on = metrics.ThresholdClips(inner.true, setting_scores, in_no_test_fold, inner.groups)
    return metrics.false_reject_rate(
        bench.true,
        scores,
        np.arange(scores.shape[1]),
        keywords,
        bench.split_of[bench.tested],
        bench.groups,
        false_accept=false_accept,
        chosen_on=chosen_on,
        seed=bench.seed,
    )
