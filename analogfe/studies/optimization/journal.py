"""A search's folder: its settings, and one file for each finished generation."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from analogfe.design import Design, to_toml
from analogfe.errors import ConfigError
from analogfe.files import atomic
from analogfe.studies.optimization.scoring import Candidate
from analogfe.studies.result import PathLike, check_output

FORMAT = 1
_OUTPUTS = "best.toml", "history.csv", "convergence.png", "result.json", "front", "state"


class Journal:
    """Remembers scores in `folder`, or nowhere if that is None. It refuses a folder that other settings filled."""

    def __init__(self, folder: PathLike | None, settings: dict[str, Any]) -> None:
        self.folder = None if folder is None else Path(folder).expanduser()
        if self.folder is None:
            return
        path = check_output(self.folder / "settings.json", ".json")
        settings = json.loads(json.dumps({"format": FORMAT, **settings}, default=repr))
        if path.exists():
            _require_same(path, _read(path), settings)
        elif taken := [name for name in _OUTPUTS if os.path.lexists(self.folder / name)]:
            raise ConfigError(f"{self.folder} already holds {taken[0]}, from something else. Give another folder")
        else:
            write_text(path, json.dumps(settings, indent=1))

    def recall(self, step: str, score: Callable[[], list[Candidate]]) -> list[Candidate]:
        """A step's stored candidates, or else those that `score` gives, which are then stored."""
        if self.folder is None:
            return score()
        path = self.folder / "state" / f"{step}.json"
        if not path.exists():
            write_text(path, json.dumps([candidate._asdict() for candidate in score()]))
        try:
            return [Candidate(**fields) for fields in _read(path)]
        except TypeError:
            raise ConfigError(f"{path} is damaged. Delete it, and it will be scored again") from None


def write_text(path: Path, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def write_design(path: Path, design: Design) -> None:
    """Write a design. A search repeats exactly, so a file that differs was edited, and is kept beside it."""
    text = to_toml(design)
    if path.exists() and path.read_bytes() != text.encode():
        path.rename(path.with_stem(f"{path.stem}-edited-{path.stat().st_mtime_ns}"))
    write_text(path, text)


def _read(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError:
        raise ConfigError(f"{path} is damaged. Delete it, or give another folder") from None


def _require_same(path: Path, stored: Any, settings: dict[str, Any]) -> None:
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise ConfigError(f"{path} is not a search's settings in format {FORMAT}. Give another folder")
    if changed := [key for key, value in settings.items() if stored.get(key) != value]:
        short = [key for key in changed if len(f"{stored.get(key)}{settings[key]}") < 50]
        named = [f"{key} (was {stored.get(key)}, now {settings[key]})" if key in short else key for key in changed]
        raise ConfigError(
            f"{path.parent} holds a search with other settings: {', '.join(named)}. "
            "Use the same ones to carry it on, or give another folder"
        )
