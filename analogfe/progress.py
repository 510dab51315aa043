"""Progress bars on stderr."""

from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from threading import Lock
from typing import TypeVar

T = TypeVar("T")

_showing = Lock()


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield `items` under a bar, on a terminal or in Jupyter. Only the outermost loop shows one."""
    if not _showing.acquire(blocking=False):
        yield from items
        return
    try:
        from rich import progress
        from rich.console import Console

        console = Console(stderr=True)
        hidden = not (find_spec("ipywidgets") if console.is_jupyter else console.is_terminal)
        yield from progress.track(items, description, total=total, console=console, transient=True, disable=hidden)
    finally:
        _showing.release()
