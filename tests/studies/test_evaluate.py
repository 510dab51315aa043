import tracemalloc
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.linear_model import LogisticRegression

import analogfe
from analogfe.data import Dataset, demo_corpus, write_dataset
from analogfe.design import Chip, chip_of, load_design, region
from analogfe.engine import Batch, Simulator
from analogfe.errors import AnalogFEWarning, ConfigError, DataError
from analogfe.experiment import Experiment, run_trial
from analogfe.experiment import playback as playback_module
from analogfe.experiment import training as training_module
from analogfe.experiment.conditions import Conditions
from analogfe.experiment.playback import Limits
from analogfe.experiment.training_audio import training_audio
from analogfe.frontends.extractor import unpadded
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


def test_blas_threads_and_jobs_change_no_bit(python, tmp_path):
    # A fresh process each, since tables and chips are cached. A rounded coefficient can tip a GMM's fit.
    code = """
import hashlib, sys, numpy as np, threadpoolctl
from analogfe.data import demo_corpus
from analogfe.design import chip_of, load_design
from analogfe.experiment import Experiment, run_trial
threads, design = int(sys.argv[1]), load_design("nraf", {"channels": 32})
experiment = Experiment(demo_corpus(clips_per_class=5), jobs=threads)
with threadpoolctl.threadpool_limits(threads):
    voltages = [cell.voltages for cell in chip_of(design).dies(range(3)).cells.values()]
    trial = run_trial(experiment, design)
    for arrays in (voltages, [trial.class_scores], [die.scores for die in trial.dies(range(3))]):
        print(hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest())
"""
    (script := tmp_path / "digests.py").write_text(code)
    one, two = (python(script, threads, cwd=tmp_path) for threads in "12")
    assert one.returncode == two.returncode == 0, one.stderr + two.stderr
    assert one.stdout == two.stdout and len(one.stdout.split()) == 3


@pytest.mark.parametrize(("training", "share"), [("nominal", 1), ("nominal", 0.75), ("per-die", 1)])
def test_no_die_hears_a_clip_twice_and_reused_frames_score_alike(corpus, monkeypatch, training, share):
    monkeypatch.setattr(training_module, "TRAINING_BYTES", 4 * 16 * 125 * len(corpus) * share)
    played, run_batch = [], Simulator.run_batch

    def counting(self, batch, *dies):
        played.extend(batch.keys)
        return run_batch(self, batch, *dies)

    monkeypatch.setattr(Simulator, "run_batch", counting)
    design = load_design(BANK, {"classifier.training": training})
    same_level = load_design(design, {"level": design.nominal_level})  # counts as another condition, so is simulated
    first = run_trial(Experiment(corpus), design)
    reused = [first.score.answers, *(die.answers for die in first.dies([3]))]
    assert len(played) == 2 * len(corpus)
    second = run_trial(first.experiment, same_level, reuse=first.trained)
    assert_array_equal(reused, [second.score.answers, *(die.answers for die in second.dies([3]))])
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
    experiment = Experiment(corpus)
    trained = run_trial(experiment, BANK).trained
    elsewhere = load_design(BANK, {"temperature": 85, "level": 60, "corner": "slow"})
    assert run_trial(experiment, elsewhere, 10, reuse=trained).trained is trained
    assert run_trial(experiment, load_design(BANK, {"bandpass.q": 2}), reuse=trained).trained is not trained


def test_a_separate_test_set(corpus):
    other = demo_corpus(clips_per_class=5, seed=1)
    result = analogfe.evaluate(BANK, corpus, test=other, classifier=LogisticRegression())
    assert result.confusion.sum() == len(other) and result.accuracy > 0.4
    assert not result.left_out
    overlapping = analogfe.evaluate(BANK, corpus, test=corpus.subset(slice(0, None, 9)))
    assert overlapping.left_out and overlapping.left_out in overlapping.conditions
    with pytest.raises(DataError, match="not in the training data"):
        analogfe.evaluate(BANK, corpus, test=relabelled(other, ["bird"] * len(other)))


def test_columns_are_for_whichever_part_has_a_table(corpus, tmp_path):
    table = write_dataset(demo_corpus(clips_per_class=1, seed=1), tmp_path) / "clips.csv"
    table.write_text(table.read_text("utf-8-sig").replace("label", "kind_of_sound", 1), "utf-8")
    assert len(checked_data(BANK, corpus, table, "label=kind_of_sound")) == len(corpus) + 4
    with pytest.raises(ConfigError, match="has no clip table"):
        checked_data(BANK, corpus, "demo", "label=kind_of_sound")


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


