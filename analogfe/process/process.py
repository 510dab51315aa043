"""A characterised process, its file, and its transistors at one corner and temperature."""

import hashlib
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from pydantic import Field, InstanceOf

from analogfe.errors import ConfigError, unknown
from analogfe.files import shipped
from analogfe.process.description import Description, unstated_capacitor_corners, within
from analogfe.process.kits import gf180mcu_card
from analogfe.process.osdi import loading_commands
from analogfe.process.packing import PackedTable
from analogfe.process.passives import Parameters, Value
from analogfe.process.tables import LATER_TABLES, MAIN_TABLES, TEMPERATURES_C, Table, table_key, thermal_voltage
from analogfe.process.transistors import Size, Transistors
from analogfe.units import render

BUILT_IN = ("c5", "gf180mcu")
_FORMAT = 3


class Process(Description, frozen=True):
    """Device tables by corner and temperature, and the stated figures that go with them."""

    digest: str  # of the file's bytes
    tables: dict[str, InstanceOf[Table] | InstanceOf[PackedTable]] = Field(repr=False)  # by `table_key`

    def __hash__(self) -> int:
        return hash(self.digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Process) and other.digest == self.digest

    @property
    def temperature_range_c(self) -> tuple[float, float]:
        return TEMPERATURES_C[0], TEMPERATURES_C[-1]

    @property
    def has_junction_tables(self) -> bool:
        """Whether forward bias, other diffusions, accumulation and strong inversion were measured.

        They were not for files of formats 1 and 2.
        """
        return "junction" in self.tables

    def at(self, corner: str = "typical", temperature_c: float = 27.0) -> "Technology":
        """This process at one corner and temperature."""
        low, high = self.temperature_range_c
        if not low <= temperature_c <= high:
            raise ConfigError(f"temperature is {temperature_c:g} °C, but {self.name} covers {low:g} to {high:g} °C.")
        return _technology(self, self._known(corner), float(temperature_c))

    def model_card(self, corner: str = "typical") -> str:
        """SPICE text that defines every device, to put in a deck or in a file that it includes.

        It stands alone, except that for gf180mcu it refers to the installed kit, and that it loads any OSDI files.
        """
        index = self.corners.index(self._known(corner))
        return loading_commands(self.osdi) + self.cards[index] if self.cards else gf180mcu_card(corner)

    def _known(self, corner: str) -> str:
        if corner in self.corners:
            return corner
        if corner == "typical":  # whatever the kit calls it
            return self.corners[0]
        raise ConfigError(f"process {self.name}: {unknown('corner', corner, self.corners)}")


@dataclass(frozen=True)
class Technology:
    """A process at one corner and temperature."""

    process: Process
    corner: str
    temperature_c: float

    @property
    def thermal_v(self) -> float:
        return thermal_voltage(self.temperature_c)

    @property
    def capacitor_factor(self) -> float:
        """What this corner multiplies every drawn capacitance by."""
        return self.process.capacitor_corners.get(self.corner, 1.0)

    def passive_factor(self, model: str, parameters: Parameters | None = None) -> Value:
        """What this corner and temperature multiply the `value` of a kit's capacitor or resistor by.

        A resistor's ends change otherwise than its body, so a short one needs its instance's `parameters`.
        """
        process = self.process
        if passive := process.passive(model):
            return passive.factor(process.corners.index(self.corner), self.temperature_c, parameters)
        known = [passive.model for passive in process.passives]
        raise ConfigError(f"process {process.name}: {unknown('capacitor or resistor', model, known)}")

    def transistors(self, sizes: tuple[Size, ...]) -> Transistors:
        """The devices with these (kind, width, length), ready to be evaluated together."""
        return _transistors(self, sizes)


_technology = lru_cache(maxsize=256)(Technology)


