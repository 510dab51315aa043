"""Seals: a checksum inside a file, which shows that a command wrote the file and that nobody has changed it since.

A seal covers the command's name and every other byte of the file. It lies near the end, in a place that readers of the
format pass over, so it needs no second file and goes wherever the file is copied. It guards against accidents, and is
no signature.
"""

import hashlib
import os
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

_LABEL = b"analogfe seal 1: "  # 1 is the version of this scheme
_DIGITS = 20  # of a 64-bit number
_TAIL_BYTES = 1 << 18  # holds the last row of the widest table
_BLOCK_BYTES = 1 << 20
_PNG_END = b"\0\0\0\0IEND\xaeB`\x82"
_NUMBER_PADDING = b"0" * 24  # puts the seal beyond the 17 digits that a float64 resolves


@dataclass(frozen=True)
class _Carrier:
    """How a format holds a seal.

    `make_room` changes a file's last bytes so that they hold a blank seal, `pattern` finds the seal as its first
    group, and `spell` writes a checksum as the bytes of that group.
    """

    make_room: Callable[[bytes], bytes]
    pattern: bytes
    spell: Callable[[int], bytes]


def _digits(checksum: int) -> bytes:
    return b"%0*d" % (_DIGITS, checksum)


def _blanks(checksum: int) -> bytes:
    return f"{checksum:064b}".replace("0", " ").replace("1", "\t").encode()


def _png_chunk(checksum: int) -> bytes:
    text = b"Comment\0" + _LABEL + _digits(checksum)
    return len(text).to_bytes(4) + b"tEXt" + text + zlib.crc32(b"tEXt" + text).to_bytes(4)


_BLANK = _LABEL + _digits(0)
_LABELLED = _LABEL + rb"(\d{%d})" % _DIGITS


def _last_line(opening: bytes, closing: bytes = b"") -> _Carrier:
    line = opening + _BLANK + closing + b"\n"
    return _Carrier(lambda tail: tail.removesuffix(b"\n") + b"\n" + line, _LABELLED + closing + rb"\n\Z", _digits)


def _room_in_zip(tail: bytes) -> bytes:
    """An archive ends in its comment, which follows two bytes that give its length."""
    return tail[:-2] + len(_BLANK).to_bytes(2, "little") + _BLANK


def _room_in_pdf(tail: bytes) -> bytes:
    before, keyword, after = tail.rpartition(b"startxref")
    return before + b"% " + _BLANK + b"\n" + keyword + after


def _room_in_csv(tail: bytes) -> bytes:
    """CSV has no comments, so the last number other than zero gets more decimals than any reader resolves.

    A number with a positive exponent is passed over: it may lie exactly between two floats, where any digit counts.
    """
    numbers = re.finditer(rb"(?<=,)-?([\d.]+)(?=(?:e-\d+)?[,\r\n])", tail)
    last = [number for number in numbers if number[1].strip(b"0.")][-1]
    point = b"" if b"." in last[1] else b"."
    return tail[: last.end()] + point + _NUMBER_PADDING + _digits(0) + tail[last.end() :]


_CARRIERS = {
    **dict.fromkeys((".html", ".htm", ".svg"), _last_line(b"<!-- ", b" -->")),
    **dict.fromkeys((".toml", ".py"), _last_line(b"# ")),
    **dict.fromkeys((".cir", ".inc"), _last_line(b"* ")),
    ".json": _Carrier(lambda tail: tail + _blanks(0) + b"\n", rb"([ \t]{64})\n\Z", _blanks),
    ".csv": _Carrier(_room_in_csv, _NUMBER_PADDING + rb"(\d{%d})(?!\d)[^\n]*\n\Z" % _DIGITS, _digits),
    ".npz": _Carrier(_room_in_zip, _LABELLED + rb"\Z", _digits),
    ".pdf": _Carrier(_room_in_pdf, _LABELLED + rb"\nstartxref", _digits),
    ".png": _Carrier(
        lambda tail: tail.removesuffix(_PNG_END) + _png_chunk(0) + _PNG_END,
        rb"(.{4}tEXtComment\x00" + _LABEL + rb".{%d})" % (_DIGITS + 4) + re.escape(_PNG_END) + rb"\Z",
        _png_chunk,
    ),
}
# HDF5, which netCDF files are made of, records where it ends. A pickle does too.
_AFTER_THE_END = _Carrier(lambda tail: tail + _BLANK, _LABELLED + rb"\Z", _digits)


def seal(path: Path, command: str) -> None:
    """Add the seal of `command` to a finished file. The last row of a CSV file must hold a number other than zero."""
    carrier = _carrier(path)
    with path.open("rb+") as file:
        start, tail = _tail(file)
        file.seek(start)
        file.write(carrier.make_room(tail))
        place = _place(file, carrier)
        assert place, f"{path.name} has no room for a seal"
        checksum = _checksum(file, place, command)
        file.seek(place.start)
        file.write(carrier.spell(checksum))


def is_sealed(path: Path, command: str) -> bool:
    """Whether `path` is a file that `command` sealed, with no byte changed since."""
    carrier = _carrier(path)
    try:
        with path.open("rb") as file:
            if not (place := _place(file, carrier)):
                return False
            file.seek(place.start)
            return file.read(len(place)) == carrier.spell(_checksum(file, place, command))
    except OSError:
        return False


def _carrier(path: Path) -> _Carrier:
    return _CARRIERS.get(path.suffix.lower(), _AFTER_THE_END)


def _tail(file: BinaryIO) -> tuple[int, bytes]:
    """Where the file's last bytes start, and those bytes."""
    start = file.seek(max(file.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
    return start, file.read()


def _place(file: BinaryIO, carrier: _Carrier) -> range | None:
    """The positions of the seal's bytes in the file."""
    start, tail = _tail(file)
    found = re.search(carrier.pattern, tail, re.DOTALL)
    return range(start + found.start(1), start + found.end(1)) if found else None


def _checksum(file: BinaryIO, place: range, command: str) -> int:
    digest = hashlib.sha256(command.encode() + b"\0")
    file.seek(0)
    while block := file.read(min(_BLOCK_BYTES, place.start - file.tell())):
        digest.update(block)
    file.seek(place.stop)
    digest.update(file.read())
    return int.from_bytes(digest.digest()[:8])
