"""One clip of a dataset, on disk or in memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from analogfe.data.audio import Samples, decode, open_audio, resample, resampled, stream_key


class Summary(NamedTuple):
    """What one pass over a clip found, at the rate it was recorded at."""

    rate_hz: float
    duration_s: float
    peak: float
    key: int


def summarise(blocks: Iterable[Samples], rate_hz: float) -> Summary:
    frames, peak = 0, 0.0

    def measured() -> Iterator[Samples]:
        nonlocal frames, peak
        for block in blocks:
            frames, peak = frames + len(block), max(peak, float(np.abs(block).max()))
            yield block

    key = stream_key(measured())
    return Summary(float(rate_hz), frames / rate_hz, peak, key)


@dataclass(frozen=True)
class FileClip:
    """A file, or the frames `span` of one. Only its summary stays in memory."""

    path: Path
    first_channel: bool = False
    span: tuple[int, int] | None = None
    gain: float = 1.0

    @cached_property
    def summary(self) -> Summary:
        with open_audio(self.path) as file:
            return summarise((b * self.gain for b in decode(file, self.first_channel, self.span)), file.samplerate)

    def load(self, rate_hz: float) -> Samples:
        with open_audio(self.path) as file:
            blocks = resample(decode(file, self.first_channel, self.span), file.samplerate, rate_hz)
            return np.concatenate(list(blocks)) * self.gain


@dataclass(frozen=True, eq=False)
class ArrayClip:
    """Samples in memory. A resampled copy keeps the summary of its source."""

    samples: Samples
    rate_hz: float
    summary: Summary

    def load(self, rate_hz: float) -> Samples:
        return resampled(self.samples, self.rate_hz, rate_hz)


Clip = FileClip | ArrayClip
