"""Fit the engine's transistor equations to the process tables, once for each size."""

from functools import lru_cache
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from analogfe.circuit import Array
from analogfe.circuit.limits import MOST_FORWARD_V, most_forward_v
from analogfe.circuit.network import GMIN_S
from analogfe.engine.transistor import model
from analogfe.engine.transistor.capacitance import shapes
from analogfe.engine.transistor.model import CHARGE_TERMS, CURRENT_TERMS, MODEL, UNCORRECTED, Correction
from analogfe.errors import ConfigError
from analogfe.parallel import one_blas_thread
from analogfe.process import Process, Size, Technology, Transistors

NANO, PICO = 1e9, 1e12

_POINTS = 500
_WEAK_DRIVES = (-18.0, 5.0)  # thermal voltages around the end of weak inversion, where the fit counts most
_SATURATED_V = 0.12
_FITTED_FORWARD_V = 0.3  # of the bulk, in a tenth of the points
_STEERING_WEIGHT = 0.3
_NUDGE_V = 1e-5
_LEAST_GDS_PER_V = 0.01  # a smaller gds over the current is as good as none
_LEAST_GM_PER_V = 1.0  # a fully driven switch may have none
_WORST_FIT = 0.05  # rms, of the current and of gm in weak inversion; the built-in kits give under 0.02
_START = {"scale": 5.0, "knee": 0.055, "knee_by_overdrive": 0.08, "rounding": 0.01, "bow": 1.0}
_START |= {"by_drive": 4.5, "by_hyperbola": -4.2}


class Fit(NamedTuple):
    """One transistor's `model`, and its layers to the bulk: a depletion capacitance at 1 V, and a diode's current."""

    model: np.void
    gate_pf: float
    diffusion_pf: float
    diode_na: float
    diode_per_v: float  # octaves of current per volt
    leak_ns: float


@lru_cache(maxsize=256)
@one_blas_thread()
def fit(technology: Technology, size: Size) -> Fit:
    tables = technology.transistors((size,))
    bias_v, is_weak = _biases(tables, technology.process)
    terms = _fit_current(tables, bias_v, is_weak)
    charges, gate_pf, diffusion_pf = _fit_charge(tables, terms, bias_v, is_weak)
    record: Any = np.array((*terms, *charges), MODEL)[()]
    return Fit(record, gate_pf, diffusion_pf, *_fit_diode(tables, technology.process.supply_v))


def _biases(tables: Transistors, process: Process) -> tuple[Array, Array]:
    """Values of (vgs, vds, vsb) that cover the supply's range, most of them in weak or moderate inversion."""
    body, drain, gate, linear, strong = (np.arange(1, _POINTS + 1) * np.sqrt([[2], [3], [5], [7], [11]])) % 1
    supply_v = process.supply_v
    vsb = body**1.5 * 0.65 * supply_v
    vsb[::10] = -min(_FITTED_FORWARD_V, most_forward_v(process)) * body[::10]
    vds = np.where(linear < 0.4, 0.003 * 100**drain, 0.1 + drain**1.5 * (supply_v - 0.1 - np.maximum(vsb, 0) / 2))
    knee_v = tables.gate_voltage(tables.specific_current_a[0], vsb[None])[0]
    low_v, high_v = (knee_v + drive * tables.thermal_v for drive in _WEAK_DRIVES)
    is_weak = strong < 0.75
    on_v = np.maximum(supply_v - np.maximum(vsb, 0) - high_v, 0.3)
    return np.array([np.where(is_weak, low_v + gate * (high_v - low_v), high_v + gate**1.5 * on_v), vds, vsb]), is_weak


def log_current(m: Any, fix: Correction, bias_v: Array) -> Array:
    """ln(current / nA), and its exact slopes by vgs, vds and vsb, along a new first axis."""
    nudges = np.vstack([np.zeros(3), np.eye(3)]).T.reshape(3, 4, *[1] * (bias_v.ndim - 1)) * _NUDGE_V
    levels = np.log(model.current(m, *model.channel(m, fix, *(bias_v[:, None] + nudges))).value)
    return np.concatenate([levels[:1], (levels[1:] - levels[0]) / _NUDGE_V])


