"""A transistor's equations, from off to fully on. `fitting` finds each size's coefficients in the process tables.

Units are volts, nanoamperes, picofarads and milliseconds, which suit float32. Voltages are positive for both
polarities, and the source is whichever end of the channel is nearer to the bulk.
"""

from typing import Any, NamedTuple

import numpy as np

from analogfe.engine.transistor.lanes import at_least, at_most, exp2, inverse_root, where

BUILT_IN_V = 0.9  # of the depletion layers under the gate and around the diffusions
_LEAST_DEPLETION_V = 0.2
_EASE = 10.0  # the overdrive, in the units of `drive`, at which `ease` has halved
LN_2 = 0.6931471805599453
_MOST_CORRECTION = 0.015  # in octaves of current: about 1 %
_SHORTENING_V = 0.5  # how far past saturation the drain's pull on the channel has half faded

CURRENT_TERMS = (
    "threshold", "threshold_by_depth", "threshold_by_vsb", "threshold_by_thinness", "threshold_by_vds",
    "threshold_by_both", "threshold_by_forward",
    "scale", "scale_by_thinness",
    "knee", "knee_by_overdrive", "knee_by_ease", "knee_by_turn", "knee_by_turn2", "knee_by_thinness", "rounding", "bow",
    "by_drive", "by_hyperbola", "by_ease", "turn0", "turn1", "turn2", "turn3", "turn4", "turn5",
    "by_thinness", "by_thinness_and_turn", "early", "early_by_turn", "shortening", "shortening_by_turn",
)  # fmt: skip
CHARGE_TERMS = ("per_specific", "each_end", "source_pinched", "drain_pinched", "gate", "gate_pinched")
MODEL = np.dtype([(name, np.float32) for name in (*CURRENT_TERMS, *CHARGE_TERMS)], align=True)


class Sloped(NamedTuple):
    """A quantity and its derivatives. They leave out small terms, since they only steer Newton's method."""

    value: Any
    by_vgs: Any
    by_vds: Any
    by_vsb: Any


class Correction(NamedTuple):
    """What makes one transistor's current and slopes exact at its operating point, in octaves of current.

    The `level` includes its copies. The other three are a plane, which is zero there and levels off at 1 %.
    """

    level: Any
    plane: Any
    by_vgs: Any
    by_vds: Any


UNCORRECTED = Correction(0.0, 0.0, 0.0, 0.0)


