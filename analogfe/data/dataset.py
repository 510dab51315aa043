"""Labelled clips, with their groups and folds."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analogfe.data import checks
from analogfe.data.audio import Samples, check_rate, clip_key, mono_samples
from analogfe.data.clips import ArrayClip, Clip, Summary, summarise
from analogfe.data.folds import FOLD_COUNT, Division, Split, Texts, divide, fold_order, hold_out, official_test_part
from analogfe.data.leaks import LeakFinder
from analogfe.data.recordings import RECORDINGS, SPANS, can_train, default_groups
from analogfe.data.split_names import TEST, TRAIN, fold_names
from analogfe.data.wording import count, printable, some, warn
from analogfe.errors import DataError, unknown
from analogfe.progress import track

_CLASSES_NAMED = 12


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Labelled clips. Get one from `open_dataset` or `Dataset.from_arrays`. Files are read only when asked for.

    Attributes
    ----------
    names, labels, groups : arrays of str, one entry per clip
        A group is a recording or a speaker. Where none is given, each file or array is its own.
    folds : array of str, or None
        Folds such as "1" to "5", or the parts "train", "validation" and "test".
    description : str
        What to call the data in a result.
    synthetic : bool
        Whether the audio was generated.
    corpus : str or None
        The public corpus whose layout was recognised.
    origins : dict of str
        Where the "label", "group", "fold" and "span" of the clips came from, in words, such as "column 'fsID'".
    tables : tuple of paths
        The clip tables that were read.
    """

    clips: tuple[Clip, ...]
    names: Texts
    labels: Texts
    groups: Texts
    folds: Texts | None
    description: str
    synthetic: bool = False
    corpus: str | None = None
    origins: Mapping[str, str] = field(default_factory=dict)
    tables: tuple[Path, ...] = ()
    _checked: set[object] = field(default_factory=set)

    def __post_init__(self) -> None:
        if not self.clips:
            raise DataError(f"{self.description}: there are no clips.")
        for column in (self.names, self.labels, self.groups, self.folds):
            if column is not None:
                column.flags.writeable = False

    @classmethod
    def from_arrays(
        cls,
        clips: Iterable[ArrayLike],
        labels: Iterable[object],
        *,
        rate_hz: float,
        groups: Iterable[object] | None = None,
        folds: Iterable[object] | None = None,
        description: str = "arrays",
        synthetic: bool = False,
    ) -> Self:
        """Copy clips of any lengths, in any form that `as_clip` takes. Labels, groups and folds become text."""
        check_rate(rate_hz)
        arrays = [mono_samples(clip, f"clip {index}").copy() for index, clip in enumerate(clips)]
        size = len(arrays)
        return cls(
            tuple(ArrayClip(array, rate_hz, summarise([array], rate_hz)) for array in arrays),
            names=np.array([f"clip {index}" for index in range(size)]),
            labels=_column(labels, "label", size),
            groups=_column(_own_groups(arrays) if groups is None else groups, "group", size),
            folds=None if folds is None else np.array(fold_names(_column(folds, "fold", size))),
            description=printable(description),
            synthetic=synthetic,
        )

    def __len__(self) -> int:
        return len(self.clips)

    def __repr__(self) -> str:
        return f"<Dataset {self.description}: {count(len(self), 'clip')}, {count(len(self.classes), 'class')}>"

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """The distinct labels, in the order that scikit-learn gives them."""
        return tuple(np.unique(self.labels).tolist())

    @cached_property
    def _summaries(self) -> list[Summary]:
        return checks.summarise_all(self.clips)

    @cached_property
    def _leaks(self) -> LeakFinder:
        return LeakFinder(self.clips, self._summaries, self.names, self.labels, self.groups)

    @property
    def durations_s(self) -> NDArray[np.float64]:
        return np.array([summary.duration_s for summary in self._summaries])

    @property
    def rates_hz(self) -> NDArray[np.float64]:
        """The rate that each clip was stored at."""
        return np.array([summary.rate_hz for summary in self._summaries])

    @property
    def keys(self) -> NDArray[np.uint64]:
        """A hash of each clip's samples, which picks its circuit noise."""
        return np.array([summary.key for summary in self._summaries], np.uint64)

    @property
    def peak(self) -> float:
        """The largest sample of any clip."""
        return max(summary.peak for summary in self._summaries)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the decoded audio, labels, groups and folds, wherever and however they are stored."""
        audio = [(summary.key, summary.rate_hz) for summary in self._summaries]
        columns = [None if column is None else column.tolist() for column in (self.labels, self.groups, self.folds)]
        return hashlib.sha256(json.dumps([audio, columns]).encode()).hexdigest()[:16]

    @property
    def protocol(self) -> str:
        """How `splits` divides the clips, in words."""
        caveat = ", with spans of one recording on both sides" if self.origins.get("group") == SPANS else ""
        return self._split_in_words() + caveat

    def describe(self, seed: int = 0, *, holdout: float | None = None) -> str:
        """One line that says what was understood: the classes, clips, split and groups, and what `left_out` says.

        It describes `splits(seed)`, or `holdout(holdout, seed)` if that fraction is given.
        """
        divisions = self._divisions(seed, holdout)
        source = {role: f" from {origin}" for role, origin in self.origins.items()}
        classes = count(len(self.classes), "class")
        if len(self.classes) <= _CLASSES_NAMED:
            classes += f" ({', '.join(self.classes)})"
        split = self._split_in_words() if holdout is None else "a held-out set"
        if fold_order(self.folds):
            split += source.get("fold", "")
        if len(divisions) == 1:
            train, test = self._leaks.split(divisions[0])
            split += f" ({len(train):,} to train, {len(test):,} to test)"
        group_count = len(set(self.groups.tolist()))
        groups = "each clip its own group"
        if group_count < len(self) or "group" in source:
            groups = count(group_count, "group") + source.get("group", "")
        clips = count(len(self), "clip") + (f", cut at the times{source['span']}" if "span" in source else "")
        facts = [classes + source.get("label", ""), clips, split, groups]
        return " ".join(f"{self.description}: {'; '.join(facts)}. {self._leaks.sentence(divisions)}".split())

    def left_out(self, seed: int = 0, *, holdout: float | None = None) -> str:
        """A sentence on the clips that `splits(seed)` keeps out of training, or "" if there are none.

        If the fraction `holdout` is given, it is on those that `holdout(holdout, seed)` keeps from a search.
        """
        return self._leaks.sentence(self._divisions(seed, holdout))

    def subset(self, indices: ArrayLike | slice) -> Self:
        """The clips at `indices` (numbers, a mask or a slice), in that order."""
        rows = self._rows(indices)
        return replace(
            self,
            clips=tuple(self.clips[row] for row in rows),
            names=self.names[rows],
            labels=self.labels[rows],
            groups=self.groups[rows],
            folds=None if self.folds is None else self.folds[rows],
            _checked=set(self._checked),
        )

    def load(self, indices: ArrayLike | slice, rate_hz: float) -> list[Samples]:
        """Fresh mono float32 arrays of the clips at `indices`, resampled to `rate_hz`."""
        return [self.clips[row].load(rate_hz) for row in self._rows(indices)]

    def in_memory(self, rate_hz: float) -> Self:
        """A copy decoded at `rate_hz`, which needs no disk. It keeps the fingerprint and `rates_hz`."""
        pairs = track(zip(self.clips, self._summaries, strict=True), "Reading audio", len(self))
        clips = tuple(ArrayClip(clip.load(rate_hz), rate_hz, summary, clip.path, clip.span) for clip, summary in pairs)
        return replace(self, clips=clips, _checked=set(self._checked))

    def splits(self, seed: int = 0) -> list[Split]:
        """Pairs of training and test indices: the given folds or split, else five stratified folds of whole groups.

        A clip is left out of training where its group is tested, or where a tested clip holds the same audio.
        """
        return [self._leaks.split(division) for division in self._divisions(seed)]

    def holdout(self, fraction: float = 0.2, seed: int = 0) -> Split:
        """Indices for a search to use, and indices that it must not see.

        The second set is the given test part, else about `fraction` of the folds, else of each class by whole groups.
        The first shares no group and no audio with it.
        """
        [division] = self._divisions(seed, fraction)
        return self._leaks.split(division)

    def check(self) -> Self:
        """Refuse unreadable, empty, truncated and NaN files; warn of silent and unscaled audio.

        Each file is decoded once, in constant memory; durations, rates and the fingerprint reuse that pass.
        """
        summaries = self._summaries
        if self._first_time("content"):
            checks.warn_of_content(self.names, summaries)
        return self

    def check_bandwidth(self, top_hz: float) -> None:
        """Warn, once, if clips end below a front end's highest frequency, and say if that gives classes away."""
        bandwidths_hz = np.minimum(self.rates_hz / 2, top_hz)
        if bandwidths_hz.min() >= top_hz or not self._first_time("bandwidth"):
            return
        means_hz = {label: bandwidths_hz[self.labels == label].mean() for label in self.classes}
        narrowest = [repr(label) for label, mean_hz in means_hz.items() if mean_hz < 0.95 * max(means_hz.values())]
        remark = f" The rate differs by class (lower in {some(narrowest)}), so bandwidth alone can tell classes apart."
        checks.warn_of_bandwidth(self.names, self._summaries, top_hz, remark if narrowest else "")

    def check_groups(self) -> None:
        """Warn of groups that lie in several folds, which costs training clips. This reads no audio."""
        if self.folds is not None:
            spans = Counter(group for group, _ in set(zip(self.groups.tolist(), self.folds.tolist(), strict=True)))
            if spanning := sorted(group for group, folds in spans.items() if folds > 1):
                warn(
                    f"{self.description}: group {some(map(repr, spanning))} spans several folds, so it is left out "
                    "of training wherever it is tested. Keep each group in one fold to train on all of it."
                )

    def _split_in_words(self) -> str:
        if part := official_test_part(self.folds):
            return f"the given train/{part} split"
        if names := fold_order(self.folds):
            return f"the {len(names)} given folds"
        if len(set(self.groups)) < len(self):
            return f"{FOLD_COUNT} stratified folds that keep groups together"
        return f"{FOLD_COUNT} stratified folds"

    def _divisions(self, seed: int, holdout: float | None = None) -> list[Division]:
        if holdout is None:
            return divide(self.labels, self.groups, self.folds, seed)
        return [hold_out(self.labels, self.groups, self.folds, holdout, seed)]

    def _rows(self, indices: ArrayLike | slice) -> NDArray[np.intp]:
        if isinstance(indices, slice):
            return np.arange(*indices.indices(len(self)))
        rows = np.atleast_1d(np.asarray(indices))
        if rows.dtype == bool:
            return np.arange(len(self))[rows]
        return rows if rows.size else np.zeros(0, np.intp)

    def _first_time(self, topic: object) -> bool:
        first = topic not in self._checked
        self._checked.add(topic)
        return first


