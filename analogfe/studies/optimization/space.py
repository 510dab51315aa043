"""The keys that a search varies, as a map from any point of Rⁿ to values that are in bounds and in order."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from analogfe.design import Design, change, lookup
from analogfe.design.graph import naming
from analogfe.design.keys import type_of, unit_of
from analogfe.errors import ConfigError
from analogfe.experiment import ranges

_DIGITS = 4  # of a candidate's values, so that its design file is readable
_EDGE_GAP = 0.01  # between ordered values, as a share of their range
_LOG_RATIO = 4  # a range this wide is searched on a log scale
_LEVEL_SIGMA = 0.25  # least spread of an integer or choice, in levels; less would freeze it


@dataclass(frozen=True)
class Range:
    """Rising values between two bounds, one per entry of `keys`. The keys of one entry share its value."""

    keys: tuple[tuple[str, ...], ...]
    low: float
    high: float
    log: bool
    integer: bool
    unit: str

    @property
    def levels(self) -> float:
        return self.high - self.low + 1 if self.integer else math.inf

    def decode(self, shares: np.ndarray) -> list[Any]:
        gaps, (low, high) = self._gaps(), self._ends()
        values = low + (high - low) * (np.sort(shares) * (1 - gaps[-1]) + gaps)
        values = np.exp(values) if self.log else values
        rounded = [min(max(float(f"{value:.{_DIGITS}g}"), self.low), self.high) for value in values]
        return [round(value) for value in rounded] if self.integer else rounded

    def encode(self, values: list[Any]) -> np.ndarray:
        gaps, (low, high) = self._gaps(), self._ends()
        inside = np.clip([self.low if value is None else value for value in values], self.low, self.high)
        shares = ((np.log(inside) if self.log else inside) - low) / (high - low)
        return np.clip((shares - gaps) / (1 - gaps[-1]), 0, 1)

    def _gaps(self) -> np.ndarray:
        return np.arange(len(self.keys)) * min(_EDGE_GAP, 0.5 / len(self.keys))

    def _ends(self) -> np.ndarray:
        ends = np.array([self.low - 0.5 * self.integer, self.high + 0.5 * self.integer])
        return np.log(ends) if self.log else ends


@dataclass(frozen=True)
class Choice:
    """One of some listed values, for one entry of `keys`."""

    keys: tuple[tuple[str, ...], ...]
    values: tuple[Any, ...]
    unit: str

    @property
    def levels(self) -> float:
        return len(self.values)

    def decode(self, shares: np.ndarray) -> list[Any]:
        return [self.values[min(int(shares[0] * len(self.values)), len(self.values) - 1)]]

    def encode(self, values: list[Any]) -> np.ndarray:
        if values[0] not in self.values:
            return np.array([0.5])
        # Near the middle, so that the first generations try the other values too.
        index = self.values.index(values[0])
        return np.clip([0.5], (index + 0.1) / len(self.values), (index + 0.9) / len(self.values))


class Space:
    """A design with some keys set free. Coordinates run from 0 to 1, and are reflected at the ends."""

    def __init__(self, design: Design, over: ranges.Over) -> None:
        self.design = design
        self.axes = [axis for keys, bounds in ranges.assignments(over) for axis in _axes(design, keys, bounds)]
        self.units = {key: axis.unit for axis in self.axes for tied in axis.keys for key in tied}
        keys = [key for axis in self.axes for tied in axis.keys for key in tied]
        if repeated := [key for key in self.units if keys.count(key) > 1]:
            raise ConfigError(f"over: {repeated[0]} is given twice. Give each key one range")
        self.least_sigma = np.array([_LEVEL_SIGMA / axis.levels for axis in self.axes for _ in axis.keys])

    def __len__(self) -> int:
        return len(self.least_sigma)

    def values(self, point: Sequence[float]) -> dict[str, Any]:
        """The value of every free key at a point."""
        shares = 1 - np.abs(np.asarray(point[: len(self)]) % 2 - 1)
        parts = np.split(shares, np.cumsum([len(axis.keys) for axis in self.axes])[:-1])
        return {
            key: value
            for axis, part in zip(self.axes, parts, strict=True)
            for tied, value in zip(axis.keys, axis.decode(part), strict=True)
            for key in tied
        }

    def design_at(self, point: Sequence[float]) -> Design:
        return change(self.design, self.values(point))

    def samples(self, count: int = 32) -> list[Design]:
        """The sound designs among those at some fixed points all over the space."""
        designs = []
        for point in np.random.default_rng(0).random((count, len(self))).tolist():
            with suppress(ConfigError):
                designs.append(self.design_at(point))
        return designs

    def extremes(self) -> dict[str, list[Any]]:
        """Each free key's bounds, or its listed values."""
        return {
            key: list(axis.values) if isinstance(axis, Choice) else [axis.low, axis.high]
            for axis in self.axes
            for tied in axis.keys
            for key in tied
        }

    def start(self) -> list[float]:
        """The point nearest to the design itself."""
        parts = (axis.encode([lookup(self.design, tied[0]) for tied in axis.keys]) for axis in self.axes)
        return np.concatenate(list(parts)).tolist()


def _axes(design: Design, text: str, bounds: Any) -> Iterator[Range | Choice]:
    keys = tuple(tuple(tied.split("+")) for tied in text.split("<"))
    first = keys[0][0]
    present, *_ = [lookup(design, key) for tied in keys for key in tied]
    if isinstance(present, tuple) and len(keys) == 1 and present and not isinstance(present[0], str):
        items = ["+".join(f"{key}.{i}" for key in keys[0]) for i in range(len(present))]
        for row in items if isinstance(present[0], tuple) else ["<".join(items)]:
            yield from _axes(design, row, bounds)
        return
    with naming(f"over {text}"):
        if isinstance(present, dict):
            raise ConfigError(f"it is a table. Name one of its keys, such as {first}.{next(iter(present))}")
        if bounds is None or isinstance(bounds, str):
            bounds = ranges.read_given(bounds, type_of(design, first))
        elif isinstance(bounds, tuple):
            bounds = ranges.read_span(bounds)
        yield (
            _range(design, keys, present, bounds)
            if isinstance(bounds, ranges.KeyRange)
            else _choice(design, keys, bounds)
        )


def _choice(design: Design, keys: tuple[tuple[str, ...], ...], values: Any) -> Choice:
    if len(keys) > 1 or not isinstance(values, list | range) or len(values) < 2:
        raise ConfigError("give a range, as in 1..4, or for keys that are not ordered two values or more, as in 1,2,4")
    read = [lookup(change(design, dict.fromkeys(keys[0], value)), keys[0][0]) for value in values]
    return Choice(keys, tuple(read), unit_of(design, keys[0][0]).symbol)


def _range(design: Design, keys: tuple[tuple[str, ...], ...], present: Any, span: ranges.KeyRange) -> Range | Choice:
    if isinstance(present, bool | str | tuple):
        raise ConfigError("it is not a number, so it has no range. List its values, with commas between them")
    units, integer = [unit_of(design, key) for tied in keys for key in tied], isinstance(present, int)
    try:
        (low, high), *_ = [(unit.read(span.low), unit.read(span.high)) for unit in units]
    except ValueError as error:
        raise ConfigError(str(error)) from None
    ranges.check_ends(span, low, high, integer)
    if span.count:
        return _choice(design, keys, ranges.steps(span, low, high, integer))
    wide = low > 0 and high >= _LOG_RATIO * low and "dB" not in units[0].symbol and units[0].symbol != "°C"
    return Range(keys, low, high, wide if span.logarithmic is None else span.logarithmic, integer, units[0].symbol)