def test_keywords_get_a_false_reject_rate():
    corpus = demo_corpus(clips_per_class=40)  # with 20, a fold has 12 other clips, so one odd group moves the rate 10 %
    strict, lax = (analogfe.evaluate(BANK, corpus, keywords="speech", false_accept=r).keywords for r in (0.05, 0.4))
    assert strict.false_accept.value < 0.1 < lax.false_accept.value
    assert lax.false_reject.value <= strict.false_reject.value


@pytest.mark.parametrize("conditions", [{"changes": {"level": 45}}, {"changes": {"temperature": 85}}, {"snr": 0}])
def test_the_keyword_threshold_is_held(corpus, conditions):
    nominal = analogfe.evaluate("nraf-lean", corpus, keywords="speech").keywords
    held = analogfe.evaluate("nraf-lean", corpus, keywords="speech", **conditions).keywords
    assert_array_equal(held.thresholds, nominal.thresholds)


def test_a_chip_that_never_answers_the_keyword_misses_every_one(corpus):
    data = relabelled(corpus, np.where(corpus.labels == "speech", "speech", "other"))
    quiet = {"keywords": "speech", "changes": {"level": 40}}
    held, retrained = (analogfe.evaluate("nraf-lean", data, retrain=retrain, **quiet) for retrain in (False, True))
    assert "speech" not in held.predicted and held.keywords.false_reject.value == 1
    assert retrained.keywords.false_reject.value < 0.7


def test_a_separate_test_set_does_not_set_the_keyword_threshold(corpus):
    other = demo_corpus(clips_per_class=5, seed=1)
    tests = (relabelled(other, gain=gain) for gain in (1.0, 0.1))
    usual, quiet = (analogfe.evaluate("nraf-lean", corpus, test=test, keywords="speech").keywords for test in tests)
    assert_array_equal(quiet.thresholds, usual.thresholds)
    assert quiet.false_reject.value > usual.false_reject.value


def test_a_dead_front_end_has_no_yield_and_is_named(corpus):
    with pytest.warns(AnalogFEWarning, match="readout: its values are constant but for noise"):
        dead = analogfe.evaluate("nraf-lean", corpus, dies=4, changes={"level": 0})
    assert dead.chance_level == 0.25 and dead.die_yield.value == 0
    assert dead.dies.threshold == (stats.binom.isf(1e-3, 80, 0.25) + 1) / 80
    assert "not clearly above chance, which is 25.0 %. 0 of 4 mismatched dies" in dead.parts()[0]


@pytest.mark.parametrize(
    ("design", "changes", "words"),
    [
        ("nraf-lean", {"readout.floor": "10 uA"}, "readout: its values are constant in 5 of 5 channels"),
        ("nraf-lean", {"readout.decades": 0.5}, "readout: its values are clipped at full scale in 5 of 5"),
        ("ams", {"adc.full_scale": "1 pA"}, "adc: its values are clipped"),
    ],
)
def test_a_constant_or_clipped_readout_is_named(corpus, design, changes, words):
    with pytest.warns(AnalogFEWarning, match=words):
        result = analogfe.evaluate(design, corpus.subset(slice(None, None, 4)), training="nominal", changes=changes)
    assert words in str(result) and words in result.to_dict()["problems"][-1]


def test_a_sound_design_has_no_problem(plain):
    assert not plain.problems and "chance, which" not in str(plain) and "chance, balanced" not in str(plain)


def test_unequal_classes_show_balanced_accuracy_first(corpus):
    result = analogfe.evaluate("nraf-lean", relabelled(corpus, np.where(corpus.labels == "speech", "speech", "other")))
    assert result.chance_level == 0.75 and "balanced accuracy" in result.parts()[0]


def test_with_a_rare_class_good_dies_pass_and_deaf_ones_do_not(corpus):
    rare = relabelled(corpus, np.where(corpus.labels == "speech", "speech", "other"))
    alike = {"mismatch": False, "chip_variation": False, "noise": False, "classifier.training": "nominal"}
    good = analogfe.evaluate("nraf-lean", rare, dies=2, changes=alike)
    assert good.dies.threshold == pytest.approx(good.accuracy - 0.02) and good.die_yield.value == 1
    with pytest.warns(AnalogFEWarning, match="constant"):
        deaf = analogfe.evaluate("nraf-lean", rare, dies=2, changes=alike | {"level": 0})
    assert deaf.accuracy == 0.75 and deaf.die_yield.value == 0 and deaf.dies.at_chance == 2
    assert "balanced accuracy is not clearly above chance, which is 50.0 %" in deaf.parts()[0]


