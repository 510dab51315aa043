"""A design as commented TOML."""

from collections.abc import Iterable
from typing import Any

import tomlkit
from pydantic import BaseModel

from analogfe.blocks import BaseBlock
from analogfe.design.keys import as_table
from analogfe.design.schema import FORMAT, Design
from analogfe.spice.netlists import SpiceFile

_COMMENT_COLUMN = 30


def to_toml(design: Design) -> str:
    """The whole design, with every key and what it means."""
    values, document = as_table(design), tomlkit.document()
    keys = [key for key in Design.model_fields if key != "stages"]
    document["format"] = FORMAT
    _add_keys(document, design, values, [key for key in keys if not isinstance(values[key], dict)])
    sections = design.stages | {key: getattr(design, key) for key in keys if isinstance(values[key], dict)}
    for name, section in sections.items():
        table, fields = tomlkit.table(), list(type(section).model_fields)
        if summary := (type(section).__doc__ or "").strip().partition("\n")[0]:
            table.comment(summary)
        if isinstance(section, BaseBlock):
            table["block"] = section.kind
            fields.sort(key=lambda field: field in BaseBlock.model_fields)  # the keys that every block has come last
        _add_keys(table, section, values[name], fields)
        document[name] = table
    return document.as_string()


def _add_keys(table: Any, section: BaseModel, values: dict[str, Any], keys: Iterable[str]) -> None:
    for key in keys:
        field = type(section).model_fields[key]
        meaning, held, key = field.description, getattr(section, key), field.alias or key
        if isinstance(held, SpiceFile):  # so that a result's origin, and a search's settings, tell its content
            meaning = f"{meaning}; with its includes, its digest is {held.digest}"
        if values[key] is None:  # TOML has no such value, so the line is there to be filled in
            table.add(tomlkit.comment(f"{f'{key} =':<{_COMMENT_COLUMN - 2}}  # {meaning}" if meaning else f"{key} ="))
            continue
        item = _item(values[key])
        table.add(key, item)
        if meaning:
            item.comment(meaning)
            item.trivia.comment_ws = " " * (2 + max(_COMMENT_COLUMN - len(f"{key} = {item.as_string()}"), 0))


def _item(value: Any) -> Any:
    """A value on one line."""
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _item(inner) for key, inner in value.items() if inner is not None})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_item, value))
        return array
    return tomlkit.item(value)
