"""PySpice's circuit classes. They are slow to import, so import this module where a deck is written.

PySpice gives them their elements last, as its package finishes loading. A thread that imported them directly while
another was doing so could get them without any. Python makes it wait for this module instead.
"""

from PySpice.Spice.Netlist import Circuit, SubCircuit

__all__ = ["Circuit", "SubCircuit"]
