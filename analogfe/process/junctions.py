"""The junctions between a list of transistors' diffusions and their bulks, from their tables."""

from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from analogfe.errors import ConfigError
from analogfe.process.tables import (
    DIODE_AXIS_V,
    LEAKAGE_AXIS_C,
    Axis,
    grids,
    junction_axis,
    saturation,
    thermal_voltage,
)

# Of the junction table: capacitance per area and per outer edge, then the shares of a 1 µm square's current that are
# due to its area, to an outer edge and to the gate's edge.
JUNCTION_UNITS = np.array([1e-3, 1e-9, 1e12, 1e6, 1e6])
STANDARD_DIFFUSIONS_ONLY = (
    "this process file has data for its standard diffusions only. "
    "Run `analogfe characterize` again, or leave out ad, as, pd and ps"
)
_LEAKAGE_POINTS = 256
_STRAIGHT_ABOVE_V = 0.7  # a forward current rises in a straight line from here, so that it stays finite
_SATURATED_V = 0.3
_Width = TypeVar("_Width", float, np.ndarray)


def standard_diffusion(width: _Width, diffusion: float) -> tuple[_Width, _Width]:
    """The area and perimeter of the drain and of the source that the tables are measured with."""
    return width * diffusion, width + 2 * diffusion


@dataclass(frozen=True, eq=False)
class Junctions:
    """One diffusion of each of D transistors. Voltages are shaped (D, N), and are positive in reverse bias."""

    table: Callable[[str], np.ndarray]
    measured: Container[str]  # the tables that the process has
    width_m: np.ndarray  # (D, 1)
    diffusion_m: float
    supply_v: float
    temperature_c: float

    def current_a(self, reverse_v: np.ndarray) -> np.ndarray:
        """The standard diffusion's current, which is negative in forward bias."""
        reverse_a = self._reverse_a(np.maximum(reverse_v, 0))
        return reverse_a - self._forward_a(np.maximum(-reverse_v, 0)) if (reverse_v < 0).any() else reverse_a

    def current_ratio(self, reverse_v: np.ndarray, area_m2: np.ndarray, perimeter_m: np.ndarray) -> np.ndarray:
        """Another diffusion's current over the standard one's."""
        per_m2, per_outer_m, per_gate_m = np.maximum(self._densities(reverse_v)[2:], 0)
        given, standard = (
            per_m2 * m2 + per_outer_m * self._outer_edge_m(m) + per_gate_m * self.width_m
            for m2, m in ((area_m2, perimeter_m), standard_diffusion(self.width_m, self.diffusion_m))
        )
        return given / standard

    def extra_f(self, reverse_v: np.ndarray, area_m2: np.ndarray, perimeter_m: np.ndarray) -> np.ndarray:
        """Another diffusion's capacitance less the standard one's."""
        f_per_m2, f_per_m = self._densities(reverse_v)[:2]
        standard_m2, standard_m = standard_diffusion(self.width_m, self.diffusion_m)
        longer_m = self._outer_edge_m(perimeter_m) - self._outer_edge_m(standard_m)
        return f_per_m2 * (area_m2 - standard_m2) + f_per_m * longer_m

    def _outer_edge_m(self, perimeter_m: np.ndarray) -> np.ndarray:
        return np.maximum(perimeter_m - self.width_m, 0)

    def _densities(self, reverse_v: np.ndarray) -> np.ndarray:
        """The quantities of the junction table, in SI units."""
        if "junction" not in self.measured:
            raise ConfigError(STANDARD_DIFFUSIONS_ONLY)
        axis = junction_axis(self.supply_v)
        position = np.log1p(np.clip(reverse_v, np.expm1(axis.start), np.expm1(axis.stop)))
        values = np.array([axis.spline(coefficients, position) for coefficients in self._by_size.swapaxes(0, 1)])
        return values * JUNCTION_UNITS[:, None, None]

    def _reverse_a(self, volts: np.ndarray) -> np.ndarray:
        drain = np.log1p(volts / self._thermal_v)
        position = np.fmin(drain / self._drain_axis.stop, 1) * (_LEAKAGE_POINTS - 1)
        below = position.astype(np.intp)
        amps, slope = self._leakage.take(below + _LEAKAGE_POINTS * np.arange(len(volts))[:, None], axis=1)
        return amps + slope * (position - below)

    def _forward_a(self, volts: np.ndarray) -> np.ndarray:
        held_v = np.minimum(volts, _STRAIGHT_ABOVE_V)
        growth = 1 + (volts - held_v) / self._thermal_v
        if "forward_leakage" in self.measured:
            a_per_m = np.exp(DIODE_AXIS_V.spline(self._diode, held_v))
            return growth * self.width_m * a_per_m * np.expm1(held_v / self._thermal_v)
        # An older file has reverse bias alone. A diode's slope at 0 V is Is / (n UT), which gives n.
        slight_a, saturated_a = self._reverse_a(np.ones_like(self.width_m) * [1e-4, _SATURATED_V]).T[..., None]
        ideality = np.clip(saturated_a / slight_a * 1e-4 / self._thermal_v, 1, 2)
        return growth * saturated_a * np.expm1(held_v / (ideality * self._thermal_v))

    def _at_temperature(self, name: str) -> np.ndarray:
        index, weights = LEAKAGE_AXIS_C.locate(np.array([self.temperature_c]))
        return weights[0, :, 0] @ self.table(name)[:, index[:, 0]]

    @cached_property
    def _thermal_v(self) -> float:
        return thermal_voltage(self.temperature_c)

    @cached_property
    def _drain_axis(self) -> Axis:
        return grids(self.supply_v)[0].drain

    @cached_property
    def _diode(self) -> np.ndarray:
        return self._at_temperature("forward_leakage")

    @cached_property
    def _by_size(self) -> np.ndarray:
        return self.table("junction")

    @cached_property
    def _leakage(self) -> np.ndarray:
        """Each device's reverse current, and its rise to the next, at close and even points of the drain axis."""
        coefficients = self._at_temperature("leakage")
        drain = np.linspace(0, self._drain_axis.stop, _LEAKAGE_POINTS)
        index, weights = self._drain_axis.locate(drain)
        amps = self.width_m * np.exp((coefficients[:, index] * weights[0]).sum(1)) * saturation(np.expm1(drain), 1.0)
        return np.array([amps.ravel(), np.diff(amps, append=amps[:, -1:]).ravel()])
