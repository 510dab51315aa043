import pytest
from hypothesis import given
from hypothesis import strategies as st

from analogfe.units import Unit, parse


@pytest.mark.parametrize(
    ("text", "unit", "value"),
    [
        ("10pF", "F", 1e-11), ("10 pF", "F", 1e-11), ("1e-11", "F", 1e-11), (1e-11, "F", 1e-11), ("10p", "F", 1e-11),
        ("10 fF", "F", 1e-14), ("2 \u00b5A", "A", 2e-6), ("2\u03bcA", "A", 2e-6), ("2 uA", "A", 2e-6),
        ("12 um", "m", 12e-6), ("3 mm", "m", 3e-3), ("7.2 kHz", "Hz", 7200), ("7.2 KHZ", "Hz", 7200),
        ("8ms", "s", 8e-3), ("1 MHz", "Hz", 1e6),
        ("-20 °C", "°C", -20), ("\u221220C", "°C", -20), ("65 dB", "dB SPL", 65), ("15 %", "", 0.15),
    ],
)  # fmt: skip
def test_quantities_as_people_write_them(text, unit, value):
    assert parse(text, unit) == pytest.approx(value, rel=1e-12, abs=0)


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("2,5 nA", "A"),
        ("10 pA", "F"),
        ("300 K", "°C"),
        ("nan", "V"),
        (float("inf"), "V"),
        (True, "V"),
        ("", "s"),
        ([1], "s"),
    ],
)
def test_ambiguous_or_wrong_quantities_are_refused(text, unit):
    with pytest.raises(ValueError):
        parse(text, unit)


@given(st.floats(1e-15, 1e6), st.sampled_from(["F", "A", "m", "s", "Hz", "dB", "°C", ""]))
def test_written_quantities_read_back_exactly(value, unit):
    assert Unit(unit).read(Unit(unit).write(value)) == value
