"""What a folder holds. Clip tables outrank the names of splits and folds, and those outrank class folders."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from analogfe.data.clips import FileClip
from analogfe.data.columns import headings_for
from analogfe.data.decoding import is_decodable
from analogfe.data.layouts import corpus_listing
from analogfe.data.listing import Entry, Listing, joined, with_speakers
from analogfe.data.locate import TABLE_FOLDER, locate_files
from analogfe.data.rows import NotATableError, Table, read_table
from analogfe.data.split_names import PARTS, fold_names, fold_number, folds_from_folders, part_within, plain_part
from analogfe.data.table import FOLDER_NAMES, refuse_two_spellings, table_listing
from analogfe.data.walk import audio_in, contents, files_under, is_audio, may_be_audio
from analogfe.data.wording import count, some, tidy, warn
from analogfe.errors import DataError

Named = Mapping[str, str]

_TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson")
_UNREAD_TABLE_SUFFIXES = (".xlsx", ".xls", ".ods", ".parquet")
_TABLE_NAME = re.compile(r"clips|meta(data)?|labels|annotations", re.IGNORECASE)
_BACKUP_NAME = re.compile(r"\..*|.*(~|\.(bak|old|orig|tmp|part|crdownload))", re.IGNORECASE)
_TABLE_ADVICE = "list the clips in a clips.csv with the columns path and label."


def folder_listing(folder: Path, named: Named, is_whole: bool = True) -> Listing:
    """The clips of a folder. One that `is_whole`, and not a part of a larger one, may have its table beside it."""
    subfolders, files = contents(folder)
    if not named and not _clips_tables(files) and (corpus := corpus_listing(folder)):
        return corpus
    tables, others = _tables_of(subfolders, files, named)
    if not tables and is_whole and (listing := _from_table_beside(folder, named)):
        return listing
    holders = [subfolder for subfolder in subfolders if any(map(_is_clip, files_under(subfolder)))]
    if not tables and (fault := _fault_that_matters(others, named, len(holders))):
        raise fault
    for path in others:
        warn(f"{path} is ignored: it has no columns named 'path' and 'label'.")
    if tables:
        return _with_unlisted_noted(folder, _from_tables(folder, tables, named))
    if len(holders) == 1 and not audio_in(folder) and _wraps_dataset(holders[0]):
        return folder_listing(holders[0], named, is_whole=False)
    return _from_parts(folder, holders, named) or _from_class_folders(folder, subfolders)


def _clips_tables(files: Iterable[Path]) -> list[Path]:
    """The files named `clips`, which outrank any other table. One that was saved as a workbook gets a refusal."""
    named = [file for file in files if file.stem.lower() == "clips"]
    tables = [file for file in named if file.suffix.lower() in _TABLE_SUFFIXES]
    return tables or [file for file in named if file.suffix.lower() in (".txt", *_UNREAD_TABLE_SUFFIXES)]


def _table_files(subfolders: Iterable[Path]) -> list[Path]:
    return [
        file for subfolder in subfolders if TABLE_FOLDER.fullmatch(subfolder.name) for file in contents(subfolder)[1]
    ]


def _read_tables(files: Iterable[Path], named: Named) -> tuple[list[Table], dict[Path, NotATableError]]:
    """The clip tables among some files, and why each other table is not one."""
    tables, others = [], {}
    for file in files:
        if file.suffix.lower() in _TABLE_SUFFIXES:
            try:
                tables.append(read_table(file, named))
            except NotATableError as error:
                others[file] = error
        elif file.suffix.lower() in _UNREAD_TABLE_SUFFIXES:
            others[file] = NotATableError(f"{file}: this format is not read. Save it as 'CSV UTF-8'.", True)
    return tables, others


def _tables_of(
    subfolders: Sequence[Path], files: Sequence[Path], named: Named
) -> tuple[list[Table], dict[Path, NotATableError]]:
    if preferred := _clips_tables(files):
        return [read_table(file, named) for file in preferred], {}
    tables, others = _read_tables(files, named)
    if not tables:
        tables, further = _read_tables(_table_files(subfolders), named)
        others |= further
    return tables, others


def _fault_that_matters(others: Mapping[Path, NotATableError], named: Named, holders: int) -> NotATableError | None:
    """Why a table was not read, if it seems meant to give the classes: the folders' names are then no substitute."""
    for path, error in sorted(others.items(), key=lambda item: not item[1].lists_files):
        is_meant = _TABLE_NAME.fullmatch(path.stem) or TABLE_FOLDER.fullmatch(path.parent.name) or not holders
        if (error.lists_files and (is_meant or named)) or (named and not holders):
            return error
    return None


