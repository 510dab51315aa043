"""Arrays as mono float32 samples at a chosen rate. The level is never changed."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from numbers import Real

import numpy as np
import soxr
from numpy.typing import ArrayLike, NDArray

from analogfe.data.wording import warn
from analogfe.errors import ConfigError, DataError

Samples = NDArray[np.float32]
Frames = NDArray[np.float32]  # frames × channels

MAX_CHANNELS = 16
RATE_RANGE_HZ = (400, 10_000_000)
UNSCALED_PEAK = 16.0  # 24 dB over full scale
UNSCALED_ADVICE = "If these are integer samples stored as floats, scale them so that full scale is 1."

# The mean of channels that keeps less than this of the power that unrelated ones would keep has cancelled their sound.
# For two at one level, that is a correlation below -0.75.
_CANCELLED_SHARE = 0.25
_KEPT_SAMPLES = 1 << 20


def as_clip(array: ArrayLike, rate_hz: float, target_rate_hz: float | None = None, *, name: str = "clip") -> Samples:
    """Turn an array sampled at `rate_hz` into a clip at `target_rate_hz` (by default the same rate).

    Integers of 8, 16 or 32 bits are scaled so that their type's range is full scale; floats are taken as they are.
    The shorter axis of a two-dimensional array holds the channels, which are mixed. Messages use `name`.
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
        frames = values.astype(np.float32, copy=False).reshape(len(values), -1)
    return next(mixed(lambda: [frames], name))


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


def mixed(read: Callable[[], Iterable[Frames]], name: str) -> Iterator[Samples]:
    """Average the channels of the blocks that `read` gives, first inverting any that are in antiphase.

    That takes all the blocks to decide, so a long recording with several channels is read twice.
    """
    blocks = _finite(read(), name)
    if (first := next(blocks, None)) is None:
        return
    channels = first.shape[1]
    if channels == 1:
        yield from (np.ascontiguousarray(block[:, 0]) for block in chain([first], blocks))
        return
    kept, frames, sums, products = [], 0, np.zeros(channels), np.zeros((channels, channels))
    for block in chain([first], blocks):
        centred = np.subtract(block.T, first[0, :, None], dtype=np.float64, order="C")
        frames, sums, products = frames + len(block), sums + centred.sum(axis=1), products + centred @ centred.T
        if frames * channels <= _KEPT_SAMPLES or block is first:
            kept.append(block)
    divisors = channels * _polarities(products - np.outer(sums, sums) / frames)
    for block in kept if sum(map(len, kept)) == frames else read():
        yield (block / divisors).sum(axis=1)


def _polarities(covariance: NDArray[np.float64]) -> NDArray[np.float32]:
    """Each channel's sign in the mix: all 1, unless the channels would then cancel. The first keeps its own."""
    if covariance.sum() >= _CANCELLED_SHARE * covariance.trace():
        return np.ones(len(covariance), np.float32)
    with_loudest = covariance[covariance.diagonal().argmax()]
    return np.where((with_loudest < 0) == (with_loudest[0] < 0), 1, -1).astype(np.float32)


def _finite(blocks: Iterable[Frames], name: str) -> Iterator[Frames]:
    position = 0
    for block in blocks:
        if not np.isfinite(block).all():
            first = position + int(np.isfinite(block).all(axis=1).argmin())
            raise DataError(
                f"{name} holds NaN or infinite samples, the first at sample {first:,}. Repair or remove it."
            )
        position += len(block)
        yield block
