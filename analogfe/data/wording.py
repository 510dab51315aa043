"""Phrases that the data layer's messages share, and names made safe to print and store."""

import re
import unicodedata
import warnings
from collections.abc import Iterable

from analogfe.errors import AnalogFEWarning

_SURROGATE = re.compile("[\ud800-\udfff]")


def warn(message: str) -> None:
    warnings.warn(printable(message), AnalogFEWarning, stacklevel=3)


def printable(name: object) -> str:
    r"""Text that can be written as UTF-8. A file name's bytes that are not UTF-8 are spelt out, as in `caf\xe9`."""
    return _SURROGATE.sub(lambda found: f"\\x{ord(found[0]) & 0xFF:02x}", str(name))


def tidy(text: str) -> str:
    """One spelling of accents and spaces: macOS stores é as two characters, Windows as one."""
    return " ".join(unicodedata.normalize("NFC", printable(text)).split())


def loosely(name: str) -> str:
    """A form that two spellings of one name share: `Dog` and `dog.`, or `7` and a spreadsheet's `7.0`."""
    return re.sub(r"^(\d+)[.,]0$", r"\1", unicodedata.normalize("NFKC", name).casefold().rstrip("."))


def some(items: Iterable[object], shown: int = 3) -> str:
    """Name the first few items, and count the rest."""
    names = [printable(item) for item in items]
    return ", ".join(names[:shown]) + (f" and {len(names) - shown:,} more" if len(names) > shown else "")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")
