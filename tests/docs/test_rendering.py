"""Tables and charts as a reader meets them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analogfe.errors import ConfigError
from analogfe.report import Table, interval
from analogfe.report.figures import figure
from analogfe.report.page import as_html
from analogfe.report.plots import dies_chart, spectrum_chart
from analogfe.report.terminal import as_text


def test_a_wide_table_keeps_its_intervals_whole_at_80_columns():
    table = Table("T", ["method", *["a heading of several words"] * 4], [["first", *[interval(0.5, 0.4, 0.6)] * 4]])
    narrow = as_text([table], 80)
    assert max(map(len, narrow.splitlines())) <= 80
    assert narrow.count("(40.0 to 60.0)") == 4
    assert as_text([table], 160).count("50.0 % (40.0 to 60.0)") == 4


def test_a_page_escapes_every_cell():
    assert "<b>" not in as_html("<b>", ["<b>", Table("<b>", ["<b>", "<b>"], [["<b>", "1 <b>"]], "<b>")])


@given(st.lists(st.integers(0, 160), min_size=1, max_size=60), st.integers(0, 160))
def test_the_bars_past_the_threshold_are_the_dies_that_pass(correct, needed):
    bars = figure([dies_chart(np.array(correct) / 160, 0.8, needed / 160)]).axes[0].patches
    passing = sum(bar.get_height() for bar in bars if bar.get_center()[0] > 100 * needed / 160)
    assert passing == sum(count >= needed for count in correct)


def test_a_waveform_is_drawn_as_its_envelope():
    tone = np.sin(2 * np.pi * 1000 * np.arange(16_000) / 16_000)[:, None]
    image = figure([spectrum_chart("", tone, 16_000, np.array([1000.0]), "V")]).axes[0].images[0]
    np.testing.assert_allclose(image.get_array(), 1)


def test_nothing_to_plot_says_so():
    with pytest.raises(ConfigError, match="nothing to plot"):
        figure([])
