"""The rows of a clip table, as people type it, spreadsheets save it and programs write it."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from analogfe.data.columns import ROLES, headings_for, simplify
from analogfe.data.wording import some
from analogfe.errors import DataError, unknown
from analogfe.files import atomic

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_DELIMITERS = ",;\t|"
_HEADER_WITHIN_ROWS = 30
_FORMULA = r"'*[=+\-@]"
_QUOTED_FORMULA = re.compile(f"^'(?={_FORMULA})")


class NotATableError(DataError):
    """The file has no header that names the path and label columns. `lists_files` says that it names the first."""

    def __init__(self, message: str, lists_files: bool = False) -> None:
        super().__init__(message)
        self.lists_files = lists_files


class Several(str):
    """A JSON cell that holds a list of values."""


class TextTable(NamedTuple):
    """A table's `headings` as they were typed and its `cells`, both by simplified heading, and each row's line."""

    path: Path
    headings: dict[str, str]
    cells: dict[str, list[str]]
    lines: list[int]


def read_table(path: Path, named: Mapping[str, str]) -> TextTable:
    """Read CSV, TSV, JSON lines or a JSON array. Only title rows, blank rows and repeated headers are skipped."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        form = "UTF-8" if path.suffix.lower() in JSON_SUFFIXES else "'CSV UTF-8'"
        raise DataError(f"{path}: the file is not UTF-8 text. Save the clip table as {form}.") from None
    except OSError as error:
        raise DataError(f"{path}: cannot be read ({error.strerror}).") from None
    typed, rows = (_json_rows if path.suffix.lower() in JSON_SUFFIXES else _delimited_rows)(path, text, named)
    header = [simplify(heading) for heading in typed]
    if twice := [name for role in ROLES for name in headings_for(role, header, named) if header.count(name) > 1]:
        raise DataError(f"{path}: two columns are named '{twice[0]}'. Rename one.")
    if not rows:
        raise DataError(f"{path}: the table has a header but lists no clips.")
    cells = {heading: [row[index] for row in rows.values()] for index, heading in enumerate(header)}
    return TextTable(path, dict(zip(header, typed, strict=True)), cells, list(rows))


def write_table(table: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Write a CSV file. Text that a spreadsheet would run as a formula gets an apostrophe, which reading removes."""
    with atomic(table) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        quoted = (["'" + cell if re.match(_FORMULA, cell) else cell for cell in row] for row in rows)
        csv.writer(file).writerows([header, *quoted])


def _absent_roles(typed: Sequence[str], named: Mapping[str, str]) -> list[str]:
    header = [simplify(heading) for heading in typed]
    return [role for role in ("path", "label") if named.get(role) != "" and not headings_for(role, header, named)]


def _lacks_column(path: Path, typed: Sequence[str], named: Mapping[str, str]) -> NotATableError:
    role, present = _absent_roles(typed, named)[0], [heading for heading in typed if heading]
    if role in named:
        return NotATableError(f"{path}: {unknown('column', named[role], present)}", role == "label")
    advice = ", or take the classes from the files' folders with --columns label=" if role == "label" else "."
    return NotATableError(
        f"{path}: no column is named '{role}'; it has {some(map(repr, present), 12)}. "
        f"Name the one to use with --columns {role}=NAME{advice}",
        role == "label",
    )


def _delimited_rows(path: Path, text: str, named: Mapping[str, str]) -> tuple[list[str], dict[int, list[str]]]:
    """The headings, and the cells of each row by its line number."""
    delimiter, header_line, typed = _find_header(path, text.split("\n", _HEADER_WITHIN_ROWS)[:-1] or [text], named)
    header = [simplify(heading) for heading in typed]
    rows = {}
    for line, cells in _records(path, "".join(text.split("\n", header_line)[header_line:]), delimiter, header_line):
        if any(cells[len(header) :]):
            raise DataError(
                f"{path}, line {line}: the row has more cells than the header's {len(header)}. "
                f"Put quotes around a value that holds {delimiter!r}."
            )
        cells += [""] * (len(header) - len(cells))
        if any(cells) and any(simplify(cell) != heading for cell, heading in zip(cells, header, strict=False)):
            rows[line] = cells
    return typed, rows


def _find_header(path: Path, lines: Sequence[str], named: Mapping[str, str]) -> tuple[str, int, list[str]]:
    """The delimiter, line number and headings of the first line that names both required columns."""
    partial = []
    for number, line in enumerate(lines, 1):
        readings = {}
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True), [])
            readings[delimiter] = [cell.strip() for cell in cells]
        for delimiter, typed in sorted(readings.items(), key=lambda reading: -len(reading[1])):
            absent = _absent_roles(typed, named)
            if not absent:
                return delimiter, number, typed
            if len(typed) > 1 and (len(absent) == 1 or named):
                partial.append(typed)
    if partial:
        raise _lacks_column(path, min(partial, key=lambda typed: len(_absent_roles(typed, named))), named)
    start = next((f"It starts with {line[:80]!r}" for line in lines if line.strip()), "It is empty")
    raise NotATableError(
        f"{path}: no header row names the columns 'path' and 'label', separated by commas, semicolons or tabs. "
        f"{start}. Add such a row, or name your columns with --columns path=NAME,label=NAME"
    )


def _records(path: Path, body: str, delimiter: str, offset: int) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(body), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = offset + 1
    stray_quote = "a quotation mark is not closed at the end of its cell. Close or remove it."
    try:
        for cells in reader:
            # Two stray quotes would make one cell of all the rows between them.
            if any(re.search(rf"\n.*\.\w{{3,4}}\s*{re.escape(delimiter)}", cell) for cell in cells if "\n" in cell):
                raise DataError(f"{path}, line {line}: {stray_quote}")
            yield line, [_QUOTED_FORMULA.sub("", cell.strip()) for cell in cells]
            line = offset + reader.line_num + 1
    except csv.Error:
        raise DataError(f"{path}, line {line}: {stray_quote}") from None


def _json_rows(path: Path, text: str, named: Mapping[str, str]) -> tuple[list[str], dict[int, list[str]]]:
    records = {}
    for line, content in enumerate(_json_lines(text), 1):
        if content.strip():
            try:
                records[line] = dict(_json_cells(json.loads(content.strip(), parse_int=str, parse_float=str)))
            except (ValueError, AttributeError, RecursionError):
                raise (DataError if records else NotATableError)(
                    f'{path}, line {line}: expected one JSON object on each line, such as {{"path": "a.wav", '
                    f'"label": "dog"}}, but found {content[:80]!r}.'
                ) from None
    if not records:
        raise NotATableError(f"{path}: the table is empty.")
    typed = list(dict.fromkeys(key for record in records.values() for key in record))
    if _absent_roles(typed, named):
        raise _lacks_column(path, typed, named)
    return typed, {line: [record.get(key, "") for key in typed] for line, record in records.items()}


def _json_lines(text: str) -> list[str]:
    """The lines of JSON lines. A JSON array gives a line for each of its items."""
    if text.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            return [json.dumps(item) for item in json.loads(text, parse_int=str, parse_float=str)]
    return text.split("\n")


def _json_cells(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Each value as text. A value within an object has a heading such as `audio.path`."""
    for key, value in record.items():
        if isinstance(value, list) and len(value) < 2:
            value = value[0] if value else None
        if isinstance(value, dict):
            yield from _json_cells(value, f"{prefix}{key}.")
        elif isinstance(value, list):
            yield prefix + key, Several(some(value))
        else:
            is_missing = value is None or value != value
            yield prefix + key, "" if is_missing else str(value).strip()
