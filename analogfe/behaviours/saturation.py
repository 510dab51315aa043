"""How an OTA's output current levels off. One family of curves serves every OTA, so they all share one step.

For an input of z times the OTA's range, which is its tail current over its gm, the output over the tail current is

    f(z) = g(scale z) / scale        g(u) = u + u³ ((|u| - centre)² - depth), with u kept within ± limit

`benchmarks/constants.py curves` fits a curve to each topology's transistors.
"""

from typing import NamedTuple

import numpy as np

from analogfe.behaviours.fastmath import clip
from analogfe.circuit import Value


class Curve(NamedTuple):
    """The four numbers of the formula above."""

    scale: Value
    limit: Value
    centre: Value
    depth: Value

    def at(self, z: Value) -> Value:
        """f(z), for numbers or arrays."""
        u = np.clip(self.scale * z, -self.limit, self.limit)
        return (u + u**3 * ((np.abs(u) - self.centre) ** 2 - self.depth)) / self.scale


class Shape(NamedTuple):
    """What a step needs of a `Curve`. The scale goes into its other coefficients, which saves two multiplications."""

    limit: Value
    centre: Value
    depth: Value


class Ota(NamedTuple):
    """One OTA's coefficients, from `discretise_ota`."""

    per_volt: Value
    unit: Value


WIDE_CURVE = Curve(0.6576, 1.0522, 0.8616, 0.3955)
WIDE_RANGE_V = 0.25  # about 10 thermal voltages, on either built-in process
PAIR_CURVE = Curve(0.3, 0.5104, -1.9105, 7.5162)  # a plain differential pair: tanh
PAIR_RANGE_V = 0.08  # 2 n U_T, with a slope factor n of about 1.5


def shape_of(curve: Curve) -> Shape:
    return Shape(curve.limit, curve.centre, curve.depth)


def saturated(shape: Shape, u: float) -> float:
    """g(u)."""
    u = clip(u, shape.limit)
    beyond = abs(u) - shape.centre
    return u + u * (u * u) * (beyond * beyond - shape.depth)


def discretise_ota(curve: Curve, range_v: Value, largest: Value) -> Ota:
    """An OTA with this input range, whose tail current gives `largest`, in whatever unit the step needs."""
    return Ota(curve.scale / range_v, largest / curve.scale)


def ota_output(c: Ota, shape: Shape, volts: float, saturates: bool) -> float:
    """An OTA's output for an input voltage."""
    u = volts * c.per_volt
    return c.unit * (saturated(shape, u) if saturates else u)
