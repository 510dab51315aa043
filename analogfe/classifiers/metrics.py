"""Accuracy, yield and keyword error rates, with 95 % intervals that resample groups of clips.

`groups` names each clip's recording or speaker; without it, every clip is its own group.
"""

from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analogfe.classifiers.resampling import (
    Estimate,
    Floats,
    Z,
    coverage_factor,
    group_codes,
    group_counts,
    group_weights,
    mean_rate,
    ratio,
    resample,
    student,
    wilson,
)
from analogfe.errors import ConfigError, DataError, unknown

SLACK = 1e-9  # a die exactly at the threshold passes, whatever the rounding
LUCK = 1e-3  # how often guessing may pass for more than chance


class Yield(NamedTuple):
    share: Estimate  # of dies at or above the threshold
    die_accuracy: Floats
    threshold: float  # as an absolute accuracy
    problems: Sequence[Sequence[str]] = ()  # for each die, how it leaves the model's region; such a die does not pass
    at_chance: int = 0  # how many dies did not pass because they only guess

    @property
    def outside(self) -> int:
        """How many dies left the model's region."""
        return sum(map(bool, self.problems))


class KeywordErrors(NamedTuple):
    false_reject: Estimate
    false_accept: Estimate  # what the thresholds gave on the clips they were not chosen on
    thresholds: Floats  # one per fold, in sorted order of the folds


class ThresholdClips(NamedTuple):
    """Held-out scores from which `false_reject_rate` takes its thresholds, with one entry per clip in each field."""

    true: ArrayLike
    scores: ArrayLike
    folds: ArrayLike
    groups: ArrayLike


def confusion_matrix(true: ArrayLike, predicted: ArrayLike, classes: ArrayLike | None = None) -> NDArray[np.integer]:
    """Counts of clips: rows are true classes, columns predicted, in the order of `classes` (default: sorted)."""
    labels = np.concatenate(_per_clip(true=true, predicted=predicted))
    classes = np.unique(labels) if classes is None else np.asarray(classes)
    rows, columns = _positions(labels, classes).reshape(2, -1)
    return np.bincount(rows * len(classes) + columns, minlength=len(classes) ** 2).reshape(len(classes), -1)


def chance_level(true: ArrayLike) -> float:
    """The best accuracy that can be had without listening: the largest class's share of the clips."""
    counts = _class_sizes(true)
    return float(counts.max() / counts.sum())


def above_chance(true: ArrayLike) -> float:
    """The least accuracy on these clips that guessing reaches no more than once in a thousand tries, or else 1."""
    from scipy.special import bdtrc

    clips = np.size(true)
    at_least = bdtrc(np.arange(clips), clips, chance_level(true))  # entry k is the chance of k + 1 or more
    return float(min(np.sum(at_least > LUCK) + 1, clips) / clips)


def at_chance(true: ArrayLike, predicted: ArrayLike) -> bool:
    """Whether guessing would do as well more than once in a thousand tries.

    Where the classes are unequal, always answering the largest scores well, so balanced accuracy decides.
    """
    true, predicted = _per_clip(true=true, predicted=predicted)
    if not classes_unequal(true):
        return bool(np.mean(true == predicted) < above_chance(true) - SLACK)
    classes, members, sizes = np.unique(true, return_inverse=True, return_counts=True)
    recalls, even = np.bincount(members, true == predicted) / sizes, 1 / len(classes)
    # A guesser's recall of a class is how often it gives that answer: as often as here, or evenly.
    answered = np.array([np.mean(predicted == label) for label in classes])
    variance = max(np.sum(share * (1 - share) / sizes) for share in (answered, even)) * even**2
    return bool(recalls.mean() < min(even + NormalDist().inv_cdf(1 - LUCK) * variance**0.5, 1) - SLACK)


def classes_unequal(true: ArrayLike) -> bool:
    """Whether the classes differ enough in size, by over a tenth, that accuracy alone could mislead."""
    counts = _class_sizes(true)
    return bool(counts.max() > 1.1 * counts.min())


