"""What a chip asks of a topology."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from analogfe.circuit import Array, Cell, Device, Signal, Value

F = TypeVar("F")


@dataclass(frozen=True)
class Surroundings:
    """What a cell's neighbours do to it.

    `rest` is each input's signal at rest, `volts_per_unit` how far each input wire moves per unit of that signal,
    and `load_f` the capacitance that the next blocks put on each output wire. A current input also sees its
    source's capacitance and conductance.
    """

    signal: Signal
    rest: tuple[Array, ...]
    volts_per_unit: Mapping[str, Value]
    load_f: Mapping[str, Value]
    source_f: Value = 0.0
    source_s: Value = 0.0


class Topology(Generic[F]):
    """One channel's circuit. Its netlist, area, power and mismatch all follow from `devices`."""

    sensed: ClassVar[Mapping[str, tuple[str, float]]] = {}
    """For a port of gate wires: each wire's diode, and the weight of that diode's current in the signal."""
    supply_per_output: ClassVar[float] = 0.0
    """Supply current per ampere of output above rest, for a stage that is not class A."""
    storage_net: ClassVar[str] = ""
    """The net whose charge `validate` balances when it averages power, if the output does not show that charge."""

    @property
    def advice(self) -> str:
        """What else to check where the circuit has no operating point."""
        return ""

    def devices(self, signal: Signal) -> list[Device]:
        """The devices of one channel, and those that all channels share. A digital or estimated stage has none."""
        return []

    def measure(self, cell: Cell, around: Surroundings) -> F:
        """The behaviour's figures, read off the circuit's operating point."""
        raise NotImplementedError(f"{type(self).__name__} lists devices, so it needs a `measure` method")
