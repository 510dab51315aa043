"""A sweep on disk: a file per finished point while it runs, then one netCDF file. Neither replaces another result."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import xarray as xr

from analogfe.errors import ConfigError
from analogfe.files import atomic
from analogfe.studies.result import Origin
from analogfe.studies.sweeping.labelled import finished
from analogfe.studies.sweeping.points import Record

FORMAT = 1
_ADVICE = "Give another file name, or delete that file first"


class Journal:
    """The finished points of the sweep at `output`, in a folder beside it. Each is named by its key."""

    def __init__(self, output: Path, keys: Iterable[str]) -> None:
        self.folder = output.with_name(f"{output.name}.points")
        if self.folder.exists() and not self.folder.is_dir():
            raise ConfigError(f"{self.folder} is needed as a folder for finished points. {_ADVICE}")
        self._paths = {key: self.folder / f"{key}.json" for key in keys}
        self._torn = list(self.folder.glob(f".{'[0-9a-f]' * 32}.json"))  # writes that a kill cut short

    def read(self) -> dict[str, Record]:
        """The points that are there. A damaged one is left out, to be made again."""
        records = {}
        for key, path in self._paths.items():
            with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
                stored = json.loads(path.read_bytes())
                if stored["format"] == FORMAT:
                    records[key] = stored["record"]
        return records

    def add(self, key: str, record: Record) -> None:
        write_whole(self._paths[key], json.dumps({"format": FORMAT, "record": record}).encode())

    def clear(self) -> None:
        """Remove this sweep's points, and the folder unless it holds others."""
        for path in [*self._paths.values(), *self._torn]:
            path.unlink(missing_ok=True)
        with suppress(OSError):
            self.folder.rmdir()


def write_whole(path: Path, content: bytes) -> None:
    with _naming_file(path), atomic(path) as scratch:
        scratch.write_bytes(content)


def netcdf_bytes(dataset: xr.Dataset) -> bytes:
    """Made in memory, where HDF5 cannot meet a full disk."""
    buffer = io.BytesIO()
    dataset.to_netcdf(buffer, engine="h5netcdf")  # type: ignore[call-overload]
    return buffer.getvalue()


def read_netcdf(path: Path) -> xr.Dataset:
    try:
        dataset = xr.load_dataset(io.BytesIO(path.read_bytes()), engine="h5netcdf", decode_timedelta=False)
        is_sweep = json.loads(dataset.attrs["origin"])["study"] == "sweep" and {"key", "error"} <= set(dataset)
        found = dataset.attrs["format"]
    except (FileNotFoundError, PermissionError) as error:
        raise ConfigError(f"cannot read {path}: {error.strerror}") from None
    except (OSError, ValueError, KeyError, TypeError):
        is_sweep = False
    if not is_sweep:
        raise ConfigError(f"{path} is not a sweep, or is damaged")
    if found != FORMAT:
        raise ConfigError(f"{path} has sweep format {found}, but this release reads format {FORMAT}")
    return dataset


def origin_of(dataset: xr.Dataset) -> Origin:
    fields = json.loads(dataset.attrs["origin"])
    return Origin(**fields | {"assumed": tuple(fields["assumed"])})


def claim(path: Path, keys: set[str], origin: Origin) -> dict[str, Record]:
    """Refuse a file unless this sweep has every result in it, and return the records that a netCDF file holds."""
    if not path.exists() or not path.stat().st_size:
        return {}
    if path.suffix.lower() == ".csv":
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            table = csv.DictReader(file)
            if "key" in (table.fieldnames or ()) and all(row["key"] in keys or row.get("error") for row in table):
                return {}
        raise ConfigError(f"{path} holds something other than this sweep. {_ADVICE}")
    try:
        dataset = read_netcdf(path)
    except ConfigError as error:
        raise ConfigError(f"{error}. {_ADVICE}") from None
    records = finished(dataset)
    if not keys.issuperset(records):
        raise ConfigError(f"{path} holds another sweep, with {_difference(origin_of(dataset), origin)}. {_ADVICE}")
    return records


def _difference(old: Origin, new: Origin) -> str:
    def facts(origin: Origin) -> dict[str, Any]:
        made = {"a different design": origin.design, "a different process": origin.process}
        made |= {"different data": str(origin.fingerprint), "another version of analogfe": origin.version}
        settings = json.loads(json.dumps(asdict(origin)["settings"]))
        return made | {f"other settings ({name})": value for name, value in settings.items() if name != "over"}

    before = facts(old)
    differing = [words for words, value in facts(new).items() if before.get(words) != value]
    return " and ".join(differing) or "points that this one lacks"


@contextmanager
def _naming_file(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"cannot write {path}: {error.strerror}. Finished points are kept; run the sweep again to carry on"
        raise OSError(error.errno, message) from None
