"""Folders and tables as corpora and people lay them out. Every clip of class `hum` has an even number."""

import json
import os
import sys

import numpy as np
import pytest

from analogfe.data import open_dataset, read_audio, write_dataset
from analogfe.errors import AnalogFEWarning, ConfigError, DataError

pytestmark = pytest.mark.filterwarnings("error::analogfe.errors.AnalogFEWarning")

CLIPS = [(k, "beep" if k % 2 else "hum") for k in range(12)]


def part(k, train="train", test="test"):
    return train if k < 8 else test


def fold(k):
    return k // 4 + 1


@pytest.fixture
def lay_out(tmp_path, save):
    """Save the clips at `place(k, label)`, and each table of `{name: (header, row(k, label))}`."""

    def lay_out(place, tables=None):
        for k, label in CLIPS:
            save(tmp_path / "corpus" / f"{place(k, label)}{k}.wav")
        for name, (header, row) in (tables or {}).items():
            lines = [header, *(row(k, label) for k, label in CLIPS)]
            (tmp_path / "corpus" / name).parent.mkdir(exist_ok=True)
            (tmp_path / "corpus" / name).write_text("\n".join(filter(None, lines)))
        return tmp_path / "corpus"

    return lay_out


def by_number(data, column):
    """A column in the order of CLIPS, whose labels it checks."""
    numbers = [int(clip.path.stem) for clip in data.clips]
    assert sorted(zip(numbers, data.labels.tolist(), strict=True)) == CLIPS
    return None if column is None else column[np.argsort(numbers)].tolist()


def rows_of(name):
    return lambda k, label: f"{k}.wav,{label}" if part(k) == name else ""


SPLITS = {
    "parts": (lambda k, label: f"{part(k)}/{label}/", None),
    "longer names": (lambda k, label: f"{part(k, 'Training set', 'testData')}/{label}/", None),
    "qualified names": (lambda k, label: f"{part(k, 'train-clean-100', 'test-other')}/{label}/", None),
    "development": (lambda k, label: f"{part(k, 'development', 'evaluation')}/{label}/", None),
    "parts within classes": (lambda k, label: f"{label}/{part(k)}/", None),
    "wrapped": (lambda k, label: f"data/{part(k)}/{label}/", {"results/notes.txt": ("mine", lambda *_: "")}),
    "beside results": (lambda k, label: f"{part(k)}/{label}/", {"results/a.csv": ("path,label", rows_of("test"))}),
    "a table in each": (
        lambda k, label: f"{part(k)}/",
        {f"{name}/metadata.csv": ("file_name,label", rows_of(name)) for name in ("train", "test")},
    ),
    "a table for each": (lambda *_: "", {f"{name}.csv": ("path,label", rows_of(name)) for name in ("train", "test")}),
    "one table over both": (
        lambda k, label: f"data/{part(k)}/",
        {"metadata.csv": ("file_name,label", lambda k, label: f"data/{part(k)}/{k}.wav,{label}")},
    ),
    **{
        f"a column named {heading}": (
            lambda *_: "",
            {"clips.csv": (f"path,label,{heading}", lambda k, label, n=names: f"{k}.wav,{label},{part(k, *n)}")},
        )
        for heading, names in (("fold", ("train_set", "test_set")), ("split", ("train-a", "TestB")), ("usage", ()))
    },
}


@pytest.mark.parametrize("layout", SPLITS)
def test_a_split_is_never_taken_for_classes(lay_out, layout):
    data = open_dataset(lay_out(*SPLITS[layout]))
    assert by_number(data, data.folds) == [part(k) for k, _ in CLIPS]
    assert "(8 to train, 4 to test)" in data.describe()


def test_audio_beside_a_split_is_no_class(lay_out, save):
    folder = lay_out(*SPLITS["parts"])
    save(folder / "noise" / "fan.wav")
    with pytest.warns(AnalogFEWarning, match=r"left out 1 file outside test, train: noise/fan\.wav"):
        assert open_dataset(folder).classes == ("beep", "hum")


