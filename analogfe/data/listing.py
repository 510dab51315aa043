"""The clips that a table or folder lists, before they become a dataset."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from analogfe.data.clips import FileClip
from analogfe.data.dataset import Dataset, grouped_by_recording
from analogfe.data.wording import printable, tidy

SPEAKER_IN_NAME = "the speakers in the file names"


class Entry(NamedTuple):
    """One clip. `ending` tells it from other clips of its file, and `alias` stands for the file's name."""

    clip: FileClip
    label: str
    fold: str | None = None
    group: str | None = None
    ending: str = ""
    alias: str = ""


@dataclass(frozen=True)
class ClipListing:
    """Entries, with the fields that `Dataset` has of the same names, and the clip tables that listed them."""

    entries: Sequence[Entry]
    description: str
    origins: Mapping[str, str] = field(default_factory=dict)
    synthetic: bool = False
    corpus: str | None = None
    tables: tuple[Path, ...] = ()

    @property
    def has_table(self) -> bool:
        return bool(self.tables)

    def without(self, role: str) -> "ClipListing":
        """The same clips with no "fold" or no "group", wherever those came from."""
        entries = [
            entry._replace(fold=None) if role == "fold" else entry._replace(group=None) for entry in self.entries
        ]
        return replace(self, entries=entries, origins={key: text for key, text in self.origins.items() if key != role})

    def dataset(self) -> Dataset:
        """Order clips by name, so that nothing depends on the order of rows or on where the folder is."""
        entries, origins = self.entries, self.origins
        paths = [os.path.split(entry.clip.path) for entry in entries]
        start = len(os.path.commonpath({folder for folder, _ in paths}))
        names = [
            tidy(f"{folder[start:].replace(os.sep, '/')}/{entry.alias or name}".lstrip("/")) + entry.ending
            for entry, (folder, name) in zip(entries, paths, strict=True)
        ]
        dataset = Dataset(
            tuple(entry.clip for entry in entries),
            names=np.array(names),
            labels=np.array([entry.label for entry in entries]),
            groups=np.array([entry.group or name for entry, name in zip(entries, names, strict=True)]),
            folds=np.array([entry.fold for entry in entries]) if entries[0].fold else None,
            description=printable(self.description) + (" (synthetic)" if self.synthetic else ""),
            synthetic=self.synthetic,
            corpus=self.corpus,
            origins=origins,
            tables=self.tables,
        )
        dataset = dataset.subset(np.argsort(dataset.names, kind="stable"))
        return grouped_by_recording(dataset) if "span" in origins else dataset


def joined(
    listings: Sequence[ClipListing], description: str, folds: Sequence[str] = (), origin: str = ""
) -> ClipListing:
    """Several listings as one. With `folds`, which come from `origin`, each listing is the fold of that name."""
    entries = [entry for listing in listings for entry in listing.entries]
    roles = {role for listing in listings for role in listing.origins}
    origins = {
        role: " and ".join(dict.fromkeys(listing.origins[role] for listing in listings if role in listing.origins))
        for role in roles
    }
    if folds:
        pairs = zip(listings, folds, strict=True)
        entries = [entry._replace(fold=fold) for listing, fold in pairs for entry in listing.entries]
        origins["fold"] = origin
    tables = tuple(table for listing in listings for table in listing.tables)
    return ClipListing(entries, description, origins, any(listing.synthetic for listing in listings), tables=tables)


def with_speakers(listing: ClipListing) -> ClipListing:
    """Group the clips that are named as in Speech Commands, `<speaker>_nohash_<n>.wav`, by their speakers."""
    speakers = [speaker_of(entry.clip.path.name) for entry in listing.entries]
    if not any(speakers):
        return listing
    entries = [entry._replace(group=speaker) for entry, speaker in zip(listing.entries, speakers, strict=True)]
    return replace(listing, entries=entries, origins={**listing.origins, "group": SPEAKER_IN_NAME})


def speaker_of(file_name: str) -> str | None:
    speaker, marker, _ = file_name.partition("_nohash_")
    return printable(speaker) if marker else None
