"""A sweep on disk: a file per finished point while it runs, then one netCDF file. Neither replaces another result."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import xarray as xr

from analogfe.errors import ConfigError
from analogfe.experiment.journal import Journal
from analogfe.outputs import Outputs
from analogfe.studies.result import Origin
from analogfe.studies.sweeping.labelled import finished
from analogfe.studies.sweeping.points import Record

FORMAT = 1
_ADVICE = "Give another name, or replace it with --force"


def journal_of(output: Path) -> Journal:
    """The finished points of the sweep at `output`, in a folder beside it. Each is named by its key."""
    folder = output.with_name(f"{output.name}.points")
    if folder.exists() and not folder.is_dir():
        raise ConfigError(f"{folder} is needed as a folder for finished points. Give another name")
    return Journal(folder, "sweep")


def add_point(journal: Journal, key: str, record: Record) -> None:
    with keeping_points():
        journal.write(key, {"format": FORMAT, "record": record})


def finished_points(journal: Journal, keys: Iterable[str]) -> dict[str, Record]:
    """Those of some points that the journal holds."""
    found = {key: journal.read(key, lambda entry: entry["format"] == FORMAT and entry["record"]) for key in keys}
    return {key: record for key, record in found.items() if record}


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


def claim(path: Path, keys: set[str], origin: Origin, force: bool) -> dict[str, Record]:
    """Refuse a file that may not be replaced, and return those of this sweep's records that it holds.

    Points are dear, so beyond the usual rule a sweep must be forced to replace one that has points which it lacks.
    """
    outputs = Outputs(origin.study, origin.inputs, force)
    if not outputs.owns(outputs.check(path)):
        return {}
    if path.suffix.lower() == ".csv":
        with path.open(encoding="utf-8-sig", newline="") as file:
            stored = {row["key"] for row in csv.DictReader(file) if not row["error"]}
        records, difference = {}, "points that this one lacks"
    else:
        dataset = read_netcdf(path)
        records, difference = finished(dataset), _difference(origin_of(dataset), origin)
        stored = set(records)
    if not keys.issuperset(stored) and not force:
        raise ConfigError(f"{path} holds another sweep, with {difference}. {_ADVICE}")
    return {key: record for key, record in records.items() if key in keys}


def _difference(old: Origin, new: Origin) -> str:
    def facts(origin: Origin) -> dict[str, Any]:
        made = {"a different design": origin.design, "a different process": origin.process}
        made |= {"different data": str(origin.fingerprint), "another version of analogfe": origin.version}
        settings = json.loads(json.dumps(origin.settings))
        return made | {f"other settings ({name})": value for name, value in settings.items() if name != "over"}

    before = facts(old)
    differing = [words for words, value in facts(new).items() if before.get(words) != value]
    return " and ".join(differing) or "points that this one lacks"


@contextmanager
def keeping_points() -> Iterator[None]:
    """Add to a failed write's message that nothing was lost."""
    try:
        yield
    except OSError as error:
        message = f"{error.strerror}. Finished points are kept; run the sweep again to carry on"
        raise OSError(error.errno, message) from None
