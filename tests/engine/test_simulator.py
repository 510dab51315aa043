import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal

from analogfe.blocks import fastmath
from analogfe.data import speech_like
from analogfe.design import chip_of, load_design
from analogfe.engine import Simulator

RATE = 16_000


def simulator(name="nraf", changes=None, dies=None, **options):
    chip = chip_of(load_design(name, {"channels": 12, **(changes or {})}))
    return Simulator(chip, chip.dies(dies) if dies else None, **options)


def noise(count, seed=0):
    return 0.05 * np.random.default_rng(seed).standard_normal(count, dtype=np.float32)


@pytest.fixture(scope="module")
def two_dies():
    return simulator(dies=[0, 1], stage="smoother")


def test_the_ideal_chain_is_the_papers_mathematics():
    audio, up = speech_like(0.4, RATE), 32
    design = load_design("nraf-ideal", {"channels": 24})
    ours = Simulator(chip_of(design), stage="smoother").run([audio], [0])[0][0]
    volts = signal.resample_poly(audio.astype(float), up, 1, window=("kaiser", 9)) * 0.252
    centres = 2 * np.pi * np.geomspace(180, 7246, 25)
    bank = [signal.lfilter(*signal.bilinear([w / 4, 0], [1, w / 4, w * w], RATE * up), volts) for w in centres]
    rectified = np.maximum(-np.diff(20e-9 * np.tanh(np.array(bank) / 0.08), axis=0), 0)
    pole = np.exp(-1 / (8e-3 * RATE * up))
    expected = signal.lfilter([1 - pole], [1, -pole], rectified)[:, 127 * up :: 128 * up].T
    assert (np.linalg.norm(ours - expected, axis=0) / np.linalg.norm(expected, axis=0)).max() < 0.05


def test_the_circuit_with_everything_off_is_the_ideal_chain():
    off = dict.fromkeys(["noise", "mismatch", "saturation", "parasitics"], False)
    clips = [noise(4000)]
    assert_allclose(simulator(changes=off).run(clips, [0])[0], simulator("nraf-ideal").run(clips, [0])[0], atol=1e-4)


@settings(max_examples=12)
@given(st.integers(1, 9000), st.lists(st.integers(0, 9000), max_size=6))
def test_chunked_input_equals_whole_input(two_dies, length, cuts):
    audio = noise(length)
    chunked = np.concatenate(list(two_dies.stream(np.split(audio, sorted(cuts)), 5)), axis=1)
    assert_array_equal(chunked, two_dies.run([audio], [5])[0])


def test_threads_that_share_a_run_change_nothing(two_dies):
    shared = simulator(dies=[0, 1], stage="smoother", threads=3)
    assert_array_equal(shared.run([noise(20_000)], [5])[0], two_dies.run([noise(20_000)], [5])[0])


@settings(max_examples=8)
@given(st.lists(st.integers(1, 5000), min_size=2, max_size=9))
def test_a_clip_does_not_depend_on_its_batch(two_dies, lengths):
    clips = [noise(length, seed) for seed, length in enumerate(lengths)]
    for key, together in enumerate(two_dies.run(clips, range(len(clips)))):
        assert_array_equal(together, two_dies.run([clips[key]], [key])[0])


