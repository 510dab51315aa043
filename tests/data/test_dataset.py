import pickle
import shutil
import subprocess
import sys
import tracemalloc
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from analogfe.data import Dataset, open_dataset, write_dataset
from analogfe.errors import AnalogFEWarning, ConfigError, DataError

pytestmark = pytest.mark.filterwarnings("error::analogfe.errors.AnalogFEWarning")


def tiny(labels, **columns):
    clips = np.random.default_rng(0).normal(0, 0.1, (len(labels), 8))
    return Dataset.from_arrays(clips, labels, rate_hz=16_000, **columns)


@pytest.fixture
def folder(tmp_path, save):
    for label in ("dog bark", "café"):
        for index in range(5):
            save(tmp_path / "my sounds" / label / f"{index}.wav")
    return tmp_path / "my sounds"


def test_class_folders_with_litter_and_mixed_audio(folder, save):
    for litter in (".DS_Store", "café/._0.wav", "café/Thumbs.db", "README.txt"):
        (folder / litter).write_bytes(b"\0\5\x16\7")
    save(folder / "__MACOSX" / "café" / "0.wav")
    save(folder / "café" / "day 2" / "LONG.FLAC", np.linspace([0, 0], 0.1, 44_100), 44_100)
    (folder / "café").rename(folder / unicodedata.normalize("NFD", "café"))
    data = open_dataset(folder).check()
    assert data.classes == ("café", "dog bark")
    assert data.names[5] == "café/day 2/LONG.FLAC"
    assert data.durations_s.tolist() == [0.025] * 5 + [1] + [0.025] * 5
    assert [len(clip) for clip in data.load([5, 0], 8000)] == [8000, 200]
    assert data.folds is None
    assert open_dataset(folder.parent).fingerprint == data.fingerprint


def test_train_and_test_folders_are_a_split_and_not_classes(tmp_path, save):
    for name in ("Train/a/1", "Train/b/1", "Train/b/2", "test/a/1"):
        save(tmp_path / f"{name}.wav")
    data = open_dataset(tmp_path)
    [(train, test)] = data.splits()
    assert (data.labels[train].tolist(), data.names[test].tolist()) == (["a", "b", "b"], ["test/a/1.wav"])


def test_what_is_left_out_is_pointed_out(folder, save):
    loose = save(folder / "loose.wav")
    with pytest.warns(AnalogFEWarning, match=r"loose\.wav"):
        open_dataset(folder)
    loose.unlink()
    (folder / "cat").mkdir()
    with pytest.warns(AnalogFEWarning, match="no audio: cat"):
        open_dataset(folder)


def test_sources_that_are_not_datasets(folder):
    (folder / "empty").mkdir()
    for source, cause in [
        (folder / "absent", "no such folder"),
        (folder / "empty", "no audio files"),
        (folder / "café", "have no classes"),
        (folder / "café" / "0.wav", "one audio file"),
        ("esc50", "data get esc50"),
        ([np.zeros(3)], "from_arrays"),
    ]:
        with pytest.raises(DataError, match=cause):
            open_dataset(source)


def test_check_names_every_bad_file_at_once(folder, save):
    (folder / "café" / "0.wav").write_bytes(b"")
    save(folder / "café" / "1.wav", [np.nan], subtype="FLOAT")
    (folder / "café" / "phone.m4a").write_bytes(b"\0\0\0\x20ftypM4A " + bytes(99))
    data = open_dataset(folder)
    for _ in range(2):
        with pytest.raises(DataError, match=r"3 clips.*\n.*0\.wav.*empty.*\n.*1\.wav.*NaN.*\n.*phone\.m4a"):
            data.check()


def test_silent_clips_are_pointed_out_once(folder, save):
    save(folder / "café" / "0.wav", np.zeros(99))
    with pytest.warns(AnalogFEWarning) as caught:
        open_dataset(folder).check().check().in_memory(8000).check()
    [silent] = (str(warning.message) for warning in caught)
    assert "silent clip: café/0.wav" in silent


