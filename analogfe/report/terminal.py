"""Reports as terminal text."""

from collections.abc import Iterable, Iterator

from rich import box, table
from rich.console import Console, RenderableType
from rich.text import Text

from analogfe.report.parts import Part, Table


def renderables(parts: Iterable[Part]) -> Iterator[RenderableType]:
    """Paragraphs and tables for rich. Everything is wrapped in `Text`, so that a class name is never markup."""
    for part in parts:
        if isinstance(part, str):
            yield Text(part)
        elif isinstance(part, Table):
            yield Text(f"\n{part.title}", style="bold")
            grid = table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
            for i, column in enumerate(part.columns):
                grid.add_column(Text(column), justify="left" if i < part.labels else "right", overflow="fold")
            for row in part.rows:
                grid.add_row(*map(Text, row))
            yield grid
            yield Text(f"{part.note}\n" if part.note else "", style="dim", end="")


def as_text(parts: Iterable[Part], width: int = 110) -> str:
    console = Console(width=width, color_system=None, force_jupyter=False)
    with console.capture() as captured:
        console.print(*renderables(parts), sep="\n")
    return "\n".join(line.rstrip() for line in captured.get().splitlines())
