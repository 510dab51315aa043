"""Compiles a design's steps into kernels, and runs them."""

from analogfe.engine.batch import Batch, batches_by_length
from analogfe.engine.simulator import DEVICES, Simulator, target_for

__all__ = ["DEVICES", "Batch", "Simulator", "batches_by_length", "target_for"]
