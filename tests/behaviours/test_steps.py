"""Every behaviour's step against its own equations, which SciPy integrates. The figures are a mismatched die's."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import solve_ivp

from analogfe.behaviours import Clock
from analogfe.behaviours.base import AnalogBehaviour
from analogfe.behaviours.cascade import BiquadCascade
from analogfe.behaviours.lag import discretise_lag, lag_step
from analogfe.behaviours.saturation import WIDE
from analogfe.behaviours.slewing import Slewing, discretise_slewing, slewing_rise
from analogfe.design import chip_of, from_toml, load_design

RATE = 16_000
EXAMPLES = Path(__file__).parents[2] / "examples"
BANK = {"channels": 2, "bandpass.low": 500, "bandpass.high": 700}
AMPLIFIER = f"""[bank]
block = "subcircuit"
file = '{EXAMPLES / "c5" / "agc.spice"}'
name = "vga"
pins = {{ vin = "in", vctl = "ref", vout = "out", vp = "vdd", vn = "0", vref = "ref" }}
behaviour = "lowpass"
"""
DESIGNS = {
    "nraf": ("nraf", BANK),
    "simple": ("nraf", BANK | {"bandpass.topology": "simple-ota"}),
    "mfcc-analog": ("mfcc-analog", BANK),
    "ams": ("ams", {}),
    "c4": (EXAMPLES / "c4.toml", {"channels": 2, "bank.behaviour": "bandpass"}),
    "amplifier": (from_toml(AMPLIFIER), {}),
}


@cache
def die_of(design):
    chip = chip_of(load_design(*DESIGNS[design]))
    return chip, chip.dies([3])


def one_channel(tree, channel):
    """Nested tuples with each array over (..., dies, channels) cut down to one channel's numbers."""
    if isinstance(tree, tuple):
        items = [one_channel(item, channel) for item in tree]
        return type(tree)(*items) if hasattr(tree, "_fields") else tuple(items)
    if isinstance(tree, bool):
        return tree
    array = np.atleast_2d(np.asarray(tree, float))
    return array[..., 0, min(channel, array.shape[-1] - 1)][()]


def stepped(behaviour, figures, channel, drive, times_s):
    """The step's output, with the input taken at the middle of each step."""
    step_s = times_s[1] - times_s[0]
    coefficients, state = one_channel(behaviour.discretise(figures, Clock(step_s)), channel)
    outputs, silence = [], (0.0,) * 6
    for time_s in times_s:
        state, output = behaviour.step(coefficients, state, drive(time_s - step_s / 2), silence, silence)
        outputs.append(output)
    return np.array(outputs, float)


def integrated(behaviour, figures, drive, times_s, scales):
    """The equations' output. `scales` is the size of each state, for the solver's tolerance."""
    rest = behaviour.resting_state(figures)
    if not len(rest):
        return np.array([behaviour.equations(figures, (), drive(t))[1] for t in times_s])
    solved = solve_ivp(
        lambda t, state: behaviour.equations(figures, state, drive(t))[0],
        (0, times_s[-1]),
        rest,
        "LSODA",
        times_s,
        rtol=1e-6,
        atol=1e-6 * np.array(scales),
        max_step=20 * times_s[0],
    )
    assert solved.success
    return np.array([behaviour.equations(figures, y, drive(t))[1] for t, y in zip(times_s, solved.y.T, strict=True)])


POSITIVE_INPUTS = ("smoother", "envelope", "compression", "depth")
# Design, stage, channel, a tone's frequency and its peak, which drives the stage well into its nonlinearity, and the
# size of each state.
CASES = [
    ("nraf", "bandpass", 0, 560, 0.3, 0.1),
    ("simple", "bandpass", 0, 560, 0.1, 0.1),
    ("nraf", "compressor", 0, 5000, 0.15, 1e-9),
    ("nraf", "inhibition", 0, 5000, 5e-9, 1e-9),
    ("mfcc-analog", "mirror", 0, 5000, 5e-9, 1e-9),
    ("nraf", "rectifier", 0, 500, 300e-12, [1, 1e-12, 1, 1]),
    ("nraf", "smoother", 0, 40, 2e-9, 1e-12),
    ("c4", "bank", 0, 100, 0.2, 0.1),
    ("amplifier", "bank", 0, 8000, 0.1, 0.1),
    ("ams", "bands", 1, 120, 0.4, 0.1),
    ("ams", "bands", 0, 3000, 0.1, 1e-4),  # far above the band, where slewing gives much of the output
    ("ams", "transconductor", 0, 100, 0.4, 1),
    ("ams", "rectifier", 1, 100, 1e-9, [1, 1e-12, 1, 1, 1]),
    ("ams", "envelope", 0, 200, 1e-9, 1e-12),
    ("ams", "compression", 0, 50, 3e-9, [1e-12, 0.01]),
    ("ams", "modulation", 0, 10, 0.3, 0.1),
    ("ams", "modulation", 2, 100, 0.3, 0.1),
    ("ams", "converter", 0, 100, 0.4, 1),
    ("ams", "magnitude", 0, 100, 1e-9, [1, 1e-12, 1, 1, 1]),
    ("ams", "depth", 0, 50, 3e-9, [1e-12, 1]),
    ("ams", "smoother", 0, 50, 500e-12, 1e-12),
]


