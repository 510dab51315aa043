"""Datasets from folders: one subfolder per class, or a public corpus as it is distributed."""

import hashlib
import math
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from analogfe.data.audio import open_audio
from analogfe.data.clips import FileClip
from analogfe.data.dataset import Dataset
from analogfe.data.folds import PART_SPELLINGS, TEST, TRAIN, VALIDATION, fold_name, generator
from analogfe.data.table import Entry, read_rows, tidy
from analogfe.data.wording import count, some, warn
from analogfe.errors import DataError

# With the formats that libsndfile cannot decode, so that such clips are refused and not passed over.
AUDIO_SUFFIXES = {".wav", ".wave", ".flac", ".aif", ".aiff", ".aifc", ".ogg", ".oga", ".opus", ".mp3", ".au", ".caf"}
AUDIO_SUFFIXES |= {".w64", ".rf64", ".sph", ".m4a", ".mp4", ".aac", ".wma", ".webm", ".amr", ".raw", ".pcm"}

SCENES = "bus|busystreet|office|openairmarket|park|quietstreet|restaurant|supermarket|tube|tubestation"
ESC_TABLE = Path("meta", "esc50.csv")
KEYWORDS = ("yes", "no", "up", "down", "left", "right", "on", "off", "stop", "go")
_LISTS = {VALIDATION: "validation_list.txt", TEST: "testing_list.txt"}
_BACKGROUND = "_background_noise_"
_BACKGROUND_SPANS = {TRAIN: (0.0, 0.8), VALIDATION: (0.8, 0.9), TEST: (0.9, 1.0)}
_FILLER_SHARE = 0.1  # of the keyword clips, for "unknown" and again for "silence"


def contents(folder: Path) -> tuple[list[Path], list[Path]]:
    """A folder's subfolders and files, without those that operating systems leave behind."""
    try:
        with os.scandir(folder) as found:
            visible = sorted((e.name, e.is_dir()) for e in found if not e.name.startswith((".", "__MACOSX", "~$")))
    except OSError as error:
        raise DataError(f"{folder}: cannot be read ({error.strerror}).") from None
    return [folder / n for n, is_dir in visible if is_dir], [folder / n for n, is_dir in visible if not is_dir]


def audio_in(folder: Path) -> list[Path]:
    return [file for file in contents(folder)[1] if file.suffix.lower() in AUDIO_SUFFIXES]


