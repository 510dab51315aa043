"""What a process states besides its tables: supply, sizes, mismatch, and how a deck uses its transistors."""

import re
from collections.abc import Container, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from pydantic import Field, ValidationError, field_validator

from analogfe.errors import ConfigError, unknown
from analogfe.process.junctions import standard_diffusion
from analogfe.process.passives import Passive
from analogfe.process.records import Name, Record
from analogfe.process.transistors import POLARITIES, Polarity
from analogfe.spice import spice_name
from analogfe.units import Metres, Unit, render

if TYPE_CHECKING:
    from PySpice.Spice.Netlist import Netlist

BIN_SLACK_M = 0.9e-9  # ngspice counts a size within 1 nm of a bin as inside it; a little less is safe from rounding
CAPACITOR_FACTOR = Unit("", 0.5, 2)  # a corner's capacitance over the typical one
SIZE_LIMITS = ("min_width_m", "max_width_m", "min_length_m", "max_length_m")
PELGROM = Unit("V·m", 1e-11, 1e-6)
_DIFFUSION_DIMENSIONS = {"ad": 2, "as": 2, "pd": 1, "ps": 1}
_NOT_A_DEFINITION = re.compile(r"^(?![b-z+]|\.(model|param|func|if|else|endif|subckt|ends|options)|\Z)", re.MULTILINE)


_Sized = TypeVar("_Sized", "Description", "Flavour")


def validated(record: type[_Sized], figures: Mapping[str, Any], prefix: str = "") -> _Sized:
    """A description or a flavour with the figures that a user gave, or one error that names the wrong one."""
    try:
        made = record(**figures)
    except ValidationError as error:
        first = error.errors()[0]
        field = [part for part in first["loc"] if isinstance(part, str)][-1]
        reason = first["msg"].removeprefix("Value error, ")
        if first["type"] == "string_pattern_mismatch":
            reason = f"{first['input']!r} may hold only letters, digits, '_', '.' and '-'"
        raise ConfigError(f"{prefix}{field}: {reason}.") from None
    for what in "width", "length":
        low_m, high_m = getattr(made, f"min_{what}_m"), getattr(made, f"max_{what}_m")
        if low_m >= high_m:
            low, high = render(low_m, "m"), render(high_m, "m")
            raise ConfigError(f"{prefix}min_{what}_m is {low}, which is not below max_{what}_m, {high}.")
    return made


def within(size_m: float, low_m: float, high_m: float) -> bool:
    """Whether a size is between two limits, give or take rounding."""
    return low_m * (1 - 1e-9) <= size_m <= high_m * (1 + 1e-9)


def unstated_capacitor_corners(corners: Sequence[str], stated: Container[str]) -> list[str]:
    """The entry for a process's `assumed` list if some corner, other than the typical one, has no capacitor figure."""
    missing = [corner for corner in corners[1:] if corner not in stated]
    return [f"no capacitor shift at {' or '.join(missing)}"] if missing else []


class Variation(Record, frozen=True):
    """Standard deviations of manufacture."""

    avt_n_v_m: Annotated[float, PELGROM]  # one device's threshold: σ = A / √(WL)
    avt_p_v_m: Annotated[float, PELGROM]
    capacitor_match_m: Annotated[float, Unit("m", 0, 1e-6)]  # one capacitor: σ(ΔC/C) = A / √area
    chip_threshold_v: Annotated[float, Unit("V", 0, 0.2)]  # shared by a whole chip, as are the next two
    chip_capacitance: Annotated[float, Unit("", 0, 0.3)]  # relative
    chip_bias: Annotated[float, Unit("", 0, 0.3)]  # relative


class Bin(Record, frozen=True):
    """The sizes that one of a binned transistor's models covers."""

    number: int
    widths_m: tuple[float, float]
    lengths_m: tuple[float, float]

    def overlaps(self, widths_m: Sequence[float], lengths_m: Sequence[float]) -> bool:
        """Whether ngspice could choose this bin for some size between those given."""
        pairs = (self.widths_m, widths_m), (self.lengths_m, lengths_m)
        return all(low - BIN_SLACK_M < max(sizes) and min(sizes) < high + BIN_SLACK_M for (low, high), sizes in pairs)

    def subcircuit(self, model: str) -> str:
        """The name of the copy of subcircuit `model` that holds this bin alone."""
        return f"{model}_bin{self.number}"