def _from_table_beside(folder: Path, named: Named) -> Listing | None:
    """The rows for this folder's files in a table next to it, as UrbanSound8K's `metadata` lies next to `audio`."""
    found = []
    with suppress(DataError):  # the folder above need have nothing to do with this one
        neighbours, files = contents(folder.parent)
        files = [file for file in files if _TABLE_NAME.fullmatch(file.stem)]
        files += _table_files(neighbour for neighbour in neighbours if neighbour != folder)
        for table in _read_tables(_clips_tables(files) or files, named)[0]:
            typed = table.cells[headings_for("path", table.headings, named)[0]]
            if any(file and file.is_relative_to(folder) for file in locate_files(table.path, typed)):
                found.append(table)
    if not found:
        return None
    listing = _from_tables(folder.parent, found, named)
    entries = [entry for entry in listing.entries if entry.clip.path.is_relative_to(folder)]
    description = folder.parent.name if len(entries) == len(listing.entries) else folder.name
    return _with_unlisted_noted(folder, replace(listing, entries=entries, description=description))


def _from_tables(folder: Path, tables: Sequence[Table], named: Named) -> Listing:
    """One table's clips, or those of tables such as `train.csv` and `test.csv`, which are a split."""
    if len(tables) == 1:
        listing = table_listing(tables[0], named)
        path = tables[0].path
        is_the_folders_own = _TABLE_NAME.fullmatch(path.stem) or path.parent != folder
        return replace(listing, description=folder.name) if is_the_folders_own else listing
    stems = [table.path.stem for table in tables]
    folds = fold_names(stems) if all(map(part_within, stems)) else [fold_number(stem) or "" for stem in stems]
    if not all(fold in PARTS or fold.isdigit() for fold in folds) or len(set(folds)) < len(folds):
        names = some(table.path.name for table in tables)
        raise DataError(f"{folder} holds several clip tables: {names}. Give the path of one.")
    listing = joined([table_listing(table, named) for table in tables], folder.name, folds, "the tables' names")
    refuse_two_spellings(folder, listing)
    return listing


def _with_unlisted_noted(folder: Path, listing: Listing) -> Listing:
    listed = {entry.clip.path for entry in listing.entries}
    resolved = cache(Path.resolve)
    unlisted = [file for file in files_under(folder) if file not in listed and is_audio(file)]
    _warn_left_out(
        folder, [file for file in unlisted if resolved(file.parent) / file.name not in listed], "in no table"
    )
    return listing


def _wraps_dataset(folder: Path) -> bool:
    """Whether a lone subfolder is what an archive unpacked to, and not a class."""
    files = contents(folder)[1]
    return not audio_in(folder) or any(file.suffix.lower() in _TABLE_SUFFIXES for file in files)


