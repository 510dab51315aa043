"""A dataset's clips as a chip hears them: in batches, at their drawn levels, with any added noise."""

from dataclasses import dataclass, field

import numpy as np

from analogfe.data import Dataset, add_white_noise
from analogfe.engine import Batch, batches_by_length
from analogfe.engine.target import Target

_KEPT_SAMPLES = 100_000_000  # beyond this, audio is read again each time it is played


@dataclass
class Playback:
    """The clips at `rows`. Each clip's level is drawn once from ±`level_spread_db`, by its samples and the seed."""

    data: Dataset
    rows: np.ndarray
    rate_hz: float
    target: Target
    batch_limits: tuple[int, int]
    snr_db: float | None = None
    level_spread_db: float = 0.0
    seed: int = 0
    noise_seed: int = 0
    _kept: dict[int, Batch] = field(default_factory=dict)

    def __post_init__(self) -> None:
        lengths = self.data.durations_s[self.rows] * self.rate_hz
        self._keep = lengths.sum() <= _KEPT_SAMPLES
        self.parts = [self.rows[part] for part in batches_by_length(lengths, *self.batch_limits)]
        self._keys = self.data.keys

    def clip(self, row: int) -> np.ndarray:
        """The samples of the clip at a row of the dataset."""
        (clip,) = self.data.load(row, self.rate_hz)
        if self.snr_db is not None:
            clip = add_white_noise(clip, self.rate_hz, self.snr_db, self.noise_seed)
        if self.level_spread_db:
            (share,) = uniform(self._keys[[row]], self.seed, "level")
            clip = clip * 10 ** (self.level_spread_db * (2 * share - 1) / 20)
        return clip

    def batch(self, part: int) -> Batch:
        """The clips at `parts[part]`."""
        if part in self._kept:
            return self._kept[part]
        rows = self.parts[part]
        batch = Batch.of([self.clip(row) for row in rows], self._keys[rows], self.target)
        if self._keep:
            self._kept[part] = batch
        return batch


def uniform(keys: np.ndarray, seed: int, purpose: str) -> np.ndarray:
    """A number in [0, 1) for each clip, which does not depend on the other clips or their order."""
    salt, multiplier = np.random.default_rng([seed, *purpose.encode()]).integers(2**64, size=2, dtype=np.uint64)
    return (keys ^ salt) * (multiplier | np.uint64(1)) / 2.0**64