def as_train_and_test(train: Dataset, test: Dataset) -> Dataset:
    """One dataset whose split is these two, whatever folds they had. A stated group's name means the same in both."""
    if unseen := sorted(set(test.classes) - set(train.classes)):
        refusal = unknown("class", unseen[0], train.classes)
        raise DataError(f"{test.description}: {refusal} It is not in the training data.")
    both = Dataset(
        train.clips + test.clips,
        names=np.concatenate([train.names, test.names]),
        labels=np.concatenate([train.labels, test.labels]),
        groups=np.concatenate([train.groups, test.groups]),
        folds=np.repeat([TRAIN, TEST], [len(train), len(test)]),
        description=f"{test.description} (trained on {train.description})",
        synthetic=train.synthetic or test.synthetic,
        origins={role: origin for role, origin in (*train.origins.items(), *test.origins.items()) if role != "fold"},
        tables=train.tables + test.tables,
    )
    return grouped_by_recording(both)


def grouped_by_recording(dataset: Dataset) -> Dataset:
    """Give the clips that state no group their file's. If a class could then not be trained, each span has its own."""
    by_file, by_span = default_groups(dataset.clips, dataset.names, dataset.groups)
    if np.array_equal(by_file, by_span):
        return replace(dataset, groups=by_file)
    if not can_train(dataset.labels, by_file, dataset.folds):
        return replace(dataset, groups=by_span, origins={**dataset.origins, "group": SPANS})
    stated = dataset.origins.get("group", SPANS)
    return replace(
        dataset, groups=by_file, origins={**dataset.origins, "group": RECORDINGS if stated == SPANS else stated}
    )


def _column(values: Iterable[Any], noun: str, size: int) -> Texts:
    items = list(values)
    if len(items) != size:
        raise DataError(f"there are {count(size, 'clip')} but {count(len(items), noun)}. Give one {noun} per clip.")
    for index, item in enumerate(items):
        if item is None or np.ndim(item) or str(item).strip() in ("", "<NA>") or item != item:
            raise DataError(f"clip {index} has the {noun} {item!r}. Give each clip one name or number.")
    return np.array([printable(item) for item in items])


def _own_groups(arrays: Sequence[Samples]) -> Iterable[str]:
    """A group for each clip, named by its samples so that the folds do not follow the order of the clips."""
    seen: Counter[int] = Counter()
    for key in map(clip_key, arrays):
        seen[key] += 1
        yield f"{key:016x}-{seen[key]}"
