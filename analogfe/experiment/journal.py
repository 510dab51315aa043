"""Finished work on disk, so that a sweep or a search that was stopped can carry on."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from analogfe.outputs import Outputs

T = TypeVar("T")


@dataclass(frozen=True)
class Journal:
    """One JSON file in `folder` for each finished piece of work, written whole or not at all.

    Work is repeatable, so an entry that is damaged counts as missing, and is made again.
    """

    folder: Path
    command: str

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.json"

    def read(self, name: str, parse: Callable[[Any], T]) -> T | None:
        """What `parse` makes of an entry, or None if it is missing or does not have the form that `parse` expects."""
        try:
            return parse(json.loads(self.path(name).read_bytes()))
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return None

    def write(self, name: str, entry: Any) -> None:
        with Outputs(self.command, force=True).writing(self.path(name)) as scratch:
            scratch.write_text(json.dumps(entry), encoding="utf-8")

    def discard(self, names: Iterable[str]) -> None:
        """Remove some entries and any writes that a kill cut short, and then the folder unless it holds more."""
        for path in [*map(self.path, names), *self.folder.glob(f".{'[0-9a-f]' * 32}.json")]:
            path.unlink(missing_ok=True)
        with suppress(OSError):
            self.folder.rmdir()