class KitDevice(Record, frozen=True):
    """How a deck calls one of the kit's transistors."""

    model: Name
    subcircuit: bool
    compiled: bool = False  # its model comes from an OSDI file
    has_delvto: bool
    parameters: tuple[Name, ...]  # which of w, l, ad, as, pd and ps it takes
    scale_m: float  # the kit's `.option scale`
    noise_squares: float = 0  # its `nrd` and `nrs` in a noise analysis, if it needs them there
    bins: tuple[Bin, ...] = ()  # only where the cards have a subcircuit for each

    def name_for(self, width_m: float, length_m: float) -> str:
        """The model or subcircuit for a size. An edge belongs to the bin above it, as in ngspice's HSPICE mode."""
        if not self.bins:
            return self.model
        if fitting := [size_bin for size_bin in self.bins if size_bin.overlaps([width_m], [length_m])]:
            return max(fitting, key=lambda size_bin: (size_bin.widths_m, size_bin.lengths_m)).subcircuit(self.model)
        raise ConfigError(f"{self.model} has no model for {width_m * 1e6:.4g}/{length_m * 1e6:.4g} µm.")


class Flavour(Record, frozen=True):
    """One of a process's types of transistor, and the sizes that its tables cover."""

    kind: Name  # "n" or "p" for the two default devices, else the model's name
    polarity: Polarity
    device: KitDevice
    avt_v_m: Annotated[float, PELGROM] | None  # None in a process without mismatch data
    min_width_m: Metres
    max_width_m: Metres
    min_length_m: Metres
    max_length_m: Metres

    @property
    def model(self) -> str:
        return self.device.model

    @property
    def scale_m(self) -> float:
        """What a netlist's `w` and `l` are multiplied by to give metres."""
        return self.device.scale_m

    def covers(self, width_m: float, length_m: float) -> bool:
        wide_enough = within(width_m, self.min_width_m, self.max_width_m)
        return wide_enough and within(length_m, self.min_length_m, self.max_length_m)


