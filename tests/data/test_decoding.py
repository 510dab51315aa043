"""Files as recorders, phones and browsers leave them."""

import struct

import numpy as np
import pytest
import soundfile
from numpy.testing import assert_allclose, assert_array_equal

from analogfe.data import add_white_noise, as_clip, check_audio, read_audio, stream_audio
from analogfe.errors import AnalogFEWarning, DataError

pytestmark = pytest.mark.filterwarnings("error::analogfe.errors.AnalogFEWarning")


def tone(rate_hz=16_000, duration_s=1.0, frequency_hz=1000):
    return 0.25 * np.sin(2 * np.pi * frequency_hz * np.arange(round(duration_s * rate_hz)) / rate_hz)


def noise(frames, seed=0):
    return np.random.default_rng(seed).normal(0, 0.1, frames)


def with_sizes(path, overall=None, audio=None):
    content = bytearray(path.read_bytes())
    for start, size in ((4, overall), (40, audio)):
        if size is not None:
            content[start : start + 4] = struct.pack("<I", size)
    path.write_bytes(content)
    return path


RECORDINGS = {
    "phone.m4a": {"movflags": "faststart"},
    "index last.m4a": {},
    "tool.webm": {},
    "browser.webm": {"live": "1"},  # states no length
}


@pytest.mark.parametrize("name", RECORDINGS)
@pytest.mark.parametrize("channels", [1, 2])
def test_m4a_and_webm_give_the_tone_in_time(tmp_path, encode, name, channels):
    path = encode(tmp_path / name, np.tile(tone(48_000, 2, 440)[:, None], channels), 48_000, **RECORDINGS[name])
    for file in (path, path.with_suffix(".wav"), path.with_suffix(".mp3")):  # browsers' files are often misnamed
        path = path.rename(file)
        clip = read_audio(path, 16_000)
        assert (clip.dtype, len(clip)) == (np.float32, 32_000)
        assert_allclose(clip[1600:-1600], tone(16_000, 2, 440)[1600:-1600], atol=0.02)


@pytest.mark.parametrize("name", RECORDINGS)
def test_cut_or_damaged_m4a_and_webm_are_refused(tmp_path, encode, name):
    path = encode(tmp_path / name, noise(96_000), 48_000, **RECORDINGS[name])
    content = path.read_bytes()
    half = len(content) // 2
    for damaged in (
        content[:half],
        content[:half],
        content[:-200],
        content[:half] + bytes(999) + content[half + 999 :],
    ):
        path.write_bytes(damaged)
        with pytest.raises(DataError, match="truncated or damaged"):
            read_audio(path, 16_000)


def test_a_playlist_is_not_followed(tmp_path, save):
    save(tmp_path / "other.wav")
    (tmp_path / "list.m4a").write_text("ffconcat version 1.0\nfile other.wav\n")
    with pytest.raises(DataError, match="cannot be read as audio"):
        read_audio(tmp_path / "list.m4a", 16_000)


@pytest.mark.parametrize("lead_in", [0, 100])
@pytest.mark.parametrize(
    ("overall", "audio"),
    [(None, 32_044), (None, 99_999), (32_044, None), (None, 0), (36, 0), (0, 0)],
)
def test_a_whole_wav_with_wrong_sizes_gives_its_samples(tmp_path, save, overall, audio, lead_in):
    path = save(tmp_path / "a.wav", np.r_[np.zeros(lead_in), noise(16_000 - lead_in)])
    expected = soundfile.read(path, dtype="float32")[0]
    assert_array_equal(read_audio(with_sizes(path, overall, audio), 16_000), expected)


@pytest.mark.parametrize("sizes", [(32_080, 32_044), (32_072, 32_036), (32_044, 32_008)])
def test_a_wav_that_may_lack_a_few_samples_is_read_with_a_warning(tmp_path, save, sizes):
    with pytest.warns(AnalogFEWarning, match="slightly less audio"):
        assert len(read_audio(with_sizes(save(tmp_path / "a.wav", noise(16_000)), *sizes), 16_000)) == 16_000


@pytest.mark.parametrize("encoding", ["VORBIS", "OPUS"])
def test_an_ogg_that_stops_between_pages_is_read_with_a_warning(tmp_path, save, encoding):
    path = save(tmp_path / "a.ogg", noise(80_000), subtype=encoding)
    path.write_bytes(path.read_bytes().rpartition(b"OggS")[0])
    with pytest.warns(AnalogFEWarning, match="audio may be missing"):
        assert 40_000 < len(read_audio(path, 16_000)) < 80_000


