"""A sweep's charts: each score against the keys that were varied, and power against accuracy."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from analogfe.report import Chart
from analogfe.report.legends import Legend
from analogfe.report.pareto import Series, pareto_chart
from analogfe.report.plots import draw_chance, literal, series_style, wrapped
from analogfe.studies.sweeping.coordinates import Coordinates
from analogfe.studies.sweeping.space import CLEAN

_MOST_LINES = 12
_MOST_PANELS = 12
_MOST_TICKS = 12
_PANELS_IN_A_ROW = 3
_WIDTH_IN = 7.0
_CHARACTERS_ACROSS = 84
_CHANCE_OF = {"accuracy": "chance_level", "balanced_accuracy": "balanced_chance_level"}


class _Panel(NamedTuple):
    """Labelled `series` of rows, to be drawn against `key`."""

    title: str
    key: str
    series: list[tuple[str, pd.DataFrame]]
    joined: bool


def sweep_charts(keys: Coordinates, scored: pd.DataFrame, scores: Sequence[str]) -> list[Chart]:
    """The charts of the columns `scores`. The trade of power comes first only if no condition was varied."""
    panels = _grid_panels(keys, scored) or _scatter_panels(keys, scored)
    along = [_score_chart(keys, panels, scored, score) for score in scores if scored[score].notna().any()]
    trade = _trade_charts(keys, scored)
    return [*along, *trade] if keys.conditions else [*trade, *along]


def _grid_panels(keys: Coordinates, scored: pd.DataFrame) -> list[_Panel]:
    """Lines along one key, with a line for each value of a second and a panel for each combination of the rest.

    There are none for a sample, or for a grid that would need more lines or panels than can be read.
    """
    if not keys.is_grid:
        return []

    def fitness_for_x(name: str) -> tuple[bool, bool, int]:
        return len(keys.values(name)) > _MOST_LINES, keys.is_number(name), len(keys.values(name))

    # Of equally fit keys, a condition is taken before a design's key, and then the one given first.
    names = sorted(keys.varied or keys.over, key=lambda name: name not in keys.conditions)
    along, *others = sorted(names, key=fitness_for_x, reverse=True)
    parts = keys.split(scored, others[1:])
    panels = [_Panel(title, along, keys.split(rows, others[:1]), joined=True) for title, rows in parts]
    if len(panels) > _MOST_PANELS or any(len(panel.series) > _MOST_LINES for panel in panels):
        return []
    return panels


def _scatter_panels(keys: Coordinates, scored: pd.DataFrame) -> list[_Panel]:
    """Every point against each key in turn, coloured by the first key that has a few names for values."""
    named = [name for name in keys.varied if not keys.is_number(name) and len(keys.values(name)) <= _MOST_LINES]
    series = keys.split(scored, named[:1])
    return [_Panel("", name, series, joined=False) for name in keys.varied or keys.over]


def _score_chart(keys: Coordinates, panels: list[_Panel], scored: pd.DataFrame, score: str) -> Chart:
    columns = 2 if len(panels) == 4 else min(len(panels), _PANELS_IN_A_ROW)
    rows, name = math.ceil(len(panels) / columns), score.replace("_", " ")
    labels = list(dict.fromkeys(label for panel in panels for label, _ in panel.series))
    chance = scored[_CHANCE_OF[score]].max() if _CHANCE_OF.get(score) in scored else math.nan
    legend = Legend([*labels, "chance"], _WIDTH_IN)

    def draw(figure: Any) -> None:
        grid = figure.subplots(rows, columns, sharey=True, squeeze=False)
        for axes, panel in zip(grid.flat, panels, strict=False):
            _draw_panel(axes, keys, panel, score, labels, _CHARACTERS_ACROSS // columns)
            draw_chance(axes, chance)
        for axes in grid.flat[len(panels) :]:
            axes.remove()
        for axes in grid[:, 0]:
            axes.set_ylabel(f"{name} (%)")
        legend.draw(figure)

    against = list(dict.fromkeys(panel.key for panel in panels))
    title = f"{name.capitalize()} against {against[0] if len(against) == 1 else 'each key'}"
    return Chart(title, draw, (_WIDTH_IN, 1.0 + 2.2 * rows + legend.height_in))


def _draw_panel(axes: Any, keys: Coordinates, panel: _Panel, score: str, labels: list[str], characters: int) -> None:
    key, values = panel.key, keys.values(panel.key)
    few = keys.is_listed(key) and len(values) <= _MOST_TICKS
    evenly = few or not keys.is_number(key) or CLEAN in values
    places = {value: place for place, value in enumerate(values)}
    for label, rows in panel.series:
        rows = rows.assign(x=rows[key].map(places) if evenly else rows[key]).sort_values("x")
        style = series_style(labels.index(label))
        line = "-" if panel.joined and keys.is_number(key) else ""
        y, low, high = (100 * rows[score + end] for end in ("", "_low", "_high"))
        # Side by side, so that equal scores and their intervals do not hide each other.
        x = rows["x"] + (0.2 * ((labels.index(label) + 0.5) / len(labels) - 0.5) if evenly else 0)
        axes.plot(x, y, linestyle=line, label=literal(label), **style)
        axes.vlines(x, low, high, color=style["color"], linewidth=0.8, alpha=0.6 if panel.joined else 0.25)
    axes.set_xlabel(literal(wrapped(key, characters)))
    axes.set_title(literal(wrapped(panel.title, characters)), size="medium")
    if evenly:
        ticks = range(0, len(values), math.ceil(len(values) / _MOST_TICKS))
        texts = [literal(wrapped(keys.shown(key, values[tick]), 24)) for tick in ticks]
        crowded = len(texts) * (max(map(len, texts)) + 2) > characters
        axes.set_xticks(ticks, texts, **({"rotation": 45, "ha": "right"} if crowded else {}))
        axes.set_xlim(-0.4, len(values) - 0.6)
    else:
        axes.locator_params("x", nbins=characters // 10 + 1, integer=isinstance(values[0], int))
        axes.xaxis.set_major_formatter(lambda value, _: keys.shown(key, value))


def _trade_charts(keys: Coordinates, scored: pd.DataFrame) -> list[Chart]:
    """Power against accuracy, with a front for each set of conditions, if there are rivals and few enough fronts."""
    rivals = keys.rivals(scored)
    designs = [name for name in keys.varied if name == "design"]
    for names in ([*designs, *keys.conditions], keys.conditions):
        if len(rivals) and len(fronts := keys.split(rivals, names)) <= _MOST_LINES:
            series = [
                Series(label, rows["power_w"], rows["accuracy"], rows[["accuracy_low", "accuracy_high"]])
                for label, rows in fronts
            ]
            return [pareto_chart(series, chance=scored["chance_level"].max() if "chance_level" in scored else math.nan)]
    return []