def _fit_current(tables: Transistors, bias_v: Array, is_weak: Array) -> Array:
    from scipy.optimize import least_squares

    amps, gm, gds, gmb = (value[0] for value in tables.current(*bias_v[:, None]))
    wanted = np.array([np.log(amps * NANO), gm / amps, gds / amps, -gmb / amps])
    per_gm = amps / np.maximum(gm, _LEAST_GM_PER_V * amps)
    is_saturated = bias_v[1] > _SATURATED_V
    weights = np.array([np.ones(_POINTS), per_gm, 0.03 / (gds / amps + _LEAST_GDS_PER_V), per_gm])
    weights *= np.where(is_weak, np.where(is_saturated, 1, 0.4), [[0.15], [0.05], [0.05], [0.05]])
    weights *= np.where(bias_v[2] < 0, 0.3, 1)

    def errors(terms: Array) -> Array:
        """For each row of `terms`."""
        m = SimpleNamespace(**dict(zip(CURRENT_TERMS, terms.T[..., None], strict=True)))
        with np.errstate(all="ignore"):
            exact = log_current(m, UNCORRECTED, bias_v[:, None]).swapaxes(0, 1)
            # The slopes that steer Newton's method leave out some terms, so the fit must keep those small.
            amps, *slopes = model.current(m, *model.channel(m, UNCORRECTED, *bias_v[:, None]))
            steering = np.stack(slopes, axis=1) / amps[:, None] - exact[:, 1:]
            found = np.concatenate([(exact - wanted) * weights, steering * weights[1:] * _STEERING_WEIGHT], axis=1)
        return np.nan_to_num(found, nan=10.0, posinf=10.0, neginf=-10.0).reshape(len(terms), -1)

    def jacobian(terms: Array) -> Array:
        nudged = errors(terms + 1e-5 * np.eye(len(terms) + 1, len(terms), -1))
        return (nudged[1:] - nudged[0]).T / 1e-5

    specific_a, vsb = tables.specific_current_a[0], np.array([0.0, 1.0])
    slope, threshold_v = np.polyfit(np.sqrt(vsb + model.BUILT_IN_V), tables.gate_voltage(specific_a, vsb[None])[0], 1)
    start = _START | {"threshold": threshold_v, "threshold_by_depth": slope, "turn0": np.log2(specific_a * NANO) + 3.5}
    first = np.array([start.get(name, 0.0) for name in CURRENT_TERMS])
    found = least_squares(lambda terms: errors(terms[None])[0], first, jacobian, method="lm", ftol=1e-3, max_nfev=100)
    error = np.sqrt(np.mean(found.fun.reshape(-1, _POINTS)[:2, is_weak & is_saturated] ** 2))
    if not error < _WORST_FIT:
        kind, width_m, length_m = tables.sizes[0]
        raise ConfigError(
            f"the transistor engine's equations miss this kit's {width_m * 1e6:.3g}/{length_m * 1e6:.3g} µm '{kind}' "
            f"transistor by {error:.0%}. Try another size"
        )
    return found.x


def _fit_charge(tables: Transistors, terms: Array, bias_v: Array, is_weak: Array) -> tuple[Array, float, float]:
    """`CHARGE_TERMS` and the two depletion capacitances, whose slopes and some constants add up to the tables'."""
    m = SimpleNamespace(**dict(zip(CURRENT_TERMS, terms, strict=True)))
    wanted = PICO * tables.capacitance(*bias_v[:, None])[0, :, :3, :3]
    constants = [np.broadcast_to(one, wanted.shape) for one in np.eye(9).reshape(9, 3, 3)]
    weights = 1 / (np.abs(wanted).max(axis=(1, 2)) * np.where(is_weak, 1, 2))[:, None, None]

    tried = []
    for m.per_specific in 4 / (tables.specific_current_a[0] * NANO) * 2.0 ** np.arange(-3, 3, 0.5):
        basis = (np.array([*shapes(m, bias_v), *constants]) * weights).reshape(-1, wanted.size).T
        sizes = np.linalg.norm(basis, axis=0)
        found = np.linalg.lstsq(basis / sizes, (wanted * weights).ravel())[0] / sizes
        tried.append((np.linalg.norm(basis @ found - (wanted * weights).ravel()), m.per_specific, *found))
    _, *best = min(tried)
    gate_pf, diffusion_pf = np.maximum(best[len(CHARGE_TERMS) :][:2], 0)
    return np.array(best[: len(CHARGE_TERMS)]), gate_pf, diffusion_pf


def _fit_diode(tables: Transistors, supply_v: float) -> tuple[float, float, float]:
    """A junction as an ideal diode, whose slope comes from forward bias, beside a conductance."""
    volts = np.array([-MOST_FORWARD_V, 0.3, 0.8 * supply_v])
    forward, low, high = NANO * tables.leakage(volts[None])[0]
    leak_ns = max((high - low) / (volts[2] - volts[1]), 0.0)
    diode_na = max(low - leak_ns * volts[1], 1e-20)
    return diode_na, np.log2(1 + abs(forward) / diode_na) / MOST_FORWARD_V, leak_ns + NANO * GMIN_S
