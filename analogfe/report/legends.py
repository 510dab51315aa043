"""Legends that fit under their chart, however many and long their labels are."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from analogfe.report.plots import wrapped

_CHARACTERS_PER_IN = 12  # of wide letters at 9 points
_SAMPLE_CHARACTERS = 8  # the room for a line's sample, and for the gap between columns
_LINE_HEIGHT_IN = 0.2


@dataclass(frozen=True)
class Legend:
    """The layout of these labels under a chart of this width. Add `height_in` to the chart's own height."""

    labels: Sequence[str]
    width_in: float

    @property
    def height_in(self) -> float:
        lines = max(wrapped(label, self._characters).count("\n") + 1 for label in self.labels)
        return _LINE_HEIGHT_IN * lines * math.ceil(len(self.labels) / self._columns)

    def draw(self, figure: Any) -> None:
        """Name each labelled line of the figure's axes once."""
        lines = {line.get_label(): line for axes in figure.axes for line in axes.get_legend_handles_labels()[0]}
        if lines:
            texts = [wrapped(label, self._characters) for label in lines]
            figure.legend(lines.values(), texts, loc="outside lower center", ncols=self._columns)

    @property
    def _characters(self) -> int:
        return int(self.width_in * _CHARACTERS_PER_IN) - _SAMPLE_CHARACTERS

    @property
    def _columns(self) -> int:
        widest = max(map(len, self.labels)) + _SAMPLE_CHARACTERS
        return max(int(self.width_in * _CHARACTERS_PER_IN / widest), 1)