def accuracy(true: ArrayLike, predicted: ArrayLike, groups: ArrayLike | None = None, *, seed: int = 0) -> Estimate:
    """Share of clips classified correctly."""
    true, predicted = _per_clip(true=true, predicted=predicted)
    return mean_rate(true == predicted, np.ones((1, len(true)), bool), groups, seed)


def balanced_accuracy(
    true: ArrayLike, predicted: ArrayLike, groups: ArrayLike | None = None, *, seed: int = 0
) -> Estimate:
    """Mean of the true classes' recalls."""
    true, predicted = _per_clip(true=true, predicted=predicted)
    return mean_rate(true == predicted, true == np.unique(true)[:, None], groups, seed)


def paired_difference(
    true: ArrayLike, first: ArrayLike, second: ArrayLike, groups: ArrayLike | None = None, *, seed: int = 0
) -> Estimate:
    """Accuracy of `first` minus that of `second` on the same clips. An interval containing zero is inconclusive."""
    true, first, second = _per_clip(true=true, first=first, second=second)
    lead = (first == true).astype(int) - (second == true)
    table = group_counts([lead, np.ones_like(lead)], groups)
    value, count = float(lead.mean()), table.shape[1]
    if count < 2:
        return Estimate(value, -1.0, 1.0)
    leads, sizes = resample(table, np.random.default_rng(seed))
    # One imagined disagreement each way keeps the interval open when the two always agree.
    half = float(np.hypot(coverage_factor(table[1]) * np.std(leads / sizes), student(count) * 2**0.5 / (len(lead) + 2)))
    return Estimate(value, max(value - half, -1.0), min(value + half, 1.0))


def die_yield(
    correct: ArrayLike,
    groups: ArrayLike | None = None,
    *,
    sizes: ArrayLike | None = None,
    min_accuracy: float | None = None,
    nominal: ArrayLike | None = None,
    margin: float = 0.02,
    floor: float = 0.0,
    problems: Sequence[Sequence[str]] = (),
    guessing: Sequence[bool] = (),
    seed: int = 0,
) -> Yield:
    """Each die's accuracy and the share that pass, with an interval that resamples dies and clip groups.

    Parameters
    ----------
    correct : dies × clips of bool, or dies × groups of counts
        Counts (see `group_counts`) need `sizes`, the clips in each group, in place of `groups`.
    min_accuracy : float, optional
        The absolute threshold. Without it, the threshold is `margin` below the accuracy of `nominal`.
    nominal : like one row of `correct`
        The nominal die's answers. They are resampled with the others, so the threshold moves with the clips.
    floor : float
        The lowest that such a threshold may be, such as `above_chance`.
    problems : one list per die, optional
        A die with any does not pass, whatever it scored. The interval's upper limit still goes by its score.
    guessing : one bool per die, optional
        The dies that are `at_chance`, and so do not pass.
    """
    table = np.asarray(correct)
    if table.ndim != 2 or not table.size:
        raise DataError(f"correct has shape {table.shape}; it must be dies × clips, or dies × groups with sizes.")
    if min_accuracy is None and nominal is None:
        raise ConfigError("a yield needs a threshold: give min_accuracy, or the nominal die's answers.")
    _require_fractions(margin=margin, min_accuracy=min_accuracy)
    ones = np.ones_like(table[0])
    extra = _per_clip(
        correct=ones, nominal=ones if nominal is None else nominal, sizes=ones if sizes is None else sizes
    )
    table = np.vstack([table, *extra[1:]])
    if table.min() < 0 or (table > table[-1]).any() or table[-1].min() < 1:
        raise DataError("correct counts must lie between 0 and the size of their group. With counts, give sizes.")
    if sizes is None:
        table = group_counts(table, groups)

    def against_threshold(sums: Floats) -> tuple[Floats, Floats]:
        rates = sums[:-1] / sums[-1]
        return rates[:-1], np.maximum(rates[-1] - margin, floor) if min_accuracy is None else np.asarray(min_accuracy)

    die_accuracy, threshold = against_threshold(table.sum(axis=1))
    described = np.array([not reasons for reasons in problems] or [True] * len(die_accuracy))
    listening = ~np.array(guessing or [False] * len(die_accuracy))
    value = float(np.mean(listening & described & (die_accuracy >= threshold - SLACK)))
    rng = np.random.default_rng(seed)
    headroom = np.subtract(*against_threshold(resample(table, rng)))
    low, high = _yield_interval(headroom, listening, described, coverage_factor(table[-1]) / Z, rng)
    if table.shape[1] < 2:
        low, high = 0.0, 1.0
    return Yield(
        Estimate(value, min(low, value), max(high, value)), die_accuracy, float(threshold), problems, sum(guessing)
    )


