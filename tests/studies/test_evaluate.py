import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.linear_model import LogisticRegression

import analogfe
from analogfe.data import Dataset, demo_corpus
from analogfe.design import load_design
from analogfe.engine import Simulator
from analogfe.errors import AnalogFEWarning, ConfigError, DataError
from analogfe.studies import bench as bench_module
from analogfe.studies.bench import Bench
from analogfe.studies.inputs import checked_data

BANK = load_design("nraf", {"channels": 16, "classifier.components": 4})


@pytest.fixture(scope="module")
def plain(corpus):
    return analogfe.evaluate(BANK, corpus, dies=4)


def relabelled(corpus, labels=None, order=slice(None), gain=1.0):
    clips = [gain * clip for clip in corpus.load(order, 16_000)]
    labels = corpus.labels[order] if labels is None else labels
    return Dataset.from_arrays(clips, labels, rate_hz=16_000, groups=corpus.groups[order])


def test_the_figures_agree_with_the_predictions(plain, corpus):
    assert plain.accuracy == np.mean(plain.predicted == corpus.labels) == np.trace(plain.confusion) / len(corpus)
    assert 0.25 < plain.accuracy_ci[0] < plain.accuracy < plain.accuracy_ci[1]
    assert plain.dies.threshold == pytest.approx(plain.accuracy - 0.02)
    assert plain.die_yield.value == np.mean(plain.die_accuracy >= plain.dies.threshold)
    assert all(words in str(plain) for words in ("synthetic", "nominal die", "mismatched dies"))


def test_shuffled_labels_score_chance(corpus):
    labels = np.random.default_rng(0).permutation(corpus.labels)
    low, _ = analogfe.evaluate(BANK, relabelled(corpus, labels)).accuracy_ci
    assert low < 0.25


def test_jobs_order_and_the_number_of_dies_change_nothing(plain, corpus):
    other = analogfe.evaluate(BANK, relabelled(corpus, order=slice(None, None, -1)), dies=2, jobs=1)
    assert_array_equal(other.predicted[::-1], plain.predicted)
    assert_array_equal(other.die_accuracy, plain.die_accuracy[:2])


def test_blas_threads_and_jobs_change_no_bit():
    # A fresh process each, since tables and chips are cached. A rounded coefficient can tip a GMM's fit.
    code = """
import hashlib, sys, numpy as np, threadpoolctl
from analogfe.data import demo_corpus
from analogfe.design import chip_of, load_design
from analogfe.studies.bench import Bench
threads, design = int(sys.argv[1]), load_design("nraf", {"channels": 32})
bench = Bench(demo_corpus(clips_per_class=5), jobs=threads)
with threadpoolctl.threadpool_limits(threads):
    voltages = [cell.voltages for cell in chip_of(design).dies(range(3)).cells.values()]
    for arrays in (voltages, [bench.scores(design)], bench.die_answers(design, range(3))):
        print(hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest())
"""
    one, two = (subprocess.check_output([sys.executable, "-c", code, threads], text=True).split() for threads in "12")
    assert one == two and len(one) == 3


@pytest.mark.parametrize(("training", "share"), [("nominal", 1), ("nominal", 0.75), ("per-die", 1)])
def test_no_die_hears_a_clip_twice_and_reused_frames_score_alike(corpus, monkeypatch, training, share):
    monkeypatch.setattr(bench_module, "TRAINING_BYTES", 4 * 16 * 125 * len(corpus) * share)
    played, run_batch = [], Simulator.run_batch

    def counting(self, batch, *dies):
        played.extend(batch.keys)
        return run_batch(self, batch, *dies)

    monkeypatch.setattr(Simulator, "run_batch", counting)
    design = load_design(BANK, {"classifier.training": training})
    same_level = load_design(design, {"level": design.nominal_level})  # counts as another condition, so is simulated
    bench = Bench(corpus)
    reused = [bench.answers(design), *bench.die_answers(design, [3])]
    assert len(played) == 2 * len(corpus)
    assert_array_equal(reused, [bench.answers(same_level), *bench.die_answers(same_level, [3])])
    assert len(played) >= 4 * len(corpus)


@pytest.mark.parametrize("training", ["mismatch-aware", "calibrated", "per-die"])
def test_each_training_recovers_accuracy_that_mismatch_cost(plain, corpus, training):
    cured = analogfe.evaluate(BANK, corpus, dies=4, training=training)
    assert cured.die_accuracy.mean() > plain.die_accuracy.mean() + 0.05


