"""Audio files as blocks of float32 frames, from libsndfile where it can read them whole, and else from FFmpeg."""

import io
import mmap
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
import soundfile

from analogfe.data import ffmpeg
from analogfe.data.audio import RATE_RANGE_HZ, Frames, mixed, resample
from analogfe.data.wording import printable
from analogfe.errors import DataError

BLOCK_FRAMES = 1 << 16

# libsndfile reads what there is of a file whose stated sizes are wrong, and says so only in its log.
_WRONG_SIZE = re.compile(r"^\s*(RIF[FX]|FORM|riff|Riff size|data|SSND|Data Size)\s*: (\d+) \(should be (\d+)\)", re.M)
_AUDIO_CHUNKS = ("data", "SSND", "Data Size")
_RIGHT_AUDIO_SIZE = re.compile(r"^RIFF : .*^data : (\d+)$", re.M | re.S)
_EMPTY_BEFORE_A_CHUNK = re.compile(r"^data : 0\n[\w ]{4} : ", re.M)
_UNCLAIMED_FROM = re.compile(r"^data : \d+\n(?:\*\*\* Unknown chunk|Have 0) marker .*at position (\d+)", re.M)
_SKIPPED_PAGE = re.compile("Corrupted bitstream|Junk after the last page")
_OVERALL_SIZE = re.compile(r"^RIFF : (\d+)$", re.M)
# Programs that write to a pipe cannot know the size, and put a number near 2**31 or 2**32 in its place.
_PLACEHOLDER_TOP_BYTES = (0x7E, 0x7F, 0x80, 0xFF)
_HEADER_BYTES = 128  # a size that is wrong by less may have counted a header
_TAG_BYTES = 1024
_OGG_PAGE, _OGG_FIRST_PAGE = b"OggS\0", b"OggS\0\2"
_OGG_BEGINS, _OGG_ENDS = 2, 4
_MP3_FRAME = 1152
_ID3V1_BYTES = 128
_UNKNOWN_FRAMES = 2**63 - 1


class Header(NamedTuple):
    rate_hz: int
    frames: int

    @property
    def duration_s(self) -> float:
        return self.frames / self.rate_hz


@dataclass
class Decoder:
    """An open file. `blocks` yields it from the start, and ends in an error if audio is missing.

    `doubt` words a reason to think that the file is not quite whole. `seekable` is the same file if it has an exact
    length and can be read from any frame.
    """

    rate_hz: int
    blocks: Iterator[Frames]
    doubt: str = ""
    seekable: "ForwardFile | None" = None


class ForwardFile(soundfile.SoundFile):
    """soundfile seeks after each read of a seekable file, and an MP3 decoder drops a frame when it does."""

    def seekable(self) -> bool:
        return False

    def next_blocks(self, frames: int) -> Iterator[Frames]:
        """Yield as many of the next `frames` as there are."""
        while frames > 0 and len(block := self.read(min(BLOCK_FRAMES, frames), dtype="float32", always_2d=True)):
            frames -= len(block)
            yield block


@contextmanager
def open_audio(path: Path) -> Iterator[Decoder]:
    """Open a file. The decoders' errors, then or while it is read, become messages."""
    name = printable(path)
    if not path.is_file():
        raise DataError(f"{name}: {'is a folder, not an audio file' if path.is_dir() else 'no such file'}.")
    if path.stat().st_size == 0:
        raise DataError(f"{name}: the file is empty (0 bytes). Replace or remove it.")
    if path.suffix.lower() == ".raw":
        raise DataError(f"{name}: raw audio states no sample rate or encoding. Convert it to WAV or FLAC.")
    try:
        with ExitStack() as stack:
            decoder = _decoder(path, stack)
            if not RATE_RANGE_HZ[0] <= decoder.rate_hz <= RATE_RANGE_HZ[1]:
                raise DataError(f"{name}: its header gives a sample rate of {decoder.rate_hz} Hz, which is not audio.")
            yield decoder
    except ffmpeg.NotAudioError as error:
        raise DataError(
            f"{name}: cannot be read as audio: {error}. WAV, FLAC, AIFF, Ogg, MP3, M4A and WebM files are read."
        ) from None
    except (soundfile.LibsndfileError, ffmpeg.DamageError):
        raise DataError(
            f"{name}: the file is truncated or damaged: some of its audio is missing. Copy it again, or remove it."
        ) from None
    except OSError as error:
        raise DataError(f"{name}: cannot be read ({str(error.strerror).lower()}).") from None


