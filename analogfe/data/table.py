"""Clip tables, as people type them and spreadsheets save them."""

import csv
import difflib
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from analogfe.data.folds import fold_name
from analogfe.data.wording import some, warn
from analogfe.errors import DataError
from analogfe.files import atomic

# Each column's spellings, best first, in lower case and without separators.
COLUMNS = {
    "path": ("path", "filepath", "filename", "file", "paths"),
    "label": ("label", "class", "category", "labels"),
    "fold": ("fold", "folds", "split"),
    "group": ("group", "groups"),
}
_DELIMITERS = ",;\t|"
_HEADER_WITHIN_ROWS = 30
_FORMULA = r"'*[=+\-@]"
_MISSING = r"|#n/a|#[a-z/0]+[!?]"  # an empty cell, or a spreadsheet's error
_NOT_A_FOLD = r"nan?|n/a|null|none|-"  # but these may be labels


class NotATableError(DataError):
    """The file has no header that names the path and label columns."""


class Row(NamedTuple):
    line: int
    cells: dict[str, str]


class Entry(NamedTuple):
    """One clip of a table or a folder."""

    path: Path
    label: str
    fold: str | None = None
    group: str | None = None


def table_entries(table: Path, rows: Sequence[Row]) -> list[Entry]:
    """The clip of every row. Relative paths start from the table's folder."""
    header = list(rows[0].cells)
    columns = {name: found for name in COLUMNS if (found := _find_column(name, header))}
    _warn_of_near_misses(table, header, columns)
    for name in ("fold", "group"):
        if name in columns and not any(row.cells[columns[name]] for row in rows):
            del columns[name]

    locate = _locator(table.parent)
    entries, missing = [], []
    listed: dict[Path, int] = {}
    for line, cells in rows:
        values = {name: cells[column] for name, column in columns.items()}
        for name, value in values.items():
            if re.fullmatch(f"{_MISSING}|{_NOT_A_FOLD}" if name == "fold" else _MISSING, value.lower()):
                raise DataError(f"{table}, line {line}: the {name} is missing. Fill it in, or remove the row.")
        if (path := locate(values["path"])) is None:
            missing.append(f"'{values['path']}' (line {line})")
        elif (first := listed.setdefault(path, line)) != line:
            raise DataError(f"{table}: '{values['path']}' is listed twice, on lines {first} and {line}. Remove one.")
        else:
            fold = fold_name(values["fold"]) if "fold" in values else None
            entries.append(Entry(path, tidy(values["label"]), fold, tidy(values.get("group", "")) or None))
    if missing:
        raise DataError(f"{table}: no such file: {some(missing)}. Paths start from the table's folder.")
    _refuse_two_spellings(table, {entry.label for entry in entries})
    return entries


def read_rows(table: Path) -> list[Row]:
    """The rows under the header, keyed by simplified column name. Only blank rows and repeated headers are skipped."""
    try:
        text = table.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise DataError(f"{table}: the file is not UTF-8 text. Save the clip table as 'CSV UTF-8'.") from None
    except OSError as error:
        raise DataError(f"{table}: cannot be read ({error.strerror}).") from None
    delimiter, header_line, header = _find_header(table, text.split("\n", _HEADER_WITHIN_ROWS)[:_HEADER_WITHIN_ROWS])
    if twice := [name for spellings in COLUMNS.values() for name in spellings if header.count(name) > 1]:
        raise DataError(f"{table}, line {header_line}: two columns are named '{twice[0]}'. Rename one.")
    rows = []
    for line, cells in _records(table, text.split("\n", header_line)[header_line:], delimiter, header_line):
        if any(cells[len(header) :]):
            raise DataError(
                f"{table}, line {line}: the row has more cells than the header's {len(header)}. "
                f"Put quotes around a value that holds {delimiter!r}."
            )
        if any(cells) and [_simplify(cell) for cell in cells[: len(header)]] != header:
            rows.append(Row(line, dict(zip(header, cells + [""] * len(header), strict=False))))
    if not rows:
        raise DataError(f"{table}: the table has a header but lists no clips.")
    return rows


