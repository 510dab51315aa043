"""Finding the files that a clip table names."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path, PurePosixPath

from analogfe.data.walk import files_under, is_audio
from analogfe.data.wording import some, tidy
from analogfe.errors import DataError

Finder = Callable[[str], Path | None]

# Corpora keep their tables in folders with such names, beside the audio.
TABLE_FOLDER = re.compile(r"(.*[\W_])?(meta(data)?|annotations?|labels?|ground.?truth|tables?|csvs?)", re.IGNORECASE)
_TRIAL_ROWS = 50
_SEARCH_DEPTH = 3


def locate_files(table: Path, typed: Sequence[str]) -> list[Path | None]:
    """The file for each path in a table, or None.

    Paths start from the table's folder, else from the one above, else they are the ends of paths under the corpus's
    folder. One rule serves the whole table, so that a missing file is never replaced by a namesake.
    """
    folder = table.parent
    corpus = folder.parent if TABLE_FOLDER.fullmatch(folder.name) else folder
    paths = [path.replace("\\", "/") for path in typed]
    for find in (_from_folder(folder), _from_folder(folder.parent), _by_ending(table, corpus)):
        if any(map(find, paths[:_TRIAL_ROWS])):
            return list(map(cache(find), paths))
    return list(map(_from_folder(folder), paths))


def _plain(name: str) -> str:
    return tidy(name).casefold()


def _from_folder(root: Path) -> Finder:
    """Find files as Windows and macOS do: in any letter case, if only one name fits."""

    @cache
    def listing(folder: Path) -> dict[str, list[Path]]:
        names = defaultdict(list)
        for child in folder.iterdir():
            names[_plain(child.name)].append(child)
        return names

    @cache
    def resolved(folder: str) -> Path:
        return (root / folder).resolve()

    def find(typed: str) -> Path | None:
        folder, slash, name = typed.rpartition("/")
        try:
            if (path := resolved(folder + slash) / name).is_file():
                return path
            parts, path = (root / typed).parts, Path()
            for part in parts:
                fits = [path / part] if (path / part).exists() else listing(path).get(_plain(part), [])
                if len(fits) != 1:
                    return None
                path = fits[0]
            return path.parent.resolve() / path.name if path.is_file() else None
        except (OSError, ValueError):
            return None

    return find


def _by_ending(table: Path, root: Path) -> Finder:
    """Find the one audio file under `root` whose path ends as typed, with or without its suffix."""

    @cache
    def index() -> dict[str, list[Path]]:
        files = defaultdict(list)
        for file in filter(is_audio, files_under(root, _SEARCH_DEPTH)):
            files[_plain(file.name)].append(file)
            files[_plain(file.stem)].append(file)
        return files

    resolved = cache(Path.resolve)

    def find(typed: str) -> Path | None:
        *folders, name = [_plain(part) for part in PurePosixPath(typed).parts] or [""]
        fits = [
            file
            for file in index().get(name, [])
            if [_plain(part) for part in file.parts[-1 - len(folders) : -1]] == folders
        ]
        if len(fits) > 1:
            raise DataError(
                f"{table}: '{typed}' could be {some(file.relative_to(root) for file in fits)}. "
                "Give each path from the table's folder."
            )
        return resolved(fits[0].parent) / fits[0].name if fits else None

    return find
