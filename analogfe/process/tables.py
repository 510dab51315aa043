"""The grids that devices are measured on, and interpolation between their points.

Bias is normalised so that a table changes little with size, corner and temperature:

- drive = (vgs - Vref) / UT, where Vref(vsb) is the gate voltage of a diode that carries `REFERENCE_A` per square;
- drain = ln(1 + vds / UT);
- body = ln(0.7 V + vsb), scaled to -1..1.

Tables hold cubic B-spline coefficients along drive and drain, and polynomial coefficients along body.
Where the bulk is forward biased (vsb < 0) they carry on in a straight line, which the `forward` tables correct.
Above `TOP_DRIVE`, the `strong_current` table adds what the rest of the supply's range does to the current.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from analogfe.parallel import one_blas_thread

TEMPERATURES_C = (-20.0, 27.0, 85.0)
REFERENCE_A = 1e-9
TOP_DRIVE = 33.0
ZERO_C_K = 273.15
_BODY_OFFSET_V = 0.7
_DEEPEST_FORWARD_V = 0.5  # from here, the effect of forward body bias levels off
_LEVELLING_V = 0.1
_POINTS_IN_CACHE = 256
# Rows: the four B-splines of a cell. Columns: powers of the position in it.
_B_SPLINES = np.array([[1, -3, 3, -1], [4, 0, -6, 3], [1, 3, 3, -3], [0, 0, 0, 1]]) / 6


def thermal_voltage(temperature_c: float) -> float:
    """kT/q in volts."""
    return 8.617333262e-5 * (temperature_c + ZERO_C_K)


def saturation(vds: np.ndarray, thermal_v: float) -> np.ndarray:
    """The textbook rise of current from vds = 0. Tables are divided by it, so that their logarithm is smooth."""
    return -np.expm1(-vds / thermal_v)


class Axis(NamedTuple):
    """Evenly spaced points of a spline."""

    start: float
    stop: float
    size: int

    @property
    def points(self) -> np.ndarray:
        return np.linspace(self.start, self.stop, self.size)

    @property
    def step(self) -> float:
        return (self.stop - self.start) / (self.size - 1)

    def fit(self) -> np.ndarray:
        """The matrix that turns values at the points into coefficients of the not-a-knot spline through them."""
        system = np.zeros((self.size + 2, self.size + 2))
        for row in range(self.size):
            system[row, row : row + 3] = _B_SPLINES[:3, 0]
        system[-2, :5] = system[-1, -5:] = 1, -4, 6, -4, 1
        return np.linalg.inv(system)[:, : self.size]

    def locate(self, value: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Indices (4, P) of coefficients, and their weights (2, 4, P) for value and slope; straight past the ends."""
        position = (value - self.start) / self.step
        inside = np.fmin(np.fmax(position, 0), self.size - 1)
        cell = np.minimum(inside.astype(np.intp), self.size - 2)
        powers = _powers(inside - cell, 4)
        powers[0] += powers[1] * (position - inside)
        powers[1] /= self.step
        return cell + np.arange(4)[:, None], _B_SPLINES @ powers

    def spline(self, coefficients: np.ndarray, position: np.ndarray) -> np.ndarray:
        """Each of D splines at its own N positions."""
        index, weights = self.locate(position.ravel())
        devices = np.arange(len(position)).repeat(position.shape[1])
        return (coefficients[devices, index] * weights[0]).sum(0).reshape(position.shape)


class StrongAxis(Axis):
    """ln(drive / `TOP_DRIVE`) over `strong_span`, from 0 to 1. A table along it holds the change from 0."""


def strong_span(supply_v: float, thermal_v: float) -> float:
    """The end of `StrongAxis` is a little over the supply, since a native transistor's reference is below 0 V."""
    return float(np.log(max(supply_v + 0.2, 1.5) / thermal_v / TOP_DRIVE))


def _powers(value: np.ndarray, count: int) -> np.ndarray:
    """Powers 0..count-1 of `value` and their derivatives, shaped (2, count, *value.shape)."""
    powers = np.empty((2, count, *value.shape))
    powers[0, 0], powers[1, 0] = 1, 0
    for n in range(1, count):
        np.multiply(powers[0, n - 1], value, out=powers[0, n])
        np.multiply(powers[0, n - 1], n, out=powers[1, n])
    return powers


