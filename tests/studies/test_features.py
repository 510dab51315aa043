import os
import resource
import shutil
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
import xarray
from numpy.testing import assert_allclose, assert_array_equal
from scipy.fft import dct

import analogfe
from analogfe.data import speech_like
from analogfe.errors import AnalogFEWarning, ConfigError
from analogfe.files import shipped
from analogfe.studies import extraction
from analogfe.studies.sweeping import open_sweep

SMALL = {"channels": 8}


def wav(path, samples, rate=16_000):
    soundfile.write(path, samples, rate, subtype="FLOAT")
    return path


def test_a_tone_peaks_in_the_same_channel_at_any_rate(tmp_path):
    spectra = []
    for rate in (16_000, 22_050, 44_100, 48_000):
        tone = wav(tmp_path / f"{rate}.wav", 0.1 * np.sin(2 * np.pi * 1000 * np.arange(rate) / rate), rate)
        result = analogfe.features("nraf", tone, stage="smoother")
        spectra.append(result.values[20:].mean(axis=0))
    (peak,) = set(np.argmax(spectra, axis=1))
    assert result.frequency_hz[peak] == pytest.approx(1000, rel=0.03)
    assert np.ptp(20 * np.log10(np.max(spectra, axis=1))) < 0.5


def test_features_are_the_dct_of_the_log_spectrum():
    options = {"audio": speech_like(0.3, 16_000), "rate_hz": 16_000, "changes": SMALL}
    amps = analogfe.features("nraf-ideal", stage="smoother", **options).values
    expected = dct(np.log10(1 + amps / 10e-12), norm="ortho")
    assert_allclose(analogfe.features("nraf-ideal", **options).values, expected, atol=1e-4)


def test_every_format_holds_the_same_values_and_names_stay_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    awkward = 'é "b", 5%s.wav'
    files = [wav(name, speech_like(length_s, 16_000)) for name, length_s in (("=1+1.wav", 0.1), (awkward, 0.2))]
    result = analogfe.features("nraf", files, "f.npz", stage="smoother", die=3, changes=SMALL)
    with np.load("f.npz") as stored:
        assert_array_equal(stored["values"], result.values)
        assert (stored["frames"].tolist(), stored["format"], len(stored["frequency_hz"])) == ([12, 25], 1, 8)
    with xarray.open_dataset(result.save("f.nc")) as stored:
        assert_array_equal(stored["values"], result.values)
        time_s = stored["time_s"].values
    table = pd.read_csv(result.save("f.csv"))
    assert_array_equal(table.iloc[:, 2:].to_numpy(np.float32), result.values)
    assert_allclose(table["time_s"], time_s)
    assert time_s[[0, 11, 12]] == pytest.approx([0.008, 0.096, 0.008])
    assert table["file"].unique().tolist() == ["'=1+1.wav", awkward]
    alone = analogfe.features("nraf", files[1], stage="smoother", die=3, changes=SMALL)
    assert_array_equal(alone.values, result.per_file()[1])


@pytest.mark.filterwarnings("ignore::analogfe.errors.AnalogFEWarning")
@pytest.mark.parametrize("design", ["nraf", "mfcc", "mfcc-analog", "ams-ideal", "ams"])
def test_silence_and_clips_shorter_than_a_frame_give_finite_frames(design, tmp_path):
    files = [wav(tmp_path / "silent.wav", np.zeros(4000)), wav(tmp_path / "short.wav", np.full(10, 0.1))]
    result = analogfe.features(design, files)
    assert np.isfinite(result.values).all() and result.frames[1] == 1


@pytest.mark.parametrize("design", ["nraf", "mfcc", "ams-ideal"])
def test_a_streamed_recording_equals_a_whole_one(design, tmp_path, monkeypatch):
    path = wav(tmp_path / "long.wav", speech_like(11, 44_100), 44_100)
    changes = SMALL if design == "nraf" else None
    whole = analogfe.features(design, path, changes=changes).values
    monkeypatch.setattr(extraction, "_STREAMED_S", 1)
    assert_allclose(analogfe.features(design, path, changes=changes).values, whole, atol=1e-3)


def test_memory_beyond_the_output_does_not_grow_with_the_recording(tmp_path):
    extra = []
    for repeats in (31, 31, 310):
        path = wav(tmp_path / "long.wav", np.tile(speech_like(1, 16_000), repeats))
        tracemalloc.start()
        size = analogfe.features("nraf-ideal", path, changes=SMALL).values.nbytes
        extra.append(tracemalloc.get_traced_memory()[1] - size)
        tracemalloc.stop()
    assert extra[2] < 1.5 * extra[1]


