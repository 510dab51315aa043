"""The cell solver against closed forms."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analogfe.circuit import Capacitor, Cell, Fet, Reference, rails, um
from analogfe.process import load_process
from analogfe.topologies.cells import biased
from analogfe.topologies.otas import SimpleOtas, WideOtas

SIZE = um(12, 12)


def solve(devices, held, process="c5", channels=1):
    values = {d.name: getattr(d, "amps", getattr(d, "farads", 0.0)) for d in devices}
    return Cell(load_process(process).at(), devices, values, (1, channels), held, {})


def transconductor(amps, minus, otas):
    bias = biased(Reference("bias", "vbias", "bias", amps), "n", SIZE)
    return [*bias, *otas(um(24, 6), SIZE, SIZE).ota("ota", "in", minus, "out", "bias")]


@given(st.floats(1e-11, 1e-7), st.integers(1, 8))
def test_a_mirror_multiplies_by_its_copies(amps, copies):
    diode = biased(Reference("bias", "vbias", "bias", amps), "n", SIZE)
    cell = solve([*diode, Fet("copy", "n", "out", "bias", "0", SIZE, copies)], {"out": 0.6})
    assert cell.drawn_a("out") == pytest.approx(copies * amps, rel=0.02, abs=0)


def test_a_follower_has_the_pole_and_the_noise_of_gm_and_c():
    technology = load_process("c5").at()
    devices = [*transconductor(1e-9, "out", SimpleOtas), Capacitor("load", "out", "0", 1e-10)]
    cell = solve(devices, {"in": rails(technology)["ref"]})
    corner_hz = cell.gm("ota_plus") / (2 * np.pi * 1e-10)
    assert cell.transfer("in", "out", corner_hz) == pytest.approx(1 / (1 + 1j), rel=0.02, abs=0)
    # Four transistors, each with the shot noise of half the tail; BSIM3's is up to 1 dB lower.
    assert cell.reduce("out").noise(1)[0] == pytest.approx(4 * 2 * 1.602e-19 * 0.5e-9, rel=0.2, abs=0)


@pytest.mark.parametrize("process", ["c5", "gf180mcu"])
@pytest.mark.parametrize("amps", [1e-10, 2e-8])
@pytest.mark.parametrize("otas", [WideOtas, SimpleOtas])
def test_an_otas_curve_follows_its_transistors(process, amps, otas):
    ref_v, devices = rails(load_process(process).at())["ref"], transconductor(amps, "ref", otas)
    rest = solve(devices, {"in": ref_v, "out": ref_v}, process)
    range_v = rest.amps("ota_tail").item() / abs(rest.reduce("out", "in").g[0, 1].item())
    z = np.linspace(-1.5, 1.5, 13)
    cell = solve(devices, {"in": ref_v + z * range_v, "out": ref_v}, process, len(z))
    assert (-cell.drawn_a("out") / rest.amps("ota_tail"))[0] == pytest.approx(otas.curve.at(z), abs=0.04)
