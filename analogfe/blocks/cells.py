"""Sub-circuits that several blocks are built from."""

from dataclasses import replace
from typing import Literal

import numpy as np

from analogfe.blocks.devices import CASCODE, Capacitor, Device, Fet, Reference, Size, Value
from analogfe.blocks.fastmath import clip
from analogfe.blocks.signals import Clock, Signal
from analogfe.blocks.solver import Cell

DECOUPLING_F = 10e-12
WIDE_SCALE = 0.6576


def biased(reference: Reference, polarity: Literal["n", "p"], size: Size, source: str = "") -> list[Device]:
    """A reference current into a diode, whose gate net has the reference's name.

    A shared gate is decoupled, so that channels do not talk through it.
    """
    name, shared = reference.name, reference.shared
    rail = source or ("0" if polarity == "n" else "vbias")
    diode = Fet(f"{name}_diode", polarity, name, name, rail, size, bias=True, shared=shared)
    decoupling = [Capacitor(f"{name}_decoupling", name, "0", DECOUPLING_F, bias=True, shared=True)] if shared else []
    return [reference, diode, *decoupling]


def cascoded(name: str, polarity: Literal["n", "p"], drain: str, gate: str, size: Size) -> list[Device]:
    """A current source on the supply or ground, under a cascode."""
    inner, rail = f"{name}_inner", "0" if polarity == "n" else "vdd"
    return [
        Fet(name, polarity, inner, gate, rail, size),
        Fet(f"{name}_cascode", polarity, drain, f"cascode_{polarity}", inner, CASCODE, role="cascode"),
    ]


def ota(name: str, plus: str, minus: str, out: str, tail: Fet, pair: Size, mirror: Size, wide: bool) -> list[Device]:
    """An NMOS pair with a PMOS mirror load; `tail` is a template for its current source.

    A `wide` OTA has a diode under each input, and a bump branch that cancels the cubic term.
    """
    common, diode = f"{name}_common", f"{name}_diode"
    left, right, bump = (f"{name}_left", f"{name}_right", f"{name}_bump") if wide else (common, common, "")
    devices: list[Device] = [
        replace(tail, name=f"{name}_tail", drain=common),
        Fet(f"{name}_plus", "n", diode, plus, left, pair),
        Fet(f"{name}_minus", "n", out, minus, right, pair),
        Fet(f"{name}_load", "p", diode, diode, "vdd", mirror),
        Fet(f"{name}_copy", "p", out, diode, "vdd", mirror),
    ]
    if wide:
        devices += [
            Fet(f"{name}_under_plus", "n", left, left, common, pair),
            Fet(f"{name}_under_minus", "n", right, right, common, pair),
            Fet(f"{name}_bump_top", "n", "vdd", left, bump, pair, copies=2),
            Fet(f"{name}_bump_bottom", "n", bump, right, common, pair, copies=2, role="resistor"),
        ]
    return devices


def tail(gate: str, size: Size, copies: int = 1) -> Fet:
    """The template of an OTA's tail, mirroring the diode on `gate`."""
    return Fet("", "n", "", gate, "0", size, copies)


def diode_charge(cell: Cell, fet: str, farads: Value) -> Value:
    """A diode's capacitance times its slope voltage."""
    return farads * cell.amps(fet) / cell.gm(fet)


def slow_mirror(lag_s: Value, signal: Signal) -> list[str]:
    """Complain if a mirror's pole is near its channel's frequency, where one linear pole no longer describes it."""
    if np.any(2 * np.pi * signal.frequency_hz * lag_s > 0.4):
        return ["its mirrors are too slow for the signal; raise the compressor's bias or shrink the mirrors"]
    return []


def wide_ota(z: float) -> float:
    """A wide OTA's output over its tail current, for an input of z × tail current / gm.

    The shape belongs to the topology: in weak inversion it is within 0.04 on both built-in processes.
    """
    return scaled_wide_ota(z * WIDE_SCALE) / WIDE_SCALE


def scaled_wide_ota(u: float) -> float:
    """`wide_ota` with its input and output times `WIDE_SCALE`, which saves a multiplication."""
    u = clip(u, 1.0522)
    beyond = abs(u) - 0.8616
    return u + u * (u * u) * (beyond * beyond - 0.3955)


def pole(lag_s: Value, clock: Clock, share: float = 1.0) -> tuple[Value, Value]:
    """Coefficients for `lagged`: a one-pole lag on a `share` of a signal.

    The bilinear form keeps a delay that is far shorter than a step, which a difference of channels is sensitive to.
    """
    closing = 2 / (1 + 2 * lag_s / clock.step_s)
    return closing, share * (1 - closing / 2)


def lagged(coefficients: tuple[float, float], state: float, x: float) -> tuple[float, float]:
    """One step of a `pole`: its new state, and its output."""
    behind = x - state
    return state + coefficients[0] * behind, x - coefficients[1] * behind
