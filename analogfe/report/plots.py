"""The charts that several studies share."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from analogfe.report.parts import Chart, Table
from analogfe.units import render

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#000000")  # Okabe and Ito's
_MARKERS = "os^Dv"
_MOST_TICKS = 9
_MOST_COLUMNS = 1000


def literal(text: str) -> str:
    """A label that matplotlib will not read as mathematics."""
    return text.replace("$", r"\$")


def wrapped(text: str, characters: int) -> str:
    """A label on as many lines as it needs. Keys that are joined by + break there."""
    if len(text) <= characters:
        return text
    return textwrap.fill(text.replace("+", "+ "), characters).replace("+ ", "+")


def series_style(number: int) -> dict[str, Any]:
    """A colour and a marker, whose pairing first repeats after 35 series."""
    return {"color": COLOURS[number % len(COLOURS)], "marker": _MARKERS[number % len(_MARKERS)], "markersize": 4.5}


def draw_chance(axes: Any, chance: float) -> None:
    """A line at the chance level, on an axis of per cent. NaN draws none."""
    if not np.isnan(chance):
        axes.axhline(100 * chance, color="grey", linestyle=":", linewidth=1.2, label="chance")


def power_chart(simulated_w: Mapping[str, float], estimated_w: Mapping[str, float]) -> Chart:
    """Bars of power per stage."""

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        for rows, label, hatch in ((simulated_w, "from transistors", ""), (estimated_w, "estimated", "//")):
            bars = axes.barh(list(rows), [1e6 * watts for watts in rows.values()], label=label, hatch=hatch, ec="white")
            axes.bar_label(bars, [render(watts, "W") for watts in rows.values()], padding=3)
        axes.invert_yaxis()
        axes.margins(x=0.15)
        axes.set_xlabel("power (µW)")
        figure.legend(loc="outside lower center", ncols=2)

    return Chart("Where the power goes", draw, (7.0, 1.2 + 0.25 * (len(simulated_w) + len(estimated_w))))


def confusion_table(classes: Sequence[str], counts: np.ndarray, title: str = "Confusion matrix") -> Table:
    """Counts with true classes as rows. Past six classes, the columns go by number."""
    names = list(classes) if len(classes) <= 6 else [f"{i} {name}" for i, name in enumerate(classes, start=1)]
    heads = names if len(classes) <= 6 else [str(i + 1) for i in range(len(classes))]
    rows = [[name, *map(str, row)] for name, row in zip(names, counts.tolist(), strict=True)]
    return Table(title, ["true class", *heads], rows, "Columns are the predicted classes.")


def confusion_chart(classes: Sequence[str], counts: np.ndarray, title: str = "Share of each class's clips") -> Chart:
    shares = 100 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    labels = [literal(name) for name in classes]

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        figure.colorbar(axes.imshow(shares, cmap="Blues", vmin=0, vmax=100, aspect="auto"), label="clips (%)")
        axes.set_xticks(range(len(labels)), labels, rotation=45, ha="right")
        axes.set_yticks(range(len(labels)), labels)
        axes.set(xlabel="predicted class", ylabel="true class")
        for (row, column), share in np.ndenumerate(shares if len(labels) <= 16 else np.empty((0, 0))):
            axes.text(column, row, f"{share:.0f}", ha="center", va="center", color="white" if share > 55 else "black")

    side_in = min(2.6 + 0.25 * len(labels), 10)
    return Chart(title, draw, (side_in + 1, side_in))


def draw_spectrum(axes: Any, values: np.ndarray, frame_rate_hz: float, frequency_hz: np.ndarray, label: str) -> None:
    """Frames × channels as an image, or a single frame as bars, with the channels on the vertical axis."""
    frames, channels = values.shape
    if frames == 1:
        axes.barh(range(channels), values[0])
        axes.set_xlabel(label)
    else:
        if frames > _MOST_COLUMNS and len(frequency_hz):  # a waveform would alias between the pixels
            starts = np.linspace(0, frames, _MOST_COLUMNS // 2, endpoint=False).astype(int)
            signed = values.min() < 0 < values.max() and frame_rate_hz > frequency_hz.max()
            values = np.maximum.reduceat(np.abs(values) if signed else values, starts)
            label = f"peak of {label}"
        extent = (0, frames / frame_rate_hz, -0.5, channels - 0.5)
        image = axes.imshow(values.T, origin="lower", aspect="auto", extent=extent, interpolation="nearest")
        axes.figure.colorbar(image, ax=axes, label=label)
        axes.set_xlabel("time (s)")
    ticks = range(0, channels, -(-channels // _MOST_TICKS))
    if not np.any(frequency_hz):
        axes.set(ylabel="channel" if len(frequency_hz) else "coefficient", yticks=ticks)
    elif np.all(np.diff(frequency_hz) > 0):
        axes.set_ylabel("channel frequency")
        axes.set_yticks(ticks, [render(frequency_hz[tick], "Hz") for tick in ticks])
    else:
        axes.set_ylabel("channel and its frequency")
        axes.set_yticks(ticks, [f"{tick}: {render(frequency_hz[tick], 'Hz')}" for tick in ticks])


def spectrum_chart(title: str, values: np.ndarray, frame_rate_hz: float, frequency_hz: np.ndarray, label: str) -> Chart:
    return Chart(title, lambda figure: draw_spectrum(figure.subplots(), values, frame_rate_hz, frequency_hz, label))


def dies_chart(die_accuracy: np.ndarray, nominal: float, threshold: float) -> Chart:
    """A histogram of accuracy over dies."""

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        # An edge on the threshold, so that no bar mixes dies that pass with dies that fail.
        width = max(np.ptp([*die_accuracy, nominal]), 0.02) / np.clip(len(die_accuracy) // 3, 10, 40)
        bins, counts = np.unique(np.floor((die_accuracy - threshold) / width + 1e-9), return_counts=True)
        left = threshold + bins * width
        axes.bar(100 * left, counts, 100 * width, align="edge", ec="white", label="mismatched dies")
        axes.axvline(100 * nominal, color="black", label="nominal die")
        axes.axvline(100 * threshold, color=COLOURS[1], linestyle="--", label="threshold")
        axes.set(xlabel="accuracy (%)", ylabel="dies")
        axes.yaxis.get_major_locator().set_params(integer=True)
        figure.legend(loc="outside lower center", ncols=3)

    return Chart("Spread over dies", draw)
