"""One iteration of Newton's method on every lane's time step, and the end of that step in the lanes where it converged.

Each net's charge changes by what its currents bring in the step h, by the trapezoidal rule with a little damping:

    Δq = -h × ((i₁ + i₀) / 2 + damping × ((i₁ - i₀) - (i₀ - i₋₁) × h / h₋₁))

The rule alone rings for ever on a net that is faster than the step. The extra term is a second difference, so the
method stays of second order and conserves charge, while such ringing falls to a third with every step. It also
raises the error, so a net that is slower than the step gets none.
"""

from typing import Any

import numpy as np

from analogfe.engine.transistor import rows as at
from analogfe.engine.transistor.lanes import at_least, at_most, where
from analogfe.engine.transistor.rows import Circuit
from analogfe.engine.transistor.stamps import stamp_devices

DAMPING = 1 / 16
IMPLICIT_SHARE = 0.5 + DAMPING  # of a damped net's step, that its new current accounts for
_LONGEST_UPDATE_V = 0.06  # under two e-folds of a subthreshold current


def iterate(circuit: Circuit, w: Any, tolerance_v: float) -> None:
    """A lane's step is accepted once no net is corrected by more than `tolerance_v`, unless it bent too sharply."""
    step_ms = w[at.STEP_MS]
    weight, ratio = step_ms * IMPLICIT_SHARE, step_ms / w[at.LAST_STEP_MS]
    _propose(circuit, w, ratio)
    stamp_devices(circuit, w, weight)
    first = 0
    for i in range(len(circuit.unknowns)):
        net = circuit.unknowns[i]
        w[net.row + at.DAMPING] = where(w[net.pivot] > w[net.row + at.GROUNDED], DAMPING, 0.0)
        scale = _scale(w, net.row)
        charge = _couple(circuit, w, net, first, scale) + _brought(w, net.row, step_ms, ratio)
        w[net.row + at.UPDATE] = -weight * w[net.row + at.CURRENT] - scale * charge
        first = int(net.last_coupling)
    for i in range(len(circuit.meters)):
        _couple(circuit, w, circuit.meters[i], first, w[0])
        first = int(circuit.meters[i].last_coupling)
    _solve(circuit, w)
    _conclude(circuit, w, weight, ratio, _judge(circuit, w, ratio, tolerance_v))


def _propose(circuit: Circuit, w: Any, ratio: Any) -> None:
    """Set each net's voltage: a fresh step goes on in a straight line, and another takes its last correction."""
    zero, is_fresh = w[0], w[at.IS_FRESH] > 0.0
    for i in range(len(circuit.unknowns)):
        net = circuit.unknowns[i].row
        move = where(is_fresh, ratio * w[net + at.LAST_MOVE], w[net + at.MOVE])
        w[net + at.MOVE], w[net + at.VOLTS] = move, w[net + at.START_V] + move
        w[net + at.CURRENT], w[net + at.CHARGE] = w[net + at.FIXED], zero
    for i in range(len(circuit.meters)):
        net = circuit.meters[i].row
        w[net + at.CURRENT], w[net + at.CHARGE] = w[net + at.FIXED], zero
    _follow_ties(circuit, w)
    for i in range(len(circuit.feeds)):
        w[circuit.feeds[i].into + at.CURRENT] -= w[circuit.feeds[i].by + at.VOLTS]
    for row in circuit.cleared:
        w[row] = zero


def _follow_ties(circuit: Circuit, w: Any) -> None:
    for i in range(len(circuit.ties)):
        tie = circuit.ties[i]
        w[tie.into + at.VOLTS] = w[tie.by + at.VOLTS] + w[tie.into + at.HEIGHT_V]


def _scale(w: Any, net: int) -> Any:
    """Conductances are stamped for a damped net. For another, this factor on its charges makes up for that."""
    return 2.0 * (IMPLICIT_SHARE - w[net + at.DAMPING])


def _brought(w: Any, net: int, step_ms: Any, ratio: Any) -> Any:
    """The charge that leaves a net in this step on account of the currents before it."""
    last = w[net + at.LAST_CURRENT]
    return step_ms * (0.5 * last - w[net + at.DAMPING] * (last + ratio * (last - w[net + at.EARLIER_CURRENT])))


def _couple(circuit: Circuit, w: Any, net: Any, first: int, scale: Any) -> Any:
    """Add a net's capacitances to the matrix, and return how much more charge it holds than before this step."""
    linear = w[0]
    for i in range(first, net.last_coupling):
        c = circuit.couplings[np.uint64(i)]
        w[c.entry] += scale * (w[c.varying] + w[c.constant])
        linear += w[c.constant] * w[c.by + at.MOVE]
    w[net.row + at.LINEAR_CHARGE] = linear
    return w[net.row + at.CHARGE] - w[net.row + at.LAST_CHARGE] + linear


