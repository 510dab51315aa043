"""The clips that a table lists, with their classes, folds, groups and spans."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from analogfe.data.clips import FileClip
from analogfe.data.columns import USUAL_HEADINGS, choose_columns
from analogfe.data.listing import ClipListing, Entry, with_speakers
from analogfe.data.locate import locate_files
from analogfe.data.recordings import SPAN_MARK
from analogfe.data.rows import Several, TextTable
from analogfe.data.seeking import FrameSpan
from analogfe.data.spans import table_spans
from analogfe.data.split_names import fold_names, folds_from_folders
from analogfe.data.wording import loosely, some, tidy
from analogfe.errors import DataError

SYNTHETIC_COLUMN = "synthetic"
FOLDER_NAMES = "folder names"
_MISSING = r"|#n/a|#[a-z/0]+[!?]"  # an empty cell, or a spreadsheet's error
_NOT_A_FOLD = r"nan?|n/a|null|none|-"  # but these may be labels


def table_listing(table: TextTable, named: Mapping[str, str]) -> ClipListing:
    """The clip of every row. `named` gives the columns that the user chose."""
    columns = choose_columns(table.path, table.headings, table.cells, named)
    origins = {role: f"column '{tidy(table.headings[columns[role]])}'" for role in columns}
    files, rows = _files(table, _cells(table, "path", columns)), len(table.lines)
    spans: list[tuple[FrameSpan | None, str]] = [(None, "")] * rows
    if "start" in columns:
        spans = table_spans(table, columns, files)
    if any(span for span, _ in spans):
        origins["span"] = f"{origins['start']} and {origins.get('end') or origins['duration']}"
    _refuse_repeats(table, columns, list(zip(files, (span for span, _ in spans), strict=True)))

    typed_labels = _cells(table, "label", columns) if "label" in columns else [file.parent.name for file in files]
    labels = list(map(cache(tidy), typed_labels))
    origins.setdefault("label", FOLDER_NAMES)
    folds: Sequence[str] | None = None
    if "fold" in columns:
        folds = fold_names(map(tidy, _cells(table, "fold", columns)))
    elif folds := folds_from_folders([file.parts[:-1] for file in files], labels):
        origins["fold"] = FOLDER_NAMES
    groups = [""] * rows
    if "group" in columns:
        # A column such as `speaker` is rightly empty for a clip of rain.
        may_be_empty = "group" not in named and columns["group"] not in USUAL_HEADINGS["group"]
        groups = list(map(cache(tidy), _cells(table, "group", columns, may_be_empty)))

    entries = [
        Entry(FileClip(file, span=span), label, fold or None, group or None, SPAN_MARK + times if span else "")
        for file, (span, times), label, fold, group in zip(
            files, spans, labels, folds or [""] * rows, groups, strict=True
        )
    ]
    listing = ClipListing(
        entries,
        table.path.parent.name if table.path.stem.lower() == "clips" else table.path.name,
        {role: origins[role] for role in ("label", "group", "fold", "span") if role in origins},
        synthetic={cell.lower() for cell in table.cells.get(SYNTHETIC_COLUMN, [])} == {"true"},
        tables=(table.path,),
    )
    refuse_two_spellings(table.path, listing)
    return listing if "group" in columns else with_speakers(listing)


def refuse_two_spellings(source: Path, listing: ClipListing) -> None:
    spelt: dict[str, str] = {}
    for label in sorted({entry.label for entry in listing.entries}):
        if (other := spelt.setdefault(loosely(label), label)) != label:
            raise DataError(
                f"{source}: the labels '{other}' and '{label}' differ only in letter case or punctuation. "
                "Spell them alike if they are one class, or rename one."
            )


def _cells(table: TextTable, role: str, columns: Mapping[str, str], may_be_empty: bool = False) -> list[str]:
    """A role's column, which must have one value in every row."""
    missing = re.compile(f"{_MISSING}|{_NOT_A_FOLD}" if role == "fold" else _MISSING, re.IGNORECASE)
    cells = table.cells[columns[role]]
    for line, cell in zip(table.lines, cells, strict=True):
        if missing.fullmatch(cell) and (cell or not may_be_empty):
            raise DataError(f"{table.path}, line {line}: the {role} is missing. Fill it in, or remove the row.")
        if isinstance(cell, Several):
            raise DataError(f"{table.path}, line {line}: the {role} is a list ({cell}). Give each clip one {role}.")
    return cells


def _files(table: TextTable, typed: Sequence[str]) -> list[Path]:
    files = locate_files(table.path, typed)
    rows = zip(files, typed, table.lines, strict=True)
    if missing := [f"'{path}' (line {line})" for file, path, line in rows if file is None]:
        raise DataError(f"{table.path}: no such file: {some(missing)}. Paths start from the table's folder.")
    return [file for file in files if file]


def _refuse_repeats(
    table: TextTable, columns: Mapping[str, str], clips: Sequence[tuple[Path, FrameSpan | None]]
) -> None:
    listed: dict[tuple[Path, FrameSpan | None], int] = {}
    for line, typed, clip in zip(table.lines, table.cells[columns["path"]], clips, strict=True):
        if (first := listed.setdefault(clip, line)) != line:
            what = f"one span of '{typed}'" if clip[1] else f"'{typed}'"
            advice = "" if "start" in columns else " If the rows are spans, give --columns start=NAME,end=NAME"
            raise DataError(f"{table.path}: {what} is listed twice, on lines {first} and {line}. Remove one.{advice}")
