"""How a stage's output meets the next stage: at rest in the solver, and driven and probed in ngspice.

Each kind of port has one `Terminal`, so no other code needs to ask which kind it has. In a deck, `net` is the name of
one channel's output, and `drive` that of a net whose voltage stands for the signal.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from analogfe.circuit.devices import Fet
from analogfe.circuit.solver import Cell
from analogfe.circuit.values import Array, Value

Terms = dict[str, float]  # a weighted sum of ngspice's vectors

_AMPS_PER_DRIVE_V = 1e-9
_DIODE_CURVE_A = np.geomspace(1e-14, 1e-5, 200)


class Imposed(NamedTuple):
    """What a source does to the nets of the stage that it feeds, by the suffix of each wire."""

    held_v: Mapping[str, Value]
    fed_a: Mapping[str, Value]


class Reading(NamedTuple):
    """A signal as a weighted sum: of the voltage from `ref` to `out`, the current drawn from `out`, and the currents in
    some transistors. One that `counts` is how often `out` rises through half the supply."""

    volts: float = 0.0
    drawn: float = 0.0
    fets: Mapping[str, float] = {}
    counts: bool = False


class Terminal(ABC):
    """One stage's output. `cell` is that stage's solved circuit, and `rest` its signal without sound."""

    unit_per_drive_v: ClassVar[float] = _AMPS_PER_DRIVE_V
    """The signal that one volt on a drive net stands for."""
    drive_replaces_source: ClassVar[bool] = False
    """Whether a bench cuts the source away. Otherwise the source stays, at rest, and the drive is added to it."""
    feels_load: ClassVar[bool] = True
    """Whether the capacitance of the stages that it feeds changes its response."""
    is_linear: ClassVar[bool] = True
    """Whether its wire carries the signal itself, so that a small-signal analysis can probe it."""
    sample_lead_steps: ClassVar[float] = 0.0
    """How far the engine's output sample of a linear stage lies after its input sample."""

    def held_outputs(self, rail_v: Mapping[str, float]) -> dict[str, Value]:
        """The stage's own nets that the next stage holds still."""
        return {}

    @abstractmethod
    def rest(self, cell: Cell) -> Array:
        """The signal at the operating point."""

    @abstractmethod
    def imposed(self, cell: Cell, rest: Array, channels: np.ndarray) -> Imposed:
        """What these channels impose on the next stage's input."""

    @abstractmethod
    def imposed_without_circuit(self, rail_v: Mapping[str, float]) -> Imposed | None:
        """The same for a stage that has no devices, or None if only a circuit can give this port."""

    @property
    @abstractmethod
    def reading(self) -> Reading:
        """Where the transistor engine finds the signal."""

    def departure(self, cell: Cell | None, row: int, wire: str, change: Array) -> Array:
        """How far the voltage or current that is `imposed` on a wire moves, on the die in one `row` of the cell.

        `change` is the signal's own departure from rest, as (time, channel).
        """
        return change

    def volts_per_unit(self, cell: Cell, wire: str) -> Array:
        """How far a wire moves per unit of the signal."""
        return np.ones(cell.shape)

    def source_admittance(self, cell: Cell, channels: np.ndarray) -> tuple[Value, Value]:
        """The capacitance and conductance that these channels add to the next stage's input."""
        return 0.0, 0.0

    def supply_a(self, rest: Array) -> Value:
        """The supply current that the output takes, beside what the stage's own devices draw."""
        return 0.0

    def pin(self, net: str) -> str:
        """The net that the stage's output pin is wired to."""
        return net

    def meter_lines(self, net: str, is_read: bool) -> list[str]:
        """The sources that `probe` needs outside the stage. `is_read` says whether the deck has a next stage."""
        return []

    @abstractmethod
    def probe(self, net: str) -> Terms:
        """The signal, in volts or amperes."""

    def supply_probes(self, net: str) -> list[str]:
        """The vectors that `supply_a` stands for."""
        return []

    @abstractmethod
    def drive_lines(self, net: str, drive: str, rest: float) -> list[str]:
        """Sources that add the drive to the signal at rest."""

    @abstractmethod
    def rest_lines(self, net: str, rest: float, wire_v: Mapping[str, float]) -> list[str]:
        """Sources that stand for a resting stage which the deck leaves out."""


class VoltageTerminal(Terminal):
    """A voltage, measured from signal ground."""

    unit_per_drive_v = 1.0
    drive_replaces_source = True
    sample_lead_steps = 0.5  # a capacitor's voltage is that at the step's end, and the input is that at its middle
    reading = Reading(volts=1.0)

    def rest(self, cell: Cell) -> Array:
        return cell.volts("out") - cell.volts("ref")

    def imposed(self, cell: Cell, rest: Array, channels: np.ndarray) -> Imposed:
        return Imposed({"": cell.volts("out")[:, channels]}, {})

    def imposed_without_circuit(self, rail_v: Mapping[str, float]) -> Imposed | None:
        return Imposed({"": rail_v["ref"]}, {})

    def probe(self, net: str) -> Terms:
        return {f"v({net})": 1.0, "v(ref)": -1.0}

    def drive_lines(self, net: str, drive: str, rest: float) -> list[str]:
        return [f"Vrest_{net} rest_{net} ref {rest:.6g}", f"Ein_{net} {net} rest_{net} {drive} 0 1"]

    def rest_lines(self, net: str, rest: float, wire_v: Mapping[str, float]) -> list[str]:
        return [f"Vrest_{net} {net} ref {rest:.6g}"]


