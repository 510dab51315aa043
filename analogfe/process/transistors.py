"""Currents, capacitances and noise of a list of transistors, from their tables."""

from collections.abc import Callable
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from analogfe.process.tables import LEAKAGE_AXIS_C, Grid, Surface, grids, saturation, thermal_voltage

Polarity = Literal["n", "p"]
POLARITIES: tuple[Polarity, ...] = ("n", "p")
Size = tuple[str, float, float]  # a flavour's kind ("n" and "p" are the defaults), and width and length in metres

CAPACITANCE_F_PER_M2 = 1e-3  # the unit of the capacitance table, per gate area
_SATURATED_V = 0.5
_FADE = 8.0  # thermal voltages
_TERMINALS = np.vstack([np.eye(3), -np.ones(3)])  # charge is conserved, so d, g and s determine b
_ALL_TERMINALS = np.kron(_TERMINALS, _TERMINALS).T
_LEAKAGE_POINTS = 256


class Transistors:
    """D transistors at one corner and temperature. `Technology.transistors` makes them.

    Voltages broadcast to (D, N), and are positive for both polarities: a PMOS takes vsg, vsd and vbs.
    vds and vsb are at least 0. Outside the tables, results stay finite and keep their trend.
    """

    def __init__(
        self, sizes: tuple[Size, ...], table: Callable[[str], np.ndarray], supply_v: float, temperature_c: float
    ) -> None:
        self.sizes, self._table, self._temperature_c = sizes, table, temperature_c
        self.thermal_v = thermal_voltage(temperature_c)
        self._fine, self._coarse = grids(supply_v)
        self._width_m, length_m = np.array([size[1:] for size in sizes]).T[..., None]
        self._squares, self._area_m2 = self._width_m / length_m, self._width_m * length_m
        self._reference_v = table("reference")
        self._surfaces: dict[str, Surface] = {}

    def current(self, vgs: ArrayLike, vds: ArrayLike, vsb: ArrayLike) -> tuple[np.ndarray, ...]:
        """Channel current in A, then gm = dI/dvgs, gds = dI/dvds and gmb = -dI/dvsb in S."""
        vgs, vds, vsb = self._broadcast(vgs, vds, vsb)
        by_body = self._fine.body.weights(vsb)
        reference_v, body_slope = np.einsum("dk,akdn->adn", self._reference_v, by_body)
        drive = (vgs - reference_v) / self.thermal_v
        # Above the table its trend levels off, and a square law takes over.
        excess = np.maximum(drive - self._fine.drive.stop, 0) / _FADE
        faded, growth = np.tanh(excess), 1 + (excess / 3) ** 2
        drive += _FADE * (faded - excess)
        surface = self._surface("current", self._fine)
        level, by_drive, by_drain, by_vsb = surface.gradient(drive, self._drain(vds), by_body)
        saturated_a, rise = self._squares * np.exp(level) * growth, saturation(vds, self.thermal_v)
        current_a = saturated_a * rise
        gm = current_a * (by_drive * (1 - faded**2) + 2 * excess / (9 * _FADE * growth)) / self.thermal_v
        gds = current_a * by_drain / (self.thermal_v + vds) + saturated_a * (1 - rise) / self.thermal_v
        return current_a, gm, np.maximum(gds, 0), gm * body_slope - current_a * by_vsb

    def capacitance(self, vgs: ArrayLike, vds: ArrayLike, vsb: ArrayLike) -> np.ndarray:
        """dQ_i/dV_j in F, shaped (D, N, 4, 4) in the order d, g, s, b, with overlaps and junctions."""
        farads = self._small_signal("capacitance", vgs, vds, vsb) * (self._area_m2[..., None] * CAPACITANCE_F_PER_M2)
        return (farads @ _ALL_TERMINALS).reshape(*farads.shape[:2], 4, 4)

    def noise(
        self, vgs: ArrayLike, vds: ArrayLike, vsb: ArrayLike, current: tuple[np.ndarray, ...] = ()
    ) -> tuple[np.ndarray, np.ndarray]:
        """The channel's white noise, and its flicker noise at 1 Hz, in A²/Hz. `current` spares finding it again."""
        white, flicker = np.moveaxis(self._small_signal("noise", vgs, vds, vsb), -1, 0)
        # The tables are relative to the current, and need its limit at vds = 0.
        current_a, _, gds, _ = current or self.current(vgs, vds, vsb)
        rise = saturation(np.asarray(vds), self.thermal_v)
        saturated_a = np.divide(current_a, rise, out=gds * self.thermal_v, where=rise > 0)
        return np.exp(white) * saturated_a, np.exp(flicker) * current_a**2 / self._area_m2

    @cached_property
    def flicker_exponent(self) -> np.ndarray:
        """Flicker noise falls as 1 / f to this power, shaped (D,)."""
        return self._table("flicker_exponent")[:, 0]

    def leakage(self, reverse_v: ArrayLike) -> np.ndarray:
        """Current in A from one diffusion to its bulk. Forward bias is not modelled: it mirrors reverse bias."""
        (volts,) = self._broadcast(reverse_v)
        position = np.fmin(self._drain(np.abs(volts)) / self._fine.drain.stop, 1) * (_LEAKAGE_POINTS - 1)
        below = position.astype(np.intp)
        amps, slope = self._leakage.take(below + _LEAKAGE_POINTS * np.arange(len(volts))[:, None], axis=1)
        return np.sign(volts) * (amps + slope * (position - below))

    def gate_voltage(self, current_a: ArrayLike, vsb: ArrayLike, vds: ArrayLike = _SATURATED_V) -> np.ndarray:
        """The vgs at which each device carries `current_a`; in saturation unless `vds` says otherwise."""
        current_a, vsb = self._broadcast(current_a, vsb)
        vgs = np.einsum("dk,kdn->dn", self._reference_v, self._fine.body.weights(vsb)[0])
        for _ in range(30):  # ln I is concave in vgs, so Newton's method cannot diverge
            present_a, gm, _, _ = self.current(vgs, vds, vsb)
            step_v = np.log(current_a / present_a) * present_a / gm
            vgs = vgs + step_v
            if np.abs(step_v).max() < 1e-6:
                break
        return vgs

    @cached_property
    def specific_current_a(self) -> np.ndarray:
        """Where gm/Id has fallen to 0.618 of its peak (EKV's inversion coefficient of 1), shaped (D,)."""
        reference_v = self._reference_v @ self._fine.body.weights(np.zeros(1))[0]
        current_a, gm, _, _ = self.current(reference_v + self._fine.drive.points * self.thermal_v, _SATURATED_V, 0)
        efficiency = np.maximum.accumulate((gm / current_a)[:, ::-1], axis=1)
        pairs = zip(efficiency, np.log(current_a[:, ::-1]), strict=True)
        return np.exp([np.interp(0.618 * rising[-1], rising, levels) for rising, levels in pairs])

    @cached_property
    def _leakage(self) -> np.ndarray:
        """Each device's junction current, and its rise to the next, at close and even points of the drain axis."""
        index, weights = LEAKAGE_AXIS_C.locate(np.array([self._temperature_c]))
        coefficients = weights[0, :, 0] @ self._table("leakage")[:, index[:, 0]]
        drain = np.linspace(0, self._fine.drain.stop, _LEAKAGE_POINTS)
        index, weights = self._fine.drain.locate(drain)
        amps = self._width_m * np.exp((coefficients[:, index] * weights[0]).sum(1)) * saturation(np.expm1(drain), 1.0)
        return np.array([amps.ravel(), np.diff(amps, append=amps[:, -1:]).ravel()])

    def _small_signal(self, name: str, *volts: ArrayLike) -> np.ndarray:
        vgs, vds, vsb = self._broadcast(*volts)
        grid = self._coarse
        reference_v = np.einsum("dk,kdn->dn", self._reference_v, self._fine.body.weights(vsb)[0])
        drive = np.clip((vgs - reference_v) / self.thermal_v, grid.drive.start, grid.drive.stop)
        return self._surface(name, grid).values(drive, np.minimum(self._drain(vds), grid.drain.stop), vsb)

    def _surface(self, name: str, grid: Grid) -> Surface:
        if name not in self._surfaces:
            self._surfaces[name] = Surface(grid, self._table(name))
        return self._surfaces[name]

    def _drain(self, vds: np.ndarray) -> np.ndarray:
        return np.log1p(vds / self.thermal_v)

    def _broadcast(self, *values: ArrayLike) -> tuple[np.ndarray, ...]:
        arrays = tuple(np.asarray(value, float) for value in values)
        shape = np.broadcast(*arrays, self._squares).shape
        return tuple(array if array.shape == shape else np.broadcast_to(array, shape) for array in arrays)