def write_table(table: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Write a CSV file. Text that a spreadsheet would run as a formula gets an apostrophe, which reading removes."""
    with atomic(table) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        quoted = (["'" + cell if re.match(_FORMULA, cell) else cell for cell in row] for row in rows)
        csv.writer(file).writerows([header, *quoted])


def tidy(text: str) -> str:
    """One spelling of accents and spaces: macOS stores é as two characters, Windows as one."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def _simplify(column: str) -> str:
    return re.sub(r"[\W_]", "", column).lower()


def _find_column(name: str, header: Sequence[str]) -> str | None:
    return next((spelling for spelling in COLUMNS[name] if spelling in header), None)


def _find_header(table: Path, lines: Sequence[str]) -> tuple[str, int, list[str]]:
    """The delimiter, line number and columns of the first line that names both required columns."""
    for number, line in enumerate(lines, 1):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True), [])
            header = [_simplify(cell) for cell in cells]
            if _find_column("path", header) and _find_column("label", header):
                return delimiter, number, header
    start = next((f"It starts with {line[:80]!r}" for line in lines if line.strip()), "It is empty")
    raise NotATableError(
        f"{table}: no header row names the columns 'path' and 'label' ('fold' and 'group' are optional), "
        f"separated by commas, semicolons or tabs. {start}."
    )


def _records(table: Path, body: list[str], delimiter: str, offset: int) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO("".join(body)), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = offset + 1
    stray_quote = "a quotation mark is not closed at the end of its cell. Close or remove it."
    try:
        for cells in reader:
            # Two stray quotes would make one cell of all the rows between them.
            if any(re.search(rf"\n.*\.\w{{3,4}}\s*{re.escape(delimiter)}", cell) for cell in cells if "\n" in cell):
                raise DataError(f"{table}, line {line}: {stray_quote}")
            yield line, [re.sub(f"^'(?={_FORMULA})", "", cell.strip()) for cell in cells]
            line = offset + reader.line_num + 1
    except csv.Error:
        raise DataError(f"{table}, line {line}: {stray_quote}") from None


def _locator(root: Path) -> Callable[[str], Path | None]:
    """Find files as Windows and macOS do: with either slash, and in any letter case if only one name fits."""

    @cache
    def listing(folder: Path) -> dict[str, list[Path]]:
        names: dict[str, list[Path]] = {}
        for child in folder.iterdir():
            names.setdefault(tidy(child.name).casefold(), []).append(child)
        return names

    resolved = cache(Path.resolve)

    def locate(typed: str) -> Path | None:
        path = root / typed.replace("\\", "/")
        try:
            if not path.is_file():
                parts, path = path.parts, Path()
                for part in parts:
                    fits = [path / part] if (path / part).exists() else listing(path).get(tidy(part).casefold(), [])
                    if len(fits) != 1:
                        return None
                    path = fits[0]
            return resolved(path.parent) / path.name
        except OSError:
            return None

    return locate


def _warn_of_near_misses(table: Path, header: Sequence[str], columns: dict[str, str]) -> None:
    """Ignoring a column of folds or groups would change the result without a word."""
    unused = [column for column in header if column not in columns.values()]
    for name, hints in (("fold", ("fold",)), ("group", ("group", "speaker", "recording"))):
        near = difflib.get_close_matches(name, unused, 1, 0.74) or [c for c in unused if c.startswith(hints)]
        if name not in columns and near:
            warn(f"{table}: the column '{near[0]}' is ignored. If it gives each clip's {name}, name it '{name}'.")


def _refuse_two_spellings(table: Path, labels: set[str]) -> None:
    spelt: dict[str, str] = {}
    for label in sorted(labels):
        plain = unicodedata.normalize("NFKC", label).casefold().rstrip(".")
        if (other := spelt.setdefault(plain, label)) != label:
            raise DataError(
                f"{table}: the labels '{other}' and '{label}' differ only in letter case or punctuation. "
                "Spell them alike if they are one class, or rename one."
            )
