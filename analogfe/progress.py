"""Progress on stderr: a bar on a terminal, or lines in a log."""

import sys
import time
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from threading import Lock
from typing import TypeVar

T = TypeVar("T")

_LOG_EVERY_S = 10.0
_showing = Lock()


def track(items: Iterable[T], description: str, total: int | None = None, *, logged: bool = False) -> Iterator[T]:
    """Yield `items` under a bar, on a terminal or in Jupyter. Only the outermost loop shows one.

    Where no bar can be shown, a `logged` loop prints a line at its start and then every ten seconds.
    """
    if not _showing.acquire(blocking=False):
        yield from items
        return
    try:
        from rich import progress
        from rich.console import Console

        console = Console(stderr=True)
        hidden = not (find_spec("ipywidgets") if console.is_jupyter else console.is_terminal)
        if not hidden:
            yield from progress.track(items, description, total=total, console=console, transient=True)
        elif logged:
            yield from _with_lines(items, description, total)
        else:
            yield from items
    finally:
        _showing.release()


def _with_lines(items: Iterable[T], description: str, total: int | None) -> Iterator[T]:
    print(description, file=sys.stderr, flush=True)
    printed_s = time.monotonic()
    for done, item in enumerate(items, 1):
        if time.monotonic() - printed_s >= _LOG_EVERY_S:
            print(f"{description}: {done}{f' of {total}' if total else ''} done", file=sys.stderr, flush=True)
            printed_s = time.monotonic()
        yield item
