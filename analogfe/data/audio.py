"""Files and arrays as mono float32 samples at a chosen rate. The level is never changed."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from numbers import Real
from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.typing import ArrayLike, NDArray

from analogfe.data.wording import warn
from analogfe.errors import ConfigError, DataError
from analogfe.files import PathLike

Samples = NDArray[np.float32]

BLOCK_FRAMES = 1 << 16
MAX_CHANNELS = 16
RATE_RANGE_HZ = (400, 10_000_000)
UNSCALED_PEAK = 16.0  # 24 dB over full scale
UNSCALED_ADVICE = "If these are integer samples stored as floats, scale them so that full scale is 1."

# libsndfile reads what is left of a cut-off file, and mentions the loss only in its log.
_SHORT_CHUNK = re.compile(r"^\s*(?:data|SSND|Data Size|riff|Riff size)\s*: (\d+) \(should be (\d+)\)", re.MULTILINE)
_SHORT_OGG = "lacks an end-of-stream bit"
# Programs that write to a pipe cannot know the size, and put a number near 2**31 or 2**32 in its place.
_PLACEHOLDER_TOP_BYTES = (0x7E, 0x7F, 0x80, 0xFF)
_MP3_FRAME = 1152
_MP3_TAG_BYTES = 4096
_UNKNOWN_FRAMES = 2**63 - 1


class _ForwardFile(soundfile.SoundFile):
    """soundfile seeks after each read of a seekable file, and an MP3 decoder drops a frame when it does."""

    path: Path

    def seekable(self) -> bool:
        return False


def read_audio(path: PathLike, rate_hz: float, *, first_channel: bool = False) -> Samples:
    """Read a whole file at `rate_hz`. Channels are averaged, unless `first_channel` is set."""
    return np.concatenate(list(stream_audio(path, rate_hz, first_channel=first_channel)))


def stream_audio(path: PathLike, rate_hz: float, *, first_channel: bool = False) -> Iterator[Samples]:
    """Yield a file in blocks of varying length, in constant memory. Joined, they equal `read_audio`."""
    with open_audio(path) as file:
        yield from resample(decode(file, first_channel), file.samplerate, rate_hz)


def as_clip(array: ArrayLike, rate_hz: float, target_rate_hz: float | None = None, *, name: str = "clip") -> Samples:
    """Turn an array sampled at `rate_hz` into a clip at `target_rate_hz` (by default the same rate).

    Integers of 8, 16 or 32 bits are scaled so that their type's range is full scale; floats are taken as they are.
    The shorter axis of a two-dimensional array holds the channels, which are averaged. Messages use `name`.
    """
    samples = mono_samples(array, name)
    if np.abs(samples).max() > UNSCALED_PEAK:
        warn(f"{name} peaks at over {UNSCALED_PEAK:g} times full scale. {UNSCALED_ADVICE}")
    return resampled(samples, rate_hz, rate_hz if target_rate_hz is None else target_rate_hz)


def clip_key(samples: ArrayLike) -> int:
    """Hash a clip's float32 samples to an unsigned 64-bit number."""
    return stream_key([samples])


def stream_key(blocks: Iterable[ArrayLike]) -> int:
    """The `clip_key` of the joined blocks, however they are cut."""
    digest = hashlib.sha256()
    for block in blocks:
        digest.update(np.ascontiguousarray(block, dtype="<f4").data)
    return int.from_bytes(digest.digest()[:8], "little")


def check_rate(rate_hz: float) -> None:
    low, high = RATE_RANGE_HZ
    if not isinstance(rate_hz, Real) or not low <= rate_hz <= high:
        raise ConfigError(f"a sample rate of {rate_hz!r} is not allowed. Give it in Hz, from {low} to {high:,}.")


def mono_samples(array: ArrayLike, name: str) -> Samples:
    """Scale and mix an array, and refuse one that is not audio."""
    try:
        values = np.asarray(array)
    except ValueError:
        raise DataError(f"{name} has rows of unequal length. Give one clip, as an array of samples.") from None
    if values.size == 0:
        raise DataError(f"{name} is empty: it holds no samples.")
    if values.ndim not in (1, 2) or (values.ndim == 2 and min(values.shape) > MAX_CHANNELS):
        raise DataError(f"{name} has shape {values.shape}. Give (samples,), or up to {MAX_CHANNELS} channels of them.")
    if values.dtype.kind in "iu" and values.itemsize <= 4:
        full_scale = 2.0 ** (8 * values.itemsize - 1)
        values = values / full_scale - (values.dtype.kind == "u")
    elif values.dtype.kind != "f":
        raise DataError(
            f"{name} holds {values.dtype} values, whose full scale is unknown. "
            "Give floats with full scale at 1, or int16 or int32 samples."
        )
    if values.ndim == 2 and values.shape[0] < values.shape[1]:
        values = values.T
    with np.errstate(over="ignore"):
        return _mix(values.astype(np.float32, copy=False).reshape(len(values), -1), name)


