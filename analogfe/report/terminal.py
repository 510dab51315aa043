"""Reports as terminal text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rich import box, table
from rich.console import Console, ConsoleOptions, JustifyMethod, RenderableType, RenderResult
from rich.text import Text

from analogfe.report.parts import Part, Table

_WIDEST_FIGURE = len("(-100.0 to +100.0)")


@dataclass(frozen=True)
class _Grid:
    """A table that, where it would not fit, puts each interval under its value."""

    part: Table

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        grid = self._grid(stacked=False)
        fits = console.measure(grid, options=options.update_width(10_000)).maximum <= options.max_width
        yield grid if fits else self._grid(stacked=True)

    def _grid(self, stacked: bool) -> table.Table:
        grid = table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        labels = self.part.labels
        rows = [
            [cell.replace(" (", "\n(") if stacked and i >= labels else cell for i, cell in enumerate(row)]
            for row in self.part.rows
        ]
        for i, head in enumerate(self.part.columns):
            pieces = [*head.split(), *(line for row in rows for line in row[i].splitlines())]
            width = max(map(len, pieces), default=0)
            whole = stacked and i >= labels and width <= _WIDEST_FIGURE  # headings and labels wrap, figures do not
            justify: JustifyMethod = "left" if i < labels else "right"
            grid.add_column(Text(head), justify=justify, overflow="fold", width=width if whole else None)
        for row in rows:
            grid.add_row(*(Text(cell, "bold" if cell == "FAIL" else "") for cell in row))
        return grid


def renderables(parts: Iterable[Part]) -> Iterator[RenderableType]:
    """Paragraphs and tables for rich. Everything is wrapped in `Text`, so that a class name is never markup."""
    gap = ""
    for part in parts:
        if isinstance(part, str):
            yield Text(gap + part)
            gap = ""
        elif isinstance(part, Table):
            yield Text(f"\n{part.title}", style="bold")
            yield _Grid(part)
            if part.note:
                yield Text(part.note, style="dim")
            gap = "\n"


def as_text(parts: Iterable[Part], width: int = 110) -> str:
    console = Console(width=width, color_system=None, force_jupyter=False)
    with console.capture() as captured:
        console.print(*renderables(parts), sep="\n")
    return "\n".join(line.rstrip() for line in captured.get().splitlines())