def _yield_interval(
    headroom: Floats,
    listening: NDArray[np.bool_],
    described: NDArray[np.bool_],
    stretch: float,
    rng: np.random.Generator,
) -> tuple[float, float]:
    """Limits from each die's accuracy above the threshold, as dies × resamples of the clips.

    Resamples of few groups vary less than new groups would, by the factor `stretch`. Only the dies that are
    `listening` can pass, and for the lower limit only those that the model has `described`.
    """
    dies = len(headroom)
    common = headroom.mean(axis=0)
    own = headroom - common
    common = common.mean() + stretch * (common - common.mean())
    # A finite set of clips spreads the dies further than they truly differ, and resampling does so again. That pulls
    # the yield towards a half, so the interval also covers the dies with both shares of that spread taken out.
    noise = 2 * own.var(axis=1).mean() / np.maximum(own.var(axis=0), SLACK**2)
    narrowed = common + own * np.sqrt(np.maximum(1 - noise, 0))
    passes = (np.stack([common + own, narrowed]) >= -SLACK) & listening[:, None]
    passed, surely = (dies_passing.sum(axis=1).repeat(8, axis=1) for dies_passing in (passes, passes[:, described]))
    # Dies are redrawn from Clopper and Pearson's beta distributions, which stay open when all pass or all fail.
    lower = np.where(surely > 0, rng.beta(np.maximum(surely, 1), dies - surely + 1), 0)
    upper = np.where(passed < dies, rng.beta(passed + 1, np.maximum(dies - passed, 1)), 1)
    return float(np.quantile(lower, 0.025, axis=1).min()), float(np.quantile(upper, 0.975, axis=1).max())