class Description(Record, frozen=True):
    """The figures of a process besides its transistor tables.

    The size limits are those of the tables that the two default devices share. Each of `flavours` has tables and
    limits of its own. A default device may be among them, and then has those for the sizes that the shared ones lack.
    """

    name: Name
    supply_v: Annotated[float, Unit("V", 0.8, 6)]
    min_width_m: Metres
    max_width_m: Metres
    min_length_m: Metres
    max_length_m: Metres
    diffusion_m: Metres
    capacitor_f_per_m2: Annotated[float, Unit("F/m²", 1e-5, 0.1)]
    corners: tuple[Name, ...]
    capacitor_corners: dict[Name, Annotated[float, CAPACITOR_FACTOR]] = {}  # 1 for a corner that is left out
    assumed: tuple[str, ...]
    variation: Variation | None
    nmos: KitDevice
    pmos: KitDevice
    flavours: tuple[Flavour, ...] = ()
    passives: tuple[Passive, ...] = ()
    cards: tuple[str, ...] = Field(repr=False)  # SPICE text by corner; none for a kit that is installed apart
    osdi: tuple[str, ...] = ()  # absolute paths of the compiled models that the cards need

    @field_validator("cards")
    @classmethod
    def _only_definitions(cls, cards: tuple[str, ...]) -> tuple[str, ...]:
        """Process files are passed around, and ngspice would run any command in their cards."""
        if any(_NOT_A_DEFINITION.search(card) for card in cards):
            raise ValueError("a card may hold only definitions")
        return cards

    def flavour(self, model_or_kind: str) -> Flavour | None:
        """The transistor with this model name, in any letter case, or "n" or "p"; None if there is none."""
        name, flavours = model_or_kind.lower(), self._every_flavour
        return flavours.get(name) or next((flavour for flavour in flavours.values() if flavour.model == name), None)

    def passive(self, model: str) -> Passive | None:
        """The kit's capacitor or resistor of this name, in any letter case; None if there is none."""
        return next((passive for passive in self.passives if passive.model == model.lower()), None)

    @property
    def device_names(self) -> tuple[str, ...]:
        """The model names of every transistor, capacitor and resistor."""
        return *self._transistor_names, *(passive.model for passive in self.passives)

    def required_flavour(self, model_or_kind: str) -> Flavour:
        """As `flavour`, but an unknown name is refused."""
        if flavour := self.flavour(model_or_kind):
            return flavour
        raise ConfigError(f"process {self.name}: {unknown('transistor', model_or_kind, self._transistor_names)}")

    @property
    def default_flavours(self) -> tuple[Flavour, ...]:
        """The NMOS and the PMOS, with the limits of the tables that they share."""
        limits = {key: getattr(self, key) for key in SIZE_LIMITS}
        pelgrom_v_m = (self.variation.avt_n_v_m, self.variation.avt_p_v_m) if self.variation else (None, None)
        return tuple(
            Flavour(kind=polarity, polarity=polarity, device=device, avt_v_m=avt_v_m, **limits)
            for polarity, device, avt_v_m in zip(POLARITIES, (self.nmos, self.pmos), pelgrom_v_m, strict=True)
        )

    @property
    def _every_flavour(self) -> dict[str, Flavour]:
        return {flavour.kind: flavour for flavour in (*self.default_flavours, *self.flavours)}

    @property
    def _transistor_names(self) -> list[str]:
        return [flavour.model for flavour in self._every_flavour.values()]

    def add_transistor(
        self,
        circuit: "Netlist",
        name: str,
        nodes: Sequence[str],
        kind: str,
        width_m: float,
        length_m: float,
        *,
        m: float = 1,
        offset_v: float | str = 0.0,
        for_noise: bool = False,
        diffusions: Mapping[str, float] | None = None,
    ) -> None:
        """Add `m` transistors in parallel to a PySpice circuit or subcircuit.

        `nodes` are drain, gate, source and bulk. A positive `offset_v` weakens either polarity; a string names
        a `.param`. Where the model has no `delvto`, a voltage source in series with the gate makes the offset.
        Set `for_noise` in a deck with a `.noise` analysis, where some kits need a series resistance to converge.
        `diffusions` has any of "ad" and "as" in m², and "pd" and "ps" in m, that differ from the tables' own.
        """
        flavour = self.required_flavour(kind)
        device, polarity = flavour.device, flavour.polarity
        name, (drain, gate, source, bulk) = spice_name(name), (spice_name(str(node)) for node in nodes)
        width, length, diffusion = (size_m / device.scale_m for size_m in (width_m, length_m, self.diffusion_m))
        area, perimeter = standard_diffusion(width, diffusion)
        geometry = {"w": width, "l": length, "ad": area, "as": area, "pd": perimeter, "ps": perimeter}
        for key, size in (diffusions or {}).items():
            if key not in _DIFFUSION_DIMENSIONS:
                raise ConfigError(f"transistor {name}: {unknown('diffusion size', key, _DIFFUSION_DIMENSIONS)}")
            geometry[key] = size / device.scale_m ** _DIFFUSION_DIMENSIONS[key]
        fields = [f"{key}={geometry[key]:.7g}" for key in device.parameters]
        if for_noise and device.noise_squares:
            fields += [f"nrd={device.noise_squares:g}", f"nrs={device.noise_squares:g}"]
        if m != 1:
            fields.append(f"m={m:.9g}")
        if offset_v:
            if isinstance(offset_v, str):
                shift = f"{{{'' if polarity == 'n' else '-'}{spice_name(offset_v)}}}"
            else:
                shift = f"{offset_v if polarity == 'n' else -offset_v:.7g}"
            if device.has_delvto:
                fields.append(f"delvto={shift}")
            else:
                circuit.V(f"{name}_offset", gate, f"{name}_gate", shift)
                gate = f"{name}_gate"
        if device.subcircuit:
            circuit.X(name, device.name_for(width_m, length_m), drain, gate, source, bulk).raw_spice = " ".join(fields)
        elif device.compiled:  # PySpice has no element for it
            circuit.raw_spice += " ".join([f"N{name}", drain, gate, source, bulk, device.model, *fields]) + "\n"
        else:
            circuit.M(name, drain, gate, source, bulk, model=device.model).raw_spice = " ".join(fields)
