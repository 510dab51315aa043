"""The cell solver against closed forms and ngspice, and its robustness over a search's range."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analogfe import load_design
from analogfe.blocks import Capacitor, Cell, Fet, Reference, um
from analogfe.blocks.cells import biased, lagged, ota, pole, tail, wide_ota
from analogfe.blocks.devices import rails
from analogfe.blocks.signals import Clock
from analogfe.design import Chip, chip_of, region
from analogfe.design.decks import slice_of, whole_bank
from analogfe.errors import ConfigError
from analogfe.process import load_process
from analogfe.studies.validation import Bench
from analogfe.studies.validation.samples import random_changes

SIZE = um(12, 12)


def solve(devices, held, process="c5", channels=1):
    values = {d.name: getattr(d, "amps", getattr(d, "farads", 0.0)) for d in devices}
    return Cell(load_process(process).at(), devices, values, (1, channels), held, {})


def transconductor(amps, minus, wide):
    bias = biased(Reference("bias", "vbias", "bias", amps), "n", SIZE)
    return [*bias, *ota("ota", "in", minus, "out", tail("bias", SIZE), um(24, 6), SIZE, wide)]


@given(st.floats(1e-11, 1e-7), st.integers(1, 8))
def test_a_mirror_multiplies_by_its_copies(amps, copies):
    diode = biased(Reference("bias", "vbias", "bias", amps), "n", SIZE)
    cell = solve([*diode, Fet("copy", "n", "out", "bias", "0", SIZE, copies)], {"out": 0.6})
    assert cell.drawn_a("out") == pytest.approx(copies * amps, rel=0.02, abs=0)


def test_a_follower_has_the_pole_and_the_noise_of_gm_and_c():
    technology = load_process("c5").at()
    devices = [*transconductor(1e-9, "out", wide=False), Capacitor("load", "out", "0", 1e-10)]
    cell = solve(devices, {"in": rails(technology)["ref"]})
    corner_hz = cell.gm("ota_plus") / (2 * np.pi * 1e-10)
    assert cell.transfer("in", "out", corner_hz) == pytest.approx(1 / (1 + 1j), rel=0.02, abs=0)
    # Four transistors, each with the shot noise of half the tail; BSIM3's is up to 1 dB lower.
    assert cell.reduce("out").noise(1)[0] == pytest.approx(4 * 2 * 1.602e-19 * 0.5e-9, rel=0.2, abs=0)


@pytest.mark.parametrize("process", ["c5", "gf180mcu"])
@pytest.mark.parametrize("amps", [1e-10, 2e-8])
def test_the_wide_otas_polynomial_follows_its_transistors(process, amps):
    ref_v, devices = rails(load_process(process).at())["ref"], transconductor(amps, "ref", wide=True)
    rest = solve(devices, {"in": ref_v, "out": ref_v}, process)
    range_v = rest.amps("ota_tail").item() / abs(rest.reduce("out", "in").g[0, 1].item())
    z = np.linspace(-1.5, 1.5, 13)
    cell = solve(devices, {"in": ref_v + z * range_v, "out": ref_v}, process, len(z))
    assert (-cell.drawn_a("out") / rest.amps("ota_tail"))[0] == pytest.approx([wide_ota(x) for x in z], abs=0.04)


@given(st.floats(0.01, 3))
def test_a_pole_delays_a_ramp_by_its_lag_however_short(steps):
    coefficients, state = pole(steps, Clock(1.0)), 0.0
    for x in range(2000):
        state, y = lagged(coefficients, state, x)
    assert x - y == pytest.approx(steps, rel=1e-6, abs=0)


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
    (plot,) = Bench(chip, die).small_signal(slice_of(chip, whole_bank(chip)), [".op"], "test")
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
