"""The transistor engine beside ngspice, and the behavioural engine beside it."""

from pathlib import Path

import numpy as np
import pytest

from analogfe import load_design, validate
from analogfe.behaviours.log_domain import LogSmoother
from analogfe.data import speech_like
from analogfe.design import chip_of
from analogfe.engine.transistor import numbers
from analogfe.errors import ConfigError
from analogfe.studies.validation import SpiceComparison, chain, engines, linear

EXAMPLES = Path(__file__).parents[2] / "examples"
SMALL = {"channels": 2, "bandpass.low": 500, "bandpass.high": 1200}


def example(name, process):
    design = load_design(EXAMPLES / f"{name}.toml")
    files = {
        f"{stage}.file": str(EXAMPLES / process / block.file.path.name)
        for stage, block in design.stages.items()
        if block.kind == "subcircuit"
    }
    return load_design(design, files | {"process": process}) if process != "c5" else design


def speech_checks(design, channel, level_db, seconds, die=None):
    chip = chip_of(design)
    sound = speech_like(0.3, 16_000, 2)
    start = max(int(np.abs(sound).argmax()) - 100, 0)
    piece = sound[start : start + round(16_000 * seconds)]
    excerpt = chain.Excerpt(chip.ends[0], channel, piece * np.minimum(np.arange(len(piece)) / 32, 1), heard=True)
    return chain.speech(SpiceComparison(chip, die and chip.dies(die)), excerpt, level_db, "speech")


@pytest.mark.parametrize(
    ("name", "process", "channel", "seconds", "quantity"),
    [
        ("ssf", "gf180mcu", 4, 0.02, "output"),
        ("peak_detector", "c5", 0, 0.02, "output"),
        ("agc", "c5", 0, 0.01, "output"),
        ("neuron", "c5", 0, 0.03, "event rate"),
    ],
)
def test_an_example_agrees_on_loud_speech(name, process, channel, seconds, quantity):
    checks = speech_checks(example(name, process), channel, 12, seconds)
    assert {check.quantity.partition(" at")[0] for check in checks} >= {quantity, "power"}
    assert all(check.passed and check.limit <= 0.05 for check in checks), checks


def test_a_die_of_a_preset_agrees_in_another_corner():
    conditions = {"engine": "transistor", "process": "gf180mcu", "corner": "fast", "temperature": 70}
    checks = speech_checks(load_design("nraf-lean", SMALL | conditions | {"bandpass.trim.bits": 3}), 0, 6, 0.02, [5])
    assert len(checks) == 3 and all(check.error < 0.02 for check in checks), checks


def test_an_engine_with_wrong_capacitances_or_noise_fails(monkeypatch):
    comparison = SpiceComparison(chip_of(load_design(EXAMPLES / "ssf.toml", {"channels": 2})))
    monkeypatch.setattr(SpiceComparison, "picks", lambda self, stage: [0])
    assert all(check.passed for check in linear.noise(comparison, "bank", 0))
    capacitance_f, white = numbers._capacitance_f, numbers._white
    monkeypatch.setattr(numbers, "_white", lambda *arguments: 1.3 * white(*arguments))
    assert not linear.noise(comparison, "bank", 0)[0].passed
    monkeypatch.setattr(numbers, "_capacitance_f", lambda *arguments: 1.1 * capacitance_f(*arguments))
    assert not speech_checks(example("ssf", "c5"), 4, 0, 0.02)[0].passed


def test_the_engines_agree_without_ngspice_until_a_behaviour_is_spoiled(monkeypatch):
    monkeypatch.setenv("ANALOGFE_NGSPICE", "none")
    monkeypatch.setattr(engines, "_SILENT_LANES", 32)
    design = load_design("nraf-lean", SMALL | {"smoother.tau": "4 ms"})
    result = validate(design, engines=True, dies=1)
    assert result.passed and "against the transistor engine" in str(result)
    assert {"output on the clips", "mean in silence", "output on die 0"} <= {check.quantity for check in result.checks}

    discretise = LogSmoother.discretise
    monkeypatch.setattr(
        LogSmoother, "discretise", lambda s, f, clock: discretise(s, f._replace(gain=1.3 * f.gain), clock)
    )
    failed = validate(design, engines=True, dies=1, changes={"noise": False}).failed
    assert [check.quantity for check in failed] == ["output on the clips", "output on die 0"]


@pytest.mark.parametrize(
    ("options", "words"),
    [({"dies": 3}, "Add --engines"), ({"engines": True, "changes": {"engine": "transistor"}}, "without --engines")],
)
def test_options_that_can_do_nothing_are_refused(options, words):
    with pytest.raises(ConfigError, match=words):
        validate("nraf-lean", **options)