@pytest.mark.parametrize("names", [("bus", "train"), ("test_tone", "train_station")])
@pytest.mark.parametrize("has_parts", [False, True])
def test_a_class_may_be_a_train(lay_out, names, has_parts):
    has_parts &= "bus" in names
    data = open_dataset(lay_out(lambda k, _: f"{names[k % 2]}/{part(k)}/" if has_parts else f"{names[k % 2]}/"))
    assert (data.classes, data.folds is not None) == (names, has_parts)


def test_fold_folders_are_folds(lay_out):
    data = open_dataset(lay_out(lambda k, label: f"Fold_0{fold(k)}/{label}/"))
    assert by_number(data, data.folds) == [str(fold(k)) for k, _ in CLIPS]


@pytest.mark.parametrize("place", ["", "audio", "metadata/UrbanSound8K.csv"])
def test_urbansound(lay_out, place):
    """Its times refer to recordings that it does not include, and its paths leave out the folders."""
    header = "slice_file_name,fsID,start,end,salience,fold,classID,class"
    table = header, lambda k, label: f"{k}.wav,{k // 2},58.5,62.5,1,{fold(k)},{k % 2},{label}"
    data = open_dataset(lay_out(lambda k, _: f"audio/fold{fold(k)}/", {"metadata/UrbanSound8K.csv": table}) / place)
    assert by_number(data, data.folds) == [str(fold(k)) for k, _ in CLIPS]
    assert by_number(data, data.groups) == [str(k // 2) for k, _ in CLIPS]
    assert data.describe().partition(": ")[2] == (
        "2 classes (beep, hum) from column 'class'; 12 clips; the 3 given folds from column 'fold'; "
        "6 groups from column 'fsID'."
    )


@pytest.mark.parametrize("place", ["", "audio", "evaluation_setup/fold1_train.csv"])
def test_dcase_scenes(lay_out, place):
    table = "filename\tscene_label\tidentifier\tsource_label", lambda k, c: f"audio/{k}.wav\t{c}\tplace{k // 2}\ta"
    folder = lay_out(lambda *_: "audio/", {"meta.csv": table, "evaluation_setup/fold1_train.csv": table})
    data = open_dataset(folder / place)
    assert by_number(data, data.groups) == [f"place{k // 2}" for k, _ in CLIPS]


@pytest.mark.parametrize(
    "record",
    [
        lambda path, label: {"file_name": path, "label": label, "tags": [1, 2], "note": None},
        lambda path, label: {"audio": {"path": path}, "labels": [label]},
        lambda path, label: {"fname": path.rpartition("/")[2].removesuffix(".wav"), "class": label, "duration": 9},
    ],
)
def test_json_lines_outrank_folders(lay_out, record):
    table = "", lambda k, label: json.dumps(record(f"batch{k // 6}/{k}.wav", label))
    data = open_dataset(lay_out(lambda k, _: f"batch{k // 6}/", {"metadata.jsonl": table}))
    assert by_number(data, data.folds) is None


def test_batches_with_their_own_tables_are_joined(lay_out):
    tables = {f"{batch}/metadata.csv": ("path,label", rows_of(name)) for batch, name in (("a", "train"), ("b", "test"))}
    data = open_dataset(lay_out(lambda k, _: f"{part(k, 'a', 'b')}/", tables))
    assert by_number(data, data.folds) is None


def batches(k, label):
    return f"b{k % 3}/"


def in_batches(k, label):
    return f"b{k % 3}/{k}.wav,{label}"


def test_tables_in_text_and_json_files_outrank_folders(lay_out):
    folder = lay_out(batches, {"labels.txt": ("filename,label", in_batches)})
    by_number(open_dataset(folder), None)
    (folder / "labels.txt").write_text("beep\nhum\n")
    rows = [dict(zip(("file", "label"), in_batches(*clip).split(","), strict=True)) for clip in CLIPS]
    (folder / "metadata.json").write_text(json.dumps(rows, indent=1))
    by_number(open_dataset(folder), None)


@pytest.mark.parametrize("row", [lambda k, c: f"{c}/{k}.wav", lambda k, c: f"{k}.wav,{c.upper()},mic{k % 3}"])
def test_a_list_that_agrees_with_the_folders_is_no_rival(lay_out, row):
    by_number(open_dataset(lay_out(lambda k, label: f"{label}/", {"notes.txt": ("", row)})), None)


@pytest.mark.parametrize("times", ["event_onset,event_offset", "t_start,t_end", "tmin,tmax"])
def test_other_spellings_of_a_span(lay_out, times):
    data = open_dataset(lay_out(*table_of(f"path,label,{times}", lambda k, label: f"{k}.wav,{label},0.001,0.003")))
    assert data.durations_s == pytest.approx(0.002)


def test_a_dataset_is_written_whole_or_not_at_all(lay_out, tmp_path, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    data = open_dataset(lay_out(lambda k, label: f"{label}/"))
    monkeypatch.setenv("HOME", str(tmp_path))
    with monkeypatch.context() as patch, pytest.raises(OSError, match=r"cannot write .*copy: No space"):
        patch.setattr("analogfe.data.sources.write_table", full_disk)
        write_dataset(data, "~/copy")
    assert len(open_dataset(write_dataset(data, "~/copy"))) == len(data)


def table_of(header, row=lambda k, label: f"{k}.wav,{label},{k // 2},{k % 3}", name="clips.csv"):
    return lambda *_: "", {name: (header, row)}


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        ((lambda k, _: f"{part(k)}/",), "test, train are named as a split.*no classes"),
        ((lambda k, _: f"fold{fold(k)}/",), "fold1, fold2, fold3 are named as a split or folds"),
        ((lambda k, label: f"train/{label}/" if k else "noise/",), "'train' could be a class, or a part"),
        ((lambda k, label: f"fold{k // 6}/{part(k % 6 * 2)}/{label}/",), "each hold a split of their own"),
        ((lambda k, _: f"{part(k, 'a', 'b')}/", {"a/clips.csv": ("path,label", rows_of("train"))}), "b has none"),
        ((lambda k, _: f"b{k % 3}/", {"metadata.csv": ("file,bird", rows_of("test"))}), "'bird'.*columns label=NAME"),
        ((lambda k, _: f"b{k % 3}/", {"metadata.parquet": ("PAR1", lambda *_: "")}), "format is not read"),
        ((batches, {"birds.csv": ("filename,species", in_batches)}), "sorts the clips into beep, hum"),
        ((batches, {"labels.csv": ("", in_batches)}), "but their folders say otherwise"),
        ((batches, {"meta.txt": ("", in_batches)}), "but their folders say otherwise"),
        (table_of("path,label,start_frame,end_frame"), "may give spans.*start=start_frame,end=end_frame"),
        (table_of("path,label,from,to"), "'from' and 'to' may give spans"),
        (table_of("path,scene_label,event_label,x"), "'scene_label', 'event_label' could each give the label"),
        (table_of("path,label,speaker,recording"), "could each give the group. Choose one.*group=speaker"),
        (table_of("", lambda k, c: f'{{"path": "{k}.wav", "label": [1, 2]}}', "a.jsonl"), "line 1.*label is a list"),
        (table_of("", lambda k, c: f'{{"path": "{k}.wav", "label": 1}}'[: 99 - 9 * k], "a.jsonl"), "line 9: expected"),
        (table_of("path,label", lambda k, _: f"{k}.wav,{'1.0' if k else '1'}"), "labels '1' and '1.0' differ"),
    ],
)
def test_what_stays_ambiguous_is_refused(lay_out, layout, cause):
    with pytest.raises(DataError, match=cause):
        open_dataset(lay_out(*layout))


def test_a_missing_file_is_not_replaced_by_a_namesake(lay_out, save):
    folder = lay_out(*table_of("path,label,a,b"))
    (folder / "3.wav").rename(save(folder / "old" / "3.wav"))
    with pytest.raises(DataError, match=r"no such file: '3\.wav'"):
        open_dataset(folder)
    for file in folder.glob("*.wav"):
        file.rename(save(folder / "new" / file.name))
    save(folder / "new" / "3.wav")
    with pytest.raises(DataError, match=r"'3\.wav' could be new/3\.wav, old/3\.wav"):
        open_dataset(folder)


def test_the_wider_of_two_groups_is_used_and_may_be_empty(lay_out):
    row = lambda k, label: f"{k}.wav,{label},{k},{k // 4 or ''}"  # noqa: E731
    data = open_dataset(lay_out(*table_of("path,label,recording,Speaker ID", row)))
    assert by_number(data, data.groups) == ["0.wav", "1.wav", "2.wav", "3.wav", *"11112222"]


@pytest.mark.parametrize(
    "columns",
    [
        {"path": "Sound", "label": "scene", "group": "place", "fold": "label"},
        "path=sound, LABEL = Scene,group=place,fold=label",
    ],
)
def test_users_name_their_columns(lay_out, columns):
    data = open_dataset(lay_out(*table_of("Sound,scene,place,label", name="mine.csv")), columns)
    assert by_number(data, data.groups) == [str(k // 2) for k, _ in CLIPS]
    assert by_number(data, data.folds) == [str(k % 3) for k, _ in CLIPS]


def test_an_empty_name_leaves_a_role_unused(lay_out):
    table = "path,text,group", lambda k, label: f"{part(k)}/{label}/{k}.wav,words,{k // 2}"
    data = open_dataset(lay_out(SPLITS["parts"][0], {"metadata.csv": table}), "label=,group=,fold=")
    assert (by_number(data, data.folds), len(set(data.groups))) == (None, 12)


@pytest.mark.parametrize(
    ("columns", "error", "cause"),
    [
        ("scene", ConfigError, "ROLE=NAME"),
        ("scene=label", ConfigError, "unknown role 'scene'.*role comes first"),
        ("label=a,label=b", ConfigError, "twice"),
        (["label"], ConfigError, "each role's column"),
        ("label=scen", DataError, "unknown column 'scen'. Did you mean 'scene'"),
        ("label=scene,group=plase", DataError, "unknown column 'plase'. Did you mean 'place'"),
    ],
)
def test_wrong_columns_are_refused(lay_out, columns, error, cause):
    with pytest.raises(error, match=cause):
        open_dataset(lay_out(*table_of("path,scene,place,x")), columns)


def test_columns_without_a_table_are_refused(lay_out):
    for source in (lay_out(lambda _, label: f"{label}/"), "demo"):
        with pytest.raises(ConfigError, match=r"group=place, but .* has no clip table"):
            open_dataset(source, "group=place")


def test_no_file_that_may_be_audio_is_dropped_silently(lay_out, save):
    folder = lay_out(lambda _, label: f"{label}/")
    for name in ("no suffix", "take.001", "0.wav.bak", ".hidden.wav", "2.mov"):
        save(folder / "hum" / name, format="WAV")
    for name in ("voice.xyz", ".7.wav.icloud", "notes.txt", "cover.jpg", ".DS_Store", "._0.wav"):
        (folder / "hum" / name).write_bytes(b"neither audio nor of any use")
    with pytest.warns(AnalogFEWarning, match=r"left out 5 files that may be audio.*hum/\.7\.wav\.icloud"):
        data = open_dataset(folder).check()
    assert {"hum/no suffix", "hum/take.001"} < set(data.names)
    assert len(data) == 14


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such names")
def test_names_that_are_not_utf8_become_text(lay_out, tmp_path):
    folder = lay_out(lambda _, label: f"{label}/").rename(tmp_path / os.fsdecode(b"m\xefne"))
    latin = (folder / "hum").rename(folder / os.fsdecode(b"caf\xe9"))
    file = (latin / "0.wav").rename(latin / os.fsdecode(b"\xe8_nohash_0.wav"))
    data = open_dataset(folder).check()
    assert (data.classes, data.description) == (("beep", r"caf\xe9"), r"m\xefne")
    assert r"caf\xe9/\xe8_nohash_0.wav" in data.names
    assert " ".join([*data.names, *data.groups, data.describe()]).isascii()
    assert open_dataset(write_dataset(data, tmp_path / os.fsdecode(b"\xff"))).fingerprint == data.fingerprint
    file.write_bytes(b"no longer audio")
    for read in (lambda: read_audio(file, 8000), lambda: open_dataset(latin), open_dataset(folder).check):
        with pytest.raises(DataError, match=r"m\\xefne/caf\\xe9"):
            read()
