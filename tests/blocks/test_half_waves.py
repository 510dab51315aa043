"""The rectifier's steps against its differential equations."""

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from analogfe.design import chip_of, load_design
from analogfe.engine import Simulator

RATE, SAMPLES = 16_000, 640


def mean_output(model, peak_a, hertz):
    """Node, diodes and servo in continuous time. The last state is the charge that has come out."""
    m = {name: float(np.ravel(value)[0]) for name, value in model._asdict().items()}
    drift = m["dumped_rate"] * m["dumped_a"] - m["passed_rate"] * m["passed_a"]

    def slopes(t, y):
        u, passing, dumping, servo_pa, _ = y
        p, n = m["passed_a"] * np.exp(u), m["dumped_a"] * np.exp(-u)
        out, dumped = m["passed_a"] * np.exp(passing), m["dumped_a"] * np.exp(dumping)
        net = peak_a * np.sin(2 * np.pi * hertz * t) - 1e-12 * servo_pa - m["leak_s"] * m["slope_v"] * u
        sensed, sensed_dumped = out - m["passed_coupling"] * (p - out), dumped - m["dumped_coupling"] * (n - dumped)
        return [
            (net - p + m["passed_a"] + n - m["dumped_a"]) / (m["input_f"] * m["slope_v"]),
            (p - out) / m["passed_c"],
            (n - dumped) / m["dumped_c"],
            1e12 * (m["passed_rate"] * sensed - m["dumped_rate"] * sensed_dumped + drift),
            1e12 * out,
        ]

    times = np.array([0.5, 1]) * SAMPLES / RATE
    charge_pc = solve_ivp(slopes, (0, times[1]), np.zeros(5), "LSODA", times, rtol=1e-6, atol=1e-8).y[4]
    return 1e-12 * np.diff(charge_pc).item() / np.diff(times).item()


@pytest.mark.parametrize("rest_a", [2e-12, 10e-12, 100e-12])
@pytest.mark.parametrize("hertz", [350, 2350])  # the second has the fewest steps a cycle of any channel
def test_a_tones_mean_output_is_the_equations(rest_a, hertz):
    changes = {"channels": 1, "noise": False, "bandpass.low": 2300, "bandpass.high": 2400, "rectifier.rest": rest_a}
    chip = chip_of(load_design("nraf", changes))
    model, simulator = chip.nominal.models["rectifier"], Simulator(chip, first="rectifier", stage="rectifier")
    assert simulator.passes[0].groups[0].oversampling == 1
    for peak_a in (30e-12, 300e-12, 3e-9):
        tone = model.input_rest_a.item() + peak_a * np.sin(2 * np.pi * hertz * np.arange(SAMPLES) / RATE)
        ours = simulator.run([tone], [0])[0][0, SAMPLES // 2 :].mean()
        assert ours == pytest.approx(mean_output(model, peak_a, hertz), rel=0.05, abs=0)