def _from_parts(folder: Path, holders: Sequence[Path], named: Named) -> Listing | None:
    """The clips of subfolders that are each a dataset: the parts of a split, folds, or batches with their tables."""
    with_table = [holder for holder in holders if _read_tables(contents(holder)[1], named)[0]]
    # A folder of clips named `train_station` is a class, but `train_clean` with classes of its own is a part.
    parts = [
        holder
        for holder in holders
        if plain_part(holder.name) or (part_within(holder.name) and (holder in with_table or not audio_in(holder)))
    ]
    numbered = [holder for holder in holders if fold_number(holder.name)]
    if len({part_within(part.name) for part in parts}) > 1:
        chosen, folds = parts, fold_names(part.name for part in parts)
    elif len(numbered) > 1:
        chosen, folds = numbered, [str(fold_number(holder.name)) for holder in numbered]
    elif with_table:
        chosen, folds = with_table, []
        if without := [holder.name for holder in holders if holder not in with_table]:
            raise DataError(
                f"{folder}: {with_table[0].name} has a clip table but {some(without)} has none, so the classes are "
                f"unclear. Give one subfolder, or {_TABLE_ADVICE}"
            )
    else:
        if nested := [part.name for part in parts if plain_part(part.name) and not audio_in(part)]:
            raise DataError(
                f"{folder}: '{nested[0]}' could be a class, or a part of a split with classes of its own. Give that "
                f"subfolder alone, or {_TABLE_ADVICE}"
            )
        return None
    for part in chosen:
        if folds and audio_in(part) and not contents(part)[0] and all(map(is_audio, contents(part)[1])):
            raise DataError(
                f"{folder}: {some(holder.name for holder in chosen)} are named as a split or folds, but the audio "
                f"files in {part.name} have no classes. Put them in one subfolder per class, or {_TABLE_ADVICE}"
            )
    listings = [folder_listing(part, named, is_whole=False) for part in chosen]
    if chosen is numbered and any(listing.entries[0].fold in PARTS for listing in listings):
        raise DataError(f"{folder}: {some(part.name for part in chosen)} each hold a split of their own. Give one.")
    listing = joined(listings, folder.name, [] if "fold" in named and not named["fold"] else folds, FOLDER_NAMES)
    if len({entry.fold is None for entry in listing.entries}) > 1:
        raise DataError(f"{folder}: only some of its tables give folds. Give them in all, or give --columns fold=")
    refuse_two_spellings(folder, listing)
    beside = [file for holder in holders if holder not in chosen for file in files_under(holder) if is_audio(file)]
    _warn_left_out(folder, audio_in(folder) + beside, f"outside {some(part.name for part in chosen)}")
    return listing


def _from_class_folders(folder: Path, subfolders: Sequence[Path]) -> Listing:
    """Read `<class>/...`, where the next folders may name a split or folds, as in `dog/train`."""
    files, labels, unread, empty = [], [], [], []
    for subfolder in subfolders:
        is_clip = {file: _is_clip(file) for file in files_under(subfolder)}
        own = [file for file in is_clip if is_clip[file]]
        files += own
        labels += [tidy(subfolder.name)] * len(own)
        unread += [file for file in is_clip if not is_clip[file] and may_be_audio(file)]
        if not own:
            empty.append(subfolder.name)
    if not files:
        fault = "its audio files have no classes" if audio_in(folder) else "no audio files found"
        raise DataError(f"{folder}: {fault}. Put the clips in one subfolder per class, or {_TABLE_ADVICE}")
    _warn_left_out(folder, audio_in(folder), "outside the class folders")
    _warn_left_out(folder, unread, "that may be audio, being hidden, a backup or in an unknown format")
    if empty:
        warn(f"{folder}: left out {count(len(empty), 'subfolder')} with no audio: {some(empty)}.")
    depth = len(folder.parts) + 1
    folds = folds_from_folders([file.parts[depth:-1] for file in files], labels)
    rows = zip(files, labels, folds or [""] * len(files), strict=True)
    entries = [Entry(FileClip(file), label, fold or None) for file, label, fold in rows]
    origins = dict.fromkeys(("label", "fold") if folds else ("label",), FOLDER_NAMES)
    return with_speakers(Listing(entries, folder.name, origins))


def _is_clip(file: Path) -> bool:
    """Whether a file is named as audio, or else proves to be audio."""
    return is_audio(file) or (may_be_audio(file) and not _BACKUP_NAME.fullmatch(file.name) and is_decodable(file))


def _warn_left_out(folder: Path, files: Sequence[Path], which: str) -> None:
    if files:
        names = some(file.relative_to(folder).as_posix() for file in files)
        warn(f"{folder}: left out {count(len(files), 'file')} {which}: {names}.")
