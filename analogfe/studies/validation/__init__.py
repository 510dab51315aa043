"""`validate`: the model beside ngspice, block by block and as a chain.

Power, response, noise, speech and dies are checked from ports and device lists, so every circuit gets them. A block
adds checks of its own with `block_checks.register` and `response_figures.register`.
"""

from analogfe.studies.validation import ams  # noqa: F401  (registers its checks)
from analogfe.studies.validation.checks import LIMITS, Check, Job, Overlay, Place
from analogfe.studies.validation.comparison import Response, SpiceComparison, Traces
from analogfe.studies.validation.result import Validation
from analogfe.studies.validation.stages import block_checks, response_figures
from analogfe.studies.validation.study import validate

__all__ = [
    "LIMITS",
    "Check",
    "Job",
    "Overlay",
    "Place",
    "Response",
    "SpiceComparison",
    "Traces",
    "Validation",
    "block_checks",
    "response_figures",
    "validate",
]  # fmt: skip