def _carry_charge(circuit: Circuit, w: Any, net: Any, first: int, is_accepted: Any) -> Any:
    """The same at the corrected voltages. It also clears the couplings for the next iteration."""
    zero, charge, linear = w[0], w[net.row + at.CHARGE], w[net.row + at.LINEAR_CHARGE]
    for i in range(first, net.last_coupling):
        c = circuit.couplings[np.uint64(i)]
        update = w[c.by + at.UPDATE]
        charge += w[c.varying] * update
        linear += w[c.constant] * update
        w[c.varying] = w[c.entry] = zero
    stored = charge - w[net.row + at.LAST_CHARGE] + linear
    _keep(w, net.row + at.LAST_CHARGE, charge, is_accepted)
    return stored


def _solve(circuit: Circuit, w: Any) -> None:
    divided = multiplied = 0
    for phase in range(len(circuit.phases)):
        for i in range(divided, circuit.phases[phase, 0]):
            division = circuit.divisions[np.uint64(i)]
            w[division.into] /= w[division.by]
        for i in range(multiplied, circuit.phases[phase, 1]):
            product = circuit.products[np.uint64(i)]
            w[product.into] -= w[product.left] * w[product.right]
        divided, multiplied = circuit.phases[phase, 0], circuit.phases[phase, 1]


def _judge(circuit: Circuit, w: Any, ratio: Any, tolerance_v: float) -> Any:
    """Take the update, and find the lanes that may accept it.

    The *bend* is how far a net ends from the straight line. A pivot that is not positive means that some loop grows
    faster than the step, which would then settle on the loop's unstable point.
    """
    correction_v, bend_v, least_pivot = w[0], w[0], w[0] + 1.0
    for i in range(len(circuit.unknowns)):
        net = circuit.unknowns[i].row
        update = at_least(at_most(w[net + at.UPDATE], _LONGEST_UPDATE_V), -_LONGEST_UPDATE_V)
        move = w[net + at.MOVE] + update
        w[net + at.UPDATE], w[net + at.MOVE] = update, move
        correction_v = at_least(correction_v, abs(update))
        bend_v = at_least(bend_v, abs(move - ratio * w[net + at.LAST_MOVE]))
        least_pivot = at_most(least_pivot, w[circuit.unknowns[i].pivot])
    is_accepted = (correction_v < tolerance_v) & (bend_v < w[at.MOST_BEND_V]) & (least_pivot > 0.0)
    w[at.BEND_V], w[at.LEAST_PIVOT], w[at.IS_ACCEPTED] = bend_v, least_pivot, where(is_accepted, 1.0, 0.0)
    return is_accepted


def _conclude(circuit: Circuit, w: Any, weight: Any, ratio: Any, is_accepted: Any) -> None:
    """Carry charges and currents to the corrected voltages along their slopes, and keep those accepted."""
    step_ms, per_weight = w[at.STEP_MS], 1.0 / weight
    first = 0
    for i in range(len(circuit.unknowns)):
        net, stored = circuit.unknowns[i].row, _carry_charge(circuit, w, circuit.unknowns[i], first, is_accepted)
        first = int(circuit.unknowns[i].last_coupling)
        current = -(_brought(w, net, step_ms, ratio) + stored) * _scale(w, net) * per_weight
        _keep(w, net + at.EARLIER_CURRENT, w[net + at.LAST_CURRENT], is_accepted)
        _keep(w, net + at.LAST_CURRENT, current, is_accepted)
        _keep(w, net + at.LAST_MOVE, w[net + at.MOVE], is_accepted)
        # A slow net moves by less than float32 can add to its voltage, so what is rounded off is added later.
        owed_v, start_v = w[net + at.MOVE] + w[net + at.ROUNDING_V], w[net + at.START_V]
        w[net + at.VOLTS] = end_v = start_v + owed_v
        _keep(w, net + at.ROUNDING_V, owed_v - (end_v - start_v), is_accepted)
        _keep(w, net + at.START_V, end_v, is_accepted)
    for i in range(len(circuit.metering)):
        product = circuit.metering[i]
        w[product.into] += w[product.left] * w[product.right] * per_weight
    for i in range(len(circuit.meters)):
        meter = circuit.meters[i]
        w[meter.row + at.CURRENT] += _carry_charge(circuit, w, meter, first, is_accepted) / step_ms
        first = int(meter.last_coupling)
    _follow_ties(circuit, w)


def _keep(w: Any, row: int, value: Any, is_accepted: Any) -> None:
    w[row] = where(is_accepted, value, w[row])
