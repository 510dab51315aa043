"""How an OTA's output current levels off.

For an input of z times the OTA's range, which is its tail current over its gm, the output over the tail current is

    a plain pair:  f(z) = tanh(z)
    a wide OTA:    f(z) = g(scale z) / scale,  g(u) = u + u³ ((|u| - centre)² - depth), with u kept within ± limit

A mismatched pair rests with an `imbalance` f0 between its two sides. Measured from there, and with the gm that it has
there, its curve is tanh(z) / (1 + f0 tanh(z)). A wide OTA's curve is straight there, so an imbalance does nothing.

The polynomial is fitted to the wide OTA's transistors by `benchmarks/constants.py curves`.
"""

from typing import NamedTuple

import numpy as np

from analogfe.behaviours.fastmath import clip, tanh
from analogfe.circuit import Value

WIDE_SCALE, WIDE_LIMIT, WIDE_CENTRE, WIDE_DEPTH = 0.6576, 1.0522, 0.8616, 0.3955


class Curve(NamedTuple):
    """One of the two curves, with the range that OTAs of its kind have on the built-in processes."""

    is_wide: bool
    usual_range_v: float

    @property
    def scale(self) -> float:
        """What `saturated` has on its input and output. A step folds it into its coefficients."""
        return WIDE_SCALE if self.is_wide else 1.0

    def at(self, z: Value, imbalance: Value = 0.0) -> Value:
        """f(z), for numbers or arrays."""
        if self.is_wide:
            return wide_curve(z, WIDE_LIMIT, WIDE_CENTRE, WIDE_DEPTH)
        return np.tanh(z) / (1 + imbalance * np.tanh(z))


PAIR = Curve(is_wide=False, usual_range_v=0.08)  # 2 n U_T, with a slope factor n of about 1.5
WIDE = Curve(is_wide=True, usual_range_v=0.25)  # a diode under each input and the bump branch triple that


class Ota(NamedTuple):
    """One OTA's coefficients, from `discretise_ota`."""

    saturates: bool
    is_wide: bool
    per_volt: Value
    unit: Value


def wide_curve(z: Value, limit: float, centre: float, depth: float) -> Value:
    """The wide OTA's f(z)."""
    u = np.clip(WIDE_SCALE * z, -limit, limit)
    return (u + u**3 * ((np.abs(u) - centre) ** 2 - depth)) / WIDE_SCALE


def saturated(is_wide: bool, u: float, imbalance: float) -> float:
    """scale × f(u / scale), for a step."""
    if not is_wide:
        balanced = tanh(u)
        return balanced / (1.0 + imbalance * balanced)
    u = clip(u, WIDE_LIMIT)
    beyond = abs(u) - WIDE_CENTRE
    return u + u * (u * u) * (beyond * beyond - WIDE_DEPTH)


def discretise_ota(curve: Curve, saturates: bool, range_v: Value, largest: Value) -> Ota:
    """An OTA with this input range, whose tail current gives `largest`, in whatever unit the step needs."""
    return Ota(saturates, curve.is_wide, curve.scale / range_v, largest / curve.scale)


def ota_output(c: Ota, volts: float) -> float:
    """An OTA's output for an input voltage."""
    u = volts * c.per_volt
    return c.unit * (saturated(c.is_wide, u, 0.0) if c.saturates else u)