def read_header(path: Path) -> Header:
    """A file's rate and exact length. Where its header cannot be trusted for that, the file is decoded."""
    with open_audio(path) as decoder:
        return Header(decoder.rate_hz, decoder.seekable.frames if decoder.seekable else sum(map(len, decoder.blocks)))


def is_decodable(path: Path) -> bool:
    """Whether the start of a file decodes as audio, whatever its name."""
    try:
        with open_audio(path) as decoder:
            return next(decoder.blocks, None) is not None
    except DataError:
        return False


def frames_from(blocks: Iterable[Frames], start: int) -> Iterator[Frames]:
    """The same blocks without their first `start` frames."""
    for block in blocks:
        if start < len(block):
            yield block[max(start, 0) :]
        start -= len(block)


def _decoder(path: Path, stack: ExitStack) -> Decoder:
    raw = stack.enter_context(path.open("rb"))
    if raw.peek().startswith(_OGG_PAGE):
        return _ogg_decoder(path, stack.enter_context(mmap.mmap(raw.fileno(), 0, access=mmap.ACCESS_READ)), stack)
    try:
        file = stack.enter_context(ForwardFile(raw if path.suffix.lower() == ".mp3" else native_name(path)))
        if file.format == "MP3" and path.suffix.lower() != ".mp3":
            file = stack.enter_context(ForwardFile(raw))
    except soundfile.LibsndfileError:
        return Decoder(*stack.enter_context(ffmpeg.decode(path)))
    size, log = os.fstat(raw.fileno()).st_size, file.extra_info
    if file.format == "MP3":
        return Decoder(file.samplerate, _mp3_blocks(file, raw, size, path))
    # An interrupted recorder never went back to write the size.
    if file.frames == 0 and not _EMPTY_BEFORE_A_CHUNK.search(log):
        return Decoder(*stack.enter_context(ffmpeg.decode(path, overlook="stated size")))
    is_exact = file.frames != _UNKNOWN_FRAMES and soundfile.SoundFile.seekable(file)
    return Decoder(file.samplerate, _all_blocks(file), _doubt_of_sizes(log, size), file if is_exact else None)


def native_name(path: Path) -> str | bytes:
    """A name for soundfile, which would otherwise insist that it be UTF-8."""
    return str(path) if os.name == "nt" else os.fsencode(path)


def _all_blocks(file: ForwardFile, slack_frames: int = 0) -> Iterator[Frames]:
    frames = 0
    for block in file.next_blocks(file.frames):
        frames += len(block)
        yield block
    if frames < file.frames - slack_frames and file.frames != _UNKNOWN_FRAMES:
        raise ffmpeg.DamageError