@pytest.mark.parametrize(("suffix", "encoding"), [("flac", None), ("ogg", "VORBIS"), ("ogg", "OPUS"), ("mp3", None)])
def test_a_hole_is_refused(tmp_path, save, suffix, encoding):
    path = save(tmp_path / f"a.{suffix}", noise(160_000), subtype=encoding)
    content = path.read_bytes()
    starts = [len(content) // 2] if suffix == "mp3" else range(3500, len(content) - 1000, len(content) // 20)
    for start in starts:
        size = 4096 if suffix == "mp3" else 300  # an MP3 has no checksums, so only the loss of frames shows
        path.write_bytes(content[:start] + bytes(size) + content[start + size :])
        with pytest.raises(DataError, match="truncated or damaged"):
            read_audio(path, 16_000)


def test_tags_are_not_taken_for_the_audio_of_an_empty_wav(tmp_path, save):
    path = save(tmp_path / "a.wav", np.zeros(0))
    path.write_bytes(path.read_bytes() + b"LIST\x10\0\0\0INFOISFT\4\0\0\0abc\0")
    with pytest.raises(DataError, match="holds no samples"):
        read_audio(with_sizes(path, 60), 16_000)


@pytest.mark.parametrize("suffix", ["wav", "aiff", "flac", "ogg"])
@pytest.mark.parametrize("lost_bytes", [2, 8, 44, 130, 3000])
def test_no_cut_passes_silently(tmp_path, save, suffix, lost_bytes):
    path = save(tmp_path / f"a.{suffix}", noise(16_000))
    path.write_bytes(path.read_bytes()[:-lost_bytes])
    for read in (lambda: read_audio(path, 16_000), lambda: check_audio([path])):
        with pytest.raises((DataError, AnalogFEWarning), match=r"truncated|less audio than the header"):
            read()


@pytest.mark.parametrize("rest", [noise(12_000), np.r_[np.zeros(9), noise(11_991)], np.full(12_000, 0x4141 / 2**15)])
def test_audio_after_the_stated_end_is_pointed_out(tmp_path, save, rest):
    path = with_sizes(save(tmp_path / "a.wav", np.r_[noise(4000), rest]), 8036, 8000)
    with pytest.warns(AnalogFEWarning, match="data after the stated end"):
        check_audio([path])


@pytest.mark.parametrize("encoding", ["VORBIS", "OPUS"])
def test_every_link_of_a_chained_ogg_is_read(tmp_path, save, encoding):
    forms = [(tone(), 16_000), (tone(frequency_hz=500), 16_000), (np.c_[tone(48_000), tone(48_000)], 48_000)]
    links = [save(tmp_path / f"{k}.ogg", *form, subtype=encoding) for k, form in enumerate(forms)]
    contents = [link.read_bytes() for link in links]
    (tmp_path / "chain.ogg").write_bytes(b"".join(contents))
    expected = np.concatenate([read_audio(link, 16_000) for link in links])
    assert len(expected) == 48_000
    assert_array_equal(read_audio(tmp_path / "chain.ogg", 16_000), expected)
    (tmp_path / "chain.ogg").write_bytes(contents[0] + b"TAG" + bytes(125))
    assert_array_equal(read_audio(tmp_path / "chain.ogg", 16_000), expected[:16_000])
    for cut in (contents[0][:-300] + contents[1], contents[0] + contents[1][:-300]):
        (tmp_path / "chain.ogg").write_bytes(cut)
        with pytest.raises(DataError, match="truncated"):
            read_audio(tmp_path / "chain.ogg", 16_000)


def test_joined_mp3s_are_read_to_the_end_and_tags_add_nothing(tmp_path, save):
    path = save(tmp_path / "a.mp3", noise(44_100), 44_100)
    alone, content = read_audio(path, 44_100), path.read_bytes()
    path.write_bytes(content + b"APETAGEX" + bytes(9000))
    assert_array_equal(read_audio(path, 44_100), alone)
    path.write_bytes(content + b"ID3\4\0\0\0\0\0\x20" + bytes(32) + content)
    assert len(read_audio(path, 44_100)) == pytest.approx(88_200, abs=5000)


@pytest.mark.parametrize("frames", [16_000, 700_000])
@pytest.mark.parametrize("right_gain", [1, 0.6])
def test_a_side_wired_in_reverse_does_not_cancel_the_sound(tmp_path, save, frames, right_gain):
    sound = np.r_[np.zeros(frames // 2), noise(frames // 2)]
    hiss = noise((frames, 2), 1) / 100 + 0.2  # with an offset, which both sides share
    stereo = np.c_[sound, -right_gain * sound] + hiss
    path = save(tmp_path / "a.wav", stereo, subtype="FLOAT")
    for clip in (np.concatenate(list(stream_audio(path, 16_000))), as_clip(stereo, 16_000)):
        assert_allclose(clip, (1 + right_gain) / 2 * sound, atol=0.005)


def test_unrelated_channels_are_averaged():
    frames = noise((4000, 8)).astype(np.float32)
    assert_allclose(as_clip(frames, 16_000), frames.mean(axis=1), atol=1e-7)


@pytest.mark.parametrize("rate_hz", [16_000, 48_000])
def test_an_offset_is_not_signal(rate_hz):
    sound = tone(rate_hz) / 100
    added = add_white_noise(0.07 + sound, rate_hz, 10) - (0.07 + sound)
    assert 10 * np.log10(sound.var() / (added.var() * 16_000 / rate_hz)) == pytest.approx(10, abs=0.2)


def test_a_clip_of_nothing_but_an_offset_is_silent(tmp_path, save):
    with pytest.warns(AnalogFEWarning, match="1 silent clip"):
        check_audio([save(tmp_path / "a.wav", np.full(99, 0.07))])
    assert not np.ptp(add_white_noise(np.full(99, 0.07), 16_000, 10))
