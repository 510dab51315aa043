"""What a folder holds. Clip tables outrank the names of splits and folds, and those outrank class folders."""

from collections.abc import Sequence
from pathlib import Path

from analogfe.data.clips import FileClip
from analogfe.data.layouts import ESC_TABLE, corpus_listing
from analogfe.data.listing import ClipListing, Entry, joined, with_speakers
from analogfe.data.split_names import PARTS, fold_names, fold_number, folds_from_folders, part_within, plain_part
from analogfe.data.table import FOLDER_NAMES, refuse_two_spellings
from analogfe.data.table_search import (
    TABLE_SUFFIXES,
    Named,
    clips_tables,
    fault_that_matters,
    from_table_beside,
    from_tables,
    has_table,
    refuse_rival_classes,
    tables_of,
    with_unlisted_noted,
)
from analogfe.data.walk import audio_in, contents, files_under, is_audio, is_clip, may_be_audio, warn_left_out
from analogfe.data.wording import count, some, tidy, warn
from analogfe.errors import DataError

_TABLE_ADVICE = "list the clips in a clips.csv with the columns path and label."


def folder_listing(folder: Path, named: Named, is_whole: bool = True) -> ClipListing:
    """The clips of a folder. One that `is_whole`, and not a part of a larger one, may have its table beside it."""
    subfolders, files = contents(folder)
    names_esc_columns = any(named.values()) and (folder / ESC_TABLE).is_file()
    if not names_esc_columns and not clips_tables(files) and (corpus := corpus_listing(folder)):
        return corpus
    tables, others = tables_of(subfolders, files, named)
    if not tables and is_whole and (listing := from_table_beside(folder, named)):
        return listing
    holders = [subfolder for subfolder in subfolders if any(map(is_clip, files_under(subfolder)))]
    if not tables and (fault := fault_that_matters(others, named, bool(holders))):
        raise fault
    if tables:
        listing = with_unlisted_noted(folder, from_tables(folder, tables, named))
    elif len(holders) == 1 and not audio_in(folder) and _wraps_dataset(holders[0]):
        listing = folder_listing(holders[0], named, is_whole=False)
    else:
        listing = _from_parts(folder, holders, named) or _from_class_folders(folder, subfolders)
    if not listing.has_table and named.get("label") != "":
        refuse_rival_classes(listing, subfolders, files)
    if others:
        names = some(path.relative_to(folder).as_posix() for path in others)
        warn(f"{folder}: {names} is ignored, for want of columns named 'path' and 'label'.")
    return listing


def _wraps_dataset(folder: Path) -> bool:
    """Whether a lone subfolder is what an archive unpacked to, and not a class."""
    files = contents(folder)[1]
    return not audio_in(folder) or any(file.suffix.lower() in TABLE_SUFFIXES for file in files)


def _from_parts(folder: Path, holders: Sequence[Path], named: Named) -> ClipListing | None:
    """The clips of subfolders that are each a dataset: the parts of a split, folds, or batches with their tables."""
    with_table = [holder for holder in holders if has_table(holder, named)]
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
        if nested := [part.name for part in parts if plain_part(part.name) and _holds_classes(part)]:
            raise DataError(
                f"{folder}: '{nested[0]}' could be a class, or a part of a split with classes of its own. Give that "
                f"subfolder alone, or {_TABLE_ADVICE}"
            )
        return None
    for part in chosen:
        if folds and audio_in(part) and not contents(part)[0] and all(map(is_audio, contents(part)[1])):
            raise DataError(
                f"{folder}: {some(holder.name for holder in chosen)} are named as a split or folds, but the audio "
                f"files in {part.name} have no classes. Give a labelled part alone, make one subfolder per class, or "
                + _TABLE_ADVICE
            )
    listings = [folder_listing(part, named, is_whole=False) for part in chosen]
    if chosen is numbered and any(listing.entries[0].fold in PARTS for listing in listings):
        raise DataError(f"{folder}: {some(part.name for part in chosen)} each hold a split of their own. Give one.")
    listing = joined(listings, folder.name, folds, FOLDER_NAMES)
    if len({entry.fold is None for entry in listing.entries}) > 1:
        raise DataError(f"{folder}: only some of its tables give folds. Give them in all, or give --columns fold=")
    refuse_two_spellings(folder, listing)
    beside = [file for holder in holders if holder not in chosen for file in files_under(holder) if is_audio(file)]
    warn_left_out(folder, audio_in(folder) + beside, f"outside {some(part.name for part in chosen)}")
    return listing


def _holds_classes(folder: Path) -> bool:
    names = [subfolder.name for subfolder in contents(folder)[0]]
    return not audio_in(folder) and not any(plain_part(name) or fold_number(name) for name in names)


def _from_class_folders(folder: Path, subfolders: Sequence[Path]) -> ClipListing:
    """Read `<class>/...`, where the next folders may name a split or folds, as in `dog/train`."""
    files, labels, unread, empty = [], [], [], []
    for subfolder in subfolders:
        own = []
        for file in files_under(subfolder):
            if is_clip(file):
                own.append(file)
            elif may_be_audio(file):
                unread.append(file)
        files += own
        labels += [tidy(subfolder.name)] * len(own)
        if not own:
            empty.append(subfolder.name)
    if not files:
        fault = "its audio files have no classes" if audio_in(folder) else "no audio files found"
        raise DataError(f"{folder}: {fault}. Put the clips in one subfolder per class, or {_TABLE_ADVICE}")
    warn_left_out(folder, audio_in(folder), "outside the class folders")
    warn_left_out(folder, unread, "that may be audio (hidden, a copy, or in an unknown format)")
    if empty:
        warn(f"{folder}: left out {count(len(empty), 'subfolder')} with no audio: {some(empty)}.")
    depth = len(folder.parts) + 1
    folds = folds_from_folders([file.parts[depth:-1] for file in files], labels)
    rows = zip(files, labels, folds or [""] * len(files), strict=True)
    entries = [Entry(FileClip(file), label, fold or None) for file, label, fold in rows]
    origins = dict.fromkeys(("label", "fold") if folds else ("label",), FOLDER_NAMES)
    return with_speakers(ClipListing(entries, folder.name, origins))
