"""The stages that design files name. Subclass `Block` and decorate it with `register` to add your own."""

from analogfe.behaviours import Behaviour, Clock, StepLimit
from analogfe.blocks import ams, ams_ideal, nraf, preamplifier, readout, subcircuit  # noqa: F401  (to register)
from analogfe.blocks.base import KINDS, BaseBlock, Block, Parts, Placement, register
from analogfe.circuit import (
    CURRENT,
    DIODE,
    EVENTS,
    LOGARITHM,
    MIRROR_PAIR,
    NUMBER,
    SINK,
    VOLTAGE,
    Capacitor,
    Cell,
    Device,
    Fet,
    Noise,
    Port,
    Reference,
    Resistor,
    Signal,
    Size,
    Trim,
    VoltageSource,
    um,
)
from analogfe.topologies import Surroundings, Topology

__all__ = [
    "CURRENT", "DIODE", "EVENTS", "KINDS", "LOGARITHM", "MIRROR_PAIR", "NUMBER", "SINK", "VOLTAGE", "BaseBlock",
    "Behaviour", "Block", "Capacitor", "Cell", "Clock", "Device", "Fet", "Noise", "Parts", "Placement", "Port",
    "Reference", "Resistor", "Signal", "Size", "StepLimit", "Surroundings", "Topology", "Trim", "VoltageSource",
    "register", "um",
]  # fmt: skip