@pytest.mark.parametrize("distance", [1, 3])
@pytest.mark.parametrize("count", [16, 37, 128, 150])
def test_lanes_are_right_however_the_jobs_fill_the_tiles(count, distance):
    chip = simulator(changes={"inhibition.distance": distance, "start": "sounding"}, dies=[0])
    clips = [noise(700 - 3 * seed, seed) for seed in range(count)]
    together = chip.run(clips, range(count))
    for key in (0, count // 2, count - 1):
        assert_array_equal(together[key], chip.run([clips[key]], [key])[0])


@pytest.mark.parametrize("steps", [2, 4, 8, 16])
def test_oversampling_interpolates_a_tone(steps):
    changes = {"channels": 1, "bandpass.low": 5000, "bandpass.high": 5001, "samples_per_cycle": 3.1 * steps}
    bank = simulator("nraf-ideal", changes, first="bandpass", stage="bandpass")
    assert bank.passes[0].groups[0].oversampling == steps
    times = np.arange(2000) / RATE
    heard = bank.run([np.sin(2 * np.pi * 5000 * times)], [0])[0][0, :, 0]
    at_the_steps_end = np.sin(2 * np.pi * 5000 * (times + 0.5 / steps / RATE))
    assert_allclose(heard[200:-50], at_the_steps_end[200:-50], atol=0.1 / steps)


def test_noise_follows_its_seed_the_clip_and_the_die(two_dies):
    silence = [np.zeros(2000, np.float32)] * 2
    first, other_clip = two_dies.run(silence, [1, 2])
    assert_allclose(simulator(dies=[1], stage="smoother").run(silence, [1, 2])[0][0], first[1], rtol=1e-5)
    other_seed = simulator(dies=[0, 1], stage="smoother", noise_seed=1).run(silence, [1, 2])[0]
    assert min(np.abs(other / first - 1).mean() for other in (other_clip, other_seed)) > 0.01


def test_clips_start_from_the_settled_die(two_dies):
    frames = two_dies.run([np.zeros(8000, np.float32)], [1])[0]
    assert frames[:, 0].mean() == pytest.approx(frames[:, 20:].mean(), rel=0.1, abs=0)
    assert frames.mean() > 12e-12  # rectified noise lifts it above the 10 pA rest


@pytest.mark.parametrize("sample_rate", [16_000, 64_000])
def test_filter_noise_is_the_closed_forms_at_any_rate_and_is_independent_between_channels(sample_rate):
    changes = {"channels": 12, "sample_rate": sample_rate, "preamplifier.noise": False}
    chip = chip_of(load_design("nraf", changes))
    volts = Simulator(chip, stage="bandpass").run([np.zeros(8 * sample_rate, np.float32)], [0])[0][0]
    expected, _ = chip.stages["bandpass"].behaviour.noise_and_peak(chip.nominal.figures["bandpass"])
    assert_allclose(volts.std(axis=0), expected[0], rtol=0.08)
    assert np.abs(np.corrcoef(volts.T) - np.eye(13)).max() < 0.1


def test_only_high_channels_are_oversampled():
    groups = simulator(changes={"channels": 128}).passes[1].groups
    assert [group.oversampling for group in groups] == [1, 2, 4]
    assert groups[0].count > 64


def test_neighbours_are_right_across_tiles_and_rates():
    changes, clips = {"channels": 150, "inhibition.distance": 5}, [speech_like(0.2, RATE, seed) for seed in range(3)]
    changes["samples_per_cycle"] = 4
    changes["sample_rate"] = 48_000  # one rate for all, so that the taps can be subtracted
    before, after = (
        simulator("nraf-ideal", changes, stage=s).run(clips, range(3)) for s in ("compressor", "inhibition")
    )
    for x, y in zip(before, after, strict=True):
        assert_allclose(y, x[..., :-5] - x[..., 5:], atol=1e-13)


def test_fast_functions_are_as_close_as_they_say():
    x = np.linspace(-9, 9, 2001, dtype=np.float32)
    assert_allclose([fastmath.tanh(v) for v in x], np.tanh(x), rtol=1.5e-3)
    assert_allclose([fastmath.exp2(v) for v in x], np.exp2(x), rtol=5e-6)
    assert_allclose([fastmath.log2(v) for v in np.exp2(x)], x, atol=5e-6)
    assert_allclose([fastmath.rough_log2(v) for v in np.exp2(x)], x, atol=1e-3)
    assert_allclose([fastmath.rough_sqrt(v) for v in np.exp2(x) * np.sign(x + 0.1)], np.exp2(x / 2), rtol=0.04)
    assert_array_equal([fastmath.floor(v) for v in x], np.floor(x))