def test_one_die_outside_the_region_is_named_wherever_it_is_used(corpus, tmp_path):
    design = load_design("nraf-lean", {"rectifier.servo_bias": "0.3 nA"})
    with pytest.warns(AnalogFEWarning, match="more than the servo can cancel"):
        analogfe.features(design, corpus.load(0, 16_000)[0], rate_hz=16_000, die=0)
    with pytest.warns(AnalogFEWarning, match="more than the servo can cancel"):
        analogfe.netlist(design, tmp_path, die=0)


def test_an_offset_that_the_servo_cancels_does_not_take_a_die_outside():
    chip = chip_of(load_design("nraf", {"channels": 8, "process": "gf180mcu"}))
    dies = chip.dies(range(8))
    servo = dies.cells["rectifier"]
    assert servo.amps("servo_load").max() > servo.specific_a("servo_load")
    assert not any(reason.startswith("rectifier") for die in region.problems_by_die(chip, dies) for reason in die)
    strong = chip_of(load_design("nraf", {"channels": 8, "process": "gf180mcu", "rectifier.servo_bias": "60 nA"}))
    assert all("leaves weak inversion" in die[-1] for die in region.problems_by_die(strong, strong.dies(range(4))))


def test_dies_outside_the_region_are_counted_and_do_not_pass(corpus):
    design = load_design("nraf-lean", {"rectifier.servo_bias": "1.2 nA", "classifier.training": "nominal"})
    cells = chip_of(design).dies(range(16))
    offset_share = np.abs(cells.rest["inhibition"]) / cells.cells["rectifier"].amps("servo_tail")
    saturated = np.flatnonzero(offset_share.max(axis=1) > 0.9).tolist()
    figures = analogfe.evaluate(design, corpus, dies=16, min_accuracy=0.0).to_dict()
    assert 0 < len(saturated) < 16 and list(figures["die_problems"]) == list(map(str, saturated))
    assert figures["dies_outside_region"] == len(saturated) and figures["yield"] == 1 - len(saturated) / 16
    assert figures["yield_ci"][1] == 1


@pytest.mark.parametrize("training", ["nominal", "per-die"])
def test_a_die_that_cannot_be_solved_fails_alone(corpus, monkeypatch, training):
    options = {"dies": 3, "training": training, "min_accuracy": 0.1}
    sound, solve = analogfe.evaluate("nraf-lean", corpus, **options), Chip.dies

    def failing(chip, numbers, seed=0):
        if 1 in numbers:
            raise ConfigError("bandpass: the filter oscillates")
        return solve(chip, numbers, seed)

    monkeypatch.setattr(Chip, "dies", failing)
    result = analogfe.evaluate("nraf-lean", corpus, **options)
    assert result.die_accuracy == pytest.approx(sound.die_accuracy * [1, 0, 1])
    assert result.die_yield.value == 2 / 3 and "the filter oscillates" in str(result)


def test_training_memory_is_bounded(plain, corpus, monkeypatch):
    monkeypatch.setattr(training_module, "TRAINING_BYTES", 4 * 16 * 125 * 60)
    result = analogfe.evaluate(BANK, corpus)
    assert "random 75.0 %" in result.conditions
    assert result.confusion.sum() == len(corpus) and result.accuracy > plain.accuracy - 0.2


def long_clips(corpus, repeats):
    """Ten clips in two classes, of unequal lengths."""
    rows = np.flatnonzero(np.isin(corpus.labels, corpus.classes[:2]))[::4]
    clips = [np.tile(clip, repeats)[: -1 - 999 * i] for i, clip in enumerate(corpus.load(rows, 16_000))]
    return Dataset.from_arrays(clips, corpus.labels[rows], rate_hz=16_000)


@pytest.mark.parametrize(("preset", "seconds"), [("nraf-lean", 2), ("mfcc", 2), ("ams-ideal", 12)])
def test_streamed_clips_give_the_frames_of_whole_ones(corpus, preset, seconds, monkeypatch):
    monkeypatch.setattr(playback_module, "STRETCH_FRAMES", 7)
    data, design = long_clips(corpus, seconds), load_design(preset)
    experiment = Experiment(data, level_spread=3.0)
    source = experiment.extractor(design)
    playback = experiment.playback(Conditions(design, 20.0), Limits.of(source), experiment.tested)
    (rows,), stretches = playback.parts, list(playback.play(0, source))
    whole = unpadded(*source.run_batch(Batch.of([playback.clip(row) for row in rows], data.keys[rows], source.target)))
    assert len(stretches) > 2
    for row, expected in zip(rows, whole, strict=True):
        found = np.concatenate([clips[list(own).index(row)] for own, clips in stretches if row in own])
        assert found.shape == expected.shape
        assert_allclose(found[:-1], expected[:-1], rtol=1e-4, atol=1e-3)  # the last also hears what follows the clip


