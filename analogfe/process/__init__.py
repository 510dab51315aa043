"""Model cards, measured by ngspice into device tables that numpy evaluates."""

from analogfe.process.characterization import characterize
from analogfe.process.description import Flavour, Variation
from analogfe.process.passives import Passive
from analogfe.process.process import BUILT_IN, Process, Technology, load_process
from analogfe.process.transistors import Size, Transistors

__all__ = [
    "BUILT_IN",
    "Flavour",
    "Passive",
    "Process",
    "Size",
    "Technology",
    "Transistors",
    "Variation",
    "characterize",
    "load_process",
]