@pytest.mark.parametrize(("narrow", "by_class"), [(["café"], True), (["café", "dog bark"], False)])
def test_narrow_audio_is_pointed_out_once(folder, save, narrow, by_class):
    for label in narrow:
        save(folder / label / "0.wav", rate_hz=8000)
    data = open_dataset(folder).in_memory(16_000)
    data.check_bandwidth(4000)
    with pytest.warns(AnalogFEWarning, match=r"7246 Hz.*8000 Hz") as caught:
        data.check_bandwidth(7246)
    assert ("differs by class (lower in 'café')" in str(caught[0].message)) == by_class
    data.subset([0, 5]).check_bandwidth(7000)


def test_files_are_not_kept_in_memory(tmp_path, save):
    for index in range(100):
        save(tmp_path / "ab"[index % 2] / f"{index}.wav", np.linspace(0, (index + 1) / 200, 16_000))
    tiny("ab").check()  # so that imports are not counted
    tracemalloc.start()
    data = open_dataset(tmp_path).check()
    assert len(data.fingerprint) == 16
    assert sum(len(data.load([index], 16_000)[0]) for index in range(100)) == 1_600_000
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * 1_600_000 / 5


def test_a_copy_in_memory_travels_without_its_files(folder):
    data = open_dataset(folder)
    with ThreadPoolExecutor(4) as pool:
        expected = list(pool.map(lambda index: data.load([index], 22_050)[0], range(10)))
    packed = [pickle.dumps(data), pickle.dumps(data.in_memory(22_050))]
    assert_array_equal(pickle.loads(packed[0]).load(range(10), 22_050), expected)
    shutil.rmtree(folder)
    copy = pickle.loads(packed[1])
    assert_array_equal(copy.load(slice(None), 22_050), expected)
    assert copy.fingerprint == data.fingerprint


def test_a_dataset_cannot_be_changed_from_outside():
    clips = np.full((2, 4), 0.5, np.float32)
    data = Dataset.from_arrays(clips, "ab", rate_hz=8000)
    clips[0] = 0
    data.load([0], 8000)[0][:] = 0
    assert data.load([0], 8000)[0].tolist() == [0.5] * 4
    with pytest.raises(ValueError, match="read-only"):
        data.labels[0] = "b"


def test_the_fingerprint_follows_content_and_not_place(folder, tmp_path, save):
    before = open_dataset(folder).fingerprint
    assert open_dataset(shutil.copytree(folder, tmp_path / "moved")).fingerprint == before
    save(folder / "café" / "0.wav")
    assert open_dataset(folder).fingerprint != before
    kinds = [tiny("aabb"), tiny("abab"), tiny("aabb", groups="wxyz"), tiny("aabb", folds="1212")]
    assert len({data.fingerprint for data in kinds}) == 4


def test_writing_and_opening_gives_the_same_dataset(tmp_path):
    labels = ["=1+1", "../up", 'a,"b"', "'-x", "é"]
    data = tiny(labels, groups=["@g", "b", "c", "d", "e"], folds=[1, 2, 1, 2, 1], synthetic=True)
    again = open_dataset(write_dataset(data, tmp_path / "out"))
    assert (again.labels.tolist(), again.fingerprint, again.synthetic) == (labels, data.fingerprint, True)
    assert ",'=1+1,'@g," in (tmp_path / "out" / "clips.csv").read_text()
    with pytest.raises(DataError, match="not an empty folder"):
        write_dataset(data, tmp_path / "out")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: tiny("ab", groups="a"), "2 clips but 1 group"),
        (lambda: tiny(["a", None]), "clip 1 has the label None"),
        (lambda: tiny("ab", folds=[1, np.nan]), "clip 1 has the fold nan"),
        (lambda: tiny([]), "no clips"),
        (lambda: Dataset.from_arrays([[0.0], [np.nan]], "ab", rate_hz=8000), "clip 1 holds NaN"),
        (lambda: tiny("aaaaaa").splits(), "two classes"),
        (lambda: tiny("aaaaabbb").splits(), "5 folds: class 'b' has 3 clips"),
        (lambda: tiny("aaaaabbbbb", groups="0123455566").splits(), "'b' has 5 clips in 2 groups"),
        (lambda: tiny("aabb", folds="1222").splits(), "'b' is too small.*fold 2"),
        (lambda: tiny("aab").holdout(), "'b' has 1 clip"),
        (lambda: tiny("ab", folds=["train", 1]).splits(), "mix 'train' with 1"),
    ],
)
def test_bad_data_gets_one_message(make, cause):
    with pytest.raises(DataError, match=cause):
        make()


