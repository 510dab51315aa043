"""What a sweep varies: its axes, as people type them, and the points that they span."""

import itertools
import json
import math
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from analogfe.design import Design
from analogfe.design.graph import naming
from analogfe.design.keys import type_of, unit_of
from analogfe.errors import ConfigError
from analogfe.experiment import ranges
from analogfe.units import Unit

MAX_POINTS = 10_000
MAX_AXES = 24
CONDITIONS = ("corner", "snr", "level", "temperature")  # what varies around a finished chip
CLEAN = math.inf  # the SNR of clips without added noise


@dataclass(frozen=True)
class SweepAxis:
    """One key, or several joined by + that move together. It has `values`, or else a `span` to draw from."""

    name: str
    kind: type
    unit: str = ""
    values: tuple[Any, ...] = ()
    span: tuple[float, float] = (0.0, 0.0)
    logarithmic: bool = False
    reader: Unit = Unit("")  # noqa: RUF009

    @property
    def keys(self) -> list[str]:
        return self.name.split("+")

    def setting(self, value: Any) -> Any:
        """What the design gets. A list or a table is kept as JSON, to serve as a coordinate."""
        return json.loads(value) if self.kind is object else value

    def draw(self, count: int, seed: int) -> list[Any]:
        """Random values. A larger count keeps the earlier ones, and other axes have no effect on them."""
        shares = np.random.default_rng([seed, *self.name.encode()]).random(count)
        if self.values:
            return [self.values[int(share * len(self.values))] for share in shares]
        low, high = self.span
        if self.kind is int:  # so that rounding gives the ends their full share
            low, high = low - 0.4999, high + 0.4999
        return ranges.along(low, high, shares, self.logarithmic, self.kind is int)


def is_condition(name: str) -> bool:
    """Whether an axis changes only what is around a finished chip."""
    return set(name.split("+")) <= set(CONDITIONS)


def named(over: ranges.Over, fixed: Iterable[str]) -> dict[str, Any]:
    """`over` under its axes' names. Each key may be given once, whether swept or `fixed`."""
    given = ranges.assignments(over) if over else []
    if not given:
        raise ConfigError("a sweep needs something to vary, as in --over channels=8,16 or over={'channels': [8, 16]}")
    if len(given) > MAX_AXES:
        raise ConfigError(f"the sweep varies {len(given)} keys; the limit is {MAX_AXES}")
    seen = {key.strip().lower() for key in fixed}
    for name, _ in given:
        if "<" in name:
            raise ConfigError(f"{name}: only a search can keep keys in order. Sweep each of them by itself")
        for key in name.split("+"):
            if key in seen:
                raise ConfigError(f"{key} is given twice. List its values together, and do not also set it")
            if key != name and key in ("design", "snr"):
                raise ConfigError(f"{name}: {key} cannot be joined with another key")
            seen.add(key)
    return dict(given)


def read_axis(name: str, given: Any, design: Design | None = None) -> SweepAxis:
    """An axis from a sequence of values, or from text in the grammar of `--over`."""
    kinds = [_kind(key, design) for key in name.split("+")]
    if len({(kind, unit.symbol) for kind, unit in kinds}) > 1:
        raise ConfigError(f"{name}: joined keys must have the same type and unit")
    kind, unit = kinds[0]
    axis = SweepAxis(name, kind, unit.symbol, reader=unit)
    with naming(name):
        if isinstance(given, str) or (given is None and name != "snr"):
            given = ranges.read_given(given, axis.kind)
        if isinstance(given, ranges.KeyRange):
            return _ranged(axis, given)
        values = tuple(_read(axis, value) for value in _listed(given))
        if not values:
            raise ConfigError("give at least one value")
        if len(set(values)) < len(values):
            raise ConfigError(f"{next(value for value in values if values.count(value) > 1)} is listed twice")
    return replace(axis, values=values)


def coordinates(axes: Sequence[SweepAxis], samples: int | None, seed: int) -> list[tuple[Any, ...]]:
    """Each point's value on each axis: the whole grid, with the last axis fastest, or a random sample."""
    if samples is not None:
        _check_count(samples)
        return list(zip(*(axis.draw(samples, seed) for axis in axes), strict=True))
    for axis in axes:
        if not axis.values:
            raise ConfigError(f"{axis.name}: a range needs a count, as in LOW..HIGH:5, or --samples to draw from it")
    _check_count(math.prod(len(axis.values) for axis in axes))
    return list(itertools.product(*(axis.values for axis in axes)))


def _check_count(points: int) -> None:
    if not 1 <= points <= MAX_POINTS:
        advice = ". Use fewer values, or --samples" if points > 1 else ""
        raise ConfigError(f"that makes {points:,} points; the limit is 1 to {MAX_POINTS:,}{advice}")


def _ranged(axis: SweepAxis, span: ranges.KeyRange) -> SweepAxis:
    if axis.kind is bool:
        raise ConfigError("it is not a number, so it has no range. List its values, with commas between them")
    low, high = _read(axis, span.low), _read(axis, span.high)
    ranges.check_ends(span, low, high, axis.kind is int)
    values = tuple(ranges.steps(span, low, high, axis.kind is int))
    return replace(axis, values=values, span=(low, high), logarithmic=bool(span.logarithmic))


def _listed(given: Any) -> list[Any]:
    values = list(itertools.islice(given, MAX_POINTS + 1)) if np.iterable(given) else [given]
    if len(values) > MAX_POINTS:
        raise ConfigError(f"the limit is {MAX_POINTS:,} values")
    return values


def _read(axis: SweepAxis, value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if axis.name == "snr" and str(value).strip().lower() in ("clean", "none", "inf"):
        return CLEAN
    if axis.kind is object:
        return json.dumps(value, ensure_ascii=False)
    if axis.kind is str:
        if not isinstance(value, str | int | float | os.PathLike):
            raise ConfigError(f"give names or paths, not a {type(value).__name__}")
        return str(value)
    if axis.kind is bool:
        if str(value).lower() not in ("true", "false"):
            raise ConfigError(f"{value!r} is neither true nor false")
        return str(value).lower() == "true"
    try:
        number = axis.reader.parse(value)
    except ValueError as error:
        raise ConfigError(str(error)) from None
    if axis.kind is int and not number.is_integer():
        raise ConfigError(f"{value} is not a whole number")
    return axis.kind(number)


def _kind(key: str, design: Design | None) -> tuple[type, Unit]:
    """The type and unit of a key's values."""
    if key == "snr":
        return float, Unit("dB")
    if design is None:
        return str, Unit("")
    kind = type_of(design, key)
    return kind, unit_of(design, key) if kind is float else Unit("")
