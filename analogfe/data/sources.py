"""Opening whatever a user calls their data, and saving a dataset."""

import io
import re
from contextlib import ExitStack
from copy import deepcopy
from dataclasses import replace
from functools import cache
from pathlib import Path

import soundfile

from analogfe.data.columns import Columns, named_columns
from analogfe.data.corpora import CORPORA
from analogfe.data.dataset import Dataset
from analogfe.data.folders import folder_listing
from analogfe.data.layouts import ESC_TABLE
from analogfe.data.listing import ClipListing
from analogfe.data.rows import read_table, write_table
from analogfe.data.synthetic import demo_corpus
from analogfe.data.table import SYNTHETIC_COLUMN, table_listing
from analogfe.data.walk import AUDIO_SUFFIXES
from analogfe.data.wording import printable, some
from analogfe.errors import ConfigError, DataError
from analogfe.files import PathLike, naming_failed_write
from analogfe.progress import track

DataSource = Dataset | PathLike


class UnusedColumnsError(ConfigError):
    """Columns were named for data that has no clip table."""


_demo_corpus = cache(demo_corpus)  # it takes most of a second to make


def open_dataset(source: DataSource, columns: Columns = None) -> Dataset:
    """Open labelled audio without decoding it.

    `source` is a `Dataset`, the word "demo", a clip table, a folder of tables, parts, folds or classes, a public
    corpus as it is distributed, or the name of one that `get_corpus` has downloaded.

    `columns` names a table's columns by role (path, label, group, fold, start, end or duration), either as in
    `{"label": "scene", "group": "place"}` or as in `"label=scene,group=place"`. An empty name leaves a role unused.
    """
    named = named_columns(columns)
    if isinstance(source, Dataset):
        _refuse_unused(named, "an open Dataset")
        return source
    try:
        path = Path(source).expanduser()
    except TypeError:
        raise DataError(
            f"expected a path or a Dataset, not {type(source).__name__}. See Dataset.from_arrays."
        ) from None
    if source == "demo" or (path == Path("demo") and not path.exists()):
        _refuse_unused(named, "the demo corpus")
        kept = _demo_corpus()
        return replace(kept, clips=deepcopy(kept.clips), _checked=set())  # a caller may change the samples
    if not path.exists() and (corpus := CORPORA.get(str(source))):
        if not corpus.downloaded:
            raise DataError(f"{source} has not been downloaded. Run: analogfe data get {source}")
        path = corpus.folder
    if not path.exists():
        raise DataError(f"{printable(path)}: no such folder or clip table.")
    try:
        listing = _listing(path, named)
    except DataError as error:
        raise DataError(printable(error)) from None
    if not listing.has_table:
        _refuse_unused(named, printable(path))
    for role in ("fold", "group"):
        if named.get(role) == "":
            listing = listing.without(role)
    return listing.dataset()


def write_dataset(dataset: Dataset, folder: PathLike) -> Path:
    """Save clips as float WAV files at their own rates, with a clips.csv, in a new or empty folder; return it."""
    folder = Path(folder).expanduser()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise DataError(f"{folder} is not an empty folder. Choose a new one, so that nothing is overwritten.")
    # Users' labels make no safe paths. The numbers keep the clips in order when they are read back.
    paths = [f"{i:06}-{re.sub(r'[^a-zA-Z0-9]+', '_', label)[:40]}.wav" for i, label in enumerate(dataset.labels)]
    columns = {"path": paths, "label": dataset.labels.tolist(), "group": dataset.groups.tolist()}
    if dataset.folds is not None:
        columns["fold"] = dataset.folds.tolist()
    if dataset.synthetic:
        columns[SYNTHETIC_COLUMN] = ["true"] * len(paths)
    with naming_failed_write(folder), ExitStack() as undo:  # so that a failure leaves the folder empty
        folder.mkdir(parents=True, exist_ok=True)
        for path, clip in track(zip(paths, dataset.check().clips, strict=True), "Writing audio", len(paths)):
            rate_hz, encoded = round(clip.summary.rate_hz), io.BytesIO()
            soundfile.write(encoded, clip.load(rate_hz), rate_hz, "FLOAT", format="WAV")
            undo.callback((folder / path).unlink, missing_ok=True)
            (folder / path).write_bytes(encoded.getbuffer())
        write_table(folder / "clips.csv", list(columns), zip(*columns.values(), strict=True))
        undo.pop_all()
    return folder


def _listing(path: Path, named: dict[str, str]) -> ClipListing:
    if path.is_dir():
        return folder_listing(path.resolve(), named)
    path = path.parent.resolve() / path.name
    if path.suffix.lower() in AUDIO_SUFFIXES:
        raise DataError(f"{path} is one audio file. Give a folder with one subfolder per class, or a clip table.")
    if path.match(ESC_TABLE.as_posix()) and not any(named.values()):
        return folder_listing(path.parents[1], named)
    return table_listing(read_table(path, named), named)


def _refuse_unused(named: dict[str, str], source: str) -> None:
    if chosen := [f"{role}={name}" for role, name in named.items() if name]:
        raise UnusedColumnsError(
            f"columns gives {some(chosen)}, but {source} has no clip table with such columns. "
            "Give the table's path, or leave columns out."
        )
