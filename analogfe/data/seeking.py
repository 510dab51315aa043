"""Reading a span of a file, in a time that does not grow with the length of the file."""

import atexit
import shutil
import tempfile
import threading
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path

import soundfile

from analogfe.data.audio import Frames
from analogfe.data.decoding import Decoder, frames_from, native_name, open_audio
from analogfe.data.ffmpeg import DamageError
from analogfe.data.wording import printable
from analogfe.errors import DataError

FrameSpan = tuple[int, int]  # the first frame, and the one after the last

# Lossy formats cannot be entered at an exact frame. A span that starts this early is reached by decoding up to it;
# for a later one the file is decoded once, to a temporary copy that all its spans share.
_DECODED_UP_TO_S = 10.0

_copies: dict[tuple[Path, int, int], Path] = {}  # by a file's path, size and time of change
_copies_lock = threading.Lock()


@contextmanager
def open_span(path: Path, span: FrameSpan | None) -> Iterator[Decoder]:
    """Open a file so that its blocks are the frames of `span`, or all of it."""
    if span is None:
        with open_audio(path) as decoder:
            yield decoder
        return
    start, stop = span
    with open_audio(_copies.get(_identity(path), path)) as decoder:
        if decoder.seekable:
            decoder.seekable.seek(start)
            yield replace(decoder, blocks=_exactly(decoder.seekable.next_blocks(stop - start), stop - start))
        elif start <= _DECODED_UP_TO_S * decoder.rate_hz:
            yield replace(decoder, blocks=_exactly(frames_from(decoder.blocks, start), stop - start))
        else:
            _make_copy(path, decoder)
            with open_span(path, span) as copy:
                yield replace(copy, doubt=decoder.doubt)


def _exactly(blocks: Iterable[Frames], frames: int) -> Iterator[Frames]:
    for block in blocks:
        yield block[:frames]
        if (frames := frames - len(block)) <= 0:
            return
    raise DamageError


def _identity(path: Path) -> tuple[Path, int, int]:
    try:
        status = path.stat()
    except OSError:  # opening the file will say why
        return path, 0, 0
    return path, status.st_size, status.st_mtime_ns


@cache
def _scratch_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="analogfe-audio-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _or_damage(blocks: Iterable[Frames]) -> Iterator[Frames]:
    """Keep an error in reading apart from one in writing, which libsndfile raises alike."""
    try:
        yield from blocks
    except soundfile.LibsndfileError:
        raise DamageError from None


def _make_copy(path: Path, decoder: Decoder) -> None:
    with _copies_lock:
        if (identity := _identity(path)) in _copies:
            return
        blocks = _or_damage(decoder.blocks)
        if (first := next(blocks, None)) is None:
            raise DamageError
        copy = _scratch_folder() / f"{uuid.uuid4().hex}.w64"  # Wave64, since a WAV ends at 4 GB
        try:
            with soundfile.SoundFile(native_name(copy), "w", decoder.rate_hz, first.shape[1], "FLOAT") as file:
                for block in chain([first], blocks):
                    file.write(block)
        except (soundfile.LibsndfileError, AssertionError):  # soundfile asserts that all was written
            raise DataError(
                f"{printable(path)}: {copy.parent} has no room for the decoded copy that its spans are read from. "
                "Set TMPDIR to a larger disk, or convert the file to FLAC."
            ) from None
        _copies[identity] = copy
