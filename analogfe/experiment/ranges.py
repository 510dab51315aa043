"""The one grammar of `--over`: which keys vary, and over what.

    KEYS=V1,V2                          these values
    KEYS=LOW..HIGH[:N][:log|:linear]    a range, also written LOW:HIGH; with N, that many values across it
    KEYS                                a switch, off and on

KEYS is a key, or several joined by + that take one value. In a search, keys joined by < stay in rising order.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from analogfe.design import read_value
from analogfe.errors import ConfigError

MAX_VALUES = 10_000

Over = str | Sequence[str] | Mapping[str, Any]

_SHORT_NAMES = {"training": "classifier.training", "classifier": "classifier.name"}
_SCALES = {"log": True, "linear": False}


class KeyRange(NamedTuple):
    """A range as it was given: its ends, with any units, and `count` and `logarithmic` if they were stated."""

    low: Any
    high: Any
    count: int | None = None  # type: ignore[assignment]
    logarithmic: bool | None = None


def assignments(over: Over) -> list[tuple[str, Any]]:
    """Each entry's keys, spelt in full and in lower case, and what was given for them (None for nothing)."""
    if isinstance(over, Mapping):
        pairs = list(over.items())
    else:
        texts = [over] if isinstance(over, str) else over
        pairs = [(keys, given.strip() or None) for keys, _, given in (text.partition("=") for text in texts)]
    return [(re.sub(r"[^+<]+", lambda key: _full_name(key[0]), keys), given) for keys, given in pairs]


def _full_name(key: str) -> str:
    key = key.strip().lower()
    return _SHORT_NAMES.get(key, key)


def read_given(text: str | None, kind: type) -> KeyRange | list[Any]:
    """A range or a list of values, from the text that follows the keys. `kind` is the type of their values."""
    if text is None:
        if kind is not bool:
            raise ConfigError("give it a range or some values, as in bandpass.q=1..4 or channels=8,12,16")
        return [False, True]
    parts = re.split(r"\.\.(?!\.)|:", text)
    if len(parts) > 1 and kind not in (str, object):  # a name, a path or a table may hold those signs
        return read_span(parts)
    array = read_value(f"[{text}]")
    return array if isinstance(array, list) else [read_value(item) for item in text.split(",") if item.strip()]


def read_span(parts: Sequence[Any]) -> KeyRange:
    """A range from its parts: LOW, HIGH, and then optionally N and the scale."""
    options = [str(part).strip().lower() for part in parts[2:]]
    count = int(options.pop(0)) if options and options[0].isdecimal() else None
    if len(parts) < 2 or len(options) > 1 or (options and options[0] not in _SCALES):
        raise ConfigError("write its range as LOW..HIGH, and after it :N for a count, and :log or :linear")
    if count is not None and not 1 <= count <= MAX_VALUES:
        raise ConfigError(f"that makes {count:,} values; the limit is 1 to {MAX_VALUES:,}")
    return KeyRange(parts[0], parts[1], count, _SCALES[options[0]] if options else None)


def check_ends(span: KeyRange, low: float, high: float, whole_numbers: bool) -> None:
    """Refuse a range whose ends, read as the numbers `low` and `high`, do not suit it."""
    if not low < high < np.inf:
        raise ConfigError(f"the range is {span.low} to {span.high}. Give two numbers, with the lower bound first")
    if whole_numbers and not (float(low).is_integer() and float(high).is_integer()):
        raise ConfigError(f"it is a whole number, but the range is {low:g} to {high:g}")
    if span.logarithmic and low <= 0:
        raise ConfigError(f"a log scale needs a lower bound above 0, not {low:g}")


def along(low: float, high: float, shares: np.ndarray, logarithmic: bool, whole_numbers: bool) -> list[Any]:
    """The values these shares of the way from `low` to `high`, to 12 digits so that every machine agrees."""
    values = low * (high / low) ** shares if logarithmic else low + (high - low) * shares
    return [round(value) if whole_numbers else float(f"{value:.12g}") for value in values.tolist()]


def steps(span: KeyRange, low: float, high: float, whole_numbers: bool) -> list[Any]:
    """The distinct values of a range that has a count. They are evenly spaced unless it says `log`."""
    shares = np.linspace(0, 1, span.count or 0)
    return list(dict.fromkeys(along(low, high, shares, bool(span.logarithmic), whole_numbers)))
