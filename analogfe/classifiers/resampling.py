"""Resampling of clip groups, and the intervals built on it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analogfe.errors import DataError

Floats = NDArray[np.floating]

RESAMPLES = 1000
Z = 1.959964  # the normal distribution's 97.5 % point


class Estimate(NamedTuple):
    """A fraction and its 95 % interval."""

    value: float
    low: float
    high: float

    @property
    def ci(self) -> tuple[float, float]:
        return self.low, self.high


def group_counts(correct: ArrayLike, groups: ArrayLike | None) -> NDArray[np.integer]:
    """Sum the last axis (clips) within each group, in sorted order of the groups."""
    correct = np.asarray(correct)
    codes = group_codes(groups, correct.shape[-1])
    order = np.argsort(codes)
    starts = np.flatnonzero(np.diff(codes[order], prepend=-1))
    return np.add.reduceat(correct[..., order], starts, axis=-1, dtype=np.int32)


def group_codes(groups: ArrayLike | None, clips: int) -> NDArray[np.integer]:
    if groups is None:
        return np.arange(clips)
    if np.shape(groups) != (clips,):
        raise DataError(f"there are {clips} clips, but groups has shape {np.shape(groups)}. Give one group per clip.")
    return np.unique(np.asarray(groups), return_inverse=True)[1]


def group_weights(groups: int, rng: np.random.Generator, width: int) -> Iterator[Floats]:
    """How often each group is drawn, as batches of resamples × groups. Batch size × `width` stays near a million."""
    step = max(1, 2**20 // width)
    for start in range(0, RESAMPLES, step):
        count = min(step, RESAMPLES - start)
        drawn = rng.integers(groups, size=(count, groups)) + groups * np.arange(count)[:, None]
        yield np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(np.float64)


def resample(table: np.ndarray, rng: np.random.Generator) -> Floats:
    """Row sums of a table of quantities × groups, as quantities × resamples."""
    table = table[:, np.lexsort(table)].astype(np.float64)  # sorted, so that the order of the clips does not matter
    groups = table.shape[1]
    return np.hstack([table @ weights.T for weights in group_weights(groups, rng, groups)])


def ratio(hits: Floats, totals: Floats) -> Floats:
    """NaN where a resample drew no clip that counts."""
    return hits / np.where(totals > 0, totals, np.nan)


def student(groups: float) -> float:
    """The 97.5 % point of Student's t for the mean of this many groups, two or more."""
    from scipy.special import stdtrit

    return float(stdtrit(groups - 1, 0.975))


def effective_groups(sizes: ArrayLike) -> float:
    """How many equal groups would show a mean's variance as well as groups of these sizes do, and at least two.

    A group adds to the variance as the square of its size, so a few large groups decide it: 5 groups of 100 clips
    and 35 of 5 count as 5.2. This is Satterthwaite's approximation, for clips that are alike within a group.
    """
    squares = np.square(np.sort(sizes), dtype=np.float64)
    return max(float(squares.sum() ** 2 / np.square(squares).sum()), 2.0)


def coverage_factor(sizes: ArrayLike) -> float:
    """The half-width of a 95 % interval, in standard deviations of the resamples of groups of these sizes."""
    groups = effective_groups(sizes)
    return student(groups) * (groups / (groups - 1)) ** 0.5


def wilson(value: float, resampled: Floats, clips: float, sizes: np.ndarray) -> Estimate:
    """Wilson's interval, for the number of independent clips that would vary as much as the resamples do.

    `sizes` is each group's weight in the value. Percentiles of the resamples would be too narrow with few groups,
    and a point when every answer is right.
    """
    if len(sizes) < 2:
        return Estimate(float(value), 0.0, 1.0)
    # `pull` is Wilson's z² / n. No set of groups varies more than one whose groups are each wholly right or wrong.
    sizes, t_squared = np.sort(sizes), student(len(sizes)) ** 2
    pull = all_or_nothing = t_squared * np.square(sizes).sum() / sizes.sum() ** 2
    if 0 < value < 1:
        variance = np.nanvar(resampled) / (value * (1 - value))
        unequal = min(coverage_factor(sizes) ** 2 * variance, all_or_nothing)
        pull = max(unequal, t_squared * variance * len(sizes) / (len(sizes) - 1), t_squared / clips)
    centre = (value + pull / 2) / (1 + pull)
    half = np.sqrt(pull * value * (1 - value) + pull**2 / 4) / (1 + pull)
    return Estimate(float(value), float(np.clip(centre - half, 0, value)), float(np.clip(centre + half, value, 1)))


def mean_rate(hit: np.ndarray, members: np.ndarray, groups: ArrayLike | None, seed: int) -> Estimate:
    """The share of hits among the members of each set (sets × clips of bool), averaged over the sets."""
    table = group_counts(np.vstack([hit & members, members]), groups)
    table = table[:, table.any(axis=0)]
    hits, totals = np.split(table.sum(axis=1), 2)
    resampled = np.nanmean(ratio(*np.split(resample(table, np.random.default_rng(seed)), 2)), axis=0)
    clips = len(totals) ** 2 / np.sum(1 / totals)  # a small set weighs as much as a large one
    sizes = (table[len(totals) :] / totals[:, None]).sum(axis=0)
    return wilson(np.mean(hits / totals), resampled, clips, sizes)