@contextmanager
def open_audio(path: PathLike) -> Iterator[_ForwardFile]:
    """Open a file whose header is sound. libsndfile's errors, then or later, become messages."""
    path = Path(path)
    if not path.is_file():
        raise DataError(f"{path}: {'is a folder, not an audio file' if path.is_dir() else 'no such file'}.")
    if path.stat().st_size == 0:
        raise DataError(f"{path}: the file is empty (0 bytes). Replace or remove it.")
    if path.suffix.lower() == ".raw":
        raise DataError(f"{path}: raw audio states no sample rate or encoding. Convert it to WAV or FLAC.")
    if not os.access(path, os.R_OK):
        raise DataError(f"{path}: cannot be read (permission denied).")
    with ExitStack() as stack:
        mp3 = stack.enter_context(path.open("rb")) if path.suffix.lower() == ".mp3" else None
        try:
            file = stack.enter_context(_ForwardFile(mp3 or path))
        except soundfile.LibsndfileError as error:
            raise DataError(
                f"{path}: cannot be read as audio. {error.error_string} WAV, FLAC, AIFF, Ogg and MP3 files are read."
            ) from None
        file.path = path
        log = file.extra_info
        sizes = [(int(declared), int(found)) for declared, found in _SHORT_CHUNK.findall(log)]
        if _SHORT_OGG in log or any(d > found + 1 and d >> 24 not in _PLACEHOLDER_TOP_BYTES for d, found in sizes):
            raise _truncated(path)
        if not RATE_RANGE_HZ[0] <= file.samplerate <= RATE_RANGE_HZ[1]:
            raise DataError(f"{path}: its header gives a sample rate of {file.samplerate} Hz, which is not audio.")
        try:
            yield file
        except soundfile.LibsndfileError:
            raise _truncated(path) from None
        # libsndfile stops at the length it expects, even if most of the file is still to come.
        if mp3 and file.tell() >= file.frames and mp3.tell() < 0.9 * path.stat().st_size - _MP3_TAG_BYTES:
            raise DataError(f"{path}: this MP3 misstates its length, so only part can be read. Convert it to WAV.")


def decode(file: _ForwardFile, first_channel: bool, span: tuple[int, int] | None = None) -> Iterator[Samples]:
    """Yield mono blocks at the file's own rate: all of it, or the frames in `span` (start, stop)."""
    start, stop = span or (0, file.frames)
    if start:
        file.seek(start)
    position = start
    while position < stop:
        block = file.read(min(BLOCK_FRAMES, stop - position), dtype="float32", always_2d=True)
        if not len(block):
            break
        yield _mix(block[:, :1] if first_channel else block, f"{file.path}:", position)
        position += len(block)
    if position == start:
        raise DataError(f"{file.path}: the file is empty: it holds no samples. Replace or remove it.")
    # An MP3 without a length tag has its length estimated from its size.
    slack = 2 * _MP3_FRAME + stop // 100 if file.format == "MP3" else 0
    if position < stop - slack and stop != _UNKNOWN_FRAMES:
        raise _truncated(file.path)


def resample(blocks: Iterable[Samples], rate_hz: float, target_rate_hz: float) -> Iterator[Samples]:
    """Yield non-empty blocks at the target rate: at least one sample, however short the input."""
    check_rate(rate_hz)
    check_rate(target_rate_hz)
    if rate_hz == target_rate_hz:
        yield from blocks
        return
    stream = soxr.ResampleStream(rate_hz, target_rate_hz, 1, dtype="float32", quality="HQ")
    started = False
    for block in blocks:
        if len(converted := stream.resample_chunk(block)):
            started = True
            yield converted
    if len(tail := stream.resample_chunk(np.zeros(0, np.float32), last=True)):
        yield tail
    elif not started:
        yield np.zeros(1, np.float32)


def resampled(samples: Samples, rate_hz: float, target_rate_hz: float) -> Samples:
    """A fresh copy of a whole clip at the target rate."""
    return np.concatenate(list(resample([samples], rate_hz, target_rate_hz)))


def _mix(frames: Samples, name: str, start: int = 0) -> Samples:
    """Average (frames, channels) to mono, refusing samples that are not numbers."""
    if not np.isfinite(frames).all():
        first = start + int(np.isfinite(frames).all(axis=1).argmin())
        raise DataError(f"{name} holds NaN or infinite samples, the first at sample {first:,}. Repair or remove it.")
    channels = frames.shape[1]
    return np.ascontiguousarray(frames[:, 0]) if channels == 1 else (frames / np.float32(channels)).sum(axis=1)


def _truncated(path: PathLike) -> DataError:
    return DataError(f"{path}: the file is truncated or damaged: its audio ends early. Copy it again, or remove it.")
