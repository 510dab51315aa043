"""A search's folder: its settings, one file for each finished generation, and at the end its results."""

import json
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from analogfe.errors import ConfigError
from analogfe.experiment.journal import Journal
from analogfe.files import PathLike
from analogfe.outputs import Outputs
from analogfe.studies.optimization.scoring import Candidate

FORMAT = 1
_SETTINGS = "settings.json"
_STEPS = re.compile(r"state/(main|fold\d+|front\d+)-(\d+|final)\.json")
_RESULTS = re.compile(r"best\.toml|history\.csv|convergence\.png|result\.json|front/\d+\.toml")
_REPLACEMENT = ".replacement"


class SearchFolder:
    """Remembers scores in `folder`, or nowhere if that is None.

    It refuses a folder that other settings filled. If forced, it works in a subfolder, and what the folder holds stays
    whole until `finish` replaces it.
    """

    def __init__(self, folder: PathLike | None, settings: dict[str, Any], outputs: Outputs) -> None:
        self._outputs = outputs
        self.folder = None if folder is None else Path(folder).expanduser()
        if self.folder is None:
            return
        settings = json.loads(json.dumps({"format": FORMAT, **settings}, default=repr))
        self._settings, self._steps = json.dumps(settings, indent=1), dict[str, list[Candidate]]()
        obstacle = _obstacle(self.folder, settings)
        if obstacle and not outputs.force:
            raise ConfigError(f"{obstacle}. Give another folder, or replace what it holds with --force")
        for name in _names(self.folder, _RESULTS):
            outputs.check(self.folder / name)
        replace(outputs, force=True).check(self.folder / _SETTINGS)
        self._workplace = self.folder / _REPLACEMENT if obstacle else self.folder
        if obstacle and _obstacle(self._workplace, settings):
            self._clear_replacement()
        if not (self._workplace / _SETTINGS).exists():
            with outputs.writing(self._workplace / _SETTINGS) as scratch:
                scratch.write_text(self._settings, encoding="utf-8")

    def recall(self, step: str, score: Callable[[], list[Candidate]]) -> list[Candidate]:
        """A step's stored candidates, or else those that `score` gives, which are then stored."""
        if self.folder is None:
            return score()
        journal = Journal(self._workplace / "state", self._outputs.command)
        found = journal.read(step, lambda entry: [Candidate(**fields) for fields in entry])
        if found is None:
            journal.write(step, _entry(found := score()))
        self._steps[step] = found
        return found

    def finish(self, results: Callable[[], Mapping[str, bytes]]) -> None:
        """Put the files that `results` gives in the folder, all or none, in place of any earlier search's."""
        if self.folder is None:
            return
        files, outdated = dict(results()), _names(self.folder, _RESULTS)
        if self._workplace != self.folder:
            files[_SETTINGS] = self._settings.encode()
            files |= {f"state/{step}.json": json.dumps(_entry(found)).encode() for step, found in self._steps.items()}
            outdated += _names(self.folder, _STEPS)
        self._outputs.write_folder(self.folder, files, outdated)
        if self._workplace != self.folder:
            self._clear_replacement()
            self._workplace = self.folder

    def _clear_replacement(self) -> None:
        for name in [*_names(self._workplace, _STEPS), _SETTINGS]:
            (self._workplace / name).unlink(missing_ok=True)
        for folder in (self._workplace / "state", self._workplace):
            with suppress(OSError):
                folder.rmdir()


def _entry(candidates: list[Candidate]) -> list[dict[str, Any]]:
    return [candidate._asdict() for candidate in candidates]


def _names(folder: Path, pattern: re.Pattern[str]) -> list[str]:
    """The files in a search's folder whose names match."""
    paths = [path for where in (folder, folder / "state", folder / "front") for path in where.glob("*")]
    return sorted(filter(pattern.fullmatch, (path.relative_to(folder).as_posix() for path in paths)))


def _obstacle(folder: Path, settings: dict[str, Any]) -> str | None:
    """Why a search with these settings can neither start nor carry on in `folder`, if there is a reason."""
    path = folder / _SETTINGS
    if not os.path.lexists(path):
        taken = _names(folder, _RESULTS) + _names(folder, _STEPS)
        return f"{folder} already holds {taken[0]}, from something else" if taken else None
    try:
        stored = json.loads(path.read_bytes())
    except ValueError:
        return f"{path} is damaged"
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        return f"{path} is not a search's settings in format {FORMAT}"
    changed = [key for key, value in settings.items() if stored.get(key) != value]
    short = [key for key in changed if len(f"{stored.get(key)}{settings[key]}") < 50]
    named = [f"{key} (was {stored.get(key)}, now {settings[key]})" if key in short else key for key in changed]
    return f"{folder} holds a search with other settings: {', '.join(named)}" if changed else None
