"""The files that a study reads, which none of its outputs may replace."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from analogfe.design import Design
from analogfe.process import BUILT_IN

_TABLE_SUFFIXES = ".csv", ".tsv", ".txt", ".json", ".jsonl"


def input_files(*sources: Any) -> Iterator[Path]:
    """The files behind paths, designs (their processes) and datasets (their audio). Anything else has none."""
    for source in sources:
        if isinstance(source, str | os.PathLike):
            yield Path(source).expanduser().absolute()
        elif isinstance(source, Design):
            if source.process not in BUILT_IN:
                yield Path(source.process)
        else:
            yield from (clip.path for clip in getattr(source, "clips", ()) if hasattr(clip, "path"))


def possible_clip_tables(*sources: Any) -> Iterator[Path]:
    """Every file that could be a clip table in those of `sources` that are folders."""
    for folder in input_files(*(source for source in sources if isinstance(source, str | os.PathLike))):
        yield from (path for path in folder.rglob("*") if path.suffix.lower() in _TABLE_SUFFIXES)
