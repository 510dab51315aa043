"""Charts as matplotlib figures, in one colour-blind-safe style and without pyplot's global state."""

import io
from collections.abc import Sequence
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from analogfe.errors import ConfigError
from analogfe.report.parts import Chart
from analogfe.report.plots import COLOURS, literal, wrapped

_TITLE_CHARACTERS_PER_IN = 10
_STYLE = {
    "axes.formatter.min_exponent": 5,  # log axes read 20, not 2×10¹
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "font.size": 9,
    "image.cmap": "viridis",
    "legend.frameon": False,
}


class _Figure(Figure):
    def draw(self, renderer: Any) -> None:
        with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]  # ticks are made and formatted only now
            super().draw(renderer)

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def figure(charts: Sequence[Chart], titled: bool = True) -> Figure:
    """The charts, one above the other. It displays itself in Jupyter."""
    if not charts:
        raise ConfigError("this result has nothing to plot; print it instead")
    widths_in, heights_in = zip(*(chart.size_in for chart in charts), strict=True)
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        whole = _Figure(figsize=(max(widths_in), sum(heights_in)), layout="constrained")
        panels = whole.subfigures(len(charts), 1, squeeze=False, height_ratios=heights_in)[:, 0]
        for chart, panel in zip(charts, panels, strict=True):
            chart.draw(panel)
            if titled:
                panel.suptitle(
                    literal(wrapped(chart.title, round(_TITLE_CHARACTERS_PER_IN * max(widths_in)))), fontweight="bold"
                )
    return whole
