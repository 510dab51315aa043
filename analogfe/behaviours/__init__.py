"""What stages do to a signal, whichever circuit does it.

Each module states one behaviour's equations, names the figures in them, and gives a fast step. The tests integrate
every behaviour's `equations` and compare its step with the result.
"""

from analogfe.behaviours.base import Behaviour, StepLimit
from analogfe.behaviours.clock import Clock

__all__ = ["Behaviour", "Clock", "StepLimit"]
