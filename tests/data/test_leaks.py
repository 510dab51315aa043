import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analogfe.data import Dataset, demo_corpus, open_dataset
from analogfe.data.dataset import as_train_and_test
from analogfe.errors import AnalogFEWarning, DataError

pytestmark = pytest.mark.filterwarnings("error::analogfe.errors.AnalogFEWarning")


def of_sounds(sounds, labels, **columns):
    """Clips with equal numbers in `sounds` are identical, and sound 0 is silence."""
    return Dataset.from_arrays([[0.0, sound / 1000] for sound in sounds], labels, rate_hz=8000, **columns)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 10**6), st.sampled_from([None, ["1", "2", "3"], ["train", "train", "validation", "test"]]))
def test_training_holds_every_clip_but_those_of_tested_groups_and_audio(seed, fold_names):
    rng = np.random.default_rng(seed)
    sounds, groups = rng.integers(0, 120, 80), rng.integers(0, 120, 80)
    folds = fold_names and rng.choice(fold_names, 80)
    data = of_sounds(sounds, rng.choice(["a", "b"], 80), groups=groups, folds=folds)
    anything_left_out = False
    for is_holdout, (train, test) in [
        *((False, split) for split in data.splits(seed)),
        (True, data.holdout(0.3, seed)),
    ]:
        offered = set(range(80)) - set(test)
        if fold_names and "validation" in fold_names and not is_holdout:
            offered -= set(np.flatnonzero(folds == "validation"))
        tested_sounds = set(sounds[test]) - {0}
        clean = {row for row in offered if groups[row] not in groups[test] and sounds[row] not in tested_sounds}
        assert set(train) == clean
        if is_holdout:
            assert bool(data.left_out(seed, holdout=0.3)) == (clean != offered)
        else:
            anything_left_out |= clean != offered
    assert bool(data.left_out(seed)) == anything_left_out


def test_what_was_left_out_is_said():
    train = of_sounds([1, 2, 3, 4, 5, 6], "ababab", groups=["Ann", "bo", "cy", "cy", "di", "di"], description="A")
    test = of_sounds([7, 2], "ab", groups=["ann", "eve"], description="B")
    both = as_train_and_test(train, test)
    assert both.splits()[0][0].tolist() == [2, 3, 4, 5]
    assert both.left_out() == (
        "Left out of training: 1 clip of 1 tested group (Ann) and 1 clip with tested audio (clip 1)."
    )
    assert both.describe() == (
        "B (trained on A): 2 classes (a, b); 8 clips; the given train/test split (4 to train, 2 to test); 6 groups. "
        + both.left_out()
    )


def test_equal_numbers_are_one_group_with_a_word_of_doubt():
    train = of_sounds([1, 2, 3, 4], "abab", groups=[1, 1, 2, 2])
    both = as_train_and_test(train, of_sounds([5, 6], "ab", groups=[1.0, 3.0]))
    assert both.splits()[0][0].tolist() == [2, 3]
    assert "for different sources, rename" in both.left_out()


def test_demo_corpora_of_two_seeds_share_no_group():
    assert as_train_and_test(demo_corpus(1), demo_corpus(1, seed=1)).left_out() == ""


def test_a_class_with_nothing_left_is_refused():
    train = of_sounds([1, 2, 3], "aab", groups="xyz")
    with pytest.raises(DataError, match=r"class 'b' has nothing to train on.*1 tested group \(z\).*rename"):
        as_train_and_test(train, of_sounds([4], "a", groups="z")).splits()
    with pytest.raises(DataError, match=r"class 'a', 'b' has nothing to train on.*3 clips with tested audio"):
        as_train_and_test(train, of_sounds([1, 2, 3], "aab")).splits()


def test_a_class_of_digital_silence_can_be_trained():
    data = of_sounds([0] * 5 + [1, 2, 3, 4, 5], ["silence"] * 5 + ["word"] * 5)
    assert ([len(train) for train, _ in data.splits()], data.left_out()) == ([8] * 5, "")


def test_groups_in_several_folds_can_be_found_without_reading_audio():
    with pytest.warns(AnalogFEWarning, match="group 'x' spans several folds"):
        of_sounds([1, 2, 3, 4], "abab", groups="xyxz", folds="1122").check_groups()


@pytest.mark.parametrize("in_memory", [False, True])
def test_namesakes_in_two_folders_are_strangers_but_speakers_and_copies_are_not(tmp_path, save, in_memory):
    for name in ("a/1", "a/2", "b/1", "b/2", "b/ann_nohash_0"):
        save(tmp_path / "one" / f"{name}.wav")
    for name in ("a/1", "b/1", "a/ann_nohash_5"):
        save(tmp_path / "two" / f"{name}.wav")
    shutil.copy(tmp_path / "one" / "a" / "2.wav", tmp_path / "two" / "a" / "renamed.wav")
    halves = [open_dataset(tmp_path / name) for name in ("one", "two")]
    both = as_train_and_test(*(half.in_memory(8000) if in_memory else half for half in halves))
    assert both.names[both.splits()[0][0]].tolist() == ["a/1.wav", "b/1.wav", "b/2.wav"]


def test_speakers_in_file_names_group_a_table_too(tmp_path, save):
    names = [save(tmp_path / f"{speaker}_nohash_{take}.wav").name for speaker in ("ann", "bo") for take in range(2)]
    (tmp_path / "clips.csv").write_text("\n".join(["path,label", *(f"{name},yes" for name in names)]))
    assert open_dataset(tmp_path).groups.tolist() == ["ann", "ann", "bo", "bo"]
