"""Writing netCDF files so that a full disk or a Ctrl-C is an ordinary error."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from analogfe.files import interrupts_held

if TYPE_CHECKING:
    import xarray


def write_netcdf(dataset: "xarray.Dataset", path: Path) -> None:
    """Write a new file. HDF5 crashes the process once a write has failed, so it is never told of a failure."""
    with interrupts_held(), path.open("w+b", buffering=0) as disk:
        file = _UnfailingFile(disk)
        dataset.to_netcdf(file, engine="h5netcdf")  # type: ignore[call-overload]
    if file.failure:
        raise file.failure


class _UnfailingFile(io.RawIOBase):
    """A file that carries on in memory after a write has failed, and keeps the `failure` for later."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.failure: OSError | None = None

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        return self._file.readinto(buffer)  # type: ignore[attr-defined]

    def write(self, buffer: Any) -> int:
        rest = content = memoryview(buffer).cast("B")
        while rest:  # an unbuffered file may take only a part
            rest = rest[self._surely(lambda file, rest=rest: file.write(rest)) :]
        return len(content)

    def truncate(self, size: int | None = None) -> int:
        return self._surely(lambda file: file.truncate(size))

    def _surely(self, change: Callable[..., int]) -> int:
        try:
            return change(self._file)
        except OSError as error:
            self.failure, position = error, self._file.tell()
            self._file.seek(0)
            self._file = io.BytesIO(self._file.read())
            self._file.seek(position)
            return change(self._file)
