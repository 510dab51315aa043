"""Currents, capacitances and noise of a list of transistors, from their tables."""

from collections.abc import Callable, Container
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from analogfe.process.junctions import Junctions
from analogfe.process.strong import StrongCurrent, shrinkage, square_law_change
from analogfe.process.tables import (
    FORWARD_AXIS,
    TOP_DRIVE,
    Grid,
    Surface,
    accumulation_axis,
    body_axis,
    forward_grids,
    grids,
    saturation,
    thermal_voltage,
)

Polarity = Literal["n", "p"]
POLARITIES: tuple[Polarity, ...] = ("n", "p")
Size = tuple[str, float, float]  # a flavour's kind ("n" and "p" are the defaults), and width and length in metres

CAPACITANCE_F_PER_M2 = 1e-3  # the unit of the capacitance table, per gate area
_SATURATED_V = 0.5
_FADE = 8.0  # thermal voltages
_GATE_BY_GATE = 4  # among the capacitance table's nine
_TERMINALS = np.vstack([np.eye(3), -np.ones(3)])  # charge is conserved, so d, g and s determine b
_ALL_TERMINALS = np.kron(_TERMINALS, _TERMINALS).T


class Transistors:
    """D transistors at one corner and temperature. `Technology.transistors` makes them.

    Voltages broadcast to (D, N), and are positive for both polarities: a PMOS takes vsg, vsd and vbs.
    vds is at least 0, and vsb is tabulated down to -0.4 V.
    Outside the tables, results stay finite and keep their trend.
    """

    def __init__(
        self,
        sizes: tuple[Size, ...],
        table: Callable[[str], np.ndarray],
        measured: Container[str],
        supply_v: float,
        diffusion_m: float,
        temperature_c: float,
    ) -> None:
        self.sizes, self._table, self._has_forward = sizes, table, "forward_current" in measured
        self._has_strong, self._has_accumulation = "strong_current" in measured, "accumulation" in measured
        self.thermal_v, self._supply_v = thermal_voltage(temperature_c), supply_v
        self._fine, self._coarse = grids(supply_v)
        self._forward_fine, self._forward_coarse = forward_grids(supply_v)
        self._body = body_axis(supply_v)
        self._width_m, length_m = np.array([size[1:] for size in sizes]).T[..., None]
        self._squares, self._area_m2 = self._width_m / length_m, self._width_m * length_m
        self._reference_v = table("reference")
        self._junctions = Junctions(table, measured, self._width_m, diffusion_m, supply_v, temperature_c)
        self._surfaces: dict[str, Surface] = {}

    def current(self, vgs: ArrayLike, vds: ArrayLike, vsb: ArrayLike) -> tuple[np.ndarray, ...]:
        """Channel current in A, then gm = dI/dvgs, gds = dI/dvds and gmb = -dI/dvsb in S."""
        vgs, vds, vsb = self._broadcast(vgs, vds, vsb)
        by_body, by_forward = self._body_weights(vsb)
        reference_v, body_slope = self._reference(by_body, by_forward)
        drive = (vgs - reference_v) / self.thermal_v
        inside, by_inside, drain = np.minimum(drive, TOP_DRIVE), 1.0 * (drive <= TOP_DRIVE), self._drain(vds)
        if not self._has_strong:  # above the table its trend levels off
            faded = np.tanh((drive - inside) / _FADE)
            inside, by_inside = inside + _FADE * faded, 1 - faded**2
        gradient = self._surface("current", self._fine).gradient(inside, drain, by_body)
        if by_forward is not None:
            gradient = _added(gradient, self._forward_change(inside, drain, by_forward))
        gradient[1] = gradient[1] * by_inside
        if (drive > TOP_DRIVE).any():
            straight = by_body if by_forward is None else self._body.weights(vsb)  # it has no forward table
            change = self._strong.change(drive, drain, straight) if self._has_strong else square_law_change(drive)
            gradient = _added(gradient, change)
        level, by_drive, by_drain, by_vsb = gradient
        saturated_a, rise = self._squares * np.exp(level), saturation(vds, self.thermal_v)
        current_a = saturated_a * rise
        gm = current_a * by_drive / self.thermal_v
        gds = current_a * by_drain / (self.thermal_v + vds) + saturated_a * (1 - rise) / self.thermal_v
        return current_a, gm, np.maximum(gds, 0), gm * body_slope - current_a * by_vsb

    def capacitance(self, vgs: ArrayLike, vds: ArrayLike, vsb: ArrayLike) -> np.ndarray:
        """dQ_i/dV_j in F, shaped (D, N, 4, 4) in the order d, g, s, b, with overlaps and junctions."""
        vgs, vds, vsb = self._broadcast(vgs, vds, vsb)
        drive, lowest = self._drive(vgs, vsb), self._coarse.drive.start
        alike_v = vds * shrinkage(drive)
        farads = self._small_signal("capacitance", drive, alike_v, vsb)
        if (drive > TOP_DRIVE).any():  # the drain's junction, which is all that an off transistor has, keeps its bias
            off = np.full_like(drive, lowest)
            own, alike = (self._small_signal("capacitance", off, volts, vsb) for volts in (vds, alike_v))
            farads += own - alike
        if self._has_accumulation and (drive < lowest).any():  # below the table, only the bulk answers to the gate
            edge_v = vgs + vsb + np.maximum(lowest - drive, 0) * self.thermal_v
            farads[..., _GATE_BY_GATE] += self._gate_to_bulk(vgs + vsb) - self._gate_to_bulk(edge_v)
        farads = farads * (self._area_m2[..., None] * CAPACITANCE_F_PER_M2)
        return (farads @ _ALL_TERMINALS).reshape(*farads.shape[:2], 4, 4)

    def noise(
        self, vgs: ArrayLike, vds: ArrayLike, vsb: ArrayLike, current: tuple[np.ndarray, ...] = ()
    ) -> tuple[np.ndarray, np.ndarray]:
        """The channel's white noise, and its flicker noise at 1 Hz, in A²/Hz. `current` spares finding it again."""
        vgs, vds, vsb = self._broadcast(vgs, vds, vsb)
        drive = self._drive(vgs, vsb)
        share = shrinkage(drive)
        white, flicker = np.moveaxis(self._small_signal("noise", drive, vds * share, vsb), -1, 0)
        # The tables are relative to the current, and need its limit at vds = 0.
        current_a, _, gds, _ = current or self.current(vgs, vds, vsb)
        rise = saturation(vds * share, self.thermal_v) / share
        saturated_a = np.divide(current_a, rise, out=gds * self.thermal_v, where=rise > 0)
        return np.exp(white) * saturated_a, np.exp(flicker) * share * current_a**2 / self._area_m2

    @cached_property
    def flicker_exponent(self) -> np.ndarray:
        """Flicker noise falls as 1 / f to this power, shaped (D,)."""
        return self._table("flicker_exponent")[:, 0]

    def leakage(self, reverse_v: ArrayLike, diffusion: tuple[ArrayLike, ArrayLike] | None = None) -> np.ndarray:
        """Current in A from one diffusion to its bulk. In forward bias it is negative, and follows the diode's law.

        `diffusion` is an area in m² and a perimeter in m, as SPICE's `ad` and `pd`, if they are not the standard ones.
        """
        volts, *size = self._broadcast(reverse_v, *(diffusion or ()))
        standard_a = self._junctions.current_a(volts)
        return standard_a * self._junctions.current_ratio(volts, *size) if size else standard_a

    def extra_junction_f(self, reverse_v: ArrayLike, area_m2: ArrayLike, perimeter_m: ArrayLike) -> np.ndarray:
        """What a diffusion of this size adds between itself and the bulk, to the standard one in `capacitance`.

        It is negative for a smaller one. A perimeter below the transistor's width counts as that width.
        """
        return self._junctions.extra_f(*self._broadcast(reverse_v, area_m2, perimeter_m))

    def gate_voltage(self, current_a: ArrayLike, vsb: ArrayLike, vds: ArrayLike = _SATURATED_V) -> np.ndarray:
        """The vgs at which each device carries `current_a`; in saturation unless `vds` says otherwise."""
        current_a, vsb = self._broadcast(current_a, vsb)
        vgs = self._reference(*self._body_weights(vsb))[0]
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
        reference_v = self._reference_v @ self._body.weights(np.zeros(1))[0]
        current_a, gm, _, _ = self.current(reference_v + self._fine.drive.points * self.thermal_v, _SATURATED_V, 0)
        efficiency = np.maximum.accumulate((gm / current_a)[:, ::-1], axis=1)
        pairs = zip(efficiency, np.log(current_a[:, ::-1]), strict=True)
        return np.exp([np.interp(0.618 * rising[-1], rising, levels) for rising, levels in pairs])

    def _forward_change(self, drive: np.ndarray, drain: np.ndarray, by_forward: np.ndarray) -> list[np.ndarray]:
        """What forward body bias adds to the current's level and slopes. Below its table that levels off."""
        shortfall = np.minimum(drive - self._forward_fine.drive.start, 0) / _FADE
        faded, surface = np.tanh(shortfall), self._surface("forward_current", self._forward_fine)
        level, by_drive, by_drain, by_vsb = surface.gradient(drive + _FADE * (faded - shortfall), drain, by_forward)
        return [level, by_drive * (1 - faded**2), by_drain, by_vsb]

    def _body_weights(self, vsb: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        """The weights of the main tables, and those of the forward ones if any bulk is forward biased."""
        by_forward = FORWARD_AXIS.weights(vsb) if self._has_forward and (vsb < 0).any() else None
        return self._body.weights(vsb, by_forward), by_forward

    def _reference(self, by_body: np.ndarray, by_forward: np.ndarray | None) -> np.ndarray:
        """The reference voltage and its slope against vsb."""
        volts = np.einsum("dk,akdn->adn", self._reference_v, by_body)
        return volts if by_forward is None else volts + np.einsum("dk,akdn->adn", self._forward_v, by_forward)

    @cached_property
    def _forward_v(self) -> np.ndarray:
        return self._table("forward_reference")

    @cached_property
    def _strong(self) -> StrongCurrent:
        return StrongCurrent(self._table("current"), self._table("strong_current"), self._supply_v, self.thermal_v)

    def _gate_to_bulk(self, gate_v: np.ndarray) -> np.ndarray:
        axis = accumulation_axis(self._supply_v)
        return axis.spline(self._accumulation, np.clip(gate_v, axis.start, axis.stop))

    @cached_property
    def _accumulation(self) -> np.ndarray:
        return self._table("accumulation")

    def _drive(self, vgs: np.ndarray, vsb: np.ndarray) -> np.ndarray:
        return (vgs - self._reference(*self._body_weights(vsb))[0]) / self.thermal_v

    def _small_signal(self, name: str, drive: np.ndarray, vds: np.ndarray, vsb: np.ndarray) -> np.ndarray:
        grid = self._coarse
        drive = np.clip(drive, grid.drive.start, grid.drive.stop)
        drain = np.minimum(self._drain(vds), grid.drain.stop)
        if name == "capacitance" and self._has_forward and (vsb < 0).any():
            change = self._surface("forward_capacitance", self._forward_coarse).values(drive, drain, vsb)
            return self._surface(name, grid).values(drive, drain, np.maximum(vsb, 0)) + change
        return self._surface(name, grid).values(drive, drain, vsb)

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


def _added(gradient: list[np.ndarray], change: list[np.ndarray]) -> list[np.ndarray]:
    return [base + more for base, more in zip(gradient, change, strict=True)]
