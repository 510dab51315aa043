"""The files that a study reads, which none of its outputs may replace."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from analogfe.design import Design
from analogfe.design.storage import spice_files
from analogfe.process import BUILT_IN


def input_files(*sources: Any) -> Iterator[Path]:
    """The files behind paths, designs (processes and SPICE files) and datasets (audio and tables), and no others."""
    for source in sources:
        if isinstance(source, str | os.PathLike):
            yield Path(source).expanduser().absolute()
        elif isinstance(source, Design):
            if source.process not in BUILT_IN:
                yield Path(source.process)
            for file in spice_files(source).values():
                yield from file.files
        else:
            yield from getattr(source, "tables", ())
            yield from (clip.path for clip in getattr(source, "clips", ()) if clip.path is not None)
