import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from analogfe.process import BUILT_IN, load_process

CONDITIONS = [("typical", 27), ("slow", -20), ("slow", 3), ("fast", 61), ("fast", 85)]
PAIR = (("n", 7e-6, 5e-6), ("p", 23e-6, 2.2e-6))


@pytest.fixture(params=BUILT_IN)
def process(request):
    return load_process(request.param)


@pytest.mark.parametrize(("corner", "celsius"), CONDITIONS)
def test_current_slopes_and_capacitance_match_ngspice(process, corner, celsius, direct, random_devices):
    technology = process.at(corner, celsius)
    sizes, vgs, vds, vsb = random_devices(technology)
    transistors, spice = technology.transistors(sizes), direct(technology, sizes, vgs, vds, vsb)
    current_a, gm, gds, gmb = (value[:, 0] for value in transistors.current(vgs, vds, vsb))
    channel_a = spice.drain_a() - transistors.leakage(vds + vsb)[:, 0]
    siemens, farads = spice.admittance()
    assert_allclose(current_a, channel_a, rtol=0.01)
    assert_allclose(gm / current_a, siemens[:, 0, 1] / channel_a, rtol=0.002)
    assert_allclose(gmb / gm, siemens[:, 0, 3] / siemens[:, 0, 1], rtol=0.01)
    assert_allclose(gds, -siemens[:, 2, 0], rtol=0.04)
    error = abs(transistors.capacitance(vgs, vds, vsb)[:, 0] - farads)
    assert (error.max((1, 2)) / abs(farads).max((1, 2))).max() < 0.05


@pytest.mark.parametrize(("corner", "celsius"), [("slow", -20), ("fast", 61)])
def test_strong_inversion_matches_ngspice_up_to_the_supply(process, corner, celsius, direct, random_devices):
    technology = process.at(corner, celsius)
    sizes, _, vds, vsb = random_devices(technology, count=20)
    vgs, vds = np.linspace(1, 0.6, 20)[:, None] * process.supply_v, 2 * vds
    transistors, spice = technology.transistors(sizes), direct(technology, sizes, vgs, vds, vsb)
    assert_allclose(transistors.current(vgs, vds, vsb)[0][:, 0], spice.drain_a(), rtol=0.02)
    farads = spice.admittance()[1]
    error = abs(transistors.capacitance(vgs, vds, vsb)[:, 0] - farads)
    assert (error.max((1, 2)) / abs(farads).max((1, 2))).max() < 0.15
    (white, flicker), (hertz, expected) = transistors.noise(vgs, vds, vsb), spice.noise(0)
    found = white[0] + flicker[0] / hertz ** transistors.flicker_exponent[0]
    assert_allclose(10 * np.log10(found / expected), 0, atol=4)


def test_a_switch_has_the_thermal_noise_of_its_conductance(process):
    transistors = process.at().transistors(PAIR)
    white, gds = transistors.noise(process.supply_v, 0, 0)[0], transistors.current(process.supply_v, 0, 0)[2]
    assert_allclose(white, 4 * 1.380649e-23 * 300.15 * gds, rtol=0.15)


def test_a_mos_capacitor_matches_ngspice_from_depletion_to_accumulation(process, direct):
    technology, gate_v = process.at("slow", 50), np.repeat([0.1, -0.2, -0.5, -0.8, -1.1, -2.4], 2)[:, None]
    farads = technology.transistors(6 * PAIR).capacitance(gate_v, 0, 0)[:, 0, 1, 1]
    expected = [direct(technology, PAIR, volts, 0, 0).admittance()[1][:, 1, 1] for volts in gate_v[::2, 0]]
    assert_allclose(farads, np.ravel(expected), rtol=0.03)


