"""Circuits. Each is a list of devices, and a way to read a behaviour's figures off their operating point.

The names of devices seed a die's mismatch, so renaming one changes every die.
"""

from analogfe.topologies.base import Surroundings, Topology

__all__ = ["Surroundings", "Topology"]
