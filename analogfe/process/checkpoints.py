"""Measurements that outlive an interrupted characterisation, so that the same command carries on from them."""

import hashlib
import shutil
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from analogfe.files import atomic, cache_folder
from analogfe.spice import ngspice_version

Arrays = dict[str, np.ndarray]


class Checkpoints:
    """Keeps each measurement for the file `output` in the cache, under a hash of everything that it depends on.

    That is the request, the version of ngspice, the compiled models, and the code that measures.
    """

    def __init__(self, output: Path, compiled_models: Sequence[str]) -> None:
        self._folder = cache_folder() / "characterize" / _digest(bytes(output.resolve()))
        files = [*sorted(Path(__file__).parent.glob("*.py")), *map(Path, compiled_models)]
        self._context = _digest(ngspice_version().encode(), *(file.read_bytes() for file in files))

    def measured(self, request: str, measure: Callable[[], Arrays]) -> Arrays:
        """What `measure` gives, or gave before. `request` must spell out all of its inputs."""
        path = self._folder / f"{_digest(self._context.encode(), request.encode())}.npz"
        try:
            with path.open("rb") as file, np.lib.npyio.NpzFile(file) as kept:
                return dict(kept)
        except (OSError, ValueError, EOFError, zipfile.BadZipFile):  # not measured yet, or damaged
            arrays = measure()
        with atomic(path) as scratch:
            np.savez(scratch, **arrays)  # type: ignore[arg-type]
        return arrays

    def discard(self) -> None:
        """Remove what was kept, once the process is written."""
        shutil.rmtree(self._folder, ignore_errors=True)


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()[:32]
