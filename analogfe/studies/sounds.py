"""A sample of the user's sound, for the studies that need no labels."""

import os
from pathlib import Path
from typing import NamedTuple

import numpy as np

from analogfe.data import Dataset, DataSource, clip_key, open_dataset, read_audio
from analogfe.data.walk import is_audio, may_be_audio

LONGEST_S = 10.0


class Sounds(NamedTuple):
    """Some `clips` with their noise `keys`, and `words` for what they are."""

    clips: list[np.ndarray]
    keys: list[int]
    words: str


def sounds_of(source: DataSource, rate_hz: float, most: int) -> Sounds:
    """Up to `most` pieces of one file, or clips of a dataset, evenly spread over it and none over `LONGEST_S`."""
    longest = round(LONGEST_S * rate_hz)
    if (
        isinstance(source, str | os.PathLike)
        and may_be_audio(path := Path(source).expanduser())
        and (path.is_file() or is_audio(path))
    ):
        sound = read_audio(source, rate_hz)
        pieces = np.array_split(sound, -(-len(sound) // longest))
        clips, words = [pieces[i] for i in _spread(len(pieces), most)], str(source)
    else:
        data: Dataset = open_dataset(source)
        rows = np.lexsort((data.keys, data.labels))[_spread(len(data), most)]
        clips = [data.load(row, rate_hz)[0][:longest].copy() for row in rows]
        words = f"{len(clips)} {'synthetic ' * data.synthetic}clips of {data.description}"
    return Sounds(clips, [clip_key(clip) for clip in clips], words)


def _spread(count: int, most: int) -> np.ndarray:
    return np.linspace(0, count - 1, min(most, count)).round().astype(int)
