"""The trade between power and accuracy."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from analogfe.report.legends import Legend
from analogfe.report.parts import Chart
from analogfe.report.plots import draw_chance, literal, series_style
from analogfe.units import render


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
        front, style = non_dominated(power_w, percent), series_style(i)
        axes.plot(power_w[~front], percent[~front], linestyle="", markerfacecolor="none", alpha=0.6, **style)
        axes.plot(power_w[front], percent[front], drawstyle="steps-post", label=literal(one.label), **style)
        if one.accuracy_ci is not None:
            low, high = 100 * np.reshape(one.accuracy_ci, (-1, 2))[order][front].T
            axes.vlines(power_w[front], low, high, color=style["color"], linewidth=0.8, alpha=0.6)
    axes.set(xscale="log", xlabel=power_label, ylabel="accuracy (%)")
    low_w, high_w = axes.get_xlim()
    axes.xaxis.get_major_locator().set_params(subs=(1, 2, 5) if high_w < 100 * low_w else (1,))
    axes.xaxis.set_major_formatter(lambda watts, _: render(watts, "W"))
    axes.xaxis.set_minor_formatter(lambda watts, _: render(watts, "W") if high_w < 3 * low_w else "")


def pareto_chart(
    series: Sequence[Series],
    title: str = "Power against accuracy",
    power_label: str = "analog power",
    chance: float = math.nan,
) -> Chart:
    legend = Legend([*(one.label for one in series), "chance"], width_in=7.0)

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        draw_pareto(axes, series, power_label)
        draw_chance(axes, chance)
        legend.draw(figure)

    return Chart(title, draw, (legend.width_in, 3.2 + legend.height_in))
