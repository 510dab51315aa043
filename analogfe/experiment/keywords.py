"""Keyword spotting: which classes are the words, and how often they are missed."""

from collections.abc import Sequence

import numpy as np

from analogfe.classifiers import metrics
from analogfe.errors import ConfigError, DataError, unknown
from analogfe.experiment.scoring import Trial, run_trial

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


def keyword_errors(trial: Trial, keywords: list[int], false_accept: float) -> metrics.KeywordErrors:
    """The nominal die's misses and false accepts in a trial's conditions."""
    experiment = trial.experiment
    return metrics.false_reject_rate(
        experiment.true,
        trial.class_scores,
        np.arange(len(experiment.data.classes)),
        keywords,
        experiment.split_of[experiment.tested],
        experiment.groups,
        false_accept=false_accept,
        chosen_on=_threshold_clips(trial),
        seed=experiment.seed,
    )


def _threshold_clips(trial: Trial) -> metrics.ThresholdClips:
    """Thresholds are part of the classifier: they are set in the conditions that it was trained in, and then held."""
    experiment, training = trial.experiment, trial.trained.conditions
    if len(experiment.splits) > 1:
        if training != trial.conditions:
            trial = run_trial(experiment, *training, reuse=trial.trained)
        folds = experiment.split_of[experiment.tested]
        return metrics.ThresholdClips(experiment.true, trial.class_scores, folds, experiment.groups)
    # A separate test set may be of another room or microphone, which the threshold must not learn.
    try:
        inner = experiment.within_training_clips()
    except DataError as error:
        raise DataError(f"keywords: the threshold is set on folds of the training clips, but {error}") from None
    in_no_test_fold = np.full(len(inner.tested), -1)
    return metrics.ThresholdClips(inner.true, run_trial(inner, *training).class_scores, in_no_test_fold, inner.groups)