def test_a_clips_votes_are_the_same_in_stretches(corpus, monkeypatch):
    data = long_clips(corpus, 2)
    experiment = Experiment(data)
    trial = run_trial(experiment, BANK, 30)
    monkeypatch.setattr(playback_module, "STRETCH_FRAMES", 60)
    trained = replace(trial.trained, limits=Limits.of(experiment.extractor(BANK)))
    whole, in_stretches = trial.class_scores, run_trial(experiment, BANK, 30, reuse=trained).class_scores
    assert not np.array_equal(in_stretches, whole)
    assert_allclose(in_stretches, whole, atol=0.015)  # each stretch adds up to half a vote to break ties


def test_memory_does_not_grow_with_the_clips_length(corpus, monkeypatch):
    monkeypatch.setattr(training_module, "TRAINING_BYTES", 3e6)
    monkeypatch.setattr(playback_module, "STRETCH_FRAMES", 2048)
    design, peaks = load_design(BANK, {"readout.frame": "0.5 ms"}), []
    for repeats in (4, 4, 40):  # the first run also loads the kernels
        experiment = Experiment(long_clips(corpus, repeats), jobs=1)
        tracemalloc.start()
        trial = run_trial(experiment, design)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.3 * peaks[1] and len(trial.score.answers) == 10
    audio = trial.trained.audio
    assert audio.longest_s * len(audio.rows) * 2000 * 16 * 4 == pytest.approx(3e6, rel=0.11)
    assert f"the first {audio.longest_s:.3g} s of a random {100 * len(audio.rows) / 10:.1f} %" in audio.sentence()


@given(st.lists(st.floats(0.5, 600), min_size=10, max_size=30), st.floats(20, 5000))
def test_the_training_audio_fits_and_every_fold_keeps_every_class(durations_s, most_s):
    count = len(durations_s)
    labels, keys = np.array(["a", "b"] * count)[:count], np.arange(count, dtype=np.uint64)
    data = SimpleNamespace(durations_s=np.array(durations_s), labels=labels, classes=("a", "b"), keys=keys)
    splits = [(np.flatnonzero(keys % 5 != fold), np.flatnonzero(keys % 5 == fold)) for fold in range(5)]
    audio = training_audio(data, splits, most_s, seed=0)
    kept_s = np.minimum(data.durations_s[audio.rows], audio.longest_s).sum()
    assert kept_s <= 1.1001 * most_s and audio.share == pytest.approx(kept_s / sum(durations_s))
    assert (audio.share == 1) == (sum(durations_s) <= most_s) or sum(durations_s) < 1.1 * most_s
    assert all(set(labels[np.intersect1d(train, audio.rows)]) == {"a", "b"} for train, _ in splits)


def test_an_overdriven_input_is_named(corpus):
    with pytest.warns(AnalogFEWarning, match="preamplifier: its input is overdriven"):
        assert analogfe.evaluate(BANK, corpus, changes={"nominal_level": 90}).problems


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"dies": 10**7}, "limit"),
        ({"dies": 2, "min_accuracy": 70}, "fraction"),
        ({"min_accuracy": 0.7}, "needs dies"),
        ({"classifier": "gmm-allframes"}, "Did you mean 'gmm-all-frames'"),
        ({"training": "perdie"}, "Did you mean 'per-die'"),
        ({"false_accept": 0.1}, "needs some, as in --keywords"),
        ({"retrain": True}, "retrain has no effect"),
        ({"classifier": "lda", "changes": {"classifier.name": "gmm-stacked"}}, "only one of them"),
        ({"training": "per-die", "changes": {"Classifier": {"training": "nominal"}}}, "only one of them"),
        ({"classifier": "lda", "changes": {"classifier.components": 2}}, "components has no effect"),
        ({"classifier": LogisticRegression(), "changes": {"classifier.window": 1}}, "window has no effect"),
        ({"changes": {"readout.frame": "1.5 s"}}, "longer than 80 of the 80 clips"),
        ({"keywords": "all"}, "every class"),
        ({"device": "gpu"}, "unknown device"),
        ({"jobs": 0}, "jobs"),
    ],
)
def test_bad_options_are_refused(corpus, options, words):
    with pytest.raises(ConfigError, match=words):
        analogfe.evaluate(BANK, corpus, **options)
