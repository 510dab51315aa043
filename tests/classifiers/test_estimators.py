"""The classifiers against scikit-learn's and SciPy's, and on awkward input. All data is synthetic."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import fft, optimize
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsOneClassifier
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_info, threadpool_limits

from analogfe.classifiers import NAMES, AllFramesGMM, PairwiseLDA, Pooling, Projection, class_scores, make_classifier
from analogfe.classifiers.gmm import discriminant_directions
from analogfe.errors import ConfigError, DataError

every_classifier = pytest.mark.parametrize("name", NAMES)


def clips(seed=0, per_class=20, ragged=False, features=6, classes="abc"):
    rng = np.random.default_rng(seed)
    y = np.repeat(list(classes), per_class)
    centres = np.repeat(2 * np.eye(len(classes), features), per_class, axis=0)
    X = (centres[:, None] + rng.standard_normal((len(y), 40, features))).astype(np.float32)
    return ([clip[: rng.integers(15, 41)] for clip in X] if ragged else X), y


def build(name, **options):
    return make_classifier(name, frame_s=0.01, **options)


def test_projection_matches_scipy_dct_and_sklearn_pca():
    X = clips(features=12)[0] * np.linspace(1, 4, 12) - 25
    cepstra = fft.dct(X, norm="ortho")[..., :9]
    assert_allclose(Projection(dct=9, pca=None).fit_transform(X), cepstra, atol=1e-4)
    expected = PCA(4).fit_transform(cepstra.reshape(-1, 9)).reshape(60, 40, 4)
    assert_allclose(Projection(dct=9, pca=4).fit_transform(X), expected, atol=1e-3)
    assert Projection().fit_transform(X).shape == X.shape


def test_projection_zeroes_axes_that_hold_only_rounding():
    X = clips()[0][..., :1] * np.float32([1, 0.3, 0.7]) - 20
    assert Projection().fit_transform(X).any(axis=(0, 1)).tolist() == [True, False, False]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.integers(1, 1500), min_size=1, max_size=6), st.integers(1, 8))
def test_pooling_matches_a_loop(lengths, segments):
    X = [np.random.default_rng(n).standard_normal((n, 3), np.float32) for n in lengths]
    for clip, row in zip(X, Pooling(segments, spread=True).fit_transform(X), strict=True):
        edges = len(clip) * np.arange(segments + 1) // segments
        parts = [clip[edges[i] : max(edges[i + 1], edges[i] + 1)] for i in range(segments)]
        assert_allclose(row, np.ravel([[p.mean(0) for p in parts], [p.std(0) for p in parts]]), atol=1e-5)


def test_segments_keep_time_order():
    X = clips(classes="ab")[0][:20].repeat(2, axis=0) + np.linspace(0, 3, 40)[:, None]
    X[1::2] = X[1::2, ::-1].copy()
    y = np.tile(["up", "down"], 20)
    assert build("lda", segments=4).fit(X[:20], y[:20]).score(X[20:], y[20:]) == 1
    assert build("lda").fit(X[:20], y[:20]).score(X[20:], y[20:]) < 0.8


def test_mixtures_are_as_good_as_sklearns():
    rng = np.random.default_rng(0)
    centres, spreads = rng.normal(size=(2, 8, 6)) * 1.5 + 10, rng.uniform(0.5, 1.5, (2, 8, 6))
    y, component = np.tile([0, 1], 8000), rng.integers(8, size=16000)
    X = rng.normal(centres[y, component], spreads[y, component])
    ours = AllFramesGMM(8).fit(X[:12000], y[:12000])
    reference = [GaussianMixture(8, covariance_type="diag", random_state=0).fit(X[c:12000:2]) for c in (0, 1)]
    expected = np.array([mixture.score_samples(X[12000:]) for mixture in reference])
    nats = ours.mixtures_.log_likelihood(X[12000:]) + np.log(ours.mixtures_.gain).sum()
    for c in (0, 1):
        assert nats[c, c::2].mean() == pytest.approx(expected[c, c::2].mean(), abs=0.1)
    assert ours.score(X[12000:], y[12000:]) > np.mean(expected.argmax(axis=0) == y[12000:]) - 0.01


def test_frames_vote_and_likelihood_breaks_ties():
    X = np.random.default_rng(0).normal([[[-2.0]], [[2.0]]], 1, (2, 500, 1))
    model = AllFramesGMM(1).fit(X, ["low", "high"])
    tests = [[[-1], [-1], [6]], [[-1], [3]], [[-3], [1]]]
    assert model.predict(tests).tolist() == ["low", "high", "low"]


def test_each_discriminant_direction_is_the_constrained_optimum():
    rng = np.random.default_rng(0)
    gap, root = rng.normal(size=(5, 1)), rng.normal(size=(5, 12))
    between, within = gap @ gap.T, root @ root.T  # two classes, so LDA has one direction
    directions = discriminant_directions(between, within, 3)
    assert_allclose(directions.T @ directions, np.eye(3), atol=1e-12)

    def fisher(d):
        return d @ between @ d / (d @ within @ d)

    for n in range(3):
        free = np.eye(5) - directions[:, :n] @ directions[:, :n].T
        best = optimize.minimize(lambda d, free=free: -np.log(fisher(free @ d)), gap[:, 0])
        assert fisher(directions[:, n]) == pytest.approx(np.exp(-best.fun), rel=1e-5)


def test_stacking_sees_dynamics_that_single_frames_hide():
    y = np.tile(["steady", "alternating"], 40)
    rng = np.random.default_rng(0)
    signs = np.where(y[:, None] == "steady", 1, (-1) ** np.arange(30)) * np.repeat([1, -1] * 20, 2)[:, None]
    X = signs[..., None] + rng.normal(0, 0.3, (80, 30, 2))
    assert build("gmm-stacked").fit(X[:40], y[:40]).score(X[40:], y[40:]) == 1
    assert build("gmm-all-frames").fit(X[:40], y[:40]).score(X[40:], y[40:]) < 0.8


def test_lda_matches_sklearns_one_vs_one():
    rng = np.random.default_rng(0)
    y = rng.choice(4, 2000, p=[0.1, 0.2, 0.3, 0.4])
    X = (np.eye(4, 9)[y] + rng.normal(size=(2000, 9)) * (1 + y[:, None] / 4)) @ rng.normal(size=(9, 9))
    ours, reference = PairwiseLDA(shrinkage=0).fit(X, y), OneVsOneClassifier(LinearDiscriminantAnalysis()).fit(X, y)
    assert_allclose(-ours.coef_[0, 1], reference.estimators_[0].coef_[0], rtol=0.01, atol=1e-3)
    assert np.mean(ours.predict(X) == reference.predict(X)) > 0.98  # they break three-way ties differently


def test_lda_windows_vote():
    X = np.random.default_rng(0).normal([[[-1.0]], [[1.0]]], 1, (2, 300, 1))
    recording = [np.repeat([-1, -1, 30], 10)[:, None]]
    assert make_classifier("lda", frame_s=0.5).fit(X, ["low", "high"]).predict(recording) == ["low"]
    assert make_classifier("lda", frame_s=0.5, window_s=15).fit(X, ["low", "high"]).predict(recording) == ["high"]


@pytest.mark.parametrize("name", [*NAMES, LogisticRegression(), DecisionTreeClassifier()])
@pytest.mark.parametrize("classes", ["ab", "abc"])
def test_grid_search_on_unequal_clips(name, classes):
    search = GridSearchCV(clone(build(name, dct=6)), {"projection__pca": [4, None]}, cv=2, error_score="raise")
    search.fit(*clips(ragged=True, classes=classes))
    X, y = clips(1, ragged=True, classes=classes)
    assert search.score(X, y) > 0.9
    assert_array_equal(search.classes_[class_scores(search, X).argmax(axis=1)], search.predict(X))


@every_classifier
@pytest.mark.parametrize("pca", [None, 64])
@pytest.mark.parametrize("case", ["constant", "picoamps", "silence", "silent class"])
def test_no_collapse(name, pca, case):
    def awkward(seed):
        X, y = clips(seed)
        if case == "constant":
            X[..., 3:] = [0, -27.6, 1e-12]
        elif case == "picoamps":
            X = 1e-12 + 1e-13 * X
        elif case == "silence":
            X[:, :8] = -7
        elif case == "silent class":
            X[y == "a"] = -7
        return X, y

    assert build(name, pca=pca).fit(*awkward(0)).score(*awkward(1)) > 0.95


@every_classifier
@pytest.mark.parametrize("pca", [None, 64])
def test_few_clips(name, pca):
    assert build(name, pca=pca).fit(*clips(per_class=3)).score(*clips(1)) > 0.9
    # One pooled row per class cannot show which features are noise, but its own clip must be recognised.
    assert build(name, pca=pca).fit(*clips(per_class=1)).score(*clips(per_class=1)) == 1


@every_classifier
@pytest.mark.parametrize("pca", [None, 64])
def test_all_silent_training_gives_finite_scores(name, pca):
    X, y = clips()
    assert np.isfinite(build(name, pca=pca).fit(np.full_like(X, -7), y).decision_function(X)).all()


@every_classifier
def test_results_ignore_clip_order_and_threads(name):
    X, y = clips(per_class=60, ragged=True, features=40)
    order = np.random.default_rng(0).permutation(len(y))
    with threadpool_limits(1):
        expected = build(name, pca=16).fit(X, y).decision_function(X)
    with threadpool_limits(2), ThreadPoolExecutor(3) as pool:
        before = threadpool_info()
        model = build(name, pca=16).fit([X[i] for i in order], y[order])
        for scores in pool.map(model.decision_function, [X] * 6):
            assert_allclose(scores, expected, rtol=0, atol=1e-9)
        assert threadpool_info() == before


def test_seed_and_frame_budget_change_the_fit():
    X, y = clips()
    base, *others = (AllFramesGMM(**o).fit(X, y) for o in ({}, {"random_state": 1}, {"max_frames": 300}))
    for model in others:
        assert not np.allclose(model.decision_function(X), base.decision_function(X))
        assert model.score(*clips(1)) == 1


@every_classifier
def test_arrays_lists_and_single_clips_agree(name):
    X, y = clips()
    model = build(name, pca=4).fit(X, y)
    assert_allclose(model.decision_function(X[:, :9].tolist()), model.decision_function(X[:, :9]), atol=1e-4)
    assert_allclose(model.decision_function(X[7:8]), model.decision_function(X)[7:8], atol=1e-4)


@pytest.mark.parametrize("name", [*NAMES, LogisticRegression()])
@pytest.mark.parametrize("pca", [None, 4])
@pytest.mark.parametrize("bad", [np.nan, -np.inf])
def test_non_finite_features_name_the_clip(name, pca, bad):
    X, y = clips()
    model = build(name, pca=pca).fit(X, y)
    X[5, 3, 1] = bad
    for call in (lambda: model.predict(X), lambda: model.fit(X, y)):
        with pytest.raises(DataError, match="clip 5 has NaN or infinite"):
            call()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda X, y: build("gmm-allframes"), ConfigError, "Did you mean 'gmm-all-frames'"),
        (lambda X, y: build(LogisticRegression), ConfigError, "give a scikit-learn classifier"),
        (lambda X, y: build("lda", segments=0), ConfigError, "segments is 0"),
        (lambda X, y: build("lda", window_s=0), ConfigError, "window_s is 0"),
        (lambda X, y: build("lda").fit(X, y[1:]), DataError, "one label per clip"),
        (lambda X, y: build("lda").fit(X[:5], y[:5]), DataError, "two classes"),
        (lambda X, y: build("lda").fit([X[0], X[1, :0]], y[:2]), DataError, "clip 1 has shape"),
        (lambda X, y: build("lda").fit(X, y).predict(X[..., :2]), DataError, "2 features"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call(*clips())


def test_names_and_metrics_load_without_sklearn():
    code = "import sys, analogfe.classifiers.metrics; assert not {'sklearn', 'scipy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
