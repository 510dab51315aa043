"""Add each device's current and charge to its nets, and their slopes to the matrix.

`w` holds the rows of one lane, or of many side by side. A current counts as positive where it leaves a net.
"""

from typing import Any

from analogfe.engine.transistor import model
from analogfe.engine.transistor import rows as at
from analogfe.engine.transistor.lanes import at_least, at_most, draw, exp2, root, where
from analogfe.engine.transistor.model import LN_2, Correction, Sloped
from analogfe.engine.transistor.rows import Circuit


def stamp_devices(circuit: Circuit, w: Any, weight: Any) -> None:
    """Evaluate every device at the nets' `VOLTS`. Conductances enter the matrix times `weight`."""
    for i in range(len(circuit.transistors)):
        transistor = circuit.transistors[i]
        _stamp_transistor(w, transistor, circuit.models[transistor.model], weight)
    forward_v = across_v = w[0]
    for i in range(len(circuit.layers)):
        layer = circuit.layers[i]
        reverse_v = layer.sign * (w[layer.net + at.VOLTS] - w[layer.bulk + at.VOLTS])
        across_v = at_least(across_v, abs(reverse_v))
        charge, capacitance = model.depletion(reverse_v)
        capacity = w[layer.row + at.CAPACITY]
        _across(w, layer.stamps, 2, at.CHARGE, layer.sign * capacity * charge, capacity * capacitance)
        if layer.per_v:
            forward_v = at_least(forward_v, -reverse_v)
            diode, leak = w[layer.row + at.DIODE], w[layer.row + at.LEAK]
            forward = diode * exp2(at_least(at_most(-layer.per_v * reverse_v, 60.0), -30.0))
            amps = layer.sign * (diode - forward + leak * reverse_v)
            _across(w, layer.stamps, 0, at.CURRENT, amps, weight * (forward * (layer.per_v * LN_2) + leak))
    w[at.FORWARD_V], w[at.ACROSS_V] = forward_v, across_v
    for i in range(len(circuit.resistors)):
        resistor = circuit.resistors[i]
        conductance = w[resistor.row + at.CONDUCTANCE]
        noise = w[resistor.row + at.THERMAL] * draw(w[resistor.row + at.RESISTOR_KEY], w[at.WHITE_KEY])
        amps = conductance * (w[resistor.top + at.VOLTS] - w[resistor.bottom + at.VOLTS]) + noise
        _across(w, resistor.stamps, 0, at.CURRENT, amps, weight * conductance)


def bias(w: Any, t: Any) -> tuple[Any, Any, Any, Any]:
    """A transistor's vgs, vds and vsb, and whether its drawn drain is the end that is further from the bulk."""
    bulk_v = w[t.bulk + at.VOLTS]
    drain_v, source_v = t.sign * (w[t.drain + at.VOLTS] - bulk_v), t.sign * (w[t.source + at.VOLTS] - bulk_v)
    is_forward = drain_v > source_v
    vsb = where(is_forward, source_v, drain_v)
    vgs = t.sign * (w[t.gate + at.VOLTS] - bulk_v) - vsb - w[t.row + at.OFFSET_V]
    return vgs, abs(drain_v - source_v), vsb, is_forward


def _stamp_transistor(w: Any, t: Any, m: Any, weight: Any) -> None:
    vgs, vds, vsb, is_forward = bias(w, t)
    row, stamps = t.row, t.stamps
    fix = Correction(w[row + at.LEVEL], w[row + at.PLANE], w[row + at.PLANE_BY_VGS], w[row + at.PLANE_BY_VDS])
    saturated, pinch = model.channel(m, fix, vgs, vds, vsb)
    channel = model.current(m, saturated, pinch)
    whole, weakness = model.inversion(m, saturated, w[row + at.PER_COPY])

    # Shot noise goes with the charge at the channel's two ends, and flicker noise with its current.
    key = w[row + at.KEY]
    pink = w[row + at.PINK] + (draw(key, w[at.NEW_OCTAVE_KEY]) - draw(key, w[at.OLD_OCTAVE_KEY]))
    w[row + at.PINK] = pink
    noise = w[row + at.WHITE] * root(whole.value * (2.0 - pinch.value)) * draw(key, w[at.WHITE_KEY])
    amps = channel.value * (1.0 + w[row + at.FLICKER] * weakness * pink)
    amps = t.sign * (where(is_forward, amps, -amps) + noise)
    slopes, weight = _by_terminal(channel, is_forward), where(is_forward, weight, -weight)
    _add(w, stamps, 0, at.CURRENT, amps, _times(weight, slopes))
    _add(w, stamps, 1, at.CURRENT, -amps, _times(-weight, slopes))

    pinched = model.product(whole, pinch)
    charges = (
        t.sign * whole.value,
        _by_terminal(whole, is_forward),
        t.sign * pinched.value,
        _by_terminal(pinched, is_forward),
    )
    _add_charge(w, stamps, 2, charges, m.each_end, where(is_forward, m.drain_pinched, m.source_pinched))
    _add_charge(w, stamps, 3, charges, m.gate, m.gate_pinched)
    _add_charge(w, stamps, 4, charges, m.each_end, where(is_forward, m.source_pinched, m.drain_pinched))
    _add_charge(w, stamps, 5, charges, -2.0 * m.each_end - m.gate, -m.source_pinched - m.drain_pinched - m.gate_pinched)


def _by_terminal(quantity: Sloped, is_forward: Any) -> tuple[Any, Any, Any, Any]:
    """Slopes by the voltages of the drawn drain, gate, source and bulk."""
    by_far, by_near = quantity.by_vds, quantity.by_vsb - quantity.by_vgs - quantity.by_vds
    return where(is_forward, by_far, by_near), quantity.by_vgs, where(is_forward, by_near, by_far), -quantity.by_vsb


def _times(factor: Any, slopes: Any) -> tuple[Any, Any, Any, Any]:
    return factor * slopes[0], factor * slopes[1], factor * slopes[2], factor * slopes[3]


def _add_charge(w: Any, stamps: Any, number: int, charges: Any, of_whole: Any, of_pinched: Any) -> None:
    whole, whole_slopes, pinched, pinched_slopes = charges
    a, b = _times(of_whole, whole_slopes), _times(of_pinched, pinched_slopes)
    slopes = a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]
    _add(w, stamps, number, at.CHARGE, of_whole * whole + of_pinched * pinched, slopes)


def _add(w: Any, stamps: Any, number: int, quantity: int, value: Any, slopes: Any) -> None:
    if stamps[number, 0]:
        w[stamps[number, 0] + quantity] += value
        _add_to(w, stamps[number, 1], slopes[0])
        _add_to(w, stamps[number, 2], slopes[1])
        _add_to(w, stamps[number, 3], slopes[2])
        _add_to(w, stamps[number, 4], slopes[3])


def _across(w: Any, stamps: Any, first: int, quantity: int, value: Any, slope: Any) -> None:
    """The two stamps of a part that has two ends."""
    if stamps[first, 0]:
        w[stamps[first, 0] + quantity] += value
        _add_to(w, stamps[first, 1], slope)
        _add_to(w, stamps[first, 2], -slope)
    if stamps[first + 1, 0]:
        w[stamps[first + 1, 0] + quantity] -= value
        _add_to(w, stamps[first + 1, 1], -slope)
        _add_to(w, stamps[first + 1, 2], slope)


def _add_to(w: Any, row: int, value: Any) -> None:
    if row:
        w[row] += value