def test_bad_options_are_refused():
    with pytest.raises(ConfigError, match="between 0 and 1"):
        tiny("aabb").holdout(20)
    with pytest.raises(ConfigError, match="seed"):
        tiny("ab" * 5).splits(-1)


def test_given_folds_are_used_in_order():
    data = tiny("aaabbb", folds=[10, 2.0, "01"] * 2)
    assert [test.tolist() for _, test in data.splits(7)] == [[2, 5], [1, 4], [0, 3]]
    kept, held = data.holdout(0.3)
    assert (len(set(data.folds[held])), len(data.subset(kept).splits())) == (1, 2)


def test_a_search_on_an_official_split_never_sees_the_test_part():
    data = tiny("ababab", folds=["train", "train", "val", "val", "Test", "Test"])
    assert [part.tolist() for part in data.splits()[0]] == [[0, 1], [4, 5]]
    kept, held = data.holdout()
    assert held.tolist() == [4, 5]
    assert [part.tolist() for part in data.subset(kept).splits()[0]] == [[0, 1], [2, 3]]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.lists(st.integers(1, 4), min_size=5, max_size=12), min_size=2, max_size=4), st.integers(0, 99))
def test_folds_are_stratified_keep_groups_and_ignore_order(group_sizes, seed):
    rows = [(c, f"{c}-{g}") for c, sizes in enumerate(group_sizes) for g, size in enumerate(sizes) for _ in range(size)]
    data = tiny([label for label, _ in rows], groups=[group for _, group in rows])
    shuffled = data.subset(np.random.default_rng(seed).permutation(len(data)))
    splits = data.splits(seed)
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(len(data)))
    for (train, test), (_, other) in zip(
        [*splits, data.holdout(0.3, seed)], [*shuffled.splits(seed), shuffled.holdout(0.3, seed)], strict=True
    ):
        assert len(train) + len(test) == len(data)
        assert not set(data.groups[train]) & set(data.groups[test])
        assert set(data.labels[train]) == set(data.labels[test]) == set(data.classes)
        assert set(data.names[test]) == set(shuffled.names[other])
    for label, sizes in enumerate(group_sizes):
        assert np.ptp([np.sum(data.labels[test] == str(label)) for _, test in splits]) <= max(sizes)


def test_speakers_of_every_word_are_spread_evenly():
    data = tiny(list("abc") * 20, groups=np.repeat(range(20), 3))
    assert [len(test) for _, test in data.splits()] == [12] * 5
    assert len(data.holdout(0.25)[1]) == 15
    assert data.splits(0)[0][1].tolist() != data.splits(1)[0][1].tolist()


def test_folds_of_ungrouped_arrays_ignore_their_order():
    clips, labels = np.random.default_rng(0).normal(0, 0.1, (20, 8)), np.array(list("ab" * 10))
    forward, backward = (Dataset.from_arrays(clips[::s], labels[::s], rate_hz=8000).splits() for s in (1, -1))
    assert [set(test) for _, test in forward] == [set(19 - test) for _, test in backward]


def test_opening_and_splitting_import_nothing_heavy(folder):
    script = (
        "import sys; from analogfe.data import open_dataset; open_dataset(sys.argv[1]).check().splits();"
        "print({'pandas', 'sklearn', 'scipy', 'pooch', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, folder], text=True).strip() == "set()"
