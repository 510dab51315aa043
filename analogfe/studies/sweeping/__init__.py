"""`sweep`: accuracy, yield and power over a grid or a random sample, resumable, on all cores or on a cluster."""

from analogfe.studies.sweeping.result import Sweep, open_sweep
from analogfe.studies.sweeping.study import sweep

__all__ = ["Sweep", "open_sweep", "sweep"]
