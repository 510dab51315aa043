"""A dataset with its splits and settings, on which any number of designs can be tried."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from analogfe.data import Dataset
from analogfe.design import Design, Dies, chip_of
from analogfe.engine import target_for
from analogfe.errors import ConfigError
from analogfe.experiment.conditions import Conditions
from analogfe.experiment.playback import Limits, Playback
from analogfe.files import atomic, cache_folder
from analogfe.frontends.extractor import Extractor, extractor
from analogfe.process import BUILT_IN, load_process

MAX_SENT_AUDIO_BYTES = 2e9

Split = tuple[np.ndarray, np.ndarray]  # the rows to train on, and the rows to test


class _RecentPlaybacks:
    """The last two playbacks, which are usually of the training and the test clips, and keep their decoded audio."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, Playback] = {}

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return type(self), ()  # another process decodes its own

    def get(self, key: Hashable, make: Callable[[], Playback]) -> Playback:
        kept = self._kept  # replaced whole, and never changed, so that threads need no lock
        playback = kept.get(key) or make()
        others = [item for item in kept.items() if item[0] != key]
        self._kept = dict([*others[-1:], (key, playback)])
        return playback


@dataclass(frozen=True, eq=False)
class Experiment:
    """Clips, and how they are used. It never changes, so threads may share it.

    `splits` are by default the data's own. `classifier` is a scikit-learn classifier that replaces the designs' own.
    With `retrain`, classifier and calibration are made in the conditions of the test. Each clip's level is drawn from
    ±`level_spread` dB.
    """

    data: Dataset
    splits: Sequence[Split] = ()
    classifier: Any = None
    retrain: bool = False
    level_spread: float = 0.0
    seed: int = 0
    noise_seed: int = 0
    jobs: int | None = None
    device: str = "cpu"
    _audio_by_rate: Mapping[float, Dataset] = field(default_factory=dict)
    _process_files: Mapping[str, tuple[str, bytes]] = field(default_factory=dict)  # digest and content, by path
    _playbacks: _RecentPlaybacks = field(default_factory=_RecentPlaybacks)

    def __post_init__(self) -> None:
        object.__setattr__(self, "splits", self.splits or self.data.splits(self.seed))

    @cached_property
    def labels(self) -> np.ndarray:
        """Every clip's class, as an index into `data.classes`."""
        return np.searchsorted(self.data.classes, self.data.labels)

    @cached_property
    def split_of(self) -> np.ndarray:
        """For every clip, the number of the split that tests it, or -1."""
        numbers = np.full(len(self.data), -1)
        for number, (_, test) in enumerate(self.splits):
            numbers[test] = number
        return numbers

    @cached_property
    def tested(self) -> np.ndarray:
        """The rows of the clips that are scored. Answers, `true` and `groups` are in this order."""
        return np.flatnonzero(self.split_of >= 0)

    @cached_property
    def true(self) -> np.ndarray:
        return self.labels[self.tested]

    @cached_property
    def groups(self) -> np.ndarray:
        return self.data.groups[self.tested]

    def within_training_clips(self) -> Self:
        """An experiment that cross-validates within the training part of this one's only split."""
        ((train, _),) = self.splits
        folds = self.data.subset(train).splits(self.seed)
        return replace(self, splits=[(train[inner], train[held]) for inner, held in folds])

    def extractor(self, design: Design, dies: Sequence[int] | Dies = ()) -> Extractor:
        """What gives the design's frames on some dies, by default the nominal one."""
        return extractor(chip_of(design), dies, self.seed, noise_seed=self.noise_seed, device=self.device)

    def playback(
        self, conditions: Conditions, limits: Limits, rows: np.ndarray, longest_s: float = np.inf, *, keep: bool = True
    ) -> Playback:
        """Some clips as a design hears them. Those to `keep` are not decoded again for the next design."""
        design, snr_db = conditions
        rate_hz, device = design.sample_rate, self.device if design.stages else "cpu"
        settings = limits, longest_s, snr_db, self.level_spread, self.seed, self.noise_seed

        def make() -> Playback:
            return Playback(self._audio_by_rate.get(rate_hz, self.data), rows, rate_hz, target_for(device), *settings)

        return self._playbacks.get((self.data, rate_hz, device, rows.tobytes(), settings), make) if keep else make()

    def without_files(self, designs: Iterable[Design]) -> Self:
        """A copy that holds all that these designs would read from the disk, to be sent to another machine."""
        designs = list(designs)
        rates_hz = sorted({design.sample_rate for design in designs})
        audio_bytes = 4 * sum(rates_hz) * self.data.durations_s.sum()
        if audio_bytes > MAX_SENT_AUDIO_BYTES:
            raise ConfigError(
                f"the audio is {audio_bytes / 1e9:.1f} GB when decoded; the limit for sending it to workers is "
                f"{MAX_SENT_AUDIO_BYTES / 1e9:g} GB. Use fewer clips, or no scheduler"
            )
        audio = {rate_hz: self.data.in_memory(rate_hz) for rate_hz in rates_hz}
        paths = {design.process for design in designs} - set(BUILT_IN)
        files = {path: (load_process(path).digest, Path(path).read_bytes()) for path in paths}
        return replace(self, data=audio[rates_hz[0]], _audio_by_rate=audio, _process_files=files)

    def on_this_machine(self, design: Design) -> Design:
        """The design, with its process read from the copy that `without_files` took, if it took one."""
        return design.model_copy(update={"process": self.process_here(design.process)})

    def process_here(self, process: str) -> str:
        """The path of this machine's copy of a process, if `without_files` took one, and else its own name."""
        if process not in self._process_files:
            return process
        digest, content = self._process_files[process]
        path = cache_folder() / "processes" / f"{digest}.npz"
        if not path.exists() or path.read_bytes() != content:
            with atomic(path) as scratch:
                scratch.write_bytes(content)
        return str(path)