class EventTerminal(VoltageTerminal):
    """Pulses. The signal is how often a second the output rises through half the supply."""

    is_linear = False
    reading = Reading(counts=True)

    def rest(self, cell: Cell) -> Array:
        return np.zeros(cell.shape)

    def imposed_without_circuit(self, rail_v: Mapping[str, float]) -> None:
        return None

    def probe(self, net: str) -> Terms:
        """The pulses themselves, from half the supply."""
        return {f"v({net})": 1.0, "v(vdd)": -0.5}


@dataclass(frozen=True)
class CurrentTerminal(Terminal):
    """A current into a net that is held at `rail`. `sign` is +1 if it flows out of the stage, and -1 if it is sunk."""

    feels_load = False

    rail: str
    sign: float

    def held_outputs(self, rail_v: Mapping[str, float]) -> dict[str, Value]:
        return {"out": rail_v[self.rail]}

    def rest(self, cell: Cell) -> Array:
        return -self.sign * cell.drawn_a("out")

    def imposed(self, cell: Cell, rest: Array, channels: np.ndarray) -> Imposed:
        return Imposed({}, {"": self.sign * rest[:, channels]})

    def imposed_without_circuit(self, rail_v: Mapping[str, float]) -> Imposed:
        return Imposed({}, {"": 0.0})

    @property
    def reading(self) -> Reading:
        return Reading(drawn=-self.sign)

    def departure(self, cell: Cell | None, row: int, wire: str, change: Array) -> Array:
        return self.sign * change

    def source_admittance(self, cell: Cell, channels: np.ndarray) -> tuple[Value, Value]:
        seen = cell.reduce("out")
        return seen.c[0, 0][:, channels], seen.g[0, 0][:, channels]

    def supply_a(self, rest: Array) -> Value:
        return rest if self.sign < 0 else 0.0  # what a stage sinks must come from the supply

    def pin(self, net: str) -> str:
        return f"from_{net}"

    def meter_lines(self, net: str, is_read: bool) -> list[str]:
        return [f"Vout_{net} {self.pin(net)} {net if is_read else self.rail} 0"]

    def probe(self, net: str) -> Terms:
        return {f"i(vout_{net})": self.sign}

    def supply_probes(self, net: str) -> list[str]:
        return list(self.probe(net)) if self.sign < 0 else []

    def drive_lines(self, net: str, drive: str, rest: float) -> list[str]:
        return [f"Gin_{net} 0 {net} {drive} 0 {self.sign * self.unit_per_drive_v:g}"]

    def rest_lines(self, net: str, rest: float, wire_v: Mapping[str, float]) -> list[str]:
        return []


@dataclass(frozen=True)
class GateTerminal(Terminal):
    """The gates of diodes, for the next stage to copy. The signal is a weighted sum of the diodes' currents."""

    is_linear = False

    diodes: Mapping[str, tuple[Fet, float]]  # by the suffix of each wire

    def rest(self, cell: Cell) -> Array:
        return np.sum([weight * cell.amps(fet.name) for fet, weight in self.diodes.values()], axis=0)

    def imposed(self, cell: Cell, rest: Array, channels: np.ndarray) -> Imposed:
        return Imposed({wire: cell.volts(f"out{wire}")[:, channels] for wire in self.diodes}, {})

    def imposed_without_circuit(self, rail_v: Mapping[str, float]) -> None:
        return None

    @property
    def reading(self) -> Reading:
        return Reading(fets={fet.name: weight for fet, weight in self.diodes.values()})

    def departure(self, cell: Cell | None, row: int, wire: str, change: Array) -> Array:
        assert cell, "only a circuit gives this port"
        fet, rest_a = self.diodes[wire][0], cell.amps(self.diodes[wire][0].name)[row]
        amps = rest_a + fet.sign * self._amps_per_unit(wire) * change
        body_v = abs(cell.volts(fet.source) - cell.volts(fet.nets[3]))[row].mean()
        tables = cell.technology.transistors((fet.kind_and_size,))
        curve = np.log(_DIODE_CURVE_A), tables.gate_voltage(_DIODE_CURVE_A[None], body_v)[0]
        moved_v, rest_v = (np.interp(np.log(np.maximum(a / fet.copies, 1e-20)), *curve) for a in (amps, rest_a))
        return fet.sign * (moved_v - rest_v)

    def volts_per_unit(self, cell: Cell, wire: str) -> Array:
        return self._amps_per_unit(wire) / cell.gm(self.diodes[wire][0].name)

    def probe(self, net: str) -> Terms:
        return {f"i(v.x{net}.vsense_{fet.name})": weight * fet.sign for fet, weight in self.diodes.values()}

    def drive_lines(self, net: str, drive: str, rest: float) -> list[str]:
        gains_s = {wire: self._amps_per_unit(wire) * self.unit_per_drive_v for wire in self.diodes}
        return [f"Gin_{net}{wire} 0 {net}{wire} {drive} 0 {gain_s:g}" for wire, gain_s in gains_s.items()]

    def rest_lines(self, net: str, rest: float, wire_v: Mapping[str, float]) -> list[str]:
        return [f"Vrest_{net}{wire} {net}{wire} 0 {volts:.6g}" for wire, volts in wire_v.items()]

    def _amps_per_unit(self, wire: str) -> float:
        """The current to push into a wire for one unit of signal, which the diodes share equally."""
        fet, weight = self.diodes[wire]
        return fet.sign / (weight * len(self.diodes))