def channel(m: Any, fix: Correction, vgs: Any, vds: Any, vsb: Any) -> tuple[Sloped, Sloped]:
    """The current that a saturated channel would carry, and how far it is pinched off: from 0 at vds = 0, to 1.

    `drive` is the gate's voltage above threshold, in units of the width of moderate inversion. The logarithm of the
    current is a hyperbola in it, plus a polynomial in `turn`, which goes from -1 in weak inversion to 1 in strong.
    `ease` falls on after `turn` has levelled off, which bends the current and the knee up to the supply.
    """
    depletion_v = at_least(vsb + BUILT_IN_V, _LEAST_DEPLETION_V)
    thinness = inverse_root(depletion_v)
    thinness_by_vsb = -0.5 * thinness * thinness * thinness
    threshold_by_vds = m.threshold_by_vds + m.threshold_by_both * vsb
    threshold_by_vsb = where(vsb < 0.0, m.threshold_by_forward, m.threshold_by_vsb)  # BSIM3 has a kink at 0 V
    threshold_v = m.threshold + threshold_by_vsb * vsb + threshold_by_vds * vds
    threshold_v += thinness * (m.threshold_by_depth * depletion_v + m.threshold_by_thinness)
    threshold_by_vsb += 0.5 * m.threshold_by_depth * thinness + m.threshold_by_thinness * thinness_by_vsb
    scale = m.scale + m.scale_by_thinness * thinness
    drive = (vgs - threshold_v) * scale
    drive_by_vsb = (vgs - threshold_v) * m.scale_by_thinness * thinness_by_vsb - scale * threshold_by_vsb

    square = drive * drive + 1.0
    nearness = inverse_root(square)
    hyperbola, turn, turn_by_drive = square * nearness, drive * nearness, nearness * nearness * nearness
    overdrive = drive + hyperbola
    ease = 1.0 / (overdrive + _EASE)
    overdrive_by_drive, ease_by_overdrive = 1.0 + turn, -ease * ease

    # The pinch is the smaller root of knee × p² - (knee + vds + rounding) × p + vds, as in BSIM's effective vds.
    bulk_factor = 1.0 + m.knee_by_thinness * thinness
    knee_by_turn = m.knee_by_turn + m.knee_by_turn2 * turn
    plain_knee_v = m.knee + m.knee_by_overdrive * overdrive + m.knee_by_ease * ease + knee_by_turn * turn
    knee_v = bulk_factor * plain_knee_v
    knee_by_drive = (m.knee_by_overdrive + m.knee_by_ease * ease_by_overdrive) * overdrive_by_drive
    knee_by_drive += (knee_by_turn + m.knee_by_turn2 * turn) * turn_by_drive
    apart_v = knee_v - vds - m.rounding
    discriminant = apart_v * apart_v + 4.0 * m.rounding * knee_v
    sharpness = inverse_root(discriminant)
    pinch = 2.0 * vds / (knee_v + vds + m.rounding + discriminant * sharpness)
    pinch_by_vds = (1.0 - pinch) * sharpness
    pinch_by_knee = -pinch * pinch_by_vds
    pinch_by_drive = pinch_by_knee * knee_by_drive * bulk_factor
    pinch_by_vsb = pinch_by_drive * drive_by_vsb + pinch_by_knee * plain_knee_v * m.knee_by_thinness * thinness_by_vsb

    excess_v = vds - knee_v * pinch
    fade = 1.0 / (excess_v + _SHORTENING_V)
    early, shortening = m.early + m.early_by_turn * turn, (m.shortening + m.shortening_by_turn * turn) * fade
    bend, bend_by_turn = m.turn5 * turn + m.turn4, m.turn5 * turn
    bend, bend_by_turn = bend * turn + m.turn3, (bend_by_turn + bend) * turn
    bend, bend_by_turn = bend * turn + m.turn2, (bend_by_turn + bend) * turn
    bend, bend_by_turn = bend * turn + (m.turn1 + m.by_thinness_and_turn * thinness), (bend_by_turn + bend) * turn
    bend, bend_by_turn = bend * turn + m.turn0, bend_by_turn + bend
    plane = at_least(at_most(fix.plane + fix.by_vgs * vgs + fix.by_vds * vds, _MOST_CORRECTION), -_MOST_CORRECTION)
    level = fix.level + plane + m.by_thinness * thinness + m.by_drive * drive + m.by_hyperbola * hyperbola + bend
    level += (early + shortening) * excess_v + m.by_ease * ease
    level_by_drive = m.by_drive + m.by_hyperbola * turn + bend_by_turn * turn_by_drive
    level_by_drive += m.by_ease * ease_by_overdrive * overdrive_by_drive

    saturated = exp2(at_least(at_most(level, 60.0), -60.0))
    per_octave = LN_2 * saturated
    by_drive = per_octave * level_by_drive
    by_vds = per_octave * pinch * (early + shortening * fade * _SHORTENING_V) - by_drive * scale * threshold_by_vds
    by_vsb = by_drive * drive_by_vsb + per_octave * (m.by_thinness + m.by_thinness_and_turn * turn) * thinness_by_vsb
    return (
        Sloped(saturated, by_drive * scale, by_vds, by_vsb),
        Sloped(pinch, pinch_by_drive * scale, pinch_by_vds, pinch_by_vsb),
    )


def product(a: Sloped, b: Sloped) -> Sloped:
    return Sloped(
        a.value * b.value,
        a.by_vgs * b.value + a.value * b.by_vgs,
        a.by_vds * b.value + a.value * b.by_vds,
        a.by_vsb * b.value + a.value * b.by_vsb,
    )


def _chained(value: Any, slope: Any, inner: Sloped) -> Sloped:
    return Sloped(value, slope * inner.by_vgs, slope * inner.by_vds, slope * inner.by_vsb)


def current(m: Any, saturated: Sloped, pinch: Sloped) -> Sloped:
    """The channel's current, which rises to saturation along a parabola."""
    rising = 1.0 + m.bow * (1.0 - pinch.value)
    return product(saturated, _chained(pinch.value * rising, rising - m.bow * pinch.value, pinch))


def inversion(m: Any, saturated: Sloped, per_copy: Any) -> tuple[Sloped, Any]:
    """The charge at the channel's source end, in nanoamperes; and 1 / (2 q + 1), which is 1 in weak inversion.

    As in the EKV model, the saturated current over the specific current is q² + q, and the charge goes with q.
    """
    weakness = inverse_root(1.0 + saturated.value * per_copy * m.per_specific)
    return _chained(2.0 * saturated.value * weakness / (1.0 + weakness), weakness, saturated), weakness


def depletion(reverse_v: Any) -> tuple[Any, Any]:
    """The charge of a depletion layer, for a capacitance of 1 / √(its voltage); and that capacitance."""
    depletion_v = at_least(reverse_v + BUILT_IN_V, _LEAST_DEPLETION_V)
    thinness = inverse_root(depletion_v)
    return (depletion_v + reverse_v + BUILT_IN_V) * thinness, thinness
