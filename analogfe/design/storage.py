"""Design files and presets: reading, changing and writing them."""

import os
import re
import tomllib
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from analogfe.blocks import KINDS
from analogfe.blocks.base import Engine
from analogfe.blocks.subcircuit import Subcircuit
from analogfe.design.effects import why_alike, why_idle
from analogfe.design.graph import AUDIO, naming, wire
from analogfe.design.keys import as_table, check_depth, flattened, locate, read_toml
from analogfe.design.migration import in_current_format
from analogfe.design.schema import Design
from analogfe.design.writing import to_toml
from analogfe.errors import AnalogFEWarning, ConfigError, unknown
from analogfe.process import BUILT_IN
from analogfe.spice.netlists import SpiceFile

DesignLike = Design | str | os.PathLike[str]
M = TypeVar("M", bound=BaseModel)

MAX_FILE_BYTES = 250_000
_PRESETS = Path(__file__).parent / "presets"
_KEYS = [key for key in Design.model_fields if key != "stages"]
_RESERVED = {AUDIO, "total", "format", "stages", "overhead", *_KEYS}


def presets() -> list[str]:
    """The names of the built-in designs."""
    return sorted(path.stem for path in _PRESETS.glob("*.toml"))


def load_design(design: DesignLike, changes: Mapping[str, Any] | None = None) -> Design:
    """Get a design from a preset's name, a TOML file or a `Design`, with `changes` such as `{"bandpass.q": 2}`.

    A change that can have no effect on the design is refused.
    """
    before = design if isinstance(design, Design) else _read(os.fspath(design))
    if not changes:
        return before
    after = change(before, changes)
    check_changes([(before, after)], changes)
    return after


def _read(name: str) -> Design:
    path = _PRESETS / f"{name.lower()}.toml" if name.lower() in presets() else Path(name).expanduser()
    if not path.is_file():
        raise ConfigError(f"no such design file, and {unknown('preset', name, presets())}")
    with naming(name):
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ConfigError(f"it is too large for a design file; the limit is {MAX_FILE_BYTES // 1000} kB")
        try:
            table = _lower(read_toml(path.read_text(encoding="utf-8-sig").replace("\xa0", " ")))
        except UnicodeDecodeError:
            raise ConfigError("it is not UTF-8 text; save it as UTF-8") from None
        except tomllib.TOMLDecodeError as error:
            raise ConfigError(f'not valid TOML: {error}. Values with units need quotes, as in "10 pF"') from None
        if isinstance(process := table.get("process"), str) and process.lower() not in BUILT_IN:
            table["process"] = str(path.parent / Path(process).expanduser())
        for stage, fields in table.items():
            if (
                isinstance(fields, dict)
                and _kind(stage, fields) == Subcircuit.kind
                and isinstance(fields.get("file"), str)
            ):
                fields["file"] = path.parent / os.path.expanduser(fields["file"])  # noqa: PTH111
        design = _build({"name": path.stem.encode(errors="replace").decode(), **table})
    if path.parent != _PRESETS:
        _warn_of_idle_keys(name, design)
    for reason in dict.fromkeys(reason for file in spice_files(design).values() for reason in file.unread_of_user):
        warnings.warn(f"{reason} It is left out.", AnalogFEWarning, stacklevel=3)
    return design


def _warn_of_idle_keys(name: str, design: Design) -> None:
    """`show` writes every key, so a file may hold idle ones. Only those that were given a value are worth a word."""
    defaults, values = (flattened(as_table(one)) for one in (Design(), design))
    for key in (key for key in defaults if values[key] != defaults[key]):
        if reason := why_idle(design, key):
            warnings.warn(f"{name}: {key} has no effect, since {reason}.", AnalogFEWarning, stacklevel=4)


def spice_files(design: Design) -> dict[str, SpiceFile]:
    """The file of each stage that is a subcircuit."""
    return {name: block.file for name, block in design.stages.items() if isinstance(block, Subcircuit)}


def from_toml(text: str) -> Design:
    """The design that `to_toml` wrote."""
    return _build(read_toml(text))


def change(design: Design, changes: Mapping[str, Any]) -> Design:
    """A validated copy of a design with other values at some dotted keys. A list's items are numbered from 0.

    A table, such as `{"width": "9 µm"}`, changes only the keys that it has, unless it names another `block`.
    """
    table = as_table(design)
    for name, file in spice_files(design).items():  # as they were read, so that no disk is needed
        table[name]["file"] = file
    for key, value in single_values(changes).items():
        holder, last = locate(table, key)
        holder[last] = value
    return _build(table)


def on_engine(design: Design, engine: Engine) -> Design:
    """The design with every stage on one engine, where that can run it."""
    stages = {name: block.model_copy(update={"engine": None}) for name, block in design.stages.items()}
    return design.model_copy(update={"engine": engine, "stages": stages})


