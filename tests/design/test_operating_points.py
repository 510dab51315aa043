"""Whole chips' operating points: against ngspice, over a search's range, and outside the model's region."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analogfe import load_design
from analogfe.design import Chip, chip_of, region
from analogfe.design.decks import slice_of, whole_bank
from analogfe.errors import ConfigError
from analogfe.studies.validation import SpiceComparison
from analogfe.studies.validation.samples import random_changes


@settings(max_examples=16)
@given(
    st.integers(0, 10_000),
    st.sampled_from(["c5", "gf180mcu"]),
    st.sampled_from(["typical", "slow", "fast"]),
    st.sampled_from([-20, 27, 85]),
)
def test_every_lean_design_solves_and_a_die_does_not_depend_on_its_batch(seed, process, corner, temperature):
    conditions = {"process": process, "corner": corner, "temperature": temperature}
    conditions["bandpass.tail.length"] = "40 um"  # within gf180mcu's sizes
    chip = Chip(load_design("nraf", random_changes(seed, lean=True) | conditions))
    together, alone = chip.dies(range(3)), chip.dies([2])
    assert together.rest["smoother"][2] == pytest.approx(alone.rest["smoother"][0], rel=1e-6, abs=0)


def test_inner_nets_agree_with_ngspice_on_a_die_whose_servos_saturate():
    chip = Chip(load_design("nraf", {"channels": 6, "rectifier.servo_bias": "1 nA"}))
    die = chip.dies([1])
    assert np.any(np.abs(die.rest["inhibition"]) > 2e-9)
    (plot,) = SpiceComparison(chip, die).small_signal(slice_of(chip, whole_bank(chip)), [".op"], "test")
    nets = {"bandpass": "lowpass", "compressor": "common", "inhibition": "away", "rectifier": "servo_common"}
    for name, net in nets.items():
        spice_v = [plot[f"x{name}_{k}.{net}"][0] for k in range(6)]
        assert die.cells[name].volts(net)[0, :6] == pytest.approx(spice_v, abs=0.003)


@pytest.mark.parametrize(
    ("changes", "stage", "cause"),
    [
        ({"compressor.bias": "1 uA"}, "compressor", "leaves weak inversion"),
        ({"compressor.bias": "20 pA"}, "inhibition", "no headroom"),
        ({"rectifier.rest": "0.5 pA", "temperature": 85}, "rectifier", "junction leakage"),
        ({"compressor.bias": "1 nA"}, "compressor", "too slow"),
        ({"bandpass.capacitor": "2 pF"}, "bandpass", "compresses early"),
        ({"smoother.capacitor": "1 pF"}, "smoother", "lag"),
        ({"level": 95}, "preamplifier", "overdriven"),
    ],
)
def test_leaving_the_region_names_the_stage_and_the_cause(changes, stage, cause):
    assert not region.problems(Chip(load_design("nraf", {"channels": 8})), peak=0.5)
    found = region.problems(Chip(load_design("nraf", {"channels": 8, **changes})), peak=0.5)
    assert any(problem.startswith(stage) and cause in problem for problem in found), found


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"bandpass.capacitor": "1 nF"}, "bandpass: .* net 'centre' would have to rise above the 2.5 V supply"),
        ({"rectifier.rest": "10 uA"}, "rectifier: .* net 'gate_p' would have to fall below ground.* gate_p_diode"),
    ],
)
def test_no_operating_point_names_the_net_without_headroom(changes, words):
    with pytest.raises(ConfigError, match=words):
        chip_of(load_design("nraf", {"channels": 4, **changes}))
