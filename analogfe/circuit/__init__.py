"""What every circuit is made of, and how it is solved: devices, rails, ports and the nodal solver."""

from analogfe.circuit.devices import CASCODE, Capacitor, Device, Fet, Reference, Resistor, Size, Trim, VoltageSource, um
from analogfe.circuit.ports import CURRENT, DIODE, EVENTS, LOGARITHM, MIRROR_PAIR, NUMBER, SINK, VOLTAGE, Port, Signal
from analogfe.circuit.rails import rails
from analogfe.circuit.small_signal import Noise, Reduced
from analogfe.circuit.solver import Cell
from analogfe.circuit.values import Array, Settings, Value

__all__ = [
    "CASCODE", "CURRENT", "DIODE", "EVENTS", "LOGARITHM", "MIRROR_PAIR", "NUMBER", "SINK", "VOLTAGE", "Array",
    "Capacitor", "Cell", "Device", "Fet", "Noise", "Port", "Reduced", "Reference", "Resistor", "Settings", "Signal",
    "Size", "Trim", "Value", "VoltageSource", "rails", "um",
]  # fmt: skip
