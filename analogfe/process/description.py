"""What a process states besides its tables: supply, sizes, mismatch, and how a deck uses its transistors."""

import re
from collections.abc import Container, Sequence
from typing import TYPE_CHECKING, Annotated

from pydantic import BaseModel, Field, field_validator

from analogfe.errors import ConfigError
from analogfe.process.transistors import Polarity
from analogfe.spice import spice_name
from analogfe.units import Metres, Unit

if TYPE_CHECKING:
    from PySpice.Spice.Netlist import Netlist

Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.-]*$")]
BIN_SLACK_M = 0.9e-9  # ngspice counts a size within 1 nm of a bin as inside it; a little less is safe from rounding
CAPACITOR_FACTOR = Unit("", 0.5, 2)  # a corner's capacitance over the typical one
_NOT_A_DEFINITION = re.compile(r"^(?![b-z+]|\.(model|param|func|if|else|endif|subckt|ends|options)|\Z)", re.MULTILINE)


class _Frozen(BaseModel, frozen=True, extra="forbid", defer_build=True):
    pass


def unstated_capacitor_corners(corners: Sequence[str], stated: Container[str]) -> list[str]:
    """The entry for a process's `assumed` list if some corner, other than the typical one, has no capacitor figure."""
    missing = [corner for corner in corners[1:] if corner not in stated]
    return [f"no capacitor shift at {' or '.join(missing)}"] if missing else []


class Variation(_Frozen, frozen=True):
    """Standard deviations of manufacture."""

    avt_n_v_m: Annotated[float, Unit("V·m", 1e-11, 1e-6)]  # one device's threshold: σ = A / √(WL)
    avt_p_v_m: Annotated[float, Unit("V·m", 1e-11, 1e-6)]
    capacitor_match_m: Annotated[float, Unit("m", 0, 1e-6)]  # one capacitor: σ(ΔC/C) = A / √area
    chip_threshold_v: Annotated[float, Unit("V", 0, 0.2)]  # shared by a whole chip, as are the next two
    chip_capacitance: Annotated[float, Unit("", 0, 0.3)]  # relative
    chip_bias: Annotated[float, Unit("", 0, 0.3)]  # relative


class Bin(_Frozen, frozen=True):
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


class KitDevice(_Frozen, frozen=True):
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


class Description(_Frozen, frozen=True):
    """The figures of a process that ngspice does not measure."""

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
    cards: tuple[str, ...] = Field(repr=False)  # SPICE text by corner; none for a kit that is installed apart
    osdi: tuple[str, ...] = ()  # absolute paths of the compiled models that the cards need

    @field_validator("cards")
    @classmethod
    def _only_definitions(cls, cards: tuple[str, ...]) -> tuple[str, ...]:
        """Process files are passed around, and ngspice would run any command in their cards."""
        if any(_NOT_A_DEFINITION.search(card) for card in cards):
            raise ValueError("a card may hold only definitions")
        return cards

    def add_transistor(
        self,
        circuit: "Netlist",
        name: str,
        nodes: Sequence[str],
        polarity: Polarity,
        width_m: float,
        length_m: float,
        *,
        m: float = 1,
        offset_v: float | str = 0.0,
        for_noise: bool = False,
    ) -> None:
        """Add `m` transistors in parallel to a PySpice circuit or subcircuit, with the tables' diffusions.

        `nodes` are drain, gate, source and bulk. A positive `offset_v` weakens either polarity; a string names
        a `.param`. Where the model has no `delvto`, a voltage source in series with the gate makes the offset.
        Set `for_noise` in a deck with a `.noise` analysis, where some kits need a series resistance to converge.
        """
        device = self.nmos if polarity == "n" else self.pmos
        name, (drain, gate, source, bulk) = spice_name(name), (spice_name(str(node)) for node in nodes)
        width, length, diffusion = (size_m / device.scale_m for size_m in (width_m, length_m, self.diffusion_m))
        area, perimeter = width * diffusion, width + 2 * diffusion
        geometry = {"w": width, "l": length, "ad": area, "as": area, "pd": perimeter, "ps": perimeter}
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