def false_reject_rate(
    true: ArrayLike,
    scores: ArrayLike,
    classes: ArrayLike,
    keywords: ArrayLike,
    folds: ArrayLike,
    groups: ArrayLike | None = None,
    *,
    false_accept: float = 0.01,
    chosen_on: ThresholdClips | None = None,
    seed: int = 0,
) -> KeywordErrors:
    """Share of keyword clips missed, when a share `false_accept` of the other clips may trigger.

    `scores` are held-out scores as clips × `classes`. A clip triggers its best keyword if that score is above the
    threshold; triggering the wrong keyword is a miss. Each fold's threshold comes from the other folds' non-keyword
    clips, and is chosen afresh in every resample. Those clips are taken from `chosen_on` if it is given: a chip's
    threshold is set once, in nominal conditions, and then held in those of the test.
    """
    _require_fractions(false_accept=false_accept)
    true, folds = _per_clip(true=true, folds=folds)
    classes, keywords = np.asarray(classes), np.atleast_1d(np.asarray(keywords))
    scores = _keyword_scores(scores, len(true), classes, keywords)
    is_keyword = np.isin(true, keywords)
    if not is_keyword.any():
        raise DataError("no clip is of a keyword class, so there is no false-reject rate.")
    best, right = scores.max(axis=1), keywords[scores.argmax(axis=1)] == true
    names, fold = np.unique(folds, return_inverse=True)
    if chosen_on is None:
        codes = setting_codes = group_codes(groups, len(true))
        setting_true, setting_folds, setting_best = true, folds, best
    else:
        setting_true, setting_folds = _per_clip(true=chosen_on.true, folds=chosen_on.folds)
        setting_best = _keyword_scores(chosen_on.scores, len(setting_true), classes, keywords).max(axis=1)
        both = np.append(np.arange(len(true)) if groups is None else groups, chosen_on.groups)
        codes, setting_codes = np.split(group_codes(both, len(true) + len(setting_true)), [len(true)])
    others = np.flatnonzero(~np.isin(setting_true, keywords))
    others = others[np.argsort(-setting_best[others], kind="stable")]
    choosers = [others[setting_folds[others] != name] for name in names]
    if (fewest := min(map(len, choosers))) == 0 or false_accept * (fewest + 1) < 1 - SLACK:
        raise DataError(
            f"a false-accept rate of {false_accept:g} cannot be set from {fewest} non-keyword clips outside a fold. "
            "Use two folds or more, more non-keyword clips, or a higher rate."
        )

    def score(weights: Floats) -> tuple[Floats, Floats]:
        """Thresholds (resamples × folds) and false-reject rates, for resamples × groups of weights."""
        thresholds = np.empty((len(weights), len(names)))
        for index, clips in enumerate(choosers):
            ranks = weights[:, setting_codes[clips]].cumsum(axis=1)
            # A new clip exceeds the k-th highest of n with probability k / (n + 1).
            rank = np.maximum(np.floor(false_accept * (ranks[:, -1:] + 1) + SLACK), 1)
            thresholds[:, index] = setting_best[clips[np.minimum((ranks < rank).sum(axis=1), len(clips) - 1)]]
        missed = ~right[is_keyword] | (best[is_keyword] <= thresholds[:, fold[is_keyword]])
        counted = weights[:, codes[is_keyword]]
        return thresholds, ratio((missed * counted).sum(axis=1), counted.sum(axis=1))

    count = max(codes.max(), setting_codes.max()) + 1
    (thresholds,), (value,) = score(np.ones((1, count)))
    resamples = group_weights(count, np.random.default_rng(seed), len(true) + len(setting_true))
    rates = np.concatenate([score(weights)[1] for weights in resamples])
    triggered = best > thresholds[fold]
    return KeywordErrors(
        wilson(value, rates, is_keyword.sum(), np.unique(codes[is_keyword], return_counts=True)[1]),
        mean_rate(triggered, ~is_keyword[None], groups, seed),
        thresholds,
    )


def _class_sizes(true: ArrayLike) -> NDArray[np.integer]:
    return np.unique(_per_clip(true=true)[0], return_counts=True)[1]


def _keyword_scores(scores: ArrayLike, clips: int, classes: np.ndarray, keywords: np.ndarray) -> Floats:
    scores = np.asarray(scores)
    if scores.shape != (clips, len(classes)) or np.isnan(scores).any():
        raise DataError(f"scores must be {clips} clips × {len(classes)} classes without NaN, not {scores.shape}.")
    return scores[:, _positions(keywords, classes)]


def _per_clip(**columns: ArrayLike) -> list[np.ndarray]:
    arrays = [np.asarray(column) for column in columns.values()]
    if any(array.shape != (arrays[0].size,) for array in arrays) or not arrays[0].size:
        shapes = ", ".join(f"{name} {array.shape}" for name, array in zip(columns, arrays, strict=True))
        raise DataError(f"each of these needs one entry per clip, for one clip or more, but their shapes are {shapes}.")
    return arrays


def _positions(labels: np.ndarray, classes: np.ndarray) -> NDArray[np.integer]:
    if len(strangers := labels[~np.isin(labels, classes)]):
        raise DataError(unknown("class", str(strangers[0]), map(str, classes)))
    order = np.argsort(classes)
    return order[np.searchsorted(classes, labels, sorter=order)]


def _require_fractions(**fractions: float | None) -> None:
    for name, value in fractions.items():
        if value is not None and not 0 <= value <= 1:
            raise ConfigError(f"{name} is {value!r}; it must be a fraction from 0 to 1, such as 0.05 for 5 %.")
