import struct
import tracemalloc
import wave

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import periodogram

from analogfe.data import add_white_noise, as_clip, check_audio, clip_key, read_audio, stream_audio, stream_key
from analogfe.errors import AnalogFEWarning, ConfigError, DataError

pytestmark = pytest.mark.filterwarnings("error::analogfe.errors.AnalogFEWarning")


def tone(rate_hz, duration_s=1.0, frequency_hz=1000, amplitude=0.25):
    return amplitude * np.sin(2 * np.pi * frequency_hz * np.arange(round(duration_s * rate_hz)) / rate_hz)


@pytest.mark.parametrize(
    ("name", "container", "encoding", "rate_hz", "channels", "error"),
    [
        ("a.wav", "WAV", "PCM_U8", 8000, 1, 0.01),
        ("a.wav", "WAV", "ULAW", 8000, 1, 0.01),
        ("A.WAV", "WAV", "PCM_16", 16000, 1, 1e-4),
        ("a.wav", "WAVEX", "PCM_24", 48000, 1, 1e-4),
        ("a.wav", "WAVEX", "PCM_32", 22050, 1, 1e-4),
        ("a.wav", "WAV", "FLOAT", 44100, 1, 1e-4),
        ("café au lait.wav", "WAV", "PCM_16", 44100, 2, 1e-4),
        ("a.aiff", "AIFF", "PCM_16", 44100, 1, 1e-4),
        ("a.flac", "FLAC", "PCM_24", 48000, 2, 1e-4),
        ("a.ogg", "OGG", "VORBIS", 44100, 1, 0.01),
        ("a.opus", "OGG", "OPUS", 48000, 1, 0.01),
        ("a.mp3", "MP3", "MPEG_LAYER_III", 44100, 2, 0.01),
    ],
)
def test_every_encoding_gives_the_same_tone(tmp_path, save, name, container, encoding, rate_hz, channels, error):
    samples = np.tile(tone(rate_hz, 3)[:, None], channels)
    clip = read_audio(save(tmp_path / name, samples, rate_hz, format=container, subtype=encoding), 16_000)
    assert clip.dtype == np.float32
    assert clip.shape == (48_000,)
    assert_allclose(clip[800:-800], tone(16_000, 3)[800:-800], atol=error)


def test_channels_are_averaged_unless_the_first_is_asked_for(tmp_path):
    with wave.open(str(tmp_path / "a.wav"), "wb") as file:
        file.setparams((2, 2, 16_000, 0, "NONE", ""))
        file.writeframes(struct.pack("<4h", 16384, 0, -32768, 16384))
    assert read_audio(tmp_path / "a.wav", 16_000).tolist() == [0.25, -0.25]
    assert read_audio(tmp_path / "a.wav", 16_000, first_channel=True).tolist() == [0.5, -1]


def test_resampling_removes_what_would_alias():
    assert np.abs(as_clip(tone(48_000, frequency_hz=9000), 48_000, 16_000)[800:-800]).max() < 1e-5


@pytest.mark.parametrize("rate_hz", [8000, 16_000, 44_100])
def test_blocks_join_to_the_whole(tmp_path, save, rate_hz):
    samples = np.random.default_rng(0).normal(0, 0.1, 150_001).astype(np.float32)
    path = save(tmp_path / "a.wav", samples, rate_hz, subtype="FLOAT")
    blocks = list(stream_audio(path, 16_000))
    assert len(blocks) > 2
    assert_array_equal(np.concatenate(blocks), read_audio(path, 16_000))
    assert_array_equal(np.concatenate(blocks), as_clip(samples, rate_hz, 16_000))