def test_capacitance_follows_a_jump_between_bins(direct):
    technology = load_process("gf180mcu").at()
    sizes = tuple(("n", 15e-6, length_m) for length_m in (9.9e-6, 10e-6, 10.1e-6))
    drain_f = direct(technology, sizes, 0.5, 1.0, 0.0).admittance()[1][:, 0, 0]
    assert drain_f[2] > 1.1 * drain_f[0]
    assert_allclose(technology.transistors(sizes).capacitance(0.5, 1, 0)[:, 0, 0, 0], drain_f, rtol=0.02)


def test_noise_matches_ngspice_within_half_a_decibel(process, direct, random_devices):
    technology = process.at("slow", 50)
    sizes, *bias = random_devices(technology, count=16)
    transistors, spice = technology.transistors(sizes), direct(technology, sizes, *bias)
    white, flicker = transistors.noise(*bias)
    for k, exponent in enumerate(transistors.flicker_exponent):
        hertz, expected = spice.noise(k)
        assert_allclose(10 * np.log10((white[k] + flicker[k] / hertz**exponent) / expected), 0, atol=0.5)


@pytest.mark.parametrize("celsius", [10, 60, 85])
def test_leakage_matches_ngspice(process, celsius, direct):
    technology = process.at("typical", celsius)
    leakage_a = technology.transistors(PAIR).leakage([0.0, 1.1])
    assert_allclose(leakage_a[:, 1], direct(technology, PAIR, 0.0, 0.0, 1.1).drain_a(), rtol=0.05)
    assert not leakage_a[:, 0].any()


@pytest.mark.parametrize(("corner", "celsius"), [("slow", 3), ("fast", 61)])
def test_a_forward_biased_bulk_matches_ngspice(process, corner, celsius, direct, random_devices):
    technology = process.at(corner, celsius)
    sizes, vgs, vds, vsb = random_devices(technology)
    transistors, forward_v = technology.transistors(sizes), -vsb / process.supply_v  # to -0.4 V
    vgs = transistors.gate_voltage(transistors.current(vgs, 0.5, vsb)[0], forward_v)
    on, off = (direct(technology, sizes, gate_v, vds, forward_v) for gate_v in (vgs, vgs - 1.2))
    (siemens, farads), channel_a = on.admittance(), on.drain_a() - off.drain_a()
    siemens -= off.admittance()[0]
    current_a, gm, _, gmb = (value[:, 0] for value in transistors.current(vgs, vds, forward_v))
    assert_allclose(current_a, channel_a, rtol=0.01)
    assert_allclose(gm / current_a, siemens[:, 0, 1] / channel_a, rtol=0.005)
    assert_allclose(gmb / gm, siemens[:, 0, 3] / siemens[:, 0, 1], rtol=0.02)
    error = abs(transistors.capacitance(vgs, vds, forward_v)[:, 0] - farads)
    assert (error.max((1, 2)) / abs(farads).max((1, 2))).max() < 0.1
    diode_v = forward_v * 0.45 / 0.4
    assert_allclose(transistors.leakage(diode_v)[:, 0], direct(technology, sizes, 0, 0, diode_v).drain_a(), rtol=0.05)
    k = forward_v.argmin()
    white, flicker = transistors.noise(vgs, vds, forward_v)
    hertz, expected = on.noise(k)
    channel = white[k] + flicker[k] / hertz ** transistors.flicker_exponent[k]
    assert_allclose(10 * np.log10(channel / (expected - off.noise(k)[1])), 0, atol=0.5)


def test_slopes_are_consistent_in_forward_bias_and_across_its_onset(process):
    transistors, step_v = process.at().transistors(PAIR), 1e-7
    bias = np.random.default_rng(0).uniform([-1, 1e-3, -0.45], [2.5, 2.5, 0], (300, 3)).T
    bias[2, :10] = 0
    current_a, *slopes = transistors.current(*bias)
    for slope, nudge in zip(slopes, np.diag([step_v, step_v, -step_v]), strict=True):
        above, below = (transistors.current(*(bias + side * nudge[:, None]))[0] for side in (1, -1))
        assert_allclose(slope / current_a, (above - below) / (2 * step_v * current_a), rtol=1e-4, atol=1e-5)
        assert (slope > 0).all()
    assert np.isfinite(transistors.current(0.5, 1, [-1, -6])).all()


