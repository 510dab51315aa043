"""Every accepted design agrees with much finer steps; the others are refused with a key to change."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from analogfe import evaluate, presets
from analogfe.blocks import KINDS
from analogfe.data import speech_like
from analogfe.design import change, chip_of, load_design
from analogfe.engine import Simulator
from analogfe.errors import AnalogFEWarning, ConfigError
from analogfe.studies.validation import SpiceComparison
from analogfe.studies.validation.step_error import TOLERANCE, legal_ranges, random_changes, step_errors, value_at

EXAMPLES = Path(__file__).parents[2] / "examples"
RATE = 16_000
FEW = {"channels": 4}


def worst_error(design, changes, die=None):
    """The worst channel's error, or None for a design that is refused."""
    try:
        return step_errors(change(design, changes), die).max()
    except ConfigError:
        return None


def test_the_presets_and_examples_hold_every_built_in_block_and_every_number_has_limits():
    examples = [load_design(EXAMPLES / f"{name}.toml") for name in ("neuron", "peak_detector")]
    designs = [*map(load_design, presets()), *examples, change(examples[1], {"frames": {"block": "voltage-adc"}})]
    built_in = {kind for kind, block in KINDS.items() if block.__module__.startswith("analogfe.")}
    assert {block.kind for design in designs for block in design.stages.values()} == built_in
    ranges = {key: limits for design in designs for key, limits in legal_ranges(design).items()}
    assert {"rectifier.capacitor", "bandpass.pair.width", "modulation.edges.2.0", "smoother.trim.bits"} < set(ranges)
    assert np.isfinite(
        [limits for key, limits in ranges.items() if ".parameters." not in key]
    ).all()  # those are a user's


@pytest.mark.parametrize("name", ["nraf", "nraf-ideal"])
def test_each_number_at_its_limits(name):
    design = load_design(name, FEW)
    # Sizes at their limits fit no process, and thousands of channels take too long; the draws below have both.
    keys = [key for key in legal_ranges(design) if not key.endswith(("width", "length", "channels"))]
    errors = {(key, end): worst_error(design, {key: value_at(design, key, end)}) for key in keys for end in (0, 1)}
    accepted = {place: error for place, error in errors.items() if error is not None}
    assert len(accepted) > len(errors) / 2
    assert {place: error for place, error in accepted.items() if not error <= TOLERANCE} == {}


@pytest.mark.parametrize(("name", "examples"), [("nraf", 25), ("mfcc-analog", 10), ("nraf-ideal", 20), ("ams", 4)])
def test_random_designs_from_the_whole_legal_range(name, examples):
    design = load_design(name, {} if name == "ams" else FEW)
    keys = st.lists(st.sampled_from(sorted(legal_ranges(design))), min_size=1, max_size=3)

    @settings(max_examples=examples)
    @given(keys, st.integers(0, 999), st.booleans())
    def agrees(chosen, seed, on_a_die):
        changes = random_changes(design, np.random.default_rng(seed), chosen)
        error = worst_error(design, changes, seed if on_a_die and not design.ideal else None)
        assume(error is not None)
        assert error <= TOLERANCE, changes

    agrees()


def test_simple_otas_stay_bounded_on_a_clip_far_louder_than_the_design_expects():
    chip = chip_of(load_design("nraf", FEW | {"bandpass.topology": "simple-ota", "process": "gf180mcu"}))
    (output,) = Simulator(chip, stage="bandpass").run([20 * speech_like(0.5, RATE)], [0])
    assert np.abs(output).max() < 1  # volts; an undamped filter grows without end


