"""Diodes and mirrors that carry a rectified current."""

from collections.abc import Sequence

from analogfe.blocks.cells import cascoded
from analogfe.blocks.devices import Device, Fet, Size, Value
from analogfe.blocks.solver import Cell

_WORKING_A = 600e-12


def diode_lag(held: float, fed: float, speed: float) -> float:
    """A diode's current one step on. `speed` is the step over its capacitance and slope voltage."""
    return held * (1.0 + speed * fed) / (1.0 + speed * held)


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
