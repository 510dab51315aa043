"""One clip, on disk or in memory, and reading a file as one."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from analogfe.data.audio import Frames, Samples, mixed, resample, resampled, stream_key
from analogfe.data.decoding import Decoder
from analogfe.data.seeking import FrameSpan, open_span
from analogfe.data.wording import printable, warn
from analogfe.errors import DataError
from analogfe.files import PathLike


class Summary(NamedTuple):
    """What one pass over a clip found, at the rate it was recorded at."""

    rate_hz: float
    duration_s: float
    peak: float
    key: int
    silent: bool = False  # every sample has the same value, which need not be zero
    doubt: str = ""  # a reason to think that the file is not quite whole


def summarise(blocks: Iterable[Samples], rate_hz: float, doubt: str = "") -> Summary:
    frames, low, high = 0, np.inf, -np.inf

    def measured() -> Iterator[Samples]:
        nonlocal frames, low, high
        for block in blocks:
            frames, low, high = frames + len(block), min(low, float(block.min())), max(high, float(block.max()))
            yield block

    key = stream_key(measured())
    return Summary(float(rate_hz), frames / rate_hz, max(high, -low), key, silent=low == high, doubt=doubt)


@dataclass(frozen=True)
class FileClip:
    """A file, or the frames `span` of one. Only its summary stays in memory."""

    path: Path
    first_channel: bool = False
    span: FrameSpan | None = None
    gain: float = 1.0

    @cached_property
    def summary(self) -> Summary:
        with self.open() as (decoder, blocks):
            return summarise((block * self.gain for block in blocks), decoder.rate_hz, decoder.doubt)

    def load(self, rate_hz: float) -> Samples:
        with self.open() as (decoder, blocks):
            return np.concatenate(list(resample(blocks, decoder.rate_hz, rate_hz))) * self.gain

    @contextmanager
    def open(self) -> Iterator[tuple[Decoder, Iterator[Samples]]]:
        """The open file, and the clip's mono blocks at its rate, before `gain`."""
        with ExitStack() as stack:
            decoder = stack.enter_context(open_span(self.path, self.span))
            unread = [decoder]

            def read() -> Iterator[Frames]:
                blocks = (unread.pop() if unread else stack.enter_context(open_span(self.path, self.span))).blocks
                if (first := next(blocks, None)) is None:
                    raise DataError(f"{name} the file is empty: it holds no samples. Replace or remove it.")
                return (block[:, :1] if self.first_channel else block for block in chain([first], blocks))

            name = f"{printable(self.path)}:"
            yield decoder, mixed(read, name)


@dataclass(frozen=True, eq=False)
class ArrayClip:
    """Samples in memory. A resampled copy keeps the summary, file and span of its source."""

    samples: Samples
    rate_hz: float
    summary: Summary
    path: Path | None = None
    span: FrameSpan | None = None

    def load(self, rate_hz: float) -> Samples:
        return resampled(self.samples, self.rate_hz, rate_hz)


Clip = FileClip | ArrayClip


def read_audio(path: PathLike, rate_hz: float, *, first_channel: bool = False) -> Samples:
    """Read a whole file at `rate_hz`. Channels are mixed, unless `first_channel` is set."""
    return np.concatenate(list(stream_audio(path, rate_hz, first_channel=first_channel)))


def stream_audio(path: PathLike, rate_hz: float, *, first_channel: bool = False) -> Iterator[Samples]:
    """Yield a file in blocks of varying length, in constant memory. Joined, they equal `read_audio`."""
    with FileClip(Path(path), first_channel).open() as (decoder, blocks):
        if decoder.doubt:
            warn(f"There is {decoder.doubt}, in {path}.")
        yield from resample(blocks, decoder.rate_hz, rate_hz)
