"""Training clips that would give a test away: those of a tested group, and those that hold tested audio."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analogfe.data.clips import Clip, Summary
from analogfe.data.folds import Division, Mask, Split, Texts
from analogfe.data.wording import count, loosely, some
from analogfe.errors import DataError

_FILE_END = np.iinfo(np.int64).max


class Leaks(NamedTuple):
    """The training clips that share a group with a tested clip, and the others that share audio with one."""

    by_group: Mask
    by_audio: Mask


class LeakFinder:
    """Finds the leaks in any division of one dataset's clips."""

    def __init__(
        self, clips: Sequence[Clip], summaries: Sequence[Summary], names: Texts, labels: Texts, groups: Texts
    ) -> None:
        self._names, self._labels, self._groups = names, labels, groups
        self._group_numbers = np.unique([loosely(group) for group in groups.tolist()], return_inverse=True)[1]
        self._keys = np.array([summary.key for summary in summaries], np.uint64)
        # Digital silence is the same everywhere, so a copy of it tells nothing of where a tested clip came from.
        self._audible = np.array([not summary.silent for summary in summaries])
        self._cut_files = _cut_files(clips)

    def find(self, division: Division) -> Leaks:
        train, test = division.train, division.test
        by_group = train & np.isin(self._group_numbers, self._group_numbers[test])
        same_audio = self._audible & np.isin(self._keys, self._keys[test])
        for rows, spans in self._cut_files:
            same_audio[rows] |= _overlap(spans, spans[test[rows]])
        return Leaks(by_group, train & same_audio & ~by_group)

    def split(self, division: Division) -> Split:
        """The indices to train on, without the leaks, and those to test. Every class must keep a training clip."""
        leaks = self.find(division)
        train = division.train & ~leaks.by_group & ~leaks.by_audio
        if lost := sorted(set(self._labels[division.train].tolist()) - set(self._labels[train].tolist())):
            own = np.isin(self._labels, lost)
            causes = self._causes(Leaks(leaks.by_group & own, leaks.by_audio & own))
            advice = "Add training clips of other speakers or recordings."
            if (leaks.by_group & own).any():
                advice += " If equal group names do not mean one source, rename them, or give --columns group="
            raise DataError(
                f"class {some(map(repr, lost))} has nothing to train on when {division.tested} is tested, because "
                f"tested groups and audio are kept out of training: {causes}. {advice}"
            )
        return np.flatnonzero(train), np.flatnonzero(division.test)

    def sentence(self, divisions: Sequence[Division]) -> str:
        """Say what `split` leaves out of these divisions, or nothing."""
        found = [self.find(division) for division in divisions]
        by_group = np.any([leaks.by_group for leaks in found], axis=0)
        by_audio = np.any([leaks.by_audio for leaks in found], axis=0) & ~by_group
        if not (by_group.any() or by_audio.any()):
            return ""
        where = " in at least one fold" if len(divisions) > 1 else ""
        sentence = f"Left out of training{where}: {self._causes(Leaks(by_group, by_audio))}."
        # Two unrelated corpora may each number their groups from 1, and nothing in them tells whether they did.
        if len(divisions) == 1 and by_group.any() and np.char.isdigit(self._groups[by_group]).all():
            sentence += " If the two parts use these numbers for different sources, rename the groups of one."
        return sentence

    def _causes(self, leaks: Leaks) -> str:
        causes = []
        if groups := sorted(set(self._groups[leaks.by_group].tolist())):
            clips = count(int(leaks.by_group.sum()), "clip")
            causes.append(f"{clips} of {count(len(groups), 'tested group')} ({some(groups)})")
        if names := self._names[leaks.by_audio].tolist():
            causes.append(f"{count(len(names), 'clip')} with tested audio ({some(names)})")
        return " and ".join(causes)


def _cut_files(clips: Sequence[Clip]) -> list[tuple[NDArray[np.intp], NDArray[np.int64]]]:
    """For each file that gives several clips, their rows, and their first and last-plus-one frames."""
    found: dict[Path, dict[int, tuple[int, int]]] = defaultdict(dict)
    if any(clip.span for clip in clips):
        for row, clip in enumerate(clips):
            if clip.path:
                found[clip.path][row] = clip.span or (0, _FILE_END)
    return [(np.array(list(own)), np.array(list(own.values()))) for own in found.values() if len(own) > 1]


def _overlap(spans: NDArray[np.int64], others: NDArray[np.int64]) -> Mask:
    """Which spans share a frame with any of `others`: more of those start before its end than end by its start."""
    started = np.searchsorted(np.sort(others[:, 0]), spans[:, 1], "left")
    ended = np.searchsorted(np.sort(others[:, 1]), spans[:, 0], "right")
    return started > ended
