import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from analogfe.data import decoding, open_dataset, read_audio
from analogfe.data.dataset import as_train_and_test
from analogfe.errors import DataError

pytestmark = pytest.mark.filterwarnings("error::analogfe.errors.AnalogFEWarning")

RATE_HZ = 8000


@pytest.fixture
def table(tmp_path, save):
    """Write a table beside the recordings 0.wav to 5.wav, which last 3 s."""
    for k in range(6):
        save(tmp_path / f"{k}.wav", np.random.default_rng(k).normal(0, 0.1, 3 * RATE_HZ), RATE_HZ)

    def table(*lines, name="spans.csv"):
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
        return tmp_path / name

    return table


@pytest.mark.parametrize(
    ("headings", "times", "columns"),
    [
        ("start;end", "0.5;1.25", None),
        ("onset;offset", "0,5;1,25", None),
        ("Begin Time (s);End Time (s)", "5e-1;1.250", None),
        ("start_time;stop_time", "0:00.5;00:00:01,250", None),
        ("start_ms;end_ms", "500;1,250.0", None),
        ("start;end", "500 ms;１.２５ s", None),
        ("start_sample;end_sample", "4\u00a0000;10000", None),
        ("start;duration", "0.5;0.75", None),
        ("offset;duration", "0.5;0.75", None),
        ("start;end;duration", "0.5;1.25;3", None),
        ("t0;t1", "0.5;1.25", "start=t0,end=t1"),
    ],
)
def test_times_as_people_write_them(table, tmp_path, headings, times, columns):
    data = open_dataset(table(f"file;label;{headings}", f"0.wav;a;{times}"), columns)
    assert data.names.tolist() == ["0.wav@0.5-1.25s"]
    assert_array_equal(data.load([0], RATE_HZ)[0], read_audio(tmp_path / "0.wav", RATE_HZ)[4000:10_000])


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["1;0.5"], "line 2.*must end after it starts"),
        (["500;750"], "passes the end of its file, at 3 s.*in seconds"),
        (["1;3.5"], "passes the end"),
        (["1;", "0;1"], "line 2: the end is missing"),
        (["-1;1"], "the start is '-1'"),
        (["nan;1"], "the start is 'nan'"),
        (["0.5;1,250"], "'1,250', which could be thousands or a fraction"),
        (["0;1", "0.0;1.0"], "one span of '0.wav' is listed twice, on lines 2 and 3"),
    ],
)
def test_bad_times_are_refused(table, rows, cause):
    with pytest.raises(DataError, match=cause):
        open_dataset(table("file;label;start;end", *(f"0.wav;a;{row}" for row in rows)))


def test_half_a_span_is_refused_unless_whole_files_are_asked_for(table):
    path = table("file,label,onset", "0.wav,a,1")
    with pytest.raises(DataError, match="'onset' gives only one end of a span"):
        open_dataset(path)
    assert open_dataset(path, "start=,end=").durations_s.tolist() == [3]


@pytest.mark.parametrize(
    ("rows", "durations_s"),
    [(["0.wav,a,,", "1.wav,a,2,3.02"], [3, 1]), (["0.wav,a,30,33", "1.wav,a,1.5,4.5"], [3, 3])],
    ids=["no times, and a rounded end", "files that were cut already"],
)
def test_whole_files_among_spans(table, rows, durations_s):
    assert open_dataset(table("file,label,start,end", *rows)).durations_s.tolist() == durations_s


def test_a_recording_is_one_group(table):
    rows = [f"{k}.wav,{label},{start},{start + 1}" for k in range(6) for start, label in enumerate("aba")]
    data = open_dataset(table("file,label,start,end", *rows))
    for train, test in data.splits():
        assert not {data.clips[row].path for row in train} & {data.clips[row].path for row in test}
    assert (data.left_out(), "6 groups from the recordings" in data.describe()) == ("", True)


def test_a_single_recording_is_usable_but_overlapping_spans_never_leak(table):
    rows = [f"0.wav,{'ab'[k // 14]},{k / 10},{k / 10 + 0.2:.1f}" for k in range(28)]
    data = open_dataset(table("file,label,start,end", *rows))
    assert "too few to keep apart" in data.describe()
    assert data.protocol == "5 stratified folds, with spans of one recording on both sides"
    starts = np.array([clip.span[0] for clip in data.clips])
    for train, test in data.in_memory(4000).splits():
        assert train.tolist() == [row for row in range(28) if np.abs(starts[test] - starts[row]).min() >= 1600]


def test_a_tested_recording_is_not_trained_on(table):
    def spans(name, files, start):
        rows = [f"{k}.wav,{label},{start + i / 2},{start + i / 2 + 0.5}" for k in files for i, label in enumerate("ab")]
        return open_dataset(table("file,label,start,end", *rows, name=name))

    both = as_train_and_test(spans("one.csv", [0, 1], 0), spans("two.csv", [1, 2], 2))
    assert [both.clips[row].path.name for row in both.splits()[0][0]] == ["0.wav", "0.wav"]
    only_one = as_train_and_test(spans("one.csv", [0], 0), spans("two.csv", [0], 2))
    assert (len(only_one.splits()[0][0]), "too few to keep apart" in only_one.describe()) == (2, True)


@pytest.mark.parametrize("suffix", ["flac", "ogg", "mp3", "m4a", "webm"])
def test_many_spans_of_a_long_file_are_exact_and_do_not_each_decode_it(tmp_path, save, encode, monkeypatch, suffix):
    samples, path = np.random.default_rng(0).normal(0, 0.1, 60 * RATE_HZ), tmp_path / f"long.{suffix}"
    (encode if suffix in ("m4a", "webm") else save)(path, samples, RATE_HZ)
    rate_hz = decoding.read_header(path).rate_hz
    whole = read_audio(path, rate_hz)
    (tmp_path / "clips.csv").write_text(
        "file,label,start,end\n" + "".join(f"{path},a,{k},{k}.5\n" for k in range(9, 60))
    )

    decoded, open_decoder = [], decoding._decoder

    def counting_decoder(*arguments):
        decoder = open_decoder(*arguments)
        decoder.blocks = (decoded.append(len(block)) or block for block in decoder.blocks)
        return decoder

    monkeypatch.setattr(decoding, "_decoder", counting_decoder)
    data = pickle.loads(pickle.dumps(open_dataset(tmp_path).check()))
    for clip, loaded in zip(data.clips, data.load(slice(None), rate_hz), strict=True):
        assert_array_equal(loaded, whole[slice(*clip.span)])
        assert len(loaded) == rate_hz // 2
    assert sum(decoded) < 3 * len(whole)
