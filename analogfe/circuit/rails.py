"""The fixed voltages that every stage may use."""

from functools import cache

import numpy as np

from analogfe.circuit.devices import CASCODE
from analogfe.circuit.values import Array
from analogfe.process import Technology

RAILS = ("0", "vdd", "vbias", "ref", "mid", "low", "cascode_n", "cascode_p")

_REPLICA_M = 12e-6  # the width and length of the transistors whose gate voltages set the rails
_REPLICA_A = 10e-9
_SATURATION_MARGIN_V = 0.3
_UNDER_CASCODE_V = 0.18


@cache
def rails(technology: Technology) -> dict[str, float]:
    """The voltage of every fixed net.

    The rails are ideal, and follow corner and temperature as replica generators would: `ref` is signal ground,
    `mid` the level of current inputs, `low` the source of log-domain stages, and the other two gate the cascodes.
    """
    supply_v, margin_v = technology.process.supply_v, _SATURATION_MARGIN_V
    fets = technology.transistors((("n", _REPLICA_M, _REPLICA_M), ("p", _REPLICA_M, _REPLICA_M)))

    def gate_v(amps: float, body_v: float) -> Array:
        return fets.gate_voltage(np.full((2, 1), amps), np.full((2, 1), body_v))[:, 0]

    n_v, p_v = gate_v(_REPLICA_A, margin_v)
    ref_v = min(margin_v + n_v + gate_v(_REPLICA_A, margin_v + n_v)[0] - 0.1, supply_v - 0.6)
    low_v = 0.35
    cascodes = technology.transistors(tuple((polarity, CASCODE.width, CASCODE.length) for polarity in ("n", "p")))
    cascode_v = _UNDER_CASCODE_V + cascodes.gate_voltage(20e-9, _UNDER_CASCODE_V)[:, 0]
    return {
        "0": 0.0,
        "vdd": supply_v,
        "vbias": supply_v,
        "ref": float(ref_v),
        "mid": float(low_v + n_v + supply_v - p_v + 0.4) / 2,
        "low": low_v,
        "cascode_n": float(cascode_v[0]),
        "cascode_p": float(supply_v - cascode_v[1]),
    }
