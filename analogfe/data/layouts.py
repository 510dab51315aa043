"""Public corpora whose classes or folds need more than a table, read as they are distributed."""

import hashlib
import math
import re
from collections.abc import Iterator
from pathlib import Path

from analogfe.data.clips import FileClip
from analogfe.data.decoding import read_header
from analogfe.data.folds import generator
from analogfe.data.listing import SPEAKER_IN_NAME, ClipListing, Entry, speaker_of
from analogfe.data.rows import read_table
from analogfe.data.split_names import TEST, TRAIN, VALIDATION, fold_name
from analogfe.data.walk import audio_in, contents
from analogfe.data.wording import some, warn
from analogfe.errors import DataError

SCENES = "bus|busystreet|office|openairmarket|park|quietstreet|restaurant|supermarket|tube|tubestation"
ESC_TABLE = Path("meta", "esc50.csv")
KEYWORDS = ("yes", "no", "up", "down", "left", "right", "on", "off", "stop", "go")
_LISTS = {VALIDATION: "validation_list.txt", TEST: "testing_list.txt"}
_BACKGROUND = "_background_noise_"
_BACKGROUND_SPANS = {TRAIN: (0.0, 0.8), VALIDATION: (0.8, 0.9), TEST: (0.9, 1.0)}
_FILLER_SHARE = 0.1  # of the keyword clips, for "unknown" and again for "silence"


def corpus_listing(folder: Path) -> ClipListing | None:
    """Read a public corpus, if `folder` holds one."""
    if (folder / ESC_TABLE).is_file():
        return ClipListing(
            esc_entries(folder),
            "ESC-50",
            {"group": "the source recordings"},
            corpus="esc50",
            tables=(folder / ESC_TABLE,),
        )
    if any((folder / name).is_file() for name in _LISTS.values()) and (folder / KEYWORDS[0]).is_dir():
        return _speech_commands_listing(folder)
    return _dcase_listing(folder / "scenes_stereo" if (folder / "scenes_stereo").is_dir() else folder)


def esc_entries(folder: Path, esc10_only: bool = False) -> list[Entry]:
    cells = read_table(folder / ESC_TABLE, {}).cells
    rows = [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)]
    if absent := {"filename", "fold", "category", "esc10", "srcfile"} - set(rows[0]):
        raise DataError(f"{folder / ESC_TABLE}: ESC-50's column {some(sorted(absent))} is missing. Restore the file.")
    return [
        Entry(FileClip(folder / "audio" / row["filename"]), row["category"], fold_name(row["fold"]), row["srcfile"])
        for row in rows
        if not esc10_only or row["esc10"].lower() == "true"
    ]


def _dcase_listing(folder: Path) -> ClipListing | None:
    files = audio_in(folder)
    scenes = {file: found[1] for file in files if (found := re.fullmatch(rf"({SCENES})\d\d\.wav", file.name.lower()))}
    if len(scenes) <= len(files) / 2:
        return None
    if others := [file.name for file in files if file not in scenes]:
        warn(f"{folder}: left out {some(others)}: DCASE 2013 clips are named <scene>NN.wav.")
    entries = [Entry(FileClip(file, first_channel=True), scene) for file, scene in scenes.items()]
    return ClipListing(entries, "DCASE 2013 scenes (first channel)", corpus="dcase2013")


def _speech_commands_listing(folder: Path) -> ClipListing:
    """Ten keywords, with a tenth as many other words and as many pieces of background in each official part."""
    if absent := [name for name in (*_LISTS.values(), *KEYWORDS, _BACKGROUND) if not (folder / name).exists()]:
        raise DataError(f"{folder}: this copy of Speech Commands lacks {some(absent)}. Unpack the archive again.")
    part_of = {name: part for part, file in _LISTS.items() for name in (folder / file).read_text("utf-8-sig").split()}
    words = [word for word in contents(folder)[0] if not word.name.startswith("_")]
    files = {f"{word.name}/{file.name}": file for word in words for file in audio_in(word)}
    if lost := sorted(part_of.keys() - files.keys()):
        raise DataError(f"{folder}: the official lists name missing files: {some(lost)}. Unpack the archive again.")
    entries: list[Entry] = []
    for part in _BACKGROUND_SPANS:
        names = [name for name in files if part_of.get(name, TRAIN) == part]
        labels = {name: word for name in names if (word := name.partition("/")[0]) in KEYWORDS}
        fillers = math.ceil(_FILLER_SHARE * len(labels))
        others = sorted(set(names) - labels.keys(), key=lambda name: hashlib.sha256(name.encode()).digest())
        labels |= dict.fromkeys(others[:fillers], "unknown")
        for name, label in labels.items():
            entries.append(Entry(FileClip(files[name]), label, part, speaker_of(files[name].name)))
        for index, clip in enumerate(_background_clips(folder / _BACKGROUND, part, fillers)):
            name = f"{clip.path.stem}-{part}"
            entries.append(Entry(clip, "silence", part, name, alias=f"{name}-{index}"))
    return ClipListing(entries, "Speech Commands (12 classes)", {"group": SPEAKER_IN_NAME}, corpus="speech-commands")


def _background_clips(folder: Path, part: str, number: int) -> Iterator[FileClip]:
    """Seconds of background at random volumes. Each part has its own stretch of every recording."""
    stretches = []
    for path in audio_in(folder):
        rate_hz, frames = read_header(path)
        start, stop = (round(share * frames) for share in _BACKGROUND_SPANS[part])
        stretches.append((path, start, stop, min(rate_hz, stop - start)))
    if not stretches:
        raise DataError(f"{folder}: no audio files found. Unpack the archive again.")
    rng = generator(list(_BACKGROUND_SPANS).index(part))
    for index in range(number):
        path, start, stop, length = stretches[index % len(stretches)]
        first = int(rng.integers(start, stop - length, endpoint=True))
        yield FileClip(path, span=(first, first + length), gain=rng.random())
