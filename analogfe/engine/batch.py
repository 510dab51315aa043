"""Clips, gathered so that they can be simulated together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from analogfe.engine.target import Target


@dataclass(frozen=True)
class Batch:
    """Clips in a target's memory as (clip, time, channel), padded to one length. Any design can run on them."""

    samples: Any
    lengths: np.ndarray
    keys: np.ndarray

    @classmethod
    def of(cls, clips: Sequence[np.ndarray], keys: Iterable[int], target: Target) -> Self:
        lengths = np.array([len(clip) for clip in clips])
        samples = np.zeros((len(clips), lengths.max(), clips[0][0].size), np.float32)
        for row, clip in zip(samples, clips, strict=True):
            row[: len(clip)] = clip.reshape(len(clip), -1)
        return cls(target.upload_signal(samples), lengths, np.array(list(keys), np.uint64))


def batches_by_length(lengths: np.ndarray, most_clips: int, most_samples: int) -> list[np.ndarray]:
    """Indices of clips, in batches of similar length, so that little padding is simulated."""
    order, batches, first = np.argsort(-lengths, kind="stable"), [], 0
    while first < len(order):
        longest = lengths[order[first]]
        batch = order[first : first + int(np.clip(most_samples // max(longest, 1), 1, most_clips))]
        batches.append(batch[lengths[batch] * 2 >= longest])
        first += len(batches[-1])
    return batches
