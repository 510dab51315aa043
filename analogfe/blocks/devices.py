"""The parts that a block's circuit is made of. Netlist, area, power and mismatch all derive from one list of them.

Nets are named by strings. These have fixed meanings: `0`; `vdd`, the stage's supply; `vbias`, the supply of bias
branches; the rails that `rails` lists; and the wires of the block's ports, `in`, `in2` and `out`.
"""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from analogfe.process import Technology
from analogfe.units import Metres, Unit

Array = NDArray[np.float64]
Value = Any  # a number, or an array that broadcasts to (dies, channels)

UM = 1e-6
SATURATION_MARGIN_V = 0.3
_UNDER_CASCODE_V = 0.18


class Settings(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    """A validated, immutable table of a design file."""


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


@dataclass(frozen=True)
class Fet:
    """A transistor, with its bulk on the supply or ground.

    `copies` are in parallel. A `bias` device is charged to the bias row, and a `shared` one exists once for the
    whole bank. `role` exempts a cascode from the weak-inversion check, and a resistor from the headroom check.
    """

    name: str
    polarity: Literal["n", "p"]
    drain: str
    gate: str
    source: str
    size: Size
    copies: int = 1
    bias: bool = False
    shared: bool = False
    role: Literal["active", "cascode", "resistor"] = "active"

    @property
    def nets(self) -> tuple[str, ...]:
        """Drain, gate, source and bulk."""
        supply = "vbias" if self.bias else "vdd"
        return self.drain, self.gate, self.source, "0" if self.polarity == "n" else supply


@dataclass(frozen=True)
class Capacitor:
    """A linear capacitor. `farads` may differ between channels."""

    name: str
    top: str
    bottom: str
    farads: Value
    bias: bool = False
    shared: bool = False

    @property
    def nets(self) -> tuple[str, ...]:
        return self.top, self.bottom


@dataclass(frozen=True)
class Reference:
    """An ideal bias current, flowing from `source` to `sink`.

    `sets` names the figure of the block's model that rises with it, as its `exponent`-th power. With `solved`,
    `amps` is a first guess, and sizing finds the current that gives the ideal figure. `trim` restores that figure
    on each die.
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
    bias = True

    @property
    def nets(self) -> tuple[str, ...]:
        return self.source, self.sink


Device = Fet | Capacitor | Reference


@cache
def rails(technology: Technology) -> dict[str, float]:
    """The voltage of every fixed net.

    The rails are ideal, and follow corner and temperature as replica generators would: `ref` is signal ground,
    `mid` the level of current inputs, `low` the source of log-domain stages, and the other two gate the cascodes.
    """
    supply_v, margin_v = technology.process.supply_v, SATURATION_MARGIN_V
    fets = technology.transistors((("n", 12 * UM, 12 * UM), ("p", 12 * UM, 12 * UM)))

    def gate_v(amps: float, body_v: float) -> Array:
        return fets.gate_voltage(np.full((2, 1), amps), np.full((2, 1), body_v))[:, 0]

    n_v, p_v = gate_v(10e-9, margin_v)
    ref_v = min(margin_v + n_v + gate_v(10e-9, margin_v + n_v)[0] - 0.1, supply_v - 0.6)
    low_v = 0.35
    cascodes = technology.transistors(tuple((polarity, CASCODE.width, CASCODE.length) for polarity in ("n", "p")))
    cascode_v = _UNDER_CASCODE_V + cascodes.gate_voltage(20e-9, _UNDER_CASCODE_V)[:, 0]
    return {
        "0": 0.0,
        "vdd": supply_v,
        "vbias": supply_v,
        "ref": float(ref_v),
        "mid": float(low_v + n_v + supply_v - p_v + 0.4) / 2,
        "low": low_v,
        "cascode_n": float(cascode_v[0]),
        "cascode_p": float(supply_v - cascode_v[1]),
    }
