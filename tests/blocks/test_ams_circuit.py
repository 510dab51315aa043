import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import signal

from analogfe.blocks import ams
from analogfe.design import Chip, change, chip_of, from_toml, load_design, region, to_toml
from analogfe.engine import Simulator
from analogfe.errors import ConfigError
from analogfe.studies.validation import SpiceComparison, block_checks, chain, linear
from analogfe.studies.validation.checks import rms

RATE = 22050


@pytest.fixture(scope="module")
def comparison():
    return SpiceComparison(chip_of(load_design("ams")))


def failures(checks):
    assert checks
    return [check for check in checks if not check.passed]


def own_checks(comparison, name, channel):
    return [
        check
        for job in block_checks(comparison.chip.stages[name].behaviour, comparison, name, channel)
        for check in job()
    ]


def modulated_noise(hertz, seed=0):
    t = np.arange(3 * RATE) / RATE
    return (
        0.1 * np.random.default_rng(seed).standard_normal(len(t)) * (1 + 0.8 * np.sin(2 * np.pi * hertz * t))
    ).astype("f")


def test_the_preset_is_inside_the_models_region_and_round_trips(comparison):
    assert region.problems(comparison.chip, peak=1.0) == []
    assert from_toml(to_toml(comparison.chip.design)) == comparison.chip.design


def test_the_envelope_has_the_corner_of_the_papers_filter(comparison):
    hertz, gain = signal.sosfreqz(signal.cheby2(5, 30, 372, fs=RATE, output="sos"), np.arange(200, 300, 0.1), fs=RATE)
    corner_hz = hertz[np.argmax(np.abs(gain) < 0.5**0.5)]
    phase = 2 * np.pi * corner_hz * np.arange(RATE // 4) / RATE
    y = comparison.model("envelope", "envelope", comparison.only("envelope", 0, 2e-9 + 5e-10 * np.sin(phase)))[2000:, 0]
    assert np.ptp(y) / 1e-9 == pytest.approx(0.5**0.5, rel=0.02)


def test_the_modulation_filters_are_butterworth_bands(comparison):
    rate_hz = comparison.chip.stages["modulation"].signal.rate_hz
    x = np.full((round(3 * rate_hz), 3), 0.005)
    step = comparison.model("modulation", "modulation", x) - comparison.dies.rest["modulation"]
    for k, (low, high) in enumerate(zip(*comparison.chip.stages["modulation"].block.spans_hz, strict=True)):
        shape = (3, (low, high), "bandpass") if low else (6, high)
        wanted = signal.sosfilt(signal.butter(*shape, fs=rate_hz, output="sos"), x[:, 0])
        assert np.abs(step[:, k] - wanted).max() < 0.07 * np.abs(wanted).max()


def test_the_wide_bands_modulations_follow_ams_ideal():
    clips = [modulated_noise(hertz) for hertz in (2, 6.5, 20, 60)]
    circuit, ideal = (
        np.mean(Simulator(chip_of(load_design(name))).run(clips, range(4)), axis=(1, 2))[:, 7:]
        for name in ("ams", "ams-ideal")
    )
    circuit *= ideal[:, 1].mean() / circuit[:, 1].mean()
    assert_allclose(circuit[:, 1], ideal[:, 1], rtol=0.1)
    assert_allclose(circuit[1, 0], ideal[1, 0], rtol=0.1)  # the other clips leave 5-8 Hz near the circuit's floor
    assert circuit[1, 0] > 1.5 * circuit[[0, 2, 3], 0].max()


def test_silence_is_finite_and_quieter_than_sound(comparison):
    silent, loud = Simulator(comparison.chip).run([np.zeros(RATE, "f"), modulated_noise(6.5)], [0, 1])
    assert (silent.mean(axis=1) < loud.mean(axis=1)).all()


def test_decimating_the_level_leaves_the_features(monkeypatch):
    design, clips = load_design("ams", {"noise": False}), [modulated_noise(hertz) for hertz in (6.5, 200)]
    decimated = Chip(design)
    monkeypatch.setattr(ams, "_DECIMATIONS", ())
    full = Chip(design)
    assert full.stages["modulation"].signal.rate_hz == RATE == 8 * decimated.stages["modulation"].signal.rate_hz
    ours, wanted = (np.mean(Simulator(chip).run(clips, [0, 1]), axis=(1, 2)) for chip in (decimated, full))
    assert_allclose(ours, wanted, rtol=0.015)


def test_the_lowest_band_hears_the_envelope_of_a_loud_high_tone_as_in_ngspice(comparison):
    time_s = np.arange(RATE // 40) / RATE
    x = 0.12 * np.sin(2 * np.pi * 2000 * time_s) * np.sin(2 * np.pi * 25 * time_s)
    traces = comparison.transient("bands", "bands", 0, x[:, None], step_s=2e-5)
    assert rms(traces.model - traces.spice) < 0.2 * rms(traces.spice - traces.rest)
    plain = SpiceComparison(chip_of(load_design("ams", {"bands.parasitics": False})))
    assert np.std(plain.model("bands", "bands", x[:, None])[:, 0]) < 0.2 * np.std(traces.spice)


def test_a_saturated_servo_rests_at_its_operating_point():
    chip = chip_of(load_design("ams", {"noise": False, "rectifier.servo_bias": "0.5 nA"}))
    dies = chip.dies(range(16))
    model = dies.figures["rectifier"]
    assert (model.core.input_rest_a < -1.5 * model.core.servo_limit_a).any()
    (silent,) = Simulator(chip, dies, stage="rectifier").run([np.zeros(RATE // 4, "f")], [0])
    assert_allclose(silent[:, -1], dies.rest["rectifier"], rtol=0.004, atol=2e-12)


def test_the_dac_nulls_each_die(comparison):
    untrimmed = chip_of(change(comparison.chip.design, {"converter.trim.bits": 0}))
    before, after = (chip.dies(range(4)).rest["converter"] for chip in (untrimmed, comparison.chip))
    assert before.std() > 200e-12
    assert np.abs(after).max() < 10e-12


def test_other_edges_size_other_filters():
    changes = {"bands.edges": [400, 3000], "modulation.edges": [[8, 60], [16, 100]], "depth.exponent": 0.5}
    comparison = SpiceComparison(chip_of(load_design("ams", changes)))
    assert comparison.chip.stages["mean"].signal.channels == 4
    assert not failures(
        linear.response(comparison, "bands")
        + own_checks(comparison, "modulation", 3)
        + own_checks(comparison, "depth", 0)
    )


@pytest.mark.parametrize(
    ("name", "channel"),
    [
        ("bands", 1),
        ("rectifier", 2),
        ("envelope", 0),
        ("compression", 1),
        ("converter", 4),
        ("magnitude", 4),
        ("modulation", 0),
        ("modulation", 7),
        ("depth", 4),
    ],
)  # fmt: skip
def test_a_block_agrees_with_ngspice(comparison, name, channel):
    assert not failures(own_checks(comparison, name, channel))


def test_resting_power_agrees_with_ngspice(comparison):
    assert not failures(chain.resting_power(comparison))


def test_a_model_without_saturation_fails():
    wrong = SpiceComparison(chip_of(load_design("ams", {"converter.saturation": False})))
    assert failures(own_checks(wrong, "converter", 0))


def test_a_power_law_beyond_the_circuit_is_refused():
    with pytest.raises(ConfigError, match=r"depth.exponent: .*outside the allowed range"):
        load_design("ams", {"depth.exponent": 2})
