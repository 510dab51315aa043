"""Finding a folder's clip tables: in it, in a subfolder such as `metadata`, or beside it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from analogfe.data.columns import headings_for
from analogfe.data.listing import ClipListing, joined
from analogfe.data.locate import TABLE_FOLDER, locate_files
from analogfe.data.rows import NotATableError, TextTable, read_table
from analogfe.data.split_names import PARTS, fold_names, fold_number, part_within, plain_part
from analogfe.data.table import refuse_two_spellings, table_listing
from analogfe.data.walk import contents, files_under, is_audio, warn_left_out
from analogfe.data.wording import some
from analogfe.errors import DataError

Named = Mapping[str, str]

TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson")
_TEXT_SUFFIXES = (".txt", ".json")
_UNREAD_TABLE_SUFFIXES = (".xlsx", ".xls", ".ods", ".parquet")
_TABLE_NAME = re.compile(r"clips|meta(data)?|labels|annotations", re.IGNORECASE)


def clips_tables(files: Iterable[Path]) -> list[Path]:
    """The files named `clips`, which outrank any other table. One that was saved as a workbook gets a refusal."""
    named = [file for file in files if file.stem.lower() == "clips"]
    tables = [file for file in named if file.suffix.lower() in TABLE_SUFFIXES]
    return tables or [file for file in named if file.suffix.lower() in (".txt", *_UNREAD_TABLE_SUFFIXES)]


def _is_named_as_table(file: Path) -> bool:
    return bool(_TABLE_NAME.fullmatch(file.stem) or TABLE_FOLDER.fullmatch(file.parent.name))


def has_table(folder: Path, named: Named) -> bool:
    """Whether a folder has a clip table under a name that says so. Others may be notes on single clips."""
    files = [file for file in contents(folder)[1] if _is_named_as_table(file) or plain_part(file.stem)]
    return bool(_read_tables(files, named)[0])


def _table_files(subfolders: Iterable[Path]) -> list[Path]:
    return [
        file for subfolder in subfolders if TABLE_FOLDER.fullmatch(subfolder.name) for file in contents(subfolder)[1]
    ]


def _read_tables(files: Iterable[Path], named: Named) -> tuple[list[TextTable], dict[Path, NotATableError]]:
    """The clip tables among some files, and why each other table is not one."""
    tables, others = [], {}
    for file in files:
        if file.suffix.lower() in TABLE_SUFFIXES:
            try:
                tables.append(read_table(file, named))
            except NotATableError as error:
                others[file] = error
        elif file.suffix.lower() in _TEXT_SUFFIXES and _is_named_as_table(file):
            with suppress(DataError):  # `labels.txt` is as often a mere list of the classes
                tables.append(read_table(file, named))
        elif file.suffix.lower() in _UNREAD_TABLE_SUFFIXES and _is_named_as_table(file):
            others[file] = NotATableError(f"{file}: this format is not read. Save it as 'CSV UTF-8'.", True)
    return tables, others


def tables_of(
    subfolders: Sequence[Path], files: Sequence[Path], named: Named
) -> tuple[list[TextTable], dict[Path, NotATableError]]:
    if preferred := clips_tables(files):
        return [read_table(file, named) for file in preferred], {}
    tables, others = _read_tables(files, named)
    if not tables:
        tables, further = _read_tables(_table_files(subfolders), named)
        others |= further
    return tables, others


def fault_that_matters(
    others: Mapping[Path, NotATableError], named: Named, has_subfolders: bool
) -> NotATableError | None:
    """Why a table was not read, if it seems meant to give the classes: the folders' names are then no substitute."""
    for path, error in sorted(others.items(), key=lambda item: not item[1].lists_files):
        # Columns that the user named must be in some table, and audio in no subfolder has no other source of classes.
        signs = any(named.values()), not has_subfolders
        if all(signs) or (error.lists_files and (any(signs) or _is_named_as_table(path))):
            return error
    return None