def test_without_variation_every_die_is_the_nominal_one(corpus):
    result = analogfe.evaluate(
        BANK, corpus, dies=2, changes={"mismatch": False, "chip_variation": False, "noise": False}
    )
    assert_array_equal(result.die_accuracy, result.accuracy)


@pytest.mark.parametrize("conditions", [{"snr": -5}, {"changes": {"level": "50 dB SPL"}}])
def test_the_classifier_is_held_unless_retraining_is_asked_for(plain, corpus, conditions):
    held, retrained = (analogfe.evaluate(BANK, corpus, retrain=r, **conditions) for r in (False, True))
    assert held.accuracy < min(plain.accuracy - 0.15, retrained.accuracy - 0.05)
    assert "held" in held.conditions and "retrained" in retrained.conditions


def test_temperature_level_and_corner_reuse_one_classifier(corpus):
    bench = Bench(corpus)
    assert bench.trained(BANK) is bench.trained(
        load_design(BANK, {"temperature": 85, "level": 60, "corner": "slow"}), 10
    )


def test_a_separate_test_set(corpus):
    other = demo_corpus(clips_per_class=5, seed=1)
    result = analogfe.evaluate(BANK, corpus, test=other, classifier=LogisticRegression())
    assert result.confusion.sum() == len(other) and result.accuracy > 0.4
    with pytest.warns(AnalogFEWarning, match="also training clips"):
        analogfe.evaluate(BANK, corpus, test=corpus.subset(slice(0, None, 9)))
    with pytest.raises(DataError, match="not in the training data"):
        analogfe.evaluate(BANK, corpus, test=relabelled(other, ["bird"] * len(other)))


def test_each_narrow_test_set_is_pointed_out(corpus):
    for seed in (1, 2):
        other = demo_corpus(clips_per_class=1, seed=seed)
        phone = Dataset.from_arrays(other.load(slice(None), 8000), other.labels, rate_hz=8000)
        with pytest.warns(AnalogFEWarning, match="sampled at 8000 Hz"):
            checked_data(BANK, corpus, phone)


def test_blame_finds_the_stage_that_was_spoilt(corpus):
    quiet = {f"{name}.{cause}": False for name in BANK.stages for cause in ("noise", "saturation", "mismatch")}
    spoilt = {"preamplifier.noise": True, "preamplifier.noise_density": "100 uV", "smoother.mismatch": True}
    losses = analogfe.evaluate(BANK, corpus, blame=True, dies=1, changes=quiet | spoilt).blame.losses
    assert set(losses) == {"preamplifier", "smoother", "whole chip"}
    assert losses["preamplifier"]["noise"].low > 0.1


def test_keywords_get_a_false_reject_rate(corpus):
    strict, lax = (analogfe.evaluate(BANK, corpus, keywords="speech", false_accept=r).keywords for r in (0.05, 0.4))
    assert strict.false_accept.value < 0.1 < lax.false_accept.value
    assert lax.false_reject.value <= strict.false_reject.value


def test_training_memory_is_bounded(plain, corpus, monkeypatch):
    monkeypatch.setattr(bench_module, "TRAINING_BYTES", 4 * 16 * 125 * 60)
    result = analogfe.evaluate(BANK, corpus)
    assert "random 75.0 %" in result.conditions
    assert result.confusion.sum() == len(corpus) and result.accuracy > plain.accuracy - 0.2


def test_an_overdriven_input_is_named(corpus):
    with pytest.warns(AnalogFEWarning, match="preamplifier: its input is overdriven"):
        assert analogfe.evaluate(BANK, corpus, changes={"nominal_level": 100}).problems


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"dies": 10**7}, "limit"),
        ({"dies": 2, "min_accuracy": 70}, "fraction"),
        ({"min_accuracy": 0.7}, "needs dies"),
        ({"classifier": "gmm-allframes"}, "Did you mean 'gmm-all-frames'"),
        ({"training": "perdie"}, "Did you mean 'per-die'"),
        ({"keywords": "all"}, "every class"),
        ({"device": "gpu"}, "unknown device"),
        ({"jobs": 0}, "jobs"),
    ],
)
def test_bad_options_are_refused(corpus, options, words):
    with pytest.raises(ConfigError, match=words):
        analogfe.evaluate(BANK, corpus, **options)
