"""Compiles a design's steps into kernels, and runs them."""

from analogfe.engine.simulator import DEVICES, Simulator, target_for

__all__ = ["DEVICES", "Simulator", "target_for"]
