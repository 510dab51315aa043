"""The trade between power and accuracy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from analogfe.report.parts import Chart
from analogfe.report.plots import COLOURS, literal
from analogfe.units import render

_MARKERS = "os^Dv"


@dataclass(frozen=True)
class Series:
    """Designs that share a label. `accuracy_ci` has a row of (low, high) for each."""

    label: str
    power_w: ArrayLike
    accuracy: ArrayLike
    accuracy_ci: ArrayLike | None = None


def non_dominated(power_w: ArrayLike, accuracy: ArrayLike) -> np.ndarray:
    """Mask of the points that no other beats in one respect and matches in the other. NaN is never on the front."""
    pairs = np.column_stack([np.ravel(power_w), -np.ravel(accuracy)])
    known = np.isfinite(pairs).all(axis=1)
    distinct, index = np.unique(pairs[known], axis=0, return_inverse=True)
    best_so_far = np.minimum.accumulate(np.append(np.inf, distinct[:, 1]))[:-1]
    mask = np.zeros(len(pairs), dtype=bool)
    mask[known] = (distinct[:, 1] < best_so_far)[index]
    return mask.reshape(np.shape(power_w))


def draw_pareto(axes: Any, series: Sequence[Series], power_label: str = "analog power") -> None:
    """Each series' front as steps with intervals, and its other points faintly."""
    for i, one in enumerate(series):
        order = np.argsort(np.ravel(one.power_w))
        power_w, percent = np.ravel(one.power_w)[order], 100 * np.ravel(one.accuracy)[order]
        front, colour, marker = non_dominated(power_w, percent), COLOURS[i % len(COLOURS)], _MARKERS[i % len(_MARKERS)]
        style = {"color": colour, "marker": marker, "markersize": 4.5}
        axes.plot(power_w[~front], percent[~front], linestyle="", markerfacecolor="none", alpha=0.6, **style)
        axes.plot(power_w[front], percent[front], drawstyle="steps-post", label=literal(one.label), **style)
        if one.accuracy_ci is not None:
            low, high = 100 * np.reshape(one.accuracy_ci, (-1, 2))[order][front].T
            axes.vlines(power_w[front], low, high, color=colour, linewidth=0.8, alpha=0.6)
    axes.set(xscale="log", xlabel=power_label, ylabel="accuracy (%)")
    low_w, high_w = axes.get_xlim()
    axes.xaxis.get_major_locator().set_params(subs=(1, 2, 5) if high_w < 100 * low_w else (1,))
    axes.xaxis.set_major_formatter(lambda watts, _: render(watts, "W"))
    axes.xaxis.set_minor_formatter(lambda watts, _: render(watts, "W") if high_w < 3 * low_w else "")


def pareto_chart(
    series: Sequence[Series], title: str = "Power against accuracy", power_label: str = "analog power"
) -> Chart:
    def draw(figure: Any) -> None:
        draw_pareto(figure.subplots(), series, power_label)
        if any(one.label for one in series):
            figure.legend(loc="outside lower center", ncols=min(len(series), 3))

    return Chart(title, draw, (7.0, 3.4 + 0.2 * (len(series) // 3)))
