"""One statement of a netlist, taken apart into its words and its `name=value` pairs."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from analogfe.errors import ConfigError

_ASSIGNMENT = re.compile(r"(?<![^\s,:])([a-z_]\w*)=(?!=)")
_NOISE = re.compile(r"\s\*\*floating$|\s(?:params?:|/(?=\s[a-z]\w*(?:$|\s\w+=)))")  # of magic, PSpice and CDL
_CLOSERS = {"(": ")", "{": "}", "'": "'", '"': '"'}


class PlacedError(ConfigError):
    """A mistake in a netlist, which already names its file and line."""


@contextmanager
def at(place: str) -> Iterator[None]:
    """Name a file and line in any error that has none yet."""
    try:
        yield
    except PlacedError:
        raise
    except ConfigError as error:
        raise PlacedError(f"{place}: {error}") from None


class Line(NamedTuple):
    """`words` come before the first pair. Brackets and quotes keep what they hold together."""

    words: tuple[str, ...]
    pairs: Mapping[str, str]


@lru_cache(maxsize=4096)  # each instance of a subcircuit reads its lines again
def split(text: str) -> Line:
    """Take apart a statement as `Library.statements` gives it."""
    text = _NOISE.sub(" ", text)
    masked = _masked(text)
    found = list(_ASSIGNMENT.finditer(masked))
    starts = [*(match.start() for match in found), len(text)]
    words = [text[word.start() : word.end()] for word in re.finditer(r"[^\s,]+", masked[: starts[0]])]
    pairs = (text[start:end].strip(" ,").partition("=") for start, end in pairwise(starts))
    return Line(tuple(words), {name: value for name, _, value in pairs})


def _masked(text: str) -> str:
    """The text with all that is inside brackets or quotes hidden, so that its spaces separate nothing."""
    if not any(opener in text for opener in _CLOSERS):
        return text
    awaited: list[str] = []
    shown = []
    for character in text:
        shown.append("#" if awaited else character)
        if awaited and character == awaited[-1]:
            awaited.pop()
        elif character in _CLOSERS:
            awaited.append(_CLOSERS[character])
    if awaited:
        raise ConfigError(f"a closing {awaited[-1]} is missing")
    return "".join(shown)
