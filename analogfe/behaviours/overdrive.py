"""The steps that a loud design needs. The bounds are those that keep `benchmarks/step_range.py` within tolerance."""

import numpy as np

from analogfe.behaviours.base import LEAST_STEPS_PER_CYCLE, StepLimit
from analogfe.behaviours.saturation import Curve
from analogfe.circuit import Signal, Value
from analogfe.errors import ConfigError
from analogfe.units import render

_QUIETER = "lower level, nominal_level, sensitivity or the preamplifier's gain"
_MOST_WIDE_OVERDRIVE = 5.8  # a filter whose OTAs all slew can be chaotic
_MOST_PAIR_OVERDRIVE = 2.0  # a tanh has no straight part, so it gets there sooner


def switching_limit(part: str, sharpness: Value, fastest_hz: Value, signal: Signal) -> StepLimit:
    """The limit of a part that a loud input switches `sharpness` times faster than the usual steps resolve."""
    usual_hz = np.maximum(signal.rate_hz, LEAST_STEPS_PER_CYCLE * fastest_hz)
    return StepLimit(part, _QUIETER, 1 / (sharpness * usual_hz))


def overdrive_limit(curve: Curve, input_rms_v: float, quiet_v: float, fastest_hz: Value, signal: Signal) -> StepLimit:
    """Above `quiet_v` an input switches an OTA within a step, and every channel hears harmonics of the whole band."""
    overdrive = input_rms_v / quiet_v
    most = _MOST_WIDE_OVERDRIVE if curve.is_wide else _MOST_PAIR_OVERDRIVE
    if overdrive > most:
        raise ConfigError(
            f"at {render(input_rms_v, 'V')} rms, over {render(most * quiet_v, 'V')}, its input "
            f"overdrives it so far that ever shorter steps do not agree; {_QUIETER}"
        )
    return switching_limit("the switching of its overdriven OTAs", overdrive**2, fastest_hz, signal)
