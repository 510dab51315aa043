"""Which of the training audio is used, so that its frames fit in memory."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from analogfe.data import Dataset
from analogfe.errors import ConfigError
from analogfe.experiment.playback import uniform
from analogfe.report import percent

_CUT_BEFORE_DROPPING_S = 30.0  # longer clips lose their ends before any clip is dropped
_LEAST_S = 1.0


class TrainingAudio(NamedTuple):
    """The first `longest_s` of the clips at `rows`. They are `clip_share` of the clips, and `share` of the audio."""

    rows: np.ndarray
    longest_s: float
    clip_share: float
    share: float

    def sentence(self) -> str:
        """What was left out, or nothing."""
        if self.share == 1:
            return ""
        clips = "each clip" if self.clip_share == 1 else f"a random {percent(self.clip_share)} of its clips"
        start = f"at most the first {self.longest_s:.3g} s of " if np.isfinite(self.longest_s) else ""
        return f"Training used {start}{clips}, to bound memory."


def training_audio(
    data: Dataset, splits: Sequence[tuple[np.ndarray, np.ndarray]], most_s: float, seed: int
) -> TrainingAudio:
    """At most about `most_s` of the splits' training audio. Long clips are cut first, and then clips are dropped."""
    durations_s = data.durations_s
    rows = everything = np.unique(np.concatenate([train for train, _ in splits]))
    longest_s = max(_longest_that_fits(durations_s[rows], most_s), _CUT_BEFORE_DROPPING_S)
    share = most_s / np.minimum(durations_s[rows], longest_s).sum()
    if share < 1 - 1e-9:
        rows = _some_of_each_class(data, rows, splits, share, seed)
        # Every class keeps a few clips, so even those may be too much. A tenth over is only the luck of the draw.
        longest_s = min(longest_s, _longest_that_fits(durations_s[rows], 1.1 * most_s))
    if longest_s >= durations_s[rows].max():
        longest_s = np.inf
    elif longest_s < _LEAST_S:
        raise ConfigError(
            f"training has room for the frames of {most_s:.3g} s of audio, which is too little for "
            f"{len(data.classes):,} classes. Lengthen the frame, or use fewer channels"
        )
    kept_s = np.minimum(durations_s[rows], longest_s).sum()
    return TrainingAudio(rows, longest_s, len(rows) / len(everything), float(kept_s / durations_s[everything].sum()))


def _longest_that_fits(durations_s: np.ndarray, most_s: float) -> float:
    """The length to cut clips to so that they add up to `most_s`; infinite if they need no cut."""
    if durations_s.sum() <= most_s:
        return np.inf
    rising = np.sort(durations_s)
    # If the k shortest stay whole, the others share what is left. The best k leaves each of them most.
    return float(np.max((most_s - (np.cumsum(rising) - rising)) / np.arange(len(rising), 0, -1)))


def _some_of_each_class(
    data: Dataset, rows: np.ndarray, splits: Sequence[tuple[np.ndarray, np.ndarray]], share: float, seed: int
) -> np.ndarray:
    """A random share of each class, and at least two of its clips in each split's training part."""
    rows = rows[np.argsort(uniform(data.keys[rows], seed, "training share"))]
    trained_on = [np.isin(rows, train) for train, _ in splits]
    labels, kept = data.labels[rows], []
    for label in data.classes:
        own = labels == label
        kept += [rows[own][: round(share * own.sum())], *(rows[own & inside][:2] for inside in trained_on)]
    return np.unique(np.concatenate(kept))
