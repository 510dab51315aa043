"""Dotted keys such as `bandpass.pair.width`: their values, types and units."""

import math
import re
import tomllib
from typing import Any, get_args

from pydantic import BaseModel

from analogfe.blocks.subcircuit import Subcircuit
from analogfe.design.schema import Design
from analogfe.errors import ConfigError, unknown
from analogfe.units import Unit

MAX_DEPTH = 16
_MOST_DOTS = 500  # between two commas, equals signs or line ends


def lookup(design: Design, key: str) -> Any:
    """The value at a dotted key, in SI units."""
    holder, last = locate(as_table(design, mode="python"), key)
    return holder[last]


def read_toml(text: str) -> dict[str, Any]:
    """Parse TOML. Nesting that no design has is refused before it can exhaust the stack or the parser's time."""
    if any(piece.count(".") > _MOST_DOTS for piece in re.split(r"[,=\n]", text)):
        raise _too_deep()
    try:
        table = tomllib.loads(text)
    except RecursionError:
        raise _too_deep() from None
    check_depth(table)
    return table


def check_depth(value: Any, depth: int = 0) -> None:
    """Refuse tables and lists that are nested more than `MAX_DEPTH` deep."""
    if isinstance(value, dict | list | tuple):
        if depth > MAX_DEPTH:
            raise _too_deep()
        for item in value.values() if isinstance(value, dict) else value:
            check_depth(item, depth + 1)


def _too_deep() -> ConfigError:
    return ConfigError(f"tables or lists are nested too deeply; the limit is {MAX_DEPTH} levels")


def flattened(table: dict[str, Any], whole_if: str | None = None) -> dict[str, Any]:
    """Nested tables as one, under dotted keys. A table that has the key `whole_if` stays one value."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        if isinstance(value, dict) and whole_if not in value:
            flat |= {f"{key}.{inner}": item for inner, item in flattened(value, whole_if).items()}
        else:
            flat[key] = value
    return flat


def read_value(text: str) -> Any:
    """A value typed on a command line: TOML where it parses as that, otherwise the text itself."""
    try:
        return read_toml(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text.strip()


def type_of(design: Design, key: str) -> type:
    """bool, float, int or str; `object` for a list or a table."""
    present, declared = lookup(design, key), _declaration(design, key)
    if isinstance(present, dict | list | tuple):
        return object
    if any(isinstance(item, Unit) for item in declared):
        return float
    return next((kind for kind in (bool, float, int) if kind in declared or type(present) is kind), str)


def unit_of(design: Design, key: str) -> Unit:
    """The unit and the limits of the field at a key."""
    low, high = -math.inf, math.inf
    for item in _declaration(design, key):
        if isinstance(item, Unit):
            return item
        low, high = getattr(item, "ge", low), getattr(item, "le", high)
    return Unit("", low, high)


def _declaration(design: Design, key: str) -> list[Any]:
    """The types and constraints, however deeply nested, of the last field on the way to a key."""
    node: Any = design
    found: list[Any] = []
    parts = key.strip().lower().split(".")
    for part in parts:
        if node is design and part in design.stages:
            node = design.stages[part]
            if isinstance(node, Subcircuit) and (unit := node.unit_at(parts[1:])):
                return [unit]
        elif isinstance(node, BaseModel) and (field := type(node).model_fields.get(part)):
            node, found = getattr(node, part), _nested(field.rebuild_annotation())
        elif isinstance(node, list | tuple):
            node = node[int(part)]
    return found


def _nested(annotation: Any) -> list[Any]:
    return [annotation, *(item for argument in get_args(annotation) for item in _nested(argument))]


def as_table(design: Design, mode: str = "json") -> dict[str, Any]:
    """A design as its file nests it. Mode "json" writes quantities as text, and "python" as SI numbers."""
    stages = {
        name: {"block": block.kind, **block.model_dump(mode=mode, by_alias=True)}
        for name, block in design.stages.items()
    }
    return design.model_dump(mode=mode, exclude={"stages"}) | stages


def locate(table: dict[str, Any], key: str) -> tuple[Any, Any]:
    """The table or list that holds a dotted key's value, and its index there."""
    holder: Any = None
    last: Any = None
    node: Any = table
    for part in key.strip().lower().split("."):
        if not isinstance(node, dict | list | tuple):
            raise ConfigError(f"{key}: {last} is one value, and has no part '{part}'")
        known = list(node) if isinstance(node, dict) else [str(i) for i in range(len(node))]
        if part not in known:
            inner = [f"{name}.{field}" for name in known if isinstance(table.get(name), dict) for field in table[name]]
            meant = [name for name in inner if name.endswith(f".{part}")] if node is table else []
            raise ConfigError(f"{key}: {unknown('key', part, meant or known)}")
        holder, last = node, part if isinstance(node, dict) else int(part)
        node = holder[last]
    return holder, last