def test_the_cases_cover_every_behaviour():
    def family(cls):
        return {cls}.union(*map(family, cls.__subclasses__()))

    covered = {base for design, stage, *_ in CASES for base in type(die_of(design)[0].stages[stage].behaviour).__mro__}
    assert family(AnalogBehaviour) <= covered


@pytest.mark.parametrize(("design", "name", "channel", "hertz", "peak", "scales"), CASES)
def test_short_steps_follow_the_equations(design, name, channel, hertz, peak, scales):
    chip, die = die_of(design)
    stage, behaviour, figures = chip.stages[name], chip.stages[name].behaviour, die.figures[name]
    rests = [die.rest[tap.source][0, tap.channels[channel]] if tap.source in die.rest else 0.0 for tap in stage.taps]

    def drive(time_s):
        angle = 2 * np.pi * hertz * time_s
        wave = peak * (np.sin(angle / 2) ** 2 if name in POSITIVE_INPUTS else np.sin(angle))
        return rests[0] + wave if len(rests) == 1 else (rests[0] + wave, rests[1] - wave / 3)

    times_s = np.arange(1, 3001) / (1000 * hertz)
    ours = stepped(behaviour, figures, channel, drive, times_s)
    if isinstance(behaviour, BiquadCascade):  # its equations read its own sections, so they need one channel's
        behaviour = replace(behaviour, low_hz=behaviour.low_hz[channel], high_hz=behaviour.high_hz[channel])
    exact = integrated(behaviour, one_channel(figures, channel), drive, times_s, scales)
    assert np.sqrt(np.mean((ours - exact) ** 2)) < 0.02 * np.std(exact)


@pytest.mark.parametrize("rest_a", [2e-12, 10e-12, 100e-12])
@pytest.mark.parametrize("hertz", [350, 2350])  # the second has the fewest steps a cycle of any channel
def test_at_the_sample_rate_a_rectified_tone_has_the_mean_of_the_equations(rest_a, hertz):
    chip = chip_of(load_design("nraf", {"channels": 1, "rectifier.rest": rest_a}))
    behaviour, figures = chip.stages["rectifier"].behaviour, chip.nominal.figures["rectifier"]
    own = one_channel(figures, 0)
    for peak_a in (30e-12, 300e-12, 3e-9):

        def drive(time_s, peak_a=peak_a):
            return own.core.input_rest_a + peak_a * np.sin(2 * np.pi * hertz * time_s)

        ours = stepped(behaviour, figures, 0, drive, np.arange(1, 641) / RATE)[320:]
        exact = integrated(behaviour, own, drive, np.arange(1, 5121) / (8 * RATE), [1, 1e-12, 1, 1])[2560:]
        assert ours.mean() == pytest.approx(exact.mean(), rel=0.05, abs=0)


@pytest.mark.parametrize("steps_per_lag", [2, 16])
@pytest.mark.parametrize("radians_per_lag", [0.1, 1.0])
def test_slewing_lifts_a_quiet_tone_as_second_order_theory_says(radians_per_lag, steps_per_lag):
    peak, figures = 0.05, Slewing(lag_s=steps_per_lag, knee_v=1.0)
    coefficients, slewed, lifts = discretise_slewing(figures, WIDE, Clock(1.0), 1.0, 1.0), 0.0, []
    for x in peak * np.sin(np.arange(8000) * radians_per_lag / steps_per_lag):
        slewed += slewing_rise(coefficients, True, x - slewed, 0.0)
        lifts.append(slewed - x)
    wanted = peak**2 / 4 * radians_per_lag**2 / (1 + radians_per_lag**2)
    assert np.average(lifts, weights=np.kaiser(len(lifts), 14)) == pytest.approx(wanted, rel=0.05)


@given(st.floats(0.01, 3))
def test_a_lag_delays_a_ramp_by_its_length_however_short(steps):
    coefficients, state = discretise_lag(steps, Clock(1.0)), 0.0
    for x in range(2000):
        state, y = lag_step(coefficients, state, x)
    assert x - y == pytest.approx(steps, rel=1e-6, abs=0)