def single_values(changes: Mapping[str, Any]) -> dict[str, Any]:
    """Changes as lower-case dotted keys, with tables taken apart. Two that disagree are refused."""
    pairs: list[tuple[str, Any]] = []
    for key, value in changes.items():
        check_depth(value)
        pairs += flattened({key.strip().lower(): _lower(value)}, whole_if="block").items()
    pairs.sort(key=lambda pair: pair[0].count("."))  # a list or a new stage comes before its parts
    for (key, value), (other_key, other) in combinations(pairs, 2):
        if key == other_key and value != other:
            raise ConfigError(f"{key} is given twice, as {value!r} and as {other!r}. Give it once")
    return dict(pairs)


def check_changes(
    designs: Sequence[tuple[Design, Design]], changes: Mapping[str, Any], classifier: str | None = None
) -> None:
    """Refuse a change that has no effect on any of some designs, each given as it was before and after."""
    for key in single_values(changes):
        reasons = []
        for before, after in designs:
            reason = why_idle(after, key, classifier)
            with suppress(ConfigError):  # a change that the others cannot do without has an effect
                if not reason and key.partition(".")[0] in after.stages:
                    reason = why_alike([after, change(after, {key: _written(before, key)})], key)
            if not reason:
                break
            reasons.append(reason)
        else:
            raise ConfigError(f"{key} has no effect on {after.name}, since {reasons[-1]}. Leave it out")


def _written(design: Design, key: str) -> Any:
    holder, last = locate(as_table(design), key)
    return holder[last]


def _lower(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    lowered = {key.lower(): _lower(item) for key, item in value.items()}
    if len(lowered) < len(value):
        raise ConfigError(f"two of the keys {', '.join(value)} differ only in letter case")
    return lowered


def _build(table: dict[str, Any]) -> Design:
    table = in_current_format(table)
    stages = {}
    for name in [
        key for key, value in table.items() if isinstance(value, dict) and (key not in _KEYS or "block" in value)
    ]:
        kind = _kind(name, table[name])
        fields = {key: value for key, value in table.pop(name).items() if key != "block"}
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name) or name in _RESERVED:
            raise ConfigError(f"{name!r} cannot name a stage. Use letters, digits and _, and no top-level key")
        if kind not in KINDS:
            known = [*KINDS, "features", "classifier", "budget"]
            raise ConfigError(f"[{name}]: {unknown('block', kind, known)} Register your own blocks before loading.")
        stages[name] = _validated(KINDS[kind], fields, (name,))
    if isinstance(process := table.get("process"), str | os.PathLike):
        built_in = str(process).lower() in BUILT_IN
        table["process"] = str(process).lower() if built_in else str(Path(process).expanduser().absolute())
    for key in ("name", "process"):
        if isinstance(text := table.get(key), str) and (readable := text.encode(errors="replace").decode()) != text:
            raise ConfigError(f"{key}: '{readable}' is not UTF-8, so no result could record it. Rename the file")
    design = _validated(Design, table | {"stages": stages}, ())
    if design.features.mfcc == bool(stages):
        raise ConfigError("a design needs either stages or features.mfcc = true. `analogfe show nraf` prints one")
    wire(design)
    return design


def _kind(name: str, fields: dict[str, Any]) -> str:
    return str(fields.get("block", name)).lower()


def _validated(model: type[M], fields: dict[str, Any], prefix: tuple[str, ...]) -> M:
    # A partial table, such as `pair = { width = "30 µm" }`, keeps the rest of its default.
    for key, field in model.model_fields.items():
        if isinstance(field.default, BaseModel) and isinstance(fields.get(key), dict):
            fields[key] = field.default.model_dump() | fields[key]
    try:
        return model.model_validate(fields)
    except ValidationError as errors:
        error = errors.errors()[0]
    *path, last = [*prefix, *map(str, error["loc"])] or ["design"]
    message = error["msg"].removeprefix("Value error, ")
    if error["type"] == "extra_forbidden":
        owner: Any = model
        for part in error["loc"][:-1]:
            owner = owner.model_fields[part].annotation
        known = [field.alias or key for key, field in getattr(owner, "model_fields", {}).items() if key != "stages"]
        message = unknown("key", last, known)
    elif error["type"] not in ("value_error", "missing"):
        message = f"{message[0].lower()}{message[1:]}, not {error['input']!r}"
    raise ConfigError(f"{'.'.join([*path, last])}: {message}")


def show(design: DesignLike, *, changes: Mapping[str, Any] | None = None) -> str:
    """A whole design as commented TOML, ready to edit."""
    return to_toml(load_design(design, changes))
