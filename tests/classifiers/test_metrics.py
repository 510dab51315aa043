"""Metrics against scikit-learn and closed forms, and their intervals' coverage by simulation."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy import stats
from sklearn import metrics as reference

from analogfe.classifiers import metrics
from analogfe.classifiers.resampling import coverage_factor
from analogfe.errors import ConfigError, DataError

TRIALS = 200
LEAST_COVERAGE = 0.91  # 95 % less 2.5 standard errors of 200 trials


def coverage(trial, truth, trials=TRIALS):
    estimates = np.array([trial(np.random.default_rng(seed)) for seed in range(trials)])
    _, low, high = estimates.T
    return np.mean((low <= truth) & (truth <= high)), np.mean(high - low) / (3.92 * estimates[:, 0].std() + 1e-12)


def answers(rng, rate, groups):
    """Right or wrong per clip, strongly correlated within a group."""
    return rng.random(len(groups)) < rng.beta(2 * rate, 2 * (1 - rate), groups.max() + 1)[groups]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abc"), st.integers(0, 5)), min_size=1, max_size=40))
def test_values_match_sklearn_and_ignore_order(rows):
    true, predicted, groups = map(np.array, zip(*rows, strict=True))
    expected = reference.confusion_matrix(true, predicted, labels=list("cab"))
    assert_array_equal(metrics.confusion_matrix(true, predicted, list("cab")), expected)
    recall = reference.recall_score(true, predicted, labels=np.unique(true), average="macro")
    for metric, value in ((metrics.accuracy, np.mean(true == predicted)), (metrics.balanced_accuracy, recall)):
        estimate = metric(true, predicted, groups)
        assert estimate.value == pytest.approx(value)
        assert 0 <= estimate.low <= estimate.value <= estimate.high <= 1 and estimate.low < estimate.high
        assert metric(true[::-1], predicted[::-1], groups[::-1]) == estimate


def test_equal_groups_get_students_interval():
    for groups in range(2, 60):
        expected = stats.t.ppf(0.975, groups - 1) * np.sqrt(groups / (groups - 1))
        assert coverage_factor([7] * groups) == pytest.approx(expected)


@pytest.mark.parametrize("sizes", [(100, 100), (20, 180), (10, 40, 150)])
@pytest.mark.parametrize("habit", [0.02, 0.5, 1.0])
def test_a_guesser_is_at_chance_and_a_good_detector_is_not(sizes, habit):
    true, rng = np.repeat(np.arange(len(sizes)), sizes), np.random.default_rng(0)
    guesses = np.where(rng.random((500, len(true))) < habit, rng.integers(len(sizes), size=(500, len(true))), true[-1])
    assert np.mean([metrics.at_chance(true, answers) for answers in guesses]) >= 0.99
    assert not metrics.at_chance(true, np.where(np.arange(len(true)) % 7, true, true[::-1]))


def test_chance_is_the_largest_class():
    assert metrics.chance_level(list("aaab")) == 0.75 and metrics.classes_unequal(list("aaab"))
    assert metrics.chance_level(list("abcd")) == 0.25 and not metrics.classes_unequal(list("abcd"))


@pytest.mark.parametrize(("count", "rate"), [(12, 0.7), (80, 0.7), (40, 0.95)])
def test_accuracy_coverage(count, rate):
    groups = np.repeat(np.arange(count), 4 + np.arange(count) % 9)
    covered, width = coverage(lambda rng: metrics.accuracy(groups >= 0, answers(rng, rate, groups), groups), rate)
    assert covered >= LEAST_COVERAGE and width < 1.5


UNEQUAL = np.repeat(np.arange(40), [100] * 5 + [5] * 35)
EVERY = UNEQUAL >= 0
HALVES = np.arange(len(UNEQUAL)) % 2 == 0


def unequal_yield(rng):
    rates = np.linspace(-0.3, 0.3, 30)[:, None] * 0.2 + 0.1 + 0.8 * rng.beta(1, 1, 40)
    sizes = np.bincount(UNEQUAL)
    return metrics.die_yield(rng.binomial(sizes, rates), sizes=sizes, min_accuracy=0.5).share


@pytest.mark.parametrize(
    ("trial", "truth"),
    [
        (lambda rng: metrics.accuracy(EVERY, answers(rng, 0.7, UNEQUAL), UNEQUAL), 0.7),
        (lambda rng: metrics.accuracy(EVERY, answers(rng, 0.9, UNEQUAL), UNEQUAL), 0.9),
        (lambda rng: metrics.balanced_accuracy(HALVES, answers(rng, 0.7, UNEQUAL) == HALVES, UNEQUAL), 0.7),
        (lambda rng: metrics.paired_difference(EVERY, EVERY, answers(rng, 0.7, UNEQUAL), UNEQUAL), 0.3),
        (unequal_yield, 0.5),
    ],
)
def test_a_few_large_groups_among_many_small_ones_are_covered(trial, truth):
    covered, width = coverage(trial, truth, trials=400)
    assert covered >= 0.93 and width < 1.5


def test_balanced_accuracy_coverage():
    groups = np.repeat(np.arange(80), 6)
    true = groups < 20

    def trial(rng):
        right = np.where(true, answers(rng, 0.5, groups), answers(rng, 0.9, groups))
        return metrics.balanced_accuracy(true, true == right, groups)

    covered, width = coverage(trial, 0.7)
    assert covered >= LEAST_COVERAGE and width < 1.3


def test_paired_difference_coverage():
    groups = np.repeat(np.arange(60), 8)

    def trial(rng):
        first = answers(rng, 0.8, groups)
        return metrics.paired_difference(groups >= 0, first, first & answers(rng, 0.8, groups), groups)

    covered, width = coverage(trial, 0.16)
    assert covered >= LEAST_COVERAGE and width < 1.3
    same = metrics.paired_difference(groups, groups, groups, groups)
    assert same.low < same.value == 0 < same.high


@pytest.mark.parametrize("relative", [False, True])
@pytest.mark.parametrize(("spread", "threshold"), [(0.08, 0.6), (0.08, 0.7), (0.01, 0.68)])
def test_yield_coverage(relative, spread, threshold):
    def trial(rng):
        rates = np.append(rng.normal(0.7, spread, 40), 0.7)[:, None] + rng.uniform(-0.1, 0.1, 100)
        counts = rng.binomial(10, rates.clip(0, 1))
        rule = {"nominal": counts[-1], "margin": 0.7 - threshold} if relative else {"min_accuracy": threshold}
        return metrics.die_yield(counts[:-1], sizes=np.full(100, 10), **rule).share

    covered, width = coverage(trial, stats.norm.sf(threshold, 0.7, spread))
    assert covered >= LEAST_COVERAGE and width < 2


def test_yield_is_clopper_pearson_when_all_pass_or_fail():
    limit = 0.025 ** (1 / 30)
    assert metrics.die_yield(np.ones((30, 50), bool), min_accuracy=0.5).share == pytest.approx((1, limit, 1), abs=0.01)
    failing = metrics.die_yield(np.zeros((30, 50), bool), min_accuracy=0.5)
    assert failing.share == pytest.approx((0, 0, 1 - limit), abs=0.01)


def test_yield_from_counts_equals_yield_from_clips():
    correct, groups = np.arange(100) < np.array([[80], [78], [77]]), np.arange(100) % 13
    from_clips = metrics.die_yield(correct, groups, nominal=correct[0])
    counts = metrics.group_counts(correct, groups)
    assert metrics.die_yield(counts, sizes=np.bincount(groups), nominal=counts[0]).share == from_clips.share
    assert from_clips.die_accuracy.tolist() == [0.8, 0.78, 0.77]
    assert (from_clips.share.value, from_clips.threshold) == pytest.approx((2 / 3, 0.78))


def keyword_trial(rng):
    groups = np.repeat(np.arange(150), 4)
    true = np.tile(["go", "other", "other", "other"], 150)
    score = 2.5 * (true == "go") + 0.6 * rng.normal(size=150)[groups] + 0.8 * rng.normal(size=600)
    return {
        "true": true,
        "scores": np.column_stack([score, -score]),
        "classes": ["go", "other"],
        "keywords": ["go"],
        "folds": groups % 3,
        "groups": groups,
        "false_accept": 0.05,
    }


def test_false_reject_coverage():
    truth = stats.norm.cdf(stats.norm.isf(0.05) - 2.5)
    covered, width = coverage(lambda rng: metrics.false_reject_rate(**keyword_trial(rng)).false_reject, truth)
    assert covered >= LEAST_COVERAGE and width < 1.4


def test_a_folds_threshold_ignores_its_own_clips():
    trial = keyword_trial(np.random.default_rng(0))
    before = metrics.false_reject_rate(**trial)
    trial["scores"][trial["folds"] == 0] += 10
    after = metrics.false_reject_rate(**trial)
    assert after.thresholds[0] == before.thresholds[0] and after.thresholds[1] > before.thresholds[1]
    assert before.false_accept.low < 0.05 < before.false_accept.high < after.false_accept.low


def test_the_wrong_keyword_is_a_miss():
    true = np.tile(["go", "stop", "other"], 40)
    scores = np.tile([[1, 0, 0], [1, 0, 0], [0, 0, 1]], (40, 1))
    errors = metrics.false_reject_rate(true, scores, true[:3], true[:2], np.arange(120) % 2, false_accept=0.1)
    assert (errors.false_reject.value, errors.false_accept.value) == (0.5, 0)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda t: metrics.accuracy([1, 2], [1]), DataError, "one entry per clip"),
        (lambda t: metrics.accuracy([1, 2], [1, 2], [1]), DataError, "one group per clip"),
        (lambda t: metrics.die_yield([[1, 0]], min_accuracy=70), ConfigError, "fraction"),
        (lambda t: metrics.die_yield([[1, 0]]), ConfigError, "needs a threshold"),
        (lambda t: metrics.die_yield([[3, 0]], min_accuracy=0.5), DataError, "give sizes"),
        (lambda t: metrics.false_reject_rate(**t | {"false_accept": 1e-4}), DataError, "300 non-keyword clips"),
        (lambda t: metrics.false_reject_rate(**t | {"keywords": ["goo"]}), DataError, "Did you mean 'go'"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call(keyword_trial(np.random.default_rng(0)))
