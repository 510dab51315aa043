"""What a sweep varies: its axes, as people type them, and the points that they span."""

import itertools
import json
import math
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from analogfe.design import Design, read_value
from analogfe.design.graph import naming
from analogfe.design.keys import type_of, unit_of
from analogfe.errors import ConfigError
from analogfe.units import parse

MAX_POINTS = 10_000
MAX_AXES = 24
CONDITIONS = ("corner", "snr", "level", "temperature")  # what varies around a finished chip
CLEAN = math.inf  # the SNR of clips without added noise

_SHORT_NAMES = {"training": "classifier.training", "classifier": "classifier.name"}
_RANGE = re.compile(r"([^:,]+?)\.\.([^:,]+)(?::\s*(\d+)\s*)?(:\s*log\s*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Axis:
    """One key, or several joined by + that move together. It has `values`, or else a `span` to draw from."""

    name: str
    kind: type
    unit: str = ""
    values: tuple[Any, ...] = ()
    span: tuple[float, float] = (0.0, 0.0)
    logarithmic: bool = False

    @property
    def keys(self) -> list[str]:
        return self.name.split("+")

    def setting(self, value: Any) -> Any:
        """What the design gets. A list or a table is kept as JSON, to serve as a coordinate."""
        return json.loads(value) if self.kind is object else value

    def at(self, shares: np.ndarray, widen: float = 0.0) -> list[Any]:
        """The values these shares of the way along the span, to 12 digits so that every machine agrees."""
        low, high = self.span[0] - widen, self.span[1] + widen
        values = low * (high / low) ** shares if self.logarithmic else low + (high - low) * shares
        return [round(value) if self.kind is int else float(f"{value:.12g}") for value in values.tolist()]

    def draw(self, count: int, seed: int) -> list[Any]:
        """Random values. A larger count keeps the earlier ones, and other axes have no effect on them."""
        shares = np.random.default_rng([seed, *self.name.encode()]).random(count)
        if self.values:
            return [self.values[int(share * len(self.values))] for share in shares]
        return self.at(shares, widen=0.4999 if self.kind is int else 0.0)


def is_condition(name: str) -> bool:
    """Whether an axis changes only what is around a finished chip."""
    return set(name.split("+")) <= set(CONDITIONS)


def axis_name(key: str) -> str:
    keys = (part.strip().lower() for part in key.split("+"))
    return "+".join(_SHORT_NAMES.get(part, part) for part in keys)


def named(over: Mapping[str, Any], fixed: Iterable[str]) -> dict[str, Any]:
    """`over` under its axes' names. Each key may be given once, whether swept or `fixed`."""
    if not isinstance(over, Mapping) or not over:
        raise ConfigError("a sweep needs something to vary, as in --over channels=8,16 or over={'channels': [8, 16]}")
    if len(over) > MAX_AXES:
        raise ConfigError(f"the sweep varies {len(over)} keys; the limit is {MAX_AXES}")
    seen = {key.strip().lower() for key in fixed}
    for name in map(axis_name, over):
        for key in name.split("+"):
            if key in seen:
                raise ConfigError(f"{key} is given twice. Sweep it once, and do not also set it")
            if key != name and key in ("design", "snr"):
                raise ConfigError(f"{name}: {key} cannot be joined with another key")
            seen.add(key)
    return {axis_name(key): values for key, values in over.items()}


def read_axis(name: str, given: Any, design: Design | None = None) -> Axis:
    """An axis from a sequence, or from text: `V1,V2`, `LOW..HIGH`, `LOW..HIGH:N`, the last two with optional `:log`."""
    kinds = {_kind(key, design) for key in name.split("+")}
    if len(kinds) > 1:
        raise ConfigError(f"{name}: joined keys must have the same type and unit")
    axis = Axis(name, *kinds.pop())
    with naming(name):
        if isinstance(given, str) and axis.kind in (int, float) and (found := _RANGE.fullmatch(given.strip())):
            return _ranged(axis, *found.groups())
        values = tuple(_read(axis, value) for value in _listed(given))
        if not values:
            raise ConfigError("give at least one value")
        if len(set(values)) < len(values):
            raise ConfigError(f"{next(value for value in values if values.count(value) > 1)} is listed twice")
    return replace(axis, values=values)


def coordinates(axes: Sequence[Axis], samples: int | None, seed: int) -> list[tuple[Any, ...]]:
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
        advice = ". Use fewer values, or --samples" * (points > 1)
        raise ConfigError(f"that makes {points:,} points; the limit is 1 to {MAX_POINTS:,}{advice}")


def _ranged(axis: Axis, low: str, high: str, count: str | None, log: str | None) -> Axis:
    axis = replace(axis, span=(_read(axis, low), _read(axis, high)), logarithmic=bool(log))
    if not axis.span[0] < axis.span[1] < CLEAN or (log and axis.span[0] <= 0):
        raise ConfigError(f"{low}..{high} must rise from one number to another{', both above 0' * bool(log)}")
    if count is None:
        return axis
    _check_count(int(count))
    return replace(axis, values=tuple(dict.fromkeys(axis.at(np.linspace(0, 1, int(count))))))


def _listed(given: Any) -> list[Any]:
    if isinstance(given, str):
        array = read_value(f"[{given}]")
        given = array if isinstance(array, list) else [read_value(item) for item in given.split(",") if item.strip()]
    values = list(itertools.islice(given, MAX_POINTS + 1)) if np.iterable(given) else [given]
    if len(values) > MAX_POINTS:
        raise ConfigError(f"the limit is {MAX_POINTS:,} values")
    return values


def _read(axis: Axis, value: Any) -> Any:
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
        number = parse(value, axis.unit)
    except ValueError as error:
        raise ConfigError(str(error)) from None
    if axis.kind is int and not number.is_integer():
        raise ConfigError(f"{value} is not a whole number")
    return axis.kind(number)


def _kind(key: str, design: Design | None) -> tuple[type, str]:
    """The type and unit of a key's values."""
    if key == "snr":
        return float, "dB"
    if design is None:
        return str, ""
    kind = type_of(design, key)
    return kind, unit_of(design, key).symbol if kind is float else ""
