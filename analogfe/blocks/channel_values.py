"""A number that may differ between channels: one value, a list, or a geometric range such as `"0.2nA..12nA"`."""

import re
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from analogfe.circuit import Value
from analogfe.errors import ConfigError
from analogfe.spice.text import spice_number
from analogfe.units import Unit, parse

_QUANTITY = re.compile(
    r"(?P<number>[-+−]?[\d.,]+(?:e[-+]?\d+)?) ?(?P<prefix>meg|[tgmkuµμnpf]|a(?=f))??"
    r"(?P<unit>(?-i:F)|(?<=[a-zµμ])[fm]|[avs%]|hz|ohms?|Ω|)",
    re.IGNORECASE,
)
_UNITS = {"f": "F", "a": "A", "v": "V", "hz": "Hz", "ohm": "Ω", "ohms": "Ω", "ω": "Ω"}


@dataclass(frozen=True)
class ParameterUnit(Unit):
    """The unit of a subcircuit's parameter. Without a symbol it is not known, and any is taken."""

    def parse(self, value: object) -> float:
        if not isinstance(value, str):
            return parse(value, "")
        found = _QUANTITY.fullmatch(" ".join(value.split()))
        if not found:
            raise ValueError(f'\'{value}\' is not a number or a quantity, such as 2e-12, "2 pF" or "2p"')
        number, prefix, unit = found["number"], found["prefix"] or "", found["unit"].lower()
        if self.symbol and unit and _UNITS.get(unit, unit) != self.symbol:
            raise ValueError(f"'{value}' is not a value in {self.symbol}")
        if prefix.lower() == "meg" or prefix in ("t", "T", "g", "K", "U", "N", "P", "F"):  # as SPICE spells them
            return float(f"{parse(number, '') * (spice_number(f'1{prefix}') or 1):.15g}")
        return parse(number + prefix + ("%" if unit == "%" else ""), "")

    def write(self, value: float) -> str | float:
        try:
            return super().write(value)
        except ValueError:  # it has a prefix that cannot be read
            return value


@dataclass(frozen=True)
class Span:
    """The values of the first and the last channel. Those between rise or fall in equal ratios."""

    low: float
    high: float


ChannelValues = float | Span | tuple[float, ...]


def read_values(given: Any, unit: Unit) -> ChannelValues:
    """Read any of the three forms. A range may also be a table of `low` and `high`."""
    if isinstance(given, str) and len(ends := given.split("..")) == 2:
        given = {"low": ends[0], "high": ends[1]}
    if isinstance(given, Span):
        given = asdict(given)
    if isinstance(given, dict):
        if set(given) != {"low", "high"}:
            raise ValueError('write a range as "LOW..HIGH", or as a table of low and high')
        span = Span(unit.read(given["low"]), unit.read(given["high"]))
        if np.sign(span.low) * np.sign(span.high) <= 0:
            raise ValueError("a range is geometric, so its ends must have one sign, and neither can be 0. Give a list")
        return span
    if isinstance(given, list | tuple | np.ndarray):
        return tuple(unit.read(item) for item in given)
    return unit.read(given)


def written(values: ChannelValues, unit: Unit, as_text: bool) -> Any:
    """Values as a design's table holds them."""
    write = unit.write if as_text else float
    if isinstance(values, Span):
        return {"low": write(values.low), "high": write(values.high)}
    if isinstance(values, tuple):
        return list(map(write, values)) if as_text else values
    return write(values)


def by_channel(key: str, values: ChannelValues, channels: int) -> Value:
    """A number, or an array of one for each channel. A single channel lies in the middle of a range."""
    if isinstance(values, Span):
        spread = np.geomspace(values.low, values.high, channels if channels > 1 else 3)
        return spread if channels > 1 else spread[1]
    if not isinstance(values, tuple):
        return values
    if len(values) != channels:
        raise ConfigError(f"{key} lists {len(values)} values, but the stage has {channels} channels. Give one for each")
    return np.array(values)
