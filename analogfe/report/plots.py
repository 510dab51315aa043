"""The charts that several studies share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from analogfe.report.parts import Chart, Table
from analogfe.units import render

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#000000")  # Okabe and Ito's


def literal(text: str) -> str:
    """A label that matplotlib will not read as mathematics."""
    return text.replace("$", r"\$")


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
        figure.colorbar(axes.imshow(shares, cmap="Blues", vmin=0, vmax=100), label="clips (%)")
        axes.set_xticks(range(len(labels)), labels, rotation=45, ha="right")
        axes.set_yticks(range(len(labels)), labels)
        axes.set(xlabel="predicted class", ylabel="true class")
        for (row, column), share in np.ndenumerate(shares if len(labels) <= 16 else np.empty((0, 0))):
            axes.text(column, row, f"{share:.0f}", ha="center", va="center", color="white" if share > 55 else "black")

    side_in = min(2.6 + 0.25 * len(labels), 10)
    return Chart(title, draw, (side_in + 1, side_in))


def draw_spectrum(axes: Any, values: np.ndarray, frame_rate_hz: float, frequency_hz: np.ndarray, label: str) -> None:
    """Frames × channels as an image, with the channels' frequencies on the vertical axis."""
    extent = (0, len(values) / frame_rate_hz, -0.5, values.shape[1] - 0.5)
    image = axes.imshow(values.T, origin="lower", aspect="auto", extent=extent, interpolation="nearest")
    axes.figure.colorbar(image, ax=axes, label=label)
    axes.set(xlabel="time (s)", ylabel="channel" if len(frequency_hz) else "coefficient")
    if len(frequency_hz):
        ticks = np.unique(np.linspace(0, len(frequency_hz) - 1, 9 if len(frequency_hz) == 9 else 6).round().astype(int))
        axes.set_yticks(ticks, [render(frequency_hz[tick], "Hz") for tick in ticks])


def spectrum_chart(title: str, values: np.ndarray, frame_rate_hz: float, frequency_hz: np.ndarray, label: str) -> Chart:
    return Chart(title, lambda figure: draw_spectrum(figure.subplots(), values, frame_rate_hz, frequency_hz, label))


def dies_chart(die_accuracy: np.ndarray, nominal: float, threshold: float) -> Chart:
    """A histogram of accuracy over dies."""

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        axes.hist(100 * die_accuracy, bins=min(max(len(die_accuracy) // 3, 5), 40), ec="white", label="mismatched dies")
        axes.axvline(100 * nominal, color=COLOURS[2], label="nominal die")
        axes.axvline(100 * threshold, color=COLOURS[1], linestyle="--", label="threshold")
        axes.set(xlabel="accuracy (%)", ylabel="dies")
        axes.yaxis.get_major_locator().set_params(integer=True)
        figure.legend(loc="outside lower center", ncols=3)

    return Chart("Spread over dies", draw)
