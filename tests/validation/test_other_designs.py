"""The limits on random designs, other conditions and a user's block; and wrong models, which must fail them."""

from typing import NamedTuple

import numpy as np
import pytest
import soundfile

from analogfe import load_design, power, validate
from analogfe.blocks import VOLTAGE, Block, Capacitor, Reference, register, um
from analogfe.design import chip_of, from_toml
from analogfe.errors import DataError, SpiceError
from analogfe.studies.validation import SpiceComparison, block_checks, linear
from analogfe.studies.validation.samples import random_designs
from analogfe.topologies.cells import biased
from analogfe.topologies.otas import SimpleOtas

LOW_BANK = {"channels": 2, "bandpass.low": 400, "bandpass.high": 800}


def sound(path, amplitude=0.07, seconds=0.035):
    time_s = np.arange(round(seconds * 44_100)) / 44_100
    soundfile.write(path, amplitude * (np.sin(2 * np.pi * 420 * time_s) + np.sin(2 * np.pi * 750 * time_s)), 44_100)
    return path


def test_a_random_lean_design_passes_in_full_when_fast_and_hot():
    result = validate(next(random_designs(lean=True)), full=True, jobs=1, changes={"corner": "fast", "temperature": 85})
    assert not result.failed
    wanted = {"output at -8 dB", "output at +12 dB", "σ of centre frequency", "σ of gain", "σ of offset"}
    assert wanted <= {check.quantity for check in result.checks}


def test_a_random_design_passes_in_gf180mcu_when_slow_and_cold_on_a_users_sound(tmp_path):
    changes = LOW_BANK | {"channels": 1, "process": "gf180mcu", "corner": "slow", "temperature": -20, "bias": "fixed"}
    changes["smoother.capacitor"] = "20 pF"  # the thinner oxide slows the loop transistors
    result = validate(next(random_designs(lean=False)), audio=sound(tmp_path / "a b.wav"), jobs=1, changes=changes)
    assert result.passed, result.failed
    assert "a b.wav" in str(result)
    # The circuit drifts as 1 / T, and the model with it.
    centre = next(check for check in result.checks if check.quantity == "centre frequency")
    assert centre.spice == pytest.approx(400 * 300 / 253, rel=0.05)


def test_simple_otas_pass_with_the_step_and_the_checks_of_wide_ones(tmp_path):
    wide, simple = (load_design("nraf", LOW_BANK | {"bandpass.topology": kind}) for kind in ("wide-ota", "simple-ota"))
    result = validate(simple, audio=sound(tmp_path / "a.wav"), jobs=1, changes={"channels": 1})
    assert result.passed, result.failed
    assert {"Q", "1 dB compression", "noise", "output on die 0"} <= {check.quantity for check in result.checks}
    wide_stage, simple_stage = (chip_of(design).stages["bandpass"] for design in (wide, simple))
    assert simple_stage.behaviour.step is wide_stage.behaviour.step
    assert len(wide_stage.devices) - len(simple_stage.devices) == 12  # four transistors in each OTA
    assert power(simple).power_w["bandpass"] == pytest.approx(power(wide).power_w["bandpass"] / 3.4, rel=0.1)


def test_a_failed_check_exits_with_1(cli, tmp_path):
    (tmp_path / "wrong.toml").write_text("channels = 1\n[preamplifier]\n[bandpass]\nsaturation = false\n")
    done = cli("validate", "wrong.toml", "--audio", sound(tmp_path / "a.wav"), "--jobs", 1, code=1)
    assert "FAILED 1 of" in done.stdout and "bandpass (1 dB compression)" in done.stdout


def scaled(figures, path, factor):
    name, _, rest = path.partition(".")
    value = getattr(figures, name)
    return figures._replace(**{name: scaled(value, rest, factor) if rest else value * factor})


@pytest.mark.parametrize(
    ("stage", "figure", "factor", "quantity"),
    [
        ("bandpass", "centre_hz", 1.02, "centre frequency"),
        ("bandpass", "bandwidth_hz", 1.08, "Q"),
        ("bandpass", "range_v", 1.25, "1 dB compression"),
        ("bandpass", "low_noise.white", 2, "noise"),
        ("rectifier", "core.input_f", 200, "transfer curve"),
        ("smoother", "corner_hz", 1.08, "time constant"),
    ],
)
@pytest.mark.usefixtures("ngspice_once")  # only the model is wrong, so the decks are the same
def test_a_wrong_model_fails_the_check_that_covers_it(monkeypatch, stage, figure, factor, quantity):
    comparison = SpiceComparison(chip_of(load_design("nraf", LOW_BANK)))
    behaviour = comparison.chip.stages[stage].behaviour
    right = type(behaviour).discretise
    monkeypatch.setattr(
        type(behaviour), "discretise", lambda self, figures, clock: right(self, scaled(figures, figure, factor), clock)
    )
    checks = [check for job in block_checks(behaviour, comparison, stage, 0) for check in job()]
    if stage == "bandpass":
        checks += linear.response(comparison, stage) + linear.noise(comparison, stage, 0)
    assert quantity in {check.quantity for check in checks if not check.passed}


class Pole(NamedTuple):
    corner_hz: float
    offset_v: float = 0.0
    input_white: float = 0.0


@register
class Follower(Block):
    """A user's one-pole low-pass filter."""

    kind = "test-follower"
    takes = (VOLTAGE,)
    noise_sources = (1, 0)

    def ideal(self, signal):
        return Pole(100.0)

    def settle_s(self, signal):
        return 0.01

    def devices(self, signal):
        bias, size = Reference("bias", "vbias", "bias", 1e-10, sets="corner_hz", solved=True), um(12, 12)
        amplifier = SimpleOtas(size, size, size).ota("ota", "in", "out", "out", "bias")
        return [*biased(bias, "n", size), *amplifier, Capacitor("load", "out", "0", 1e-11)]

    def measure(self, cell, around):
        seen = cell.reduce("out", load=around.load_f)
        offset_v = cell.volts("out") - cell.volts("ref")
        return Pole(seen.g[0, 0] / seen.c[0, 0] / (2 * np.pi), offset_v, seen.noise(1)[0] / seen.g[0, 0] ** 2)

    def discretise(self, model, clock):
        closing = -np.expm1(-2 * np.pi * model.corner_hz * clock.step_s)
        return (closing, model.offset_v, clock.white(model.input_white)), model.offset_v

    @staticmethod
    def step(c, state, x, white, pink):
        state += c[0] * (x + c[1] + c[2] * white[0] - state)
        return state, state


def test_a_users_block_gets_the_generic_checks(tmp_path):
    design = from_toml('[filter]\nblock = "test-follower"\n')
    result = validate(design, audio=sound(tmp_path / "a.wav", 0.5), jobs=1)
    passed = {check.quantity for check in result.checks if check.passed}
    assert {"gain", "noise", "power at rest", "power, driven", "output at +0 dB", "output on die 0"} <= passed


def test_what_cannot_be_checked_is_refused(tmp_path, monkeypatch):
    with pytest.raises(DataError, match="too quiet"):
        validate("nraf", audio=sound(tmp_path / "quiet.wav", 0.0), changes=LOW_BANK)
    with pytest.raises(DataError, match="lasts"):
        validate("nraf", audio=sound(tmp_path / "short.wav", seconds=0.005), changes=LOW_BANK)
    monkeypatch.setenv("ANALOGFE_NGSPICE", str(tmp_path / "absent"))
    with pytest.raises(SpiceError, match="apt install ngspice"):
        validate("nraf", changes=LOW_BANK)