def _doubt_of_sizes(log: str, file_size: int) -> str:
    """Tell a cut-off file, which is refused, from a whole one whose recorder stated a wrong size."""
    overall = _OVERALL_SIZE.search(log)
    overall_size = int(overall[1]) + 8 if overall else None
    unclaimed = _UNCLAIMED_FROM.search(log)
    claimed_size = int(unclaimed[1]) if unclaimed else file_size
    if overall_size and (audio_size := _RIGHT_AUDIO_SIZE.search(log)):
        claimed_size = min(claimed_size, max(overall_size, int(audio_size[1])))
    if file_size - claimed_size > _TAG_BYTES:
        return "data after the stated end of the audio, which is not read"
    sizes = [(chunk in _AUDIO_CHUNKS, int(stated), int(found)) for chunk, stated, found in _WRONG_SIZE.findall(log)]
    audio = [(stated, found) for is_audio, stated, found in sizes if is_audio]
    whole = [(stated, found) for is_audio, stated, found in sizes if not is_audio]
    # Cutting a file makes its overall size wrong too. Where that is right, so is the file.
    if overall_size == file_size or (not audio and _RIGHT_AUDIO_SIZE.search(log)):
        return ""
    for stated, found in audio or whole:
        if stated > found + 1 and stated >> 24 not in _PLACEHOLDER_TOP_BYTES:
            if stated - found > _HEADER_BYTES and stated not in (file_size, file_size - 8):
                raise ffmpeg.DamageError
            return "slightly less audio than the header states"
    return ""


def _mp3_blocks(file: ForwardFile, raw: IO[bytes], file_size: int, path: Path) -> Iterator[Frames]:
    """libsndfile stops at the length that an MP3 states, or that it guesses. FFmpeg decodes any audio after that."""
    yield from _all_blocks(file, slack_frames=2 * _MP3_FRAME + file.frames // 100)
    if file.tell() >= file.frames and raw.tell() < file_size - _ID3V1_BYTES:
        with ffmpeg.decode(path, overlook="bad packets") as (_, blocks):
            rest = frames_from(blocks, file.frames)
            first = list(islice(rest, 2))
            if sum(map(len, first)) > 2 * _MP3_FRAME:  # more than the encoder's padding
                yield from chain(first, rest)


def _ogg_decoder(path: Path, content: mmap.mmap, stack: ExitStack) -> Decoder:
    """Joined or streamed Ogg is a chain of whole streams. libsndfile reads only one, so it is given each in turn."""
    starts = [0]
    while (start := content.find(_OGG_FIRST_PAGE, starts[-1] + 1)) > 0:
        starts.append(start)
    stops, flags = zip(*(_last_page(content, *link) for link in pairwise([*starts, len(content)])), strict=True)
    doubt = ""
    # A first page that stands alone opens one of several interleaved streams, which FFmpeg reads.
    if not all(flag & (_OGG_BEGINS | _OGG_ENDS) for flag in flags):
        doubt = "no mark at the end of the stream, so audio may be missing"
    links = (
        ForwardFile(native_name(path) if stop - start == len(content) else io.BytesIO(content[start:stop]))
        for start, stop in zip(starts, stops, strict=True)
    )
    try:
        first = stack.enter_context(next(links))
    except soundfile.LibsndfileError:
        return Decoder(*stack.enter_context(ffmpeg.decode(path)), doubt)
    return Decoder(first.samplerate, _chained_blocks(chain([first], links), first), doubt)


def _last_page(content: mmap.mmap, start: int, stop: int) -> tuple[int, int]:
    """Where a link's last page ends, and its flags (RFC 3533, section 6). No decoder reports a cut in that page."""
    page_start = content.rfind(_OGG_PAGE, start, stop)
    page = content[page_start:stop]
    if len(page) < 27 or len(page) < (length := 27 + page[26] + sum(page[27 : 27 + page[26]])):
        raise ffmpeg.DamageError
    return page_start + length, page[5]


def _chained_blocks(links: Iterable[ForwardFile], first: ForwardFile) -> Iterator[Frames]:
    """Every link's blocks, at the rate and with the channels of the first."""
    rate_hz, channels = first.samplerate, first.channels
    for link in links:
        with link:
            blocks = _all_blocks(link)
            if (link.samplerate, link.channels) != (rate_hz, channels):
                mono = resample(mixed(partial(iter, list(blocks)), "a stream of an Ogg file"), link.samplerate, rate_hz)
                blocks = (np.tile(block[:, None], channels) for block in mono)
            yield from blocks
            if _SKIPPED_PAGE.search(link.extra_info):
                raise ffmpeg.DamageError