def refuse_rival_classes(listing: ClipListing, subfolders: Sequence[Path], files: Sequence[Path]) -> None:
    """Refuse classes taken from folders, where a text file sorts most of the same clips into other classes."""
    label_of: dict[str, str | None] = {}
    for entry in listing.entries:
        path = entry.clip.path
        for name in (path.name, f"{path.parent.name}/{path.name}"):
            label_of[name] = entry.label if label_of.get(name, entry.label) == entry.label else None
    for file in (*files, *_table_files(subfolders)):
        if file.suffix.lower() in (*TABLE_SUFFIXES, *_TEXT_SUFFIXES):
            rows = list(_rows_that_name_clips(file, label_of))
            if 2 * len(rows) >= len(listing.entries) and (values := _rival_classes(rows)):
                raise DataError(
                    f"{file} sorts the clips into {some(values)}, but their folders say otherwise, so the classes are "
                    "unclear. For the table's, give its path with --columns label=NAME (it needs a header row); for "
                    "the folders', give --columns label= or move that file away."
                )


def _rows_that_name_clips(file: Path, label_of: Mapping[str, str | None]) -> Iterator[tuple[str, list[str]]]:
    """For each line that names a clip: the class of its folder, and the line's cells."""
    for line in re.split(r"\n|(?<=\}),", file.read_text(encoding="utf-8", errors="replace")):
        cells = [cell.strip(" '\"{}[]\r") for cell in re.split(r"[,;\t|:]", line)]
        for cell in cells:
            if label := label_of.get("/".join(cell.replace("\\", "/").split("/")[-2:])):
                yield label, cells
                break


def _rival_classes(rows: Sequence[tuple[str, list[str]]]) -> list[str]:
    """The values of a column that could be the classes, if no column agrees with the folders."""
    labels, rivals = [label for label, _ in rows], []
    for column in zip(*(cells for _, cells in rows), strict=False):
        values, pairs = set(column), len(set(zip(column, labels, strict=True)))
        if pairs == len(values) == len(set(labels)):
            return []
        if 1 < len(values) <= len(rows) / 2:
            rivals.append(sorted(values))
    return min(rivals, key=len, default=[])


def from_table_beside(folder: Path, named: Named) -> ClipListing | None:
    """The rows for this folder's files in a table next to it, as UrbanSound8K's `metadata` lies next to `audio`."""
    found = []
    with suppress(DataError):  # the folder above need have nothing to do with this one
        neighbours, files = contents(folder.parent)
        files = [file for file in files if _TABLE_NAME.fullmatch(file.stem)]
        files += _table_files(neighbour for neighbour in neighbours if neighbour != folder)
        for table in _read_tables(clips_tables(files) or files, named)[0]:
            typed = table.cells[headings_for("path", table.headings, named)[0]]
            if any(file and file.is_relative_to(folder) for file in locate_files(table.path, typed)):
                found.append(table)
    if not found:
        return None
    listing = from_tables(folder.parent, found, named)
    entries = [entry for entry in listing.entries if entry.clip.path.is_relative_to(folder)]
    description = folder.parent.name if len(entries) == len(listing.entries) else folder.name
    return with_unlisted_noted(folder, replace(listing, entries=entries, description=description))


def from_tables(folder: Path, tables: Sequence[TextTable], named: Named) -> ClipListing:
    """One table's clips, or those of tables such as `train.csv` and `test.csv`, which are a split."""
    if len(tables) == 1:
        listing = table_listing(tables[0], named)
        path = tables[0].path
        is_the_folders_own = _TABLE_NAME.fullmatch(path.stem) or path.parent != folder
        return replace(listing, description=folder.name) if is_the_folders_own else listing
    stems = [table.path.stem for table in tables]
    folds = fold_names(stems) if all(map(part_within, stems)) else [fold_number(stem) or "" for stem in stems]
    if not all(fold in PARTS or fold.isdigit() for fold in folds) or len(set(folds)) < len(folds):
        names = some(table.path.name for table in tables)
        raise DataError(f"{folder} holds several clip tables: {names}. Give the path of one.")
    listing = joined([table_listing(table, named) for table in tables], folder.name, folds, "the tables' names")
    refuse_two_spellings(folder, listing)
    return listing


def with_unlisted_noted(folder: Path, listing: ClipListing) -> ClipListing:
    listed = {entry.clip.path for entry in listing.entries}
    resolved = cache(Path.resolve)
    unlisted = [file for file in files_under(folder) if file not in listed and is_audio(file)]
    warn_left_out(folder, [file for file in unlisted if resolved(file.parent) / file.name not in listed], "in no table")
    return listing
