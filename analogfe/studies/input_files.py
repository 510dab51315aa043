"""The files that a study reads, which none of its outputs may replace."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from analogfe.design import Design
from analogfe.errors import DataError
from analogfe.files import PathLike
from analogfe.process import BUILT_IN

_TABLE_SUFFIXES = ".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson"


def input_files(*sources: Any) -> Iterator[Path]:
    """The files behind paths, designs (their processes) and datasets (their audio). Anything else has none."""
    for source in sources:
        if isinstance(source, str | os.PathLike):
            yield Path(source).expanduser().absolute()
        elif isinstance(source, Design):
            if source.process not in BUILT_IN:
                yield Path(source.process)
        else:
            yield from (clip.path for clip in getattr(source, "clips", ()) if clip.path is not None)


def possible_clip_tables(output: PathLike, columns: Any, *data: Any) -> Iterator[Path]:
    """The files that may list the clips of `data`, which a table written to `output` must not replace.

    They are the tables in its folders and, since a table may also lie beside them, `output` if it reads as one.
    """
    from analogfe.data.columns import named_columns
    from analogfe.data.rows import read_table

    for folder in input_files(*(source for source in data if isinstance(source, str | os.PathLike))):
        yield from (path for path in folder.rglob("*") if path.suffix.lower() in _TABLE_SUFFIXES)
    if (path := Path(output).expanduser()).is_file():
        with suppress(DataError):
            read_table(path, named_columns(columns))
            yield path
