"""What a report is made of. The terminal shows paragraphs and tables; a page also shows charts and listings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Table:
    """Rows of text. The first `labels` columns are aligned left, and the rest right."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    labels: int = 1


@dataclass(frozen=True)
class Chart:
    """A figure, drawn only when it is shown: `draw` gets an empty matplotlib figure or subfigure."""

    title: str
    draw: Callable[[Any], object]
    size_in: tuple[float, float] = (7.0, 3.4)


@dataclass(frozen=True)
class Listing:
    """Preformatted text."""

    title: str
    text: str


Part = str | Table | Chart | Listing


def percent(fraction: float) -> str:
    return f"{100 * fraction:.1f} %"


def interval(value: float, low: float, high: float) -> str:
    """A share with its confidence interval."""
    return f"{percent(value)} ({100 * low:.1f} to {100 * high:.1f})"


def points(value: float, low: float, high: float) -> str:
    """A difference of shares with its confidence interval."""
    return f"{100 * value:+.1f} ({100 * low:+.1f} to {100 * high:+.1f})"