@lru_cache(maxsize=32)
def _transistors(technology: Technology, sizes: tuple[Size, ...]) -> Transistors:
    process = technology.process
    flavours = {kind: process.required_flavour(kind) for kind in dict.fromkeys(size[0] for size in sizes)}
    sharing = {flavour.kind: flavour for flavour in process.default_flavours}
    rows: dict[str | None, list[int]] = {}  # by the kind whose own tables they use
    for row, (kind, width_m, length_m) in enumerate(sizes):
        flavour = flavours[kind]
        covered_by = f"process {process.name} covers {flavour.model} from"
        _check_size(covered_by, "width", width_m, flavour.min_width_m, flavour.max_width_m)
        _check_size(covered_by, "length", length_m, flavour.min_length_m, flavour.max_length_m)
        shares = flavour.kind in sharing and sharing[flavour.kind].covers(width_m, length_m)
        rows.setdefault(None if shares else flavour.kind, []).append(row)
    sizes = tuple((flavours[kind].kind, width_m, length_m) for kind, width_m, length_m in sizes)
    table = partial(_select, technology, sizes, rows)
    return Transistors(sizes, table, process.tables, process.supply_v, process.diffusion_m, technology.temperature_c)


def _select(
    technology: Technology, sizes: tuple[Size, ...], rows: dict[str | None, list[int]], name: str
) -> np.ndarray:
    process = technology.process
    corner = process.corners.index(technology.corner)
    parts = [
        process.tables[table_key(name, kind)].select(corner, technology.temperature_c, [sizes[row] for row in some])
        for kind, some in rows.items()
    ]
    return parts[0] if len(parts) == 1 else np.concatenate(parts)[np.argsort(np.concatenate(list(rows.values())))]


def _check_size(covered_by: str, what: str, size_m: float, low_m: float, high_m: float) -> None:
    if not within(size_m, low_m, high_m):
        given, low, high = (render(value, "m", digits=4) for value in (size_m, low_m, high_m))
        raise ConfigError(f"a transistor's {what} is {given}, but {covered_by} {low} to {high}.")


def save_process(path: Path, description: Description, tables: Mapping[str, Table | PackedTable]) -> None:
    """Write a process as one `.npz` file."""
    arrays = {
        f"{key}.{part.name}": getattr(table, part.name) for key, table in tables.items() for part in fields(table)
    }
    with path.open("wb") as file:
        text = np.frombuffer(description.model_dump_json().encode(), np.uint8)
        np.savez(file, analogfe_process=_FORMAT, description=text, **arrays)


def load_process(name_or_path: str | Path) -> Process:
    """Load a built-in process ("c5", "gf180mcu"), or the file that `characterize` wrote."""
    built_in = name_or_path in BUILT_IN
    path = shipped("ngspice_models") / f"{name_or_path}.npz" if built_in else Path(name_or_path).expanduser()
    if not path.is_file():
        refusal = unknown("process", str(name_or_path), BUILT_IN)
        raise ConfigError(f"{refusal} Or give the path of a file that `analogfe characterize` wrote.")
    status = path.stat()
    return _load(path.absolute(), (status.st_ino, status.st_mtime_ns, status.st_size))


def _stored_table(arrays: Mapping[str, np.ndarray], key: str) -> Table | PackedTable:
    form = Table if key in MAIN_TABLES else PackedTable
    return form(*(arrays[f"{key}.{part.name}"] for part in fields(form)))


@lru_cache(maxsize=8)
def _load(path: Path, _version: tuple[int, ...]) -> Process:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
            found = int(arrays["analogfe_process"])
            if 1 <= found <= _FORMAT:
                description = Description.model_validate_json(arrays["description"].tobytes())
                if found == 1:  # it had no capacitor corners, and did not say so
                    assumed = (*description.assumed, *unstated_capacitor_corners(description.corners, ()))
                    description = description.model_copy(update={"assumed": assumed})
                names = MAIN_TABLES + LATER_TABLES if found >= 3 else MAIN_TABLES
                kinds = [None, *(flavour.kind for flavour in description.flavours)]
                keys = [table_key(name, kind) for kind in kinds for name in names]
                tables = {key: _stored_table(arrays, key) for key in keys}
                digest = hashlib.sha256(path.read_bytes()).hexdigest()[:16]
                return Process(**dict(description), digest=digest, tables=tables)
    except OSError as error:
        raise ConfigError(f"{path}: cannot read this process: {error.strerror}.") from None
    except (zipfile.BadZipFile, KeyError, ValueError):
        raise ConfigError(
            f"{path} is not a process file, or is damaged. `analogfe characterize` makes one from a model card."
        ) from None
    raise ConfigError(f"{path} has process format {found}, and this analogfe reads 1 to {_FORMAT}. Upgrade analogfe.")
