"""Finding the files in a folder that are audio, or may be."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from analogfe.data.decoding import is_decodable
from analogfe.data.wording import count, some, warn
from analogfe.errors import DataError


def _suffixes(text: str) -> frozenset[str]:
    return frozenset(f".{suffix}" for suffix in text.split())


# With the formats that nothing can decode, such as raw samples, so that such clips are refused and not passed over.
AUDIO_SUFFIXES = _suffixes(
    "wav wave bwf w64 rf64 flac aif aiff aifc au snd caf sph ogg oga opus spx mp2 mp3 m4a m4b mp4 aac webm weba mka "
    "3gp 3ga amr wma wv ape ac3 raw pcm"
)
_OTHER_SUFFIXES = _suffixes(
    "txt md rst pdf doc docx html csv tsv json jsonl ndjson xml yaml yml toml ini cfg log xlsx xls ods parquet "
    "png jpg jpeg gif svg bmp tif tiff db py ipynb m sh lab textgrid phn wrd cue m3u pk pkf asd reapeaks sfk md5"
)
# These may hold audio, but a decoder would also take a backup for a new clip, or a matrix of features for sound.
_NEVER_TRIED = re.compile(r"\..*|.*(~|\.(bak|old|orig|tmp|part|crdownload|mat|htk|mfc|npy|npz|nc|h5|pt|pkl))", re.I)
_LITTER_PREFIXES = ("._", "__MACOSX", "~$")


def contents(folder: Path, hidden: bool = False) -> tuple[list[Path], list[Path]]:
    """A folder's subfolders and files, without those that operating systems leave behind."""
    skipped = _LITTER_PREFIXES if hidden else (".", *_LITTER_PREFIXES)
    try:
        with os.scandir(folder) as found:
            visible = sorted((entry.name, entry.is_dir()) for entry in found if not entry.name.startswith(skipped))
    except OSError as error:
        raise DataError(f"{folder}: cannot be read ({error.strerror}).") from None
    subfolders = [folder / name for name, is_dir in visible if is_dir and not name.startswith(".")]
    return subfolders, [folder / name for name, is_dir in visible if not is_dir]


def files_under(folder: Path, depth: int = 64, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """The files, hidden ones too, in a folder and down to `depth` levels of subfolders."""
    if depth >= 0 and (real := folder.resolve()) not in above:  # a link may lead back up
        subfolders, files = contents(folder, hidden=True)
        yield from files
        for subfolder in subfolders:
            yield from files_under(subfolder, depth - 1, (*above, real))


def is_audio(file: Path) -> bool:
    """Whether a file is visible and named as audio."""
    return file.suffix.lower() in AUDIO_SUFFIXES and not file.name.startswith(".")


def may_be_audio(file: Path) -> bool:
    """Whether a file's name leaves it possible that it is audio, or stands for it, as `.a.wav.icloud` does."""
    if file.name.startswith("."):
        return not AUDIO_SUFFIXES.isdisjoint(suffix.lower() for suffix in file.suffixes)
    return file.suffix.lower() not in _OTHER_SUFFIXES and file.name.upper() not in ("README", "LICENSE", "LICENCE")


def is_clip(file: Path) -> bool:
    """Whether a file is named as audio, or proves to be audio and is not the source of a clip of the same name."""
    if is_audio(file):
        return True
    if not may_be_audio(file) or _NEVER_TRIED.fullmatch(file.name):
        return False
    return not any(file.with_suffix(suffix).exists() for suffix in AUDIO_SUFFIXES) and is_decodable(file)


def warn_left_out(folder: Path, files: Sequence[Path], which: str) -> None:
    if files:
        names = some(file.relative_to(folder).as_posix() for file in files)
        warn(f"{folder}: left out {count(len(files), 'file')} {which}: {names}.")


def audio_in(folder: Path) -> list[Path]:
    return [file for file in contents(folder)[1] if is_audio(file)]
