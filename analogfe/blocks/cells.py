"""Sub-circuits that several blocks are built from."""

from dataclasses import replace
from typing import Literal

import numpy as np

from analogfe.blocks.devices import Capacitor, Device, Fet, Reference, Size, Value, um
from analogfe.blocks.fastmath import clip
from analogfe.blocks.signals import Signal

CASCODE = um(3, 1.8)
DECOUPLING_F = 10e-12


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


def slow_mirror(lag_s: Value, signal: Signal) -> list[str]:
    """Complain if a mirror's pole is below its channel's frequency, where one linear pole no longer describes it."""
    if np.any(2 * np.pi * signal.frequency_hz * lag_s > 1):
        return ["its mirrors are slower than the signal; raise the compressor's bias or shrink the mirrors"]
    return []


def wide_ota(z: float) -> float:
    """A wide OTA's output over its tail current, for an input of z × tail current / gm.

    The circuit gives sinh(3z) / (2 + cosh(3z)); this polynomial is within 0.035 of it.
    """
    z = clip(z, 1.75)
    size = abs(z)
    return z + z * z * z * size * (0.115 * size - 0.285)
