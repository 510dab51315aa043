"""The types of parameters, and of figures that differ between dies and channels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

Array = NDArray[np.float64]
Value = Any  # a number, or an array that broadcasts to (dies, channels)


class Settings(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    """A validated, immutable table of a design file."""
