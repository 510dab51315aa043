"""Compiles a design's steps into kernels, and runs them."""

from analogfe.engine.simulator import DEVICES, Batch, Simulator, target_for

__all__ = ["DEVICES", "Batch", "Simulator", "target_for"]