def audio_under(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    if (real := folder.resolve()) not in above:  # a link may lead back up
        yield from audio_in(folder)
        for subfolder in contents(folder)[0]:
            yield from audio_under(subfolder, (*above, real))


def from_entries(
    entries: Sequence[Entry], description: str, corpus: str | None = None, clips: Sequence[FileClip] | None = None
) -> Dataset:
    """Order clips by name, so that nothing depends on the order of rows or on where the folder is."""
    start = len(os.path.commonpath({str(entry.path.parent) for entry in entries}))
    names = [tidy(entry.path.as_posix()[start:].lstrip("/")) for entry in entries]
    dataset = Dataset(
        tuple(clips or (FileClip(entry.path) for entry in entries)),
        names=np.array(names),
        labels=np.array([entry.label for entry in entries]),
        groups=np.array([entry.group or name for entry, name in zip(entries, names, strict=True)]),
        folds=np.array([entry.fold for entry in entries]) if entries[0].fold else None,
        description=description,
        corpus=corpus,
    )
    return dataset.subset(np.argsort(dataset.names, kind="stable"))


def open_class_folders(folder: Path) -> Dataset:
    """Read `<class>/...`, or `train/<class>/...` beside `test/<class>/...`."""
    subfolders = contents(folder)[0]
    if len(subfolders) > 1 and all(sub.name.lower() in PART_SPELLINGS for sub in subfolders):
        entries = [entry for part in subfolders for entry in _class_entries(part, fold_name(part.name))]
    else:
        entries = _class_entries(folder, None)
    return from_entries(entries, folder.name)


def _class_entries(folder: Path, fold: str | None) -> list[Entry]:
    found = {subfolder.name: list(audio_under(subfolder)) for subfolder in contents(folder)[0]}
    loose = [file.name for file in audio_in(folder)]
    if not any(found.values()):
        raise DataError(
            f"{folder}: {'its audio files have no classes' if loose else 'no audio files found'}. Put the clips in "
            "one subfolder per class, or list them in a clips.csv with the columns path and label."
        )
    if loose:
        warn(f"{folder}: left out {count(len(loose), 'audio file')} outside the class folders: {some(loose)}.")
    if empty := [name for name, files in found.items() if not files]:
        warn(f"{folder}: left out {count(len(empty), 'subfolder')} with no audio: {some(empty)}.")
    return [Entry(file, tidy(name), fold, _speaker(file)) for name, files in found.items() for file in files]


def open_corpus(folder: Path) -> Dataset | None:
    """Read a public corpus, if `folder` holds one."""
    if (folder / ESC_TABLE).is_file():
        return from_entries(esc_entries(folder), "ESC-50", "esc50")
    if any((folder / name).is_file() for name in _LISTS.values()) and (folder / KEYWORDS[0]).is_dir():
        return _open_speech_commands(folder)
    return _open_dcase(folder / "scenes_stereo" if (folder / "scenes_stereo").is_dir() else folder)


def esc_entries(folder: Path, esc10_only: bool = False) -> list[Entry]:
    rows = [row.cells for row in read_rows(folder / ESC_TABLE)]
    if absent := {"filename", "fold", "category", "esc10", "srcfile"} - set(rows[0]):
        raise DataError(f"{folder / ESC_TABLE}: ESC-50's column {some(sorted(absent))} is missing. Restore the file.")
    return [
        Entry(folder / "audio" / row["filename"], row["category"], fold_name(row["fold"]), row["srcfile"])
        for row in rows
        if not esc10_only or row["esc10"].lower() == "true"
    ]


def _open_dcase(folder: Path) -> Dataset | None:
    files = audio_in(folder)
    scenes = {file: found[1] for file in files if (found := re.fullmatch(rf"({SCENES})\d\d\.wav", file.name.lower()))}
    if len(scenes) <= len(files) / 2:
        return None
    if others := [file.name for file in files if file not in scenes]:
        warn(f"{folder}: left out {some(others)}: DCASE 2013 clips are named <scene>NN.wav.")
    entries = [Entry(file, scene) for file, scene in scenes.items()]
    clips = [FileClip(file, first_channel=True) for file in scenes]
    return from_entries(entries, "DCASE 2013 scenes (first channel)", "dcase2013", clips)


def _speaker(file: Path) -> str | None:
    speaker, marker, _ = file.name.partition("_nohash_")
    return speaker if marker else None


def _open_speech_commands(folder: Path) -> Dataset:
    """Ten keywords, with a tenth as many other words and as many pieces of background in each official part."""
    if absent := [name for name in (*_LISTS.values(), *KEYWORDS, _BACKGROUND) if not (folder / name).exists()]:
        raise DataError(f"{folder}: this copy of Speech Commands lacks {some(absent)}. Unpack the archive again.")
    part_of = {name: part for part, file in _LISTS.items() for name in (folder / file).read_text("utf-8-sig").split()}
    words = [word for word in contents(folder)[0] if not word.name.startswith("_")]
    files = {f"{word.name}/{file.name}": file for word in words for file in audio_in(word)}
    if lost := sorted(part_of.keys() - files.keys()):
        raise DataError(f"{folder}: the official lists name missing files: {some(lost)}. Unpack the archive again.")
    entries: list[Entry] = []
    clips: list[FileClip] = []
    for part in _BACKGROUND_SPANS:
        names = [name for name in files if part_of.get(name, TRAIN) == part]
        labels = {name: word for name in names if (word := name.partition("/")[0]) in KEYWORDS}
        fillers = math.ceil(_FILLER_SHARE * len(labels))
        others = sorted(set(names) - labels.keys(), key=lambda name: hashlib.sha256(name.encode()).digest())
        labels |= dict.fromkeys(others[:fillers], "unknown")
        entries += [Entry(files[name], label, part, _speaker(files[name])) for name, label in labels.items()]
        clips += [FileClip(files[name]) for name in labels]
        for index, clip in enumerate(_background_clips(folder / _BACKGROUND, part, fillers)):
            name = f"{clip.path.stem}-{part}"
            entries.append(Entry(clip.path.with_name(f"{name}-{index}"), "silence", part, name))
            clips.append(clip)
    return from_entries(entries, "Speech Commands (12 classes)", "speech-commands", clips)


def _background_clips(folder: Path, part: str, number: int) -> Iterator[FileClip]:
    """Seconds of background at random volumes. Each part has its own stretch of every recording."""
    stretches = []
    for path in audio_in(folder):
        with open_audio(path) as file:
            start, stop = (round(share * file.frames) for share in _BACKGROUND_SPANS[part])
            stretches.append((path, start, stop, min(file.samplerate, stop - start)))
    if not stretches:
        raise DataError(f"{folder}: no audio files found. Unpack the archive again.")
    rng = generator(list(_BACKGROUND_SPANS).index(part))
    for index in range(number):
        path, start, stop, length = stretches[index % len(stretches)]
        first = int(rng.integers(start, stop - length, endpoint=True))
        yield FileClip(path, span=(first, first + length), gain=rng.random())
