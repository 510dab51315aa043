"""`optimize`: CMA-ES over any bounded keys of a design, for accuracy or for the least power that meets limits."""

from analogfe.studies.optimization.result import Optimization
from analogfe.studies.optimization.study import optimize

__all__ = ["Optimization", "optimize"]