def test_a_junction_s_current_falls_steadily_and_stays_finite_in_forward_bias(process):
    amps = process.at(temperature_c=85).transistors(PAIR).leakage(np.linspace(0.1, -6, 600))
    assert np.isfinite(amps).all()
    assert (np.diff(amps) < 0).all()


@pytest.mark.parametrize("reverse_v", [-0.3, 1.1])
def test_other_diffusions_match_ngspice(process, direct, reverse_v):
    technology, area_m2, perimeter_m = process.at("slow"), 5e-12, 47e-6
    transistors = technology.transistors(PAIR)
    standard = direct(technology, PAIR, 0, 0, reverse_v)
    other = direct(technology, PAIR, 0, 0, reverse_v, diffusions={"ad": area_m2, "pd": perimeter_m})
    standard_f, other_f = (spice.admittance()[1][:, 0, 0] for spice in (standard, other))
    extra_f = transistors.extra_junction_f(reverse_v, area_m2, perimeter_m)[:, 0]
    assert_allclose(standard_f + extra_f, other_f, rtol=0.005)
    assert_allclose(transistors.leakage(reverse_v, (area_m2, perimeter_m))[:, 0], other.drain_a(), rtol=0.1)


def test_weak_inversion_follows_the_textbook():
    technology = load_process("c5").at()
    transistors = technology.transistors((("n", 100e-6, 2e-6),))
    vgs = transistors.gate_voltage(1e-14, 0.0)
    current_a, gm, _, _ = transistors.current(vgs, 0.5, 0.0)
    assert_allclose(current_a, 1e-14, rtol=1e-6)
    assert_allclose(gm / current_a, 1 / (1.43 * technology.thermal_v), rtol=0.01)
    assert_allclose(transistors.noise(vgs, 0.5, 0.0)[0], 2 * 1.602e-19 * 1e-14, rtol=0.1)
    mobility_cox = 450e-4 * 3.9 * 8.854e-12 / 14.1e-9
    # BSIM3's moderate inversion is not EKV's, so only the scale agrees.
    assert 0.5 < transistors.specific_current_a[0] / (50 * 2 * 1.43 * mobility_cox * technology.thermal_v**2) < 2


def test_no_current_flows_at_zero_vds_but_thermal_noise_remains(process):
    transistors = process.at().transistors(PAIR)
    vgs = transistors.gate_voltage(1e-9, 0.3)
    current_a, gm, gds, _ = transistors.current(vgs, 0.0, 0.3)
    white, flicker = transistors.noise(vgs, 0.0, 0.3)
    assert not np.any([current_a, gm, flicker])
    assert_allclose(gds, transistors.current(vgs, 1e-7, 0.3)[0] / 1e-7, rtol=1e-4)
    assert_allclose(white, transistors.noise(vgs, 1e-7, 0.3)[0], rtol=1e-4)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from(BUILT_IN), st.floats(-3, 6), st.floats(1e-4, 6), st.floats(0, 6))
def test_slopes_are_consistent_and_monotonic_far_outside_the_table(name, vgs, vds, vsb):
    transistors, step_v = load_process(name).at().transistors(PAIR), 1e-7
    current_a, *slopes = transistors.current(vgs, vds, vsb)
    for slope, nudge in zip(slopes, np.diag([step_v, step_v, -step_v]), strict=True):
        above, below = (transistors.current(*(np.array([vgs, vds, vsb]) + side * nudge))[0] for side in (1, -1))
        assert_allclose(slope / current_a, (above - below) / (2 * step_v * current_a), rtol=1e-4, atol=1e-5)
        assert (slope >= 0).all()
    assert np.isfinite(transistors.capacitance(vgs, vds, vsb)).all()
    assert np.isfinite(transistors.noise(vgs, vds, vsb)).all()