def test_a_long_file_streams_in_little_memory(tmp_path):
    with soundfile.SoundFile(tmp_path / "a.wav", "w", 8000, 1) as file:
        for _ in range(60):
            file.write(tone(8000, 10))
    tracemalloc.start()
    frames = sum(map(len, stream_audio(tmp_path / "a.wav", 16_000)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert frames == 600 * 16_000
    assert peak < 4 * frames / 10


def test_one_sample_is_still_a_clip(tmp_path, save):
    assert len(read_audio(save(tmp_path / "a.wav", [0.5], 48_000), 16_000)) == 1


@pytest.mark.parametrize("suffix", ["wav", "aiff", "au", "w64", "rf64", "flac", "ogg", "mp3"])
def test_truncated_files_are_refused(tmp_path, save, suffix):
    path = save(tmp_path / f"a.{suffix}", np.random.default_rng(0).normal(0, 0.1, 48_000))
    assert len(read_audio(path, 16_000)) == 48_000
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(DataError, match=rf"a\.{suffix}.*truncated"):
        read_audio(path, 16_000)


@pytest.mark.parametrize("placeholder", [0xFFFFFFFF, 0x7FFFFFFF, 0x7FFFF000])
def test_a_wav_written_to_a_pipe_is_not_truncated(tmp_path, save, placeholder):
    path = save(tmp_path / "a.wav", tone(16_000))
    content = bytearray(path.read_bytes())
    content[4:8] = content[40:44] = struct.pack("<I", placeholder)
    path.write_bytes(content)
    assert len(read_audio(path, 16_000)) == 16_000


def test_a_flac_written_to_a_pipe_is_read_to_its_end(tmp_path, save):
    path = save(tmp_path / "a.flac", tone(16_000))
    content = bytearray(path.read_bytes())
    content[22:26] = bytes(4)  # the sample count in STREAMINFO; zero means unknown
    path.write_bytes(content)
    assert_allclose(read_audio(path, 16_000), tone(16_000), atol=1e-4)


def test_an_mp3_without_a_length_tag_is_read_whole(tmp_path, save):
    samples = np.r_[np.random.default_rng(0).normal(0, 0.1, 100_000), np.zeros(200_000)]
    for mode in ("CONSTANT", "VARIABLE"):
        path = save(tmp_path / f"{mode}.mp3", samples, 44_100, bitrate_mode=mode, compression_level=0.5)
        assert len(read_audio(path, 44_100)) == 300_000
        content = path.read_bytes()
        path.write_bytes(content[content.index(content[:2], 50) :])  # the first frame holds the tag
        assert len(read_audio(path, 44_100)) == pytest.approx(300_000, abs=3000)


def test_bad_files_are_named_with_their_cause(tmp_path, save):
    (tmp_path / "zero.wav").touch()
    (tmp_path / "text.wav").write_text("not a sound, only some words")
    save(tmp_path / "header.wav", np.zeros(0))
    save(tmp_path / "nan.wav", [0, 0, np.nan], subtype="FLOAT")
    causes = {"zero": "empty", "header": "empty", "text": "cannot be read", "nan": "NaN.*sample 2", "no": "no such"}
    for name, cause in causes.items():
        with pytest.raises(DataError, match=rf"{name}\.wav.*{cause}"):
            read_audio(tmp_path / f"{name}.wav", 16_000)


def test_loose_files_are_checked(tmp_path, save):
    path = save(tmp_path / "phone.wav", tone(8000, 0.5), 8000)
    assert check_audio([path], 4000)[0].duration_s == 0.5
    with pytest.warns(AnalogFEWarning, match=r"7246 Hz.*8000 Hz.*phone\.wav"):
        check_audio([path], 7246)


@pytest.mark.parametrize(
    "array",
    [
        np.array([16384, -32768, 0], np.int16),
        np.array([2**30, -(2**31), 0], np.int32),
        np.array([192, 0, 128], np.uint8),
        np.array([[1, 0], [-1, -1], [0.5, -0.5]]),
        np.array([[1, -1, 0.5], [0, -1, -0.5]]),
        [0.5, -1, 0],
    ],
)
def test_arrays_are_scaled_and_mixed(array):
    assert as_clip(array, 16_000).tolist() == [0.5, -1, 0]


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        ([], "empty"),
        ([0, np.inf], "NaN or infinite"),
        ([1, 2, 3], "full scale is unknown"),
        (np.zeros(3, complex), "complex"),
        (np.zeros((50, 100)), "shape"),
        ([[0.0], [0.0, 1.0]], "unequal"),
    ],
)
def test_arrays_that_are_not_audio_are_refused(array, cause):
    with pytest.raises(DataError, match=cause):
        as_clip(array, 16_000)


def test_unscaled_floats_are_pointed_out_but_not_changed():
    with pytest.warns(AnalogFEWarning, match="full scale"):
        assert as_clip([12000.0], 16_000).tolist() == [12000]


@pytest.mark.parametrize("rate_hz", [16, 44.1, 0, float("nan"), "16k"])
def test_a_rate_not_in_hertz_is_refused(rate_hz):
    with pytest.raises(ConfigError, match="in Hz"):
        as_clip([0.0], rate_hz)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.floats(-1, 1, width=32), min_size=1), st.lists(st.integers(0, 20)))
def test_the_key_follows_the_samples_and_not_the_blocks(samples, cuts):
    key = clip_key(samples)
    assert 0 <= key < 2**64
    assert key == stream_key(np.split(np.array(samples, np.float32), sorted(cuts)))
    assert key != clip_key([*samples, 0])
    assert key != clip_key([*samples[:-1], 2])


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.sampled_from([8000, 16_000, 22_050, 48_000]), st.floats(-10, 40), st.integers(0, 99))
def test_the_snr_holds_over_8_khz_at_any_rate(rate_hz, snr_db, seed):
    clip = as_clip(tone(rate_hz) + (rate_hz > 20_000) * tone(rate_hz, frequency_hz=10_000), rate_hz)
    frequency_hz, density = periodogram(add_white_noise(clip, rate_hz, snr_db, seed) - clip, rate_hz)
    in_band = density[frequency_hz <= 8000].sum()  # the bins are 1 Hz wide
    assert 10 * np.log10(0.25**2 / 2 / in_band) == pytest.approx(snr_db, abs=0.02)
    low, high = np.array_split(density, 2)
    assert low.mean() == pytest.approx(high.mean(), rel=0.15)


def test_noise_depends_on_the_seed_and_the_clip_alone():
    def noise(clip, seed):
        return add_white_noise(clip, 16_000, 0, seed) - clip

    first, second = tone(16_000), tone(16_000, frequency_hz=500)
    before = noise(first, 0)
    assert abs(np.corrcoef(before, noise(second, 0))[0, 1]) < 0.05
    assert abs(np.corrcoef(before, noise(first, 1))[0, 1]) < 0.05
    assert_array_equal(before, noise(first, 0))
    assert not noise(np.zeros(100), 0).any()
    with pytest.raises(ConfigError, match="SNR"):
        add_white_noise(first, 16_000, float("nan"))
