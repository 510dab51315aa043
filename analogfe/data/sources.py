"""Opening whatever a user calls their data, and saving a dataset."""

import re
from dataclasses import replace
from pathlib import Path

import soundfile

from analogfe.data.corpora import CORPORA
from analogfe.data.dataset import Dataset
from analogfe.data.layouts import (
    AUDIO_SUFFIXES,
    ESC_TABLE,
    audio_in,
    contents,
    from_entries,
    open_class_folders,
    open_corpus,
)
from analogfe.data.synthetic import demo_corpus
from analogfe.data.table import NotATableError, read_rows, table_entries, write_table
from analogfe.data.wording import some, warn
from analogfe.errors import DataError
from analogfe.files import PathLike
from analogfe.progress import track

DataSource = Dataset | PathLike

_TABLE_SUFFIXES = (".csv", ".tsv")
_OTHER_TABLE_SUFFIXES = (".txt", ".xlsx", ".xls", ".ods")
_SYNTHETIC_COLUMN = "synthetic"


def open_dataset(source: DataSource) -> Dataset:
    """Open labelled audio without decoding it.

    `source` is a `Dataset`, the word "demo", a clip table, a folder that holds a clip table or one subfolder per
    class, a public corpus as it is distributed, or the name of one that `get_corpus` has downloaded.
    """
    if isinstance(source, Dataset):
        return source
    try:
        path = Path(source).expanduser()
    except TypeError:
        raise DataError(
            f"expected a path or a Dataset, not {type(source).__name__}. See Dataset.from_arrays."
        ) from None
    if source == "demo" or (path == Path("demo") and not path.exists()):
        return demo_corpus()
    if not path.exists() and (corpus := CORPORA.get(str(source))):
        if not corpus.downloaded:
            raise DataError(f"{source} has not been downloaded. Run: analogfe data get {source}")
        path = corpus.folder
    if not path.exists():
        raise DataError(f"{path}: no such folder or clip table.")
    if path.is_dir():
        return _open_folder(path.resolve())
    path = path.parent.resolve() / path.name
    if path.suffix.lower() in AUDIO_SUFFIXES:
        raise DataError(f"{path} is one audio file. Give a folder with one subfolder per class, or a clip table.")
    return _open_folder(path.parents[1]) if path.match(ESC_TABLE.as_posix()) else _open_table(path)


def write_dataset(dataset: Dataset, folder: PathLike) -> Path:
    """Save clips as float WAV files at their own rates, with a clips.csv, in a new or empty folder; return it."""
    folder = Path(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise DataError(f"{folder} is not an empty folder. Choose a new one, so that nothing is overwritten.")
    # Users' labels make no safe paths. The numbers keep the clips in order when they are read back.
    paths = [f"{i:06}-{re.sub(r'[^a-zA-Z0-9]+', '_', label)[:40]}.wav" for i, label in enumerate(dataset.labels)]
    folder.mkdir(parents=True, exist_ok=True)
    for path, clip in track(zip(paths, dataset.check().clips, strict=True), "Writing audio", len(paths)):
        rate_hz = round(clip.summary.rate_hz)
        soundfile.write(folder / path, clip.load(rate_hz), rate_hz, "FLOAT")
    columns = {"path": paths, "label": dataset.labels.tolist(), "group": dataset.groups.tolist()}
    if dataset.folds is not None:
        columns["fold"] = dataset.folds.tolist()
    if dataset.synthetic:
        columns[_SYNTHETIC_COLUMN] = ["true"] * len(paths)
    write_table(folder / "clips.csv", list(columns), zip(*columns.values(), strict=True))
    return folder


def _open_folder(folder: Path) -> Dataset:
    subfolders, files = contents(folder)
    named = [file for file in files if file.stem.lower() == "clips"]
    tables = [file for file in named if file.suffix.lower() in _TABLE_SUFFIXES]
    if not tables and (corpus := open_corpus(folder)):
        return corpus
    tables = tables or [file for file in named if file.suffix.lower() in _OTHER_TABLE_SUFFIXES]
    tables = tables or [file for file in files if file.suffix.lower() in _TABLE_SUFFIXES and _is_clip_table(file)]
    if len(tables) > 1:
        raise DataError(f"{folder} holds several clip tables: {some(t.name for t in tables)}. Give the path of one.")
    if tables:
        return _open_table(tables[0])
    if len(subfolders) == 1 and not audio_in(folder) and _wraps_dataset(subfolders[0]):
        return _open_folder(subfolders[0])
    return open_class_folders(folder)


def _wraps_dataset(folder: Path) -> bool:
    """Whether a lone subfolder is what an archive unpacked to, and not a class."""
    files = contents(folder)[1]
    return not audio_in(folder) or any(file.suffix.lower() in _TABLE_SUFFIXES for file in files)


def _is_clip_table(file: Path) -> bool:
    try:
        read_rows(file)
    except NotATableError:
        warn(f"{file} is ignored: it has no columns named 'path' and 'label'.")
        return False
    return True


def _open_table(table: Path) -> Dataset:
    rows = read_rows(table)
    dataset = from_entries(
        table_entries(table, rows), table.parent.name if table.stem.lower() == "clips" else table.name
    )
    dataset.check_groups()
    if all(row.cells.get(_SYNTHETIC_COLUMN, "").lower() == "true" for row in rows):
        return replace(dataset, description=f"{dataset.description} (synthetic)", synthetic=True)
    return dataset
