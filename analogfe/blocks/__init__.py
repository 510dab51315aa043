"""Circuit stages. Subclass `Block` and decorate it with `register` to add your own."""

from analogfe.blocks import (  # noqa: F401
    ams,
    bandpass,
    compressor,
    inhibition,
    preamplifier,
    readout,
    rectifier,
    smoother,
)
from analogfe.blocks.base import KINDS, Block, StepLimit, Surroundings, register
from analogfe.blocks.devices import Capacitor, Device, Fet, Reference, Size, Trim, um
from analogfe.blocks.signals import CURRENT, DIODE, LOGARITHM, MIRROR_PAIR, NUMBER, SINK, VOLTAGE, Clock, Port, Signal
from analogfe.blocks.solver import Cell

__all__ = [
    "CURRENT", "DIODE", "KINDS", "LOGARITHM", "MIRROR_PAIR", "NUMBER", "SINK", "VOLTAGE", "Block", "Capacitor", "Cell",
    "Clock", "Device", "Fet", "Port", "Reference", "Signal", "Size", "StepLimit", "Surroundings", "Trim",
    "register", "um",
]  # fmt: skip
