"""What flows between stages: the kind of connection, and its channels and rate."""

from collections.abc import Mapping
from dataclasses import dataclass

from analogfe.circuit.devices import Fet
from analogfe.circuit.terminals import CurrentTerminal, EventTerminal, GateTerminal, Terminal, VoltageTerminal
from analogfe.circuit.values import Array


@dataclass(frozen=True)
class Port:
    """A kind of connection.

    `wires` are the suffixes of its nets. A current port's wire is held at the rail `held_at` by whatever it feeds,
    and `sign` is +1 if the signal flows out of the block that gives it. A `rectified` signal has harmonics far above
    the sample rate, so it is read as its mean over each sample.
    """

    name: str
    unit: str
    wires: tuple[str, ...] = ("",)
    held_at: str = ""
    sign: float = 1.0
    rectified: bool = False

    def terminal(self, diodes: Mapping[str, tuple[Fet, float]]) -> Terminal:
        """How a stage with this output is solved, driven and probed. `diodes` has the one on each wire, if any."""
        if self.held_at:
            return CurrentTerminal(self.held_at, self.sign)
        if self.unit == "Hz":
            return EventTerminal()
        if self.unit == "V" and not diodes:
            return VoltageTerminal()
        return GateTerminal(diodes)


VOLTAGE = Port("a voltage", "V")
CURRENT = Port("a current", "A", held_at="mid")
SINK = Port("a sunk current", "A", held_at="ref", sign=-1.0)
MIRROR_PAIR = Port("a differential current on two mirror gates", "A", wires=("_p", "_n"))
DIODE = Port("a current on a diode's gate", "A", rectified=True)
EVENTS = Port("a rate of events", "Hz", rectified=True)
NUMBER = Port("a number", "", wires=())
LOGARITHM = Port("a logarithm", "", wires=())


@dataclass(frozen=True, eq=False)
class Signal:
    """A block's output: one frequency per channel, and the sample rate before any oversampling.

    A block that fans out gives `parents`, the input channel of each output. One that decimates reads every
    `decimation`-th input sample or, if it `averages`, the mean of that many.
    """

    port: Port
    frequency_hz: Array
    rate_hz: float
    parents: tuple[int, ...] | None = None
    decimation: int = 1
    averages: bool = False

    @property
    def channels(self) -> int:
        return len(self.frequency_hz)
