"""The converters against their closed forms."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analogfe.blocks import SINK, Signal
from analogfe.blocks.readout import Adc, Counter, Readout, VoltageAdc, VoltageReadout
from analogfe.circuit import EVENTS

SOURCE = Signal(SINK, np.ones(3), 16_000.0)


@given(st.floats(0, 1e-7), st.integers(1, 12))
def test_a_converter_is_within_half_a_step_and_stops_at_its_top(amps, bits):
    for block, exact, top in (
        (Adc(bits=bits), amps / 2e-9, 1.0),
        (Readout(bits=bits), np.log10(1 + amps / 10e-12), 3.5),
    ):
        _, level = block.step(block.ideal(SOURCE), (), amps, (), ())
        code = level / top * (2**bits - 1)
        assert code == pytest.approx(round(code), abs=1e-3)
        assert level == pytest.approx(min(exact, top), abs=top / (2**bits - 1) / 2 + 1e-5)


def test_power_counts_levels_and_samples_and_the_log_amplifier():
    adc_w, readout_w = (block.estimated_w(block.output(SOURCE, 3), 2.5) for block in (Adc(), Readout()))
    assert adc_w == pytest.approx(3 * 50e-15 * 256 / 4e-3, abs=0)
    assert readout_w == pytest.approx(3 * (50e-15 * 256 / 8e-3 + 1e-9 * 2.5), abs=0)


@given(st.floats(-1, 1))
def test_a_voltage_is_read_from_its_zero_and_stops_at_both_ends(volts):
    for block, exact, top in (
        (VoltageAdc(bits=12), volts + 0.5, 1.0),
        (VoltageReadout(bits=12, zero=-0.1), np.log10(1 + max(volts + 0.1, 0) / 1e-3), 3.0),
    ):
        _, level = block.step(block.ideal(SOURCE), (), volts, (), ())
        assert level == pytest.approx(np.clip(exact, 0, top), abs=top / 4095 / 2 + 1e-4)


def test_a_counter_gives_the_events_of_a_frame():
    counter = Counter(bits=4, frame="10 ms")
    frames = counter.output(Signal(EVENTS, np.ones(3), 16_000.0), 3)
    assert frames.averages and frames.decimation == 160
    assert [counter.step(counter.ideal(frames), (), hertz, (), ())[1] for hertz in (0.0, 700.0, 1e4)] == [0, 7, 15]