def test_a_fast_servo_oscillates_in_silence_as_in_ngspice():
    chip = chip_of(load_design("nraf", {"channels": 8, "rectifier.capacitor": "100 fF"}))
    comparison = SpiceComparison(chip)
    nudge = comparison.only("rectifier", 0, np.pad(30e-12 * np.hanning(16), (20, 700)))
    spice_a = comparison.transient("rectifier", "smoother", 0, nudge, step_s=3e-6).spice[-1]
    assert spice_a == pytest.approx(32e-12, rel=0.05, abs=0)
    (silent,) = Simulator(chip, stage="smoother").run([np.zeros(RATE // 4, np.float32)], [0])
    assert_allclose(silent[0, :, :3].mean(axis=0), spice_a, rtol=0.1)  # the higher channels add rectified noise
    assert silent.max() < 2 * spice_a  # a step that is too long sticks at 10 nA


def test_the_fastest_servo_agrees_with_finer_steps_and_still_tells_sounds_apart(corpus):
    changes = {"channels": 8, "rectifier.capacitor": "10 fF"}
    assert step_errors(load_design("nraf", changes)).max() < TOLERANCE
    with pytest.warns(AnalogFEWarning, match="its servo oscillates"):
        assert evaluate("nraf", corpus, changes=changes, classifier="lda").accuracy > 0.55  # chance is 0.25


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("nraf", {"rectifier.capacitor": "10 fF", "rectifier.servo_bias": "1 uA"}, "rectifier: .*lower servo_bias"),
        ("nraf", {"level": 110}, "bandpass: .*overdrives .*lower level"),
        ("nraf", {"bandpass.topology": "simple-ota", "bandpass.q": 1}, "bandpass: .*raise q"),
        ("nraf", {"bandpass.topology": "simple-ota", "level": 80}, "bandpass: .*overdrives .*lower level"),
        ("nraf-ideal", {"smoother.tau": "100 s"}, "smoother: .*too slow .*lower tau"),
        ("ams-ideal", {"bands.edges": [74, 74.001, 10000]}, "bands: .*too slow .*edges"),
    ],
)
def test_what_no_step_can_follow_is_refused(name, changes, message):
    with pytest.raises(ConfigError, match=message):
        Simulator(chip_of(load_design(name, changes if name == "ams-ideal" else FEW | changes)))


def test_the_longest_accepted_time_constant_keeps_its_decay():
    chip = chip_of(load_design("nraf-ideal", {"channels": 1, "bandpass.high": 200, "smoother.tau": "64 s"}))
    amps = np.where(np.arange(128 * RATE) < 64 * RATE, 1e-9, 0.0)
    out = Simulator(chip, first="smoother", stage="smoother", hop=64 * RATE).run([amps], [0])[0].ravel()
    assert_allclose(out, 1e-9 * (1 - np.exp(-1)) * np.array([1, np.exp(-1)]), rtol=0.02)


@pytest.fixture(scope="module")
def scattered():
    """Tails so small that some dies' filters are far faster than drawn."""
    tails = {"bandpass.tail.width": "1.5 um", "bandpass.tail.length": "1.8 um", "samples_per_cycle": 5.5}
    return chip_of(load_design("nraf", FEW | tails | {"bandpass.low": 2000, "bandpass.high": 2900}))


def test_a_fast_die_takes_finer_steps_whichever_dies_run_with_it(scattered):
    numbers, clips = [20, 23, 21, 1], [speech_like(0.05, RATE, seed) for seed in range(2)]
    together = Simulator(scattered, scattered.dies(numbers), stage="smoother")
    assert len(together._cohorts) > 1
    outputs = together.run(clips, [0, 1])
    for row, die in enumerate(numbers):
        alone = Simulator(scattered, scattered.dies([die]), stage="smoother").run(clips, [0, 1])
        assert_allclose(np.array(alone)[:, 0], np.array(outputs)[:, row], rtol=1e-4)
        assert step_errors(scattered.design, die).max() < TOLERANCE
    assert_array_equal(np.concatenate(list(together.stream(np.split(clips[0], [7, 300]), 0)), axis=1), outputs[0])


def test_digital_filters_keep_their_edges_and_time_constants_on_shorter_steps():
    chip = chip_of(load_design("ams-ideal", {"depth.alpha": 0.5, "start": "silence"}))
    time_s = np.arange(4410) / 22_050
    for refinement in (1, 4):
        bands = Simulator(chip, first="bands", stage="bands", refinement=refinement)
        at_the_edge = bands.run([np.sin(2 * np.pi * 10_000 * time_s)], [0])[0][0, 2000:-100, 2]
        assert at_the_edge.std() == pytest.approx(0.5, rel=0.02)  # 3 dB under the tone's 0.707
        depth = Simulator(chip, first="depth", stage="depth", hop=1, refinement=refinement)
        left = 1 - depth.run([np.ones((200, 9))], [0])[0][0, :5, 0]
        assert_allclose(left[1:] / left[:-1], 0.5, rtol=0.02)


def test_a_stage_that_rests_far_from_zero_starts_without_a_click():
    chip = chip_of(load_design("ams", {"noise": False, "compression.anchor": "10 uA"}))
    rest_v = np.tile(chip.nominal.rest["compression"], (100, 1))
    out = Simulator(chip, first="modulation", stage="modulation", hop=1, refinement=2).run([rest_v], [0])[0][0]
    assert np.abs(rest_v).min() > 0.4 and np.ptp(out[:50], axis=0).max() < 1e-5
