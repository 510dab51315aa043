"""M4A, WebM and whatever else libsndfile cannot read, decoded by FFmpeg through PyAV."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from analogfe.data.audio import Frames

if TYPE_CHECKING:
    from av.container import InputContainer

Leniency = Literal["none", "stated size", "bad packets"]

# Only containers of audio. Others, such as playlists, would make FFmpeg open further files or addresses.
_CONTAINERS = "mov,matroska,aac,mp3,ogg,flac,wav,w64,aiff,caf,au,amr,asf,avi,ac3,eac3,wv,ape,nistsphere"
_STATE_THEIR_LENGTH = ("mov", "flac", "aiff", "caf", "wv", "ape")
_ONLY_LOG_DAMAGE = ("matroska,webm", "ogg")
_LENGTH_SLACK_FRAMES = 4096  # an encoder's delay may be counted in the length
_BLOCK_FRAMES = 1 << 15
_LOG_LOCK = threading.Lock()


class NotAudioError(Exception):
    """FFmpeg finds no audio that it can use. The text says why."""


class DamageError(Exception):
    """Part of the audio is missing or cannot be decoded."""


@contextmanager
def decode(path: Path, overlook: Leniency = "none") -> Iterator[tuple[int, Iterator[Frames]]]:
    """The sample rate and the blocks of a file's first audio stream."""
    import av

    options = {"format_whitelist": _CONTAINERS} | ({"ignore_length": "1"} if overlook == "stated size" else {})
    with ExitStack() as stack:
        file = stack.enter_context(path.open("rb"))
        try:
            with _watching_the_log():
                container = stack.enter_context(av.open(file, "r", options=options, metadata_errors="ignore"))
        except av.FFmpegError:
            raise NotAudioError("it is in no known format, or is truncated or damaged") from None
        if not container.streams.audio or container.streams.audio[0].codec_context is None:
            raise NotAudioError("it holds no sound in a known encoding")
        pieces = _pieces(container, overlook)
        rate_hz, first = _next_block(pieces)
        rest = iter(lambda: _next_block(pieces)[1], [])
        yield rate_hz or container.streams.audio[0].rate, map(np.concatenate, chain([first] if first else [], rest))


def _next_block(pieces: Iterator[tuple[int, Frames]]) -> tuple[int, list[Frames]]:
    """The rate of the next few pieces, and those pieces; none at the end of the file."""
    import av

    rate_hz, block, frames = 0, [], 0
    try:
        with _watching_the_log():
            while frames < _BLOCK_FRAMES and (piece := next(pieces, None)):
                rate_hz = piece[0]
                block.append(piece[1])
                frames += len(piece[1])
    except av.FFmpegError:
        raise DamageError from None
    return rate_hz, block


def _pieces(container: "InputContainer", overlook: Leniency) -> Iterator[tuple[int, Frames]]:
    """Each decoded packet with its rate, without the padding that ends the last one."""
    import av

    stream = container.streams.audio[0]
    stream.codec_context.thread_count = 1  # so that the log is this thread's
    to_float = av.AudioResampler(format="flt")
    form, last, frames = None, np.zeros((0, 1), np.float32), 0
    for packet in container.demux(stream):
        if packet.is_corrupt and overlook == "none":
            raise DamageError
        try:
            decoded = packet.decode()
        except av.InvalidDataError:
            if overlook != "bad packets":
                raise
            continue
        for frame in decoded:
            assert isinstance(frame, av.AudioFrame)
            if form not in (None, own := (frame.sample_rate, len(frame.layout.channels), frame.format.name)):
                raise NotAudioError("its sample rate or channels change part of the way through")
            form = own
            for converted in to_float.resample(frame):
                if len(last):
                    yield form[0], last
                last = converted.to_ndarray().reshape(converted.samples, -1).astype(np.float32, copy=False)
                frames += len(last)
    if form is None:
        return
    if container.format.name.startswith(_STATE_THEIR_LENGTH) and stream.duration and stream.time_base:
        excess = frames - round(stream.duration * stream.time_base * form[0])
        if excess < -_LENGTH_SLACK_FRAMES:
            raise DamageError
        if 0 < excess < len(last):
            last = last[:-excess]
    yield form[0], last


@contextmanager
def _watching_the_log() -> Iterator[None]:
    """Raise for the damage that FFmpeg skips over and only logs. PyAV's log settings are the whole process's."""
    import av.logging

    with _LOG_LOCK, av.logging.Capture() as messages:
        level, skips_repeats = av.logging.get_level(), av.logging.get_skip_repeated()
        av.logging.set_level(av.logging.ERROR)
        av.logging.set_skip_repeated(False)
        try:
            yield
        finally:
            av.logging.set_level(level)
            av.logging.set_skip_repeated(skips_repeats)
    if any(source in _ONLY_LOG_DAMAGE for _, source, _ in messages):
        raise DamageError
