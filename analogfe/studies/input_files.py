"""The files that a study reads, which none of its outputs may replace."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from analogfe.design import Design
from analogfe.process import BUILT_IN


def input_files(*sources: Any) -> Iterator[Path]:
    """The files behind paths, designs (their processes) and datasets (audio and tables). Anything else has none."""
    for source in sources:
        if isinstance(source, str | os.PathLike):
            yield Path(source).expanduser().absolute()
        elif isinstance(source, Design):
            if source.process not in BUILT_IN:
                yield Path(source.process)
        else:
            yield from getattr(source, "tables", ())
            yield from (clip.path for clip in getattr(source, "clips", ()) if clip.path is not None)
