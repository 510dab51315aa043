"""Small sub-circuits that several topologies are built from."""

from collections.abc import Sequence
from typing import Literal

from analogfe.circuit import CASCODE, Capacitor, Cell, Device, Fet, Reference, Size, Value

DECOUPLING_F = 10e-12
_WORKING_A = 600e-12


def biased(reference: Reference, polarity: Literal["n", "p"], size: Size, source: str = "") -> list[Device]:
    """A reference current into a diode, whose gate net has the reference's name.

    A shared gate is decoupled, so that channels do not talk through it.
    """
    name, shared = reference.name, reference.shared
    rail = source or ("0" if polarity == "n" else "vbias")
    diode = Fet(f"{name}_diode", polarity, name, name, rail, size, bias=True, shared=shared)
    if not shared:
        return [reference, diode]
    return [reference, diode, Capacitor(f"{name}_decoupling", name, "0", DECOUPLING_F, bias=True, shared=True)]


def cascoded(name: str, polarity: Literal["n", "p"], drain: str, gate: str, size: Size) -> list[Device]:
    """A current source on the supply or ground, under a cascode."""
    inner, rail = f"{name}_inner", "0" if polarity == "n" else "vdd"
    return [
        Fet(name, polarity, inner, gate, rail, size),
        Fet(f"{name}_cascode", polarity, drain, f"cascode_{polarity}", inner, CASCODE, role="cascode"),
    ]


def turned(gate: str, copy: Size, mirror: Size) -> list[Device]:
    """An NMOS copy of the diode on `gate`, turned round by a PMOS mirror so that it flows out."""
    return [
        Fet("copy", "n", "turn", gate, "low", copy),
        Fet("turn_diode", "p", "turn", "turn", "vdd", mirror),
        *cascoded("output", "p", "out", "turn", mirror),
    ]


def working_gain(cell: Cell, devices: Sequence[Device], net: str) -> Value:
    """The current gain from a net to the output, in the middle of the range: at rest, picoamperes copy less well."""
    part = Cell(cell.technology, devices, cell.values, cell.shape, {"out": cell.volts("out")}, {net: _WORKING_A})
    return -part.drawn_a("out") / _WORKING_A


def diode_charge(cell: Cell, fet: str, farads: Value) -> Value:
    """A diode's capacitance times its slope voltage."""
    return farads * cell.amps(fet) / cell.gm(fet)