def test_many_files_need_no_second_copy_of_the_output(tmp_path):
    path, extra, sizes = wav(tmp_path / "a.wav", speech_like(0.1, 16_000)), [], []
    for files in (1, 256, 512):
        tracemalloc.start()
        sizes.append(
            analogfe.features("nraf-ideal", [path] * files, stage="bandpass", jobs=1, changes=SMALL).values.nbytes
        )
        extra.append(tracemalloc.get_traced_memory()[1] - sizes[-1])
        tracemalloc.stop()
    assert extra[2] - extra[1] < 0.1 * (sizes[2] - sizes[1])


@pytest.mark.parametrize("average_s", [None, 0.08])
def test_streamed_and_whole_recordings_keep_their_places(tmp_path, monkeypatch, average_s):
    monkeypatch.setattr(extraction, "_STREAMED_S", 0.4)
    lengths_s = 0.3, 0.5, 0.02, 0.45, 0.25
    files = [wav(tmp_path / f"{i}.wav", speech_like(s, 22_050, i), 22_050) for i, s in enumerate(lengths_s)]
    changes = SMALL | ({"features.average": average_s} if average_s else {})
    together = analogfe.features("nraf-ideal", files, changes=changes).per_file()
    for path, found in zip(files, together, strict=True):
        expected = analogfe.features("nraf-ideal", path, changes=SMALL).values
        if average_s:
            expected = [expected[i : i + 10].mean(axis=0) for i in range(0, max(len(expected) - 9, 1), 10)]
        assert_allclose(found, expected, atol=1e-5)


def test_narrow_audio_under_a_wide_bank_is_pointed_out(tmp_path):
    with pytest.warns(AnalogFEWarning, match="phone.wav"):
        analogfe.features("nraf", wav(tmp_path / "phone.wav", speech_like(0.2, 8000), 8000), changes=SMALL)


@pytest.mark.parametrize("suffix", [".npz", ".csv", ".nc"])
def test_only_unedited_features_are_replaced_and_a_full_disk_loses_nothing(tmp_path, suffix):
    audio, output = wav(tmp_path / "a.wav", speech_like(1, 16_000)), tmp_path / f"f{suffix}"
    analogfe.features("nraf-ideal", audio, tmp_path / f"moved{suffix}", changes=SMALL)
    (tmp_path / f"moved{suffix}").rename(output)
    result = analogfe.features("nraf-ideal", audio, output, stage="bandpass", changes=SMALL)
    before, limits = output.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    for room in (0, 3000, len(before) // 2, len(before) - 1):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
        try:
            with pytest.raises(OSError, match=f"cannot write {output}: File too large"):
                result.save(output)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert output.read_bytes() == before and len(list(tmp_path.iterdir())) == 2
    output.write_bytes(before + b"\n")
    with pytest.raises(ConfigError, match="--force"):
        analogfe.features("nraf-ideal", "not even opened.wav", output)
    assert result.save(output, force=True).read_bytes() == before


def test_features_replace_no_table_sweep_or_input(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wav("a.wav", speech_like(0.1, 16_000))
    Path("clips.csv").write_text("path,label\na.wav,speech\n")
    Path("mine.toml").write_text(
        analogfe.show("nraf", changes=SMALL | {"process": shutil.copy(shipped("ngspice_models") / "c5.npz", ".")})
    )
    shutil.copy(Path(__file__).parent / "fixtures" / "sweep-format-1.nc", "old.nc")
    open_sweep("old.nc").save("sweep.nc")
    Path("audio.npz").symlink_to("a.wav")
    Path("design.csv").hardlink_to("mine.toml")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for name in ("clips.csv", "old.nc", "sweep.nc"):
        with pytest.raises(ConfigError, match="not an unedited output of `features`"):
            analogfe.features("mine.toml", "a.wav", name)
    result = analogfe.features("mine.toml", "a.wav")
    for name in ("c5.npz", "audio.npz", "design.csv"):
        with pytest.raises(ConfigError, match="that is the input"):
            analogfe.features("mine.toml", "a.wav", name, force=True)
        with pytest.raises(ConfigError, match="that is the input"):
            result.save(name, force=True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_mistakes_are_refused_before_anything_is_written(tmp_path):
    path = wav(tmp_path / "a.wav", speech_like(0.1, 16_000))
    before = path.read_bytes()
    with pytest.raises(ConfigError, match="ends in"):
        analogfe.features("nraf", path, path)
    with pytest.raises(ConfigError, match="Did you mean 'smoother'"):
        analogfe.features("nraf", path, tmp_path / "f.npz", stage="smother")
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == before


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize("output", ["f.csv", "f.nc", "f.npz"])
def test_a_file_name_that_is_not_utf_8_is_written_as_text(tmp_path, output):
    path = wav(tmp_path / "a.wav", speech_like(0.1, 16_000)).rename(tmp_path / os.fsdecode(b"caf\xe9.wav"))
    result = analogfe.features("mfcc", path, tmp_path / output)
    assert result.files[0].encode().endswith(b"caf\\xe9.wav") and result.save(tmp_path / "f.html").exists()
