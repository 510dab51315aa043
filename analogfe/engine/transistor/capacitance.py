"""The capacitances of the engine's transistor, and those that a circuit is given at rest."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from analogfe.circuit import Array, Cell, Fet
from analogfe.engine.transistor import model
from analogfe.engine.transistor.model import UNCORRECTED, Sloped
from analogfe.process import Transistors

TRIODE_V = 0.15
_LOGIC_V = 0.15  # a gate that rests this near to a supply is taken to be switched
_OFF_V, _SATURATED_V = 0.2, 0.5  # below the end of weak inversion, and across the channel
_WITH_BULK = np.vstack([np.eye(3), -np.ones(3)])  # charge is conserved


def shapes(m: Any, bias_v: Array) -> Array:
    """The parts that vary, as (part, point, charge, voltage) over drain, gate and source.

    They are to be weighted by the last five `CHARGE_TERMS`, and by the gate's and the diffusions' depletion layers.
    """
    vgs, vds, vsb = bias_v
    saturated, pinch = model.channel(m, UNCORRECTED, vgs, vds, vsb)
    whole, _ = model.inversion(m, saturated, 1.0)
    pinched, (drain, gate, source) = model.product(whole, pinch), np.eye(3)

    def on(terminals: Array, charge: Sloped) -> Array:
        by_terminal = np.stack([charge.by_vds, charge.by_vgs, charge.by_vsb - charge.by_vgs - charge.by_vds], axis=1)
        return terminals[:, None] * by_terminal[:, None]

    def layer(terminal: Array, volts: Array) -> Array:
        return model.depletion(volts)[1][:, None, None] * np.diag(terminal)

    channel = on(drain + source, whole), on(source, pinched), on(drain, pinched), on(gate, whole), on(gate, pinched)
    return np.array([*channel, layer(gate, vgs + vsb), layer(drain, vds + vsb) + layer(source, vsb)])


def switch_change_f(cell: Cell, fet: Fet, tables: Transistors, fit: Any, bias_v: Array) -> Array:
    """What to add to a transistor's capacitances at rest, as (channel, 4, 4), if it rests closed like a switch.

    What the equations miss at rest is made up by a constant capacitance. For a switch that is wrong over all its swing
    but the end that it rests at, so it gets what they miss when it is open.
    """
    supply_v, gate_v = cell.technology.process.supply_v, cell.volts(fet.gate)[0]
    knee_v = tables.gate_voltage(tables.specific_current_a[0], bias_v[2:])[0]
    is_logic = cell.is_free(fet.gate) & (np.minimum(gate_v, supply_v - gate_v) < _LOGIC_V)
    is_switch = (bias_v[1] < TRIODE_V) & (is_logic | (bias_v[0] < knee_v))
    if fet.drain == fet.source or not is_switch.any():
        return np.zeros((len(gate_v), 4, 4))
    m = SimpleNamespace(**{name: float(fit.model[name]) for name in fit.model.dtype.names})
    weights_f = 1e-12 * np.array([*(fit.model[name] for name in model.CHARGE_TERMS[1:]), fit.gate_pf, fit.diffusion_pf])
    open_v = np.array([np.minimum(bias_v[0], knee_v - _OFF_V), np.full_like(knee_v, _SATURATED_V), bias_v[2]])
    opened, closed = (
        tables.capacitance(*volts[:, None])[0, :, :3, :3] - np.tensordot(weights_f, shapes(m, volts), 1)
        for volts in (open_v, bias_v)
    )
    return _WITH_BULK @ ((opened - closed) * (is_switch * fet.copies)[:, None, None]) @ _WITH_BULK.T
