"""The spans that a clip table gives: times as people write them, turned into frames of their files."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from analogfe.data.decoding import Header, read_header
from analogfe.data.rows import TextTable
from analogfe.data.seeking import FrameSpan
from analogfe.errors import DataError

# Annotations are rounded, and lossy encoders pad, so a span may pass the end of its file by this much.
_OVERRUN_S = 0.1
_SAME_LENGTH_S = 0.011
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
_TIME = re.compile(rf"\+?(?:(?:(?P<hours>\d+):)?(?P<minutes>\d+):)?(?P<number>{_NUMBER})\s*(?P<unit>ms|s|sec)?")
_UNIT_OF_HEADING = re.compile(r"(ms|msec|milliseconds|samples?)$")
# Thousands are beyond doubt where a space or apostrophe marks them, or the other mark is the decimal one.
_GROUPED = {
    mark: re.compile(rf"\d{{1,3}}([{mark}]\d{{3}})+{fraction}")
    for mark, fraction in ((" ", r"([.,]\d*)?"), ("'", r"([.,]\d*)?"), (",", r"\.\d*"), (".", r",\d*"))
}
_THOUSANDS_OR_DECIMAL = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")


def table_spans(
    table: TextTable, columns: Mapping[str, str], files: Sequence[Path]
) -> list[tuple[FrameSpan | None, str]]:
    """Each row's frames, and the same as text for the clip's name. A row without times is its whole file."""
    header_of = cache(read_header)
    start_column, end_column = columns["start"], columns.get("end") or columns["duration"]
    cells = [_ungrouped(cell) for column in (start_column, end_column) for cell in table.cells[column]]
    decimal_marks = {
        mark for cell in cells if not _THOUSANDS_OR_DECIMAL.fullmatch(cell) for mark in ".," if mark in cell
    }
    times_s: dict[int, tuple[float, float]] = {}
    for row, file in enumerate(files):
        if table.cells[start_column][row] or table.cells[end_column][row]:
            start_s, end_s = (
                _seconds(table, column, row, header_of(file).rate_hz, decimal_marks)
                for column in (start_column, end_column)
            )
            times_s[row] = start_s, end_s if "end" in columns else start_s + end_s
    spans: list[tuple[FrameSpan | None, str]] = [(None, "")] * len(files)
    # Where each file is as long as its one span, it was cut already, from the recording that the times refer to.
    if len(set(files)) == len(files) and all(
        abs(end_s - start_s - header_of(files[row]).duration_s) < _SAME_LENGTH_S
        for row, (start_s, end_s) in times_s.items()
    ):
        return spans
    for row, (start_s, end_s) in times_s.items():
        frames = _frames(start_s, end_s, header_of(files[row]), f"{table.path}, line {table.lines[row]}")
        spans[row] = frames, f"{start_s:.10g}-{end_s:.10g}s"
    return spans


def _ungrouped(cell: str) -> str:
    text = unicodedata.normalize("NFKC", cell).lower()
    return next((text.replace(mark, "") for mark, grouped in _GROUPED.items() if grouped.fullmatch(text)), text)


def _seconds(table: TextTable, column: str, row: int, rate_hz: int, decimal_marks: set[str]) -> float:
    """Read `1.5`, `1,5`, `0:01.5` or `1500 ms`. A heading such as `start_ms` or `start_sample` also gives a unit.

    `decimal_marks` are those that the table's other times are sure to use.
    """
    typed = table.cells[column][row]
    place = (
        f"{table.path}, line {table.lines[row]}: the {table.headings[column]} is {repr(typed) if typed else 'missing'}"
    )
    text = _ungrouped(typed)
    found = _TIME.fullmatch(text.replace(",", "."))
    if not found or not math.isfinite(number := float(found["number"])):
        raise DataError(
            f"{place}. Give a time in the file, such as 1.5 or 0:01.5, or use whole files with --columns start=,end="
        )
    heading_unit = _UNIT_OF_HEADING.search(column)
    unit = found["unit"] or (heading_unit[1] if heading_unit else "s")
    unsure = _THOUSANDS_OR_DECIMAL.fullmatch(text)
    if unsure and unsure[1] not in decimal_marks and (decimal_marks or heading_unit):
        raise DataError(f"{place}, which could be thousands or a fraction. Write it with no thousands separator.")
    if found["minutes"]:
        return 3600 * float(found["hours"] or 0) + 60 * float(found["minutes"]) + number
    if unit.startswith("sample"):
        return number / rate_hz
    return number / 1000 if unit.startswith("m") else number


def _frames(start_s: float, end_s: float, header: Header, place: str) -> FrameSpan:
    if start_s >= header.duration_s or end_s > header.duration_s + _OVERRUN_S:
        raise DataError(
            f"{place}: the span from {start_s:g} to {end_s:g} s passes the end of its file, at {header.duration_s:g} "
            "s. Times are in seconds, unless the heading ends in ms or samples. If the files are already cut, give "
            "--columns start=,end="
        )
    start, stop = round(start_s * header.rate_hz), min(round(end_s * header.rate_hz), header.frames)
    if stop <= start:
        raise DataError(f"{place}: the span from {start_s:g} to {end_s:g} s is empty. It must end after it starts.")
    return start, stop
