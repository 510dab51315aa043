"""The parts that a circuit is made of. Netlist, area, power and mismatch all derive from one list of them.

Nets are named by strings. These have fixed meanings: `0`; `vdd`, the stage's supply; `vbias`, the supply of bias
branches; the rails that `rails` lists; and the wires of the block's ports, `in`, `in2` and `out`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field

from analogfe.circuit.values import Array, Settings, Value
from analogfe.process import Process
from analogfe.process.junctions import standard_diffusion
from analogfe.units import Metres, Unit


class Size(Settings):
    """A transistor's drawn size."""

    width: Metres
    length: Metres


def um(width: float, length: float) -> Size:
    """A size given in micrometres."""
    return Size.model_validate({"width": f"{width} um", "length": f"{length} um"})


CASCODE = um(3, 1.8)


class Trim(Settings):
    """A current DAC that is set once per die and channel, at 27 °C."""

    bits: int = Field(0, ge=0, le=10)
    range: Annotated[float, Unit("", 0.01, 0.9)] = 0.15

    @property
    def step(self) -> float:
        """The least significant bit, as a share of the untrimmed current."""
        return self.range / 2 ** (self.bits - 1)

    def nearest(self, factor: Array) -> Array:
        """The closest factor that a code gives: 1 + k × range / 2^(bits-1), k in two's complement."""
        half = 2 ** (self.bits - 1)
        return 1 + self.step * np.clip(np.round((factor - 1) / self.step), -half, half - 1)

    def code(self, factor: Value) -> Value:
        """The unsigned code that gives a factor: 0 for the lowest."""
        return np.rint((factor - 1 + self.range) / self.step).astype(int)


class Diffusion(NamedTuple):
    """The drain or the source of one copy of a transistor, as SPICE's `ad` and `pd` describe it."""

    area_m2: float
    perimeter_m: float


@dataclass(frozen=True)
class Fet:
    """A transistor. Its `bulk` is by default the supply or ground, and its `flavour` the process's usual one.

    `copies` are in parallel, and may differ between channels. A `bias` device is charged to the bias row, and a
    `shared` one exists once for the whole bank. `role` exempts a cascode from the weak-inversion check, and a resistor
    from the headroom check. `diffusions` are its drain's and its source's, if they are not the process's usual ones.
    """

    name: str
    polarity: Literal["n", "p"]
    drain: str
    gate: str
    source: str
    size: Size
    copies: Value = 1
    bias: bool = False
    shared: bool = False
    role: Literal["active", "cascode", "resistor"] = "active"
    bulk: str = ""
    flavour: str = ""
    diffusions: tuple[Diffusion, Diffusion] | None = None

    @property
    def kind(self) -> str:
        """What the process's tables call it."""
        return self.flavour or self.polarity

    @property
    def kind_and_size(self) -> tuple[str, float, float]:
        """What `Technology.transistors` takes for it."""
        return self.kind, self.size.width, self.size.length

    @property
    def sign(self) -> float:
        """+1 if its current flows into its drain, as an NMOS's does, and -1 for a PMOS."""
        return 1.0 if self.polarity == "n" else -1.0

    @property
    def nets(self) -> tuple[str, ...]:
        """Drain, gate, source and bulk."""
        supply = "vbias" if self.bias else "vdd"
        return self.drain, self.gate, self.source, self.bulk or ("0" if self.polarity == "n" else supply)

    def diffusions_in(self, process: Process) -> tuple[Diffusion, Diffusion]:
        """Its drain and source, whether they are its own or the usual ones."""
        usual = Diffusion(*standard_diffusion(self.size.width, process.diffusion_m))
        return self.diffusions or (usual, usual)

    def rewired(self, name: str, nets: Sequence[str]) -> Self:
        """The same device under another name, on other `nets`."""
        return replace(self, name=name, drain=nets[0], gate=nets[1], source=nets[2], bulk=nets[3])


class KitPart(NamedTuple):
    """One of a kit's capacitors or resistors, with its instance's parameters and the area of all its copies."""

    model: str
    parameters: Mapping[str, Value]
    area_m2: Value


@dataclass(frozen=True)
class Capacitor:
    """A linear capacitor. `farads` may differ between channels.

    It is the process's usual one unless it is a kit's `part`. A `stray` one is wiring, without area or variation.
    """

    name: str
    top: str
    bottom: str
    farads: Value
    bias: bool = False
    shared: bool = False
    part: KitPart | None = None
    stray: bool = False

    @property
    def nets(self) -> tuple[str, ...]:
        return self.top, self.bottom

    def rewired(self, name: str, nets: Sequence[str]) -> Self:
        return replace(self, name=name, top=nets[0], bottom=nets[1])


@dataclass(frozen=True)
class Resistor:
    """A linear resistor, with its thermal noise. `ohms` may differ between channels.

    Only a kit's `part` has area and variation. A `stray` one is leakage, which nobody drew.
    """

    name: str
    top: str
    bottom: str
    ohms: Value
    bias: bool = False
    shared: bool = False
    part: KitPart | None = None
    stray: bool = False

    @property
    def nets(self) -> tuple[str, ...]:
        return self.top, self.bottom

    def rewired(self, name: str, nets: Sequence[str]) -> Self:
        return replace(self, name=name, top=nets[0], bottom=nets[1])


@dataclass(frozen=True)
class VoltageSource:
    """An ideal source that holds `plus` at `volts` above `minus`. `volts` may differ between channels."""

    name: str
    plus: str
    minus: str
    volts: Value
    bias: bool = False
    shared: bool = False

    @property
    def nets(self) -> tuple[str, ...]:
        return self.plus, self.minus

    def rewired(self, name: str, nets: Sequence[str]) -> Self:
        return replace(self, name=name, plus=nets[0], minus=nets[1])


@dataclass(frozen=True)
class Reference:
    """An ideal bias current, flowing from `source` to `sink`.

    `sets` names the figure that rises with it, as its `exponent`-th power; a dot reaches into a nested record. With
    `solved`, `amps` is a first guess, and sizing finds the current that gives the ideal figure. `trim` restores that
    figure on each die.
    """

    name: str
    source: str
    sink: str
    amps: Value
    shared: bool = False
    sets: str = ""
    exponent: float = 1.0
    solved: bool = False
    trim: Trim = Trim()  # noqa: RUF009
    bias: bool = True

    @property
    def nets(self) -> tuple[str, ...]:
        return self.source, self.sink

    def rewired(self, name: str, nets: Sequence[str]) -> Self:
        return replace(self, name=name, source=nets[0], sink=nets[1])


Device = Fet | Capacitor | Resistor | Reference | VoltageSource


def drawn_value(device: Device) -> Value:
    """A device's value as it is drawn. A transistor's is its threshold offset."""
    match device:
        case Capacitor():
            return device.farads
        case Resistor():
            return device.ohms
        case Reference():
            return device.amps
        case VoltageSource():
            return device.volts
    return 0.0