# Junctions leak in several ways, each with its own trend, so three temperatures do not describe them.
LEAKAGE_AXIS_C = Axis(TEMPERATURES_C[0], TEMPERATURES_C[-1], 11)
DIODE_AXIS_V = Axis(0.005, 0.555, 12)  # a junction's forward bias


def junction_axis(supply_v: float) -> Axis:
    """ln(1 + a junction's reverse bias in volts)."""
    return Axis(float(np.log1p(-_DEEPEST_FORWARD_V)), float(np.log1p(supply_v)), 10)


def accumulation_axis(supply_v: float) -> Axis:
    """A gate's voltage above its bulk, from accumulation to depletion, while the transistor is far off."""
    return Axis(-supply_v, supply_v, 57)


def _forward_v(vsb: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The negative part of vsb, levelled off, and its slope."""
    inside_v = np.clip(vsb, -_DEEPEST_FORWARD_V, 0)
    excess = np.tanh((np.minimum(vsb, 0) - inside_v) / _LEVELLING_V)
    return inside_v + _LEVELLING_V * excess, (vsb < 0) * (1 - excess * excess)


class ForwardAxis(NamedTuple):
    """Body biases of 0 and below. A table along it holds each one's change from the first.

    The change is a polynomial that starts at `lowest_power`: 2 leaves the slope at vsb = 0 to the main table.
    """

    lowest_power: int
    size: int = 3

    @property
    def volts(self) -> np.ndarray:
        return np.linspace(0, -0.4, self.size)

    def fit(self) -> np.ndarray:
        return np.eye(self.size) - np.eye(self.size)[0]

    def weights(self, vsb: np.ndarray) -> np.ndarray:
        """Weights (2, size, ...) for the change and for its slope per volt."""
        volts, slope = _forward_v(vsb)
        exponents = self.lowest_power + np.arange(self.size - 1)
        by_power = np.linalg.inv(self.volts[1:, None] ** exponents)
        weights = np.zeros((2, self.size, *vsb.shape))
        weights[:, 1:] = np.einsum("ap...,pk->ak...", _powers(volts, exponents[-1] + 1)[:, exponents], by_power)
        weights[1] *= slope
        return weights


FORWARD_AXIS = ForwardAxis(lowest_power=2)


class BodyAxis(NamedTuple):
    """Chebyshev points of a polynomial in the logarithm of the body bias."""

    top_v: float
    size: int

    @property
    def _span(self) -> float:
        return float(np.log1p(self.top_v / _BODY_OFFSET_V))

    @property
    def _points(self) -> np.ndarray:
        return -np.cos(np.linspace(0, np.pi, self.size))

    @property
    def volts(self) -> np.ndarray:
        return _BODY_OFFSET_V * np.expm1((self._points + 1) / 2 * self._span)

    def fit(self) -> np.ndarray:
        return np.linalg.inv(np.vander(self._points, increasing=True))

    def weights(self, vsb: np.ndarray, forward: np.ndarray | None = None) -> np.ndarray:
        """Weights (2, size, ...) for the value and for its slope per volt. Past the top the value levels off.

        `forward` are the weights of a table along `FORWARD_AXIS` that will be added. It holds the whole change at
        its points, so the straight line's share there is taken off.
        """
        shifted_v = np.maximum(vsb, 0) + _BODY_OFFSET_V
        position = np.log(shifted_v / _BODY_OFFSET_V) * (2 / self._span) - 1
        inside = np.minimum(position, 1)
        excess = np.tanh(2 * (position - inside))
        weights = _powers(inside + excess / 2, self.size)
        weights[1] *= (1 - excess * excess) * (2 / self._span) / shifted_v
        if (vsb < 0).any():
            line = np.array(_forward_v(vsb))
            if forward is not None:
                line -= np.einsum("ak...,k->a...", forward, FORWARD_AXIS.volts)
            weights[0] += weights[1] * line[0]
            weights[1] *= np.where(vsb < 0, line[1], 1)
        return weights


class Grid(NamedTuple):
    """The bias points of one table."""

    drive: Axis
    drain: Axis
    body: BodyAxis | ForwardAxis

    def fit(self, values: np.ndarray) -> np.ndarray:
        """Turn values on (..., body, drive, drain) into coefficients."""
        return np.einsum("ab,...bij->...aij", self.body.fit(), self.drive.fit() @ values @ self.drain.fit().T)

    def thinned(self, drives: int, drains: int) -> "Grid":
        """The same ranges with fewer points."""
        return Grid(self.drive._replace(size=drives), self.drain._replace(size=drains), self.body)


def grids(supply_v: float) -> tuple[Grid, Grid]:
    """The fine grid of currents, and the coarse one of capacitance and noise."""
    drain = 0.02, float(np.log1p(supply_v / thermal_voltage(27.0)))
    fine = Grid(Axis(-19.5, TOP_DRIVE, 36), Axis(*drain, 40), body_axis(supply_v))
    coarse = Grid(Axis(-12.0, TOP_DRIVE, 19), Axis(*drain, 16), body_axis(supply_v)._replace(size=3))
    return fine, coarse


def forward_grids(supply_v: float) -> tuple[Grid, Grid]:
    """The grids of the changes that forward body bias makes to currents, and to capacitances."""
    fine, coarse = grids(supply_v)  # the coarse one starts higher, where the junctions' current does not swamp it
    currents = Grid(coarse.drive._replace(size=31), fine.drain, FORWARD_AXIS)
    return currents, coarse.thinned(10, 6)._replace(body=ForwardAxis(lowest_power=1))  # BSIM3's have a kink at 0 V


def strong_grid(supply_v: float) -> Grid:
    """The grid of the change in current above `TOP_DRIVE`."""
    return grids(supply_v)[0]._replace(drive=StrongAxis(0.0, 1.0, 10))


def body_axis(supply_v: float) -> BodyAxis:
    """The body biases of currents and of the reference voltage."""
    return BodyAxis(0.8 * supply_v, 4)


@dataclass(frozen=True, eq=False)
class Table:
    """One quantity for every corner, temperature, flavour, width and length, as mixes of a few shared shapes."""

    widths_m: np.ndarray
    lengths_m: np.ndarray
    mixes: np.ndarray  # (corner, temperature, flavour, width, length, shape), for one flavour or for "n" and "p"
    shapes: np.ndarray  # (shape, *coefficients)

    @classmethod
    def compress(cls, widths_m: np.ndarray, lengths_m: np.ndarray, values: np.ndarray, tolerance: float) -> "Table":
        """Take the worst-described device as a new shape until every value is within `tolerance`."""
        residual = values.reshape(np.prod(values.shape[:5]), -1).copy()
        mixes: list[np.ndarray] = []
        shapes: list[np.ndarray] = []
        while not shapes or max(residual.max(), -residual.min()) > tolerance:
            worst = residual[np.einsum("ij,ij->i", residual, residual).argmax()]
            shape = residual.T @ (residual @ worst)  # a power iteration makes it suit the others too
            shapes.append(shape / np.linalg.norm(shape) if shape.any() else np.ones_like(shape))
            mixes.append(residual @ shapes[-1])
            residual -= np.outer(mixes[-1], shapes[-1])
        by_device = np.array(mixes, "f4").T.reshape(*values.shape[:5], -1)
        return cls(widths_m, lengths_m, by_device, np.array(shapes, "f4").reshape(-1, *values.shape[5:]))

    @one_blas_thread()
    def select(self, corner: int, temperature_c: float, sizes: Sequence[tuple[str, float, float]]) -> np.ndarray:
        """Coefficients (D, ...) of the given devices."""
        # Thresholds go as T and the logarithm of leakage as 1/T, so interpolate with 1/T, 1 and T.
        terms = ((np.array([*TEMPERATURES_C, temperature_c]) + ZERO_C_K) / 300) ** np.array([[-1], [0], [1]])
        mixes = np.tensordot(np.linalg.solve(terms[:, :3], terms[:, 3]), self.mixes[corner], 1)
        kinds, widths_m, lengths_m = zip(*sizes, strict=True)
        mixes = mixes[["np".index(kind) if len(mixes) > 1 else 0 for kind in kinds]]
        across, along = _size_weights(self.widths_m, widths_m), _size_weights(self.lengths_m, lengths_m)
        return np.tensordot(np.einsum("dwlr,wd,ld->dr", mixes, across, along), self.shapes, 1)


# Files of formats 1 and 2 have the first of these alone.
MAIN_TABLES = ("reference", "current", "leakage", "capacitance", "noise", "flicker_exponent")
LATER_TABLES = (
    "forward_reference",
    "forward_current",
    "forward_capacitance",
    "forward_leakage",
    "junction",
    "strong_current",
    "accumulation",
)


def table_key(name: str, kind: str | None) -> str:
    """What a process calls a table of one flavour's own, or for None, the one that the default devices share."""
    return name if kind is None else f"{kind}:{name}"


def _size_weights(measured_m: np.ndarray, wanted_m: Sequence[float]) -> np.ndarray:
    """Interpolate linearly in 1/size, as BSIM's own parameters do within a bin."""
    return np.array([np.interp(-1 / np.array(wanted_m), -1 / measured_m, row) for row in np.eye(len(measured_m))])


class Surface:
    """The splines of D devices, laid out so that one gather serves every point."""

    def __init__(self, grid: Grid, coefficients: np.ndarray) -> None:
        """`coefficients` is shaped (device, quantity, body, drive, drain)."""
        self.grid, self._coefficients = grid, coefficients
        # Once glibc has freed a large block it keeps smaller ones, which spares each evaluation 1,000 page faults.
        np.empty(1 << 21)
        self._starts = np.arange(len(coefficients)) * coefficients[0, 0, 0].size

    @cached_property
    def _planes(self) -> np.ndarray:
        """The first quantity as (body, knot)."""
        return self._coefficients[:, 0].swapaxes(0, 1).reshape(self.grid.body.size, -1)

    @cached_property
    def _knots(self) -> np.ndarray:
        """(knot, body × quantity): with many quantities, copying a knot's together beats gathering each."""
        return self._coefficients.transpose(0, 3, 4, 2, 1).copy().reshape(-1, self._coefficients[0, ..., 0, 0].size)

    def _locate(self, drive: np.ndarray, drain: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        rows, by_drive = self.grid.drive.locate(drive.ravel())
        columns, by_drain = self.grid.drain.locate(drain.ravel())
        rows = rows * (self.grid.drain.size + 2) + self._starts.repeat(drive.shape[1])
        return rows[:, None] + columns, by_drive, by_drain

    def values(self, drive: np.ndarray, drain: np.ndarray, vsb: np.ndarray) -> np.ndarray:
        """Every quantity, shaped (D, N, quantity)."""
        index, by_drive, by_drain = self._locate(drive, drain)
        index, by_knot = index.reshape(16, -1).T, (by_drive[0][:, None] * by_drain[0]).reshape(16, 1, -1).T.copy()
        parts = (slice(start, start + _POINTS_IN_CACHE) for start in range(0, drive.size, _POINTS_IN_CACHE))
        planes = np.concatenate([by_knot[part] @ self._knots.take(index[part], axis=0) for part in parts])
        by_body = self.grid.body.weights(vsb.ravel())[0].T[:, None]
        return (by_body @ planes.reshape(drive.size, self.grid.body.size, -1)).reshape(*drive.shape, -1)

    def gradient(self, drive: np.ndarray, drain: np.ndarray, by_body: np.ndarray) -> list[np.ndarray]:
        """The first quantity and its slopes along drive, drain and vsb, each shaped (D, N)."""
        index, by_drive, by_drain = self._locate(drive, drain)
        by_body = by_body.reshape(2, self.grid.body.size, -1)
        lines = np.array([np.einsum("ijp,ajp->aip", plane.take(index), by_drain) for plane in self._planes])
        level = np.einsum("kaip,ip->akp", lines, by_drive[0])
        along_drive = np.einsum("kip,ip->kp", lines[:, 0], by_drive[1])
        pairs = (level[0], 0), (along_drive, 0), (level[1], 0), (level[0], 1)
        return [np.einsum("kp,kp->p", terms, by_body[order]).reshape(drive.shape) for terms, order in pairs]
