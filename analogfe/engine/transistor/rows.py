"""How a lane's numbers lie in memory, and the lists that describe its circuit to the kernel.

Every number has a *row*. A net, a device and the lane itself each own a run of rows, whose meanings are named here.
Row 0 stays zero, and a list holds 0 where there is nothing to add to.
"""

from typing import Any, NamedTuple

import numpy as np

from analogfe.engine.transistor.model import MODEL

# The lane's own rows. The first three last from step to step.
LAST_STEP_MS, HALVINGS, LAST_READING = range(1, 4)
STEP_MS, IS_FRESH, MOST_BEND_V, WHITE_KEY, OLD_OCTAVE_KEY, NEW_OCTAVE_KEY = range(4, 10)  # what to try
IS_ACCEPTED, LEAST_PIVOT, BEND_V, FORWARD_V, ACROSS_V, SPARE, LANE_ROWS = range(10, 17)  # how it went

# A net's rows. `MOVE` is its change in this step, and `UPDATE` Newton's correction of that. `FIXED` is the
# current that sources draw from it. `HEIGHT_V` is a tied net's over its root, or an inlet's at rest.
# `GROUNDED` is its capacitance to nets that are not solved for.
VOLTS, CURRENT, CHARGE, LINEAR_CHARGE, MOVE, UPDATE, FIXED, HEIGHT_V, GROUNDED, DAMPING = range(10)
START_V, ROUNDING_V, LAST_MOVE, LAST_CHARGE, LAST_CURRENT, EARLIER_CURRENT, NET_ROWS = range(10, 17)

# A transistor's rows: its threshold offset, its `Correction`, 1 / copies, and its noise.
OFFSET_V, LEVEL, PLANE, PLANE_BY_VGS, PLANE_BY_VDS, PER_COPY, WHITE, FLICKER, KEY, PINK, TRANSISTOR_ROWS = range(11)
# The rows of a layer between a net and a bulk, and of a resistor.
CAPACITY, DIODE, LEAK, LAYER_ROWS = range(4)
CONDUCTANCE, THERMAL, RESISTOR_KEY, RESISTOR_ROWS = range(4)


def _record(*rows: str, **others: Any) -> np.dtype:
    return np.dtype(
        [*((name, np.uint32) for name in rows), *((name, kind) for name, kind in others.items())], align=True
    )


# A *stamp* says where a current or a charge is added: to a net, and then its slope by each terminal to the matrix.
TRANSISTOR = _record("drain", "gate", "source", "bulk", "model", "row", sign=np.float32, stamps=(np.uint32, (6, 5)))
LAYER = _record("net", "bulk", "row", sign=np.float32, per_v=np.float32, stamps=(np.uint32, (4, 3)))
RESISTOR = _record("top", "bottom", "row", stamps=(np.uint32, (2, 3)))
NET = _record("row", "pivot", "last_coupling")  # its couplings follow those of the net before it
COUPLING = _record("by", "entry", "varying", "constant")  # a capacitance's matrix entry, and its two parts
PRODUCT = _record("into", "left", "right")
PAIR = _record("into", "by")
TERM = _record("row", weight=np.float32)


class Circuit(NamedTuple):
    """A strip as lists of rows.

    `unknowns`, `inlets` and `meters` are nets: those to solve for, those that the input drives, and fixed ones whose
    current is wanted. `ties` follow another net's voltage, and `feeds` take an inlet as a current. The `cleared`
    rows are the matrix entries that no coupling has. Each of the `phases` of the solution
    has the `divisions` and then the `products` up to its two counts. The signal is the sum of the `reading`.
    """

    transistors: Any
    models: Any
    layers: Any
    resistors: Any
    couplings: Any
    unknowns: Any
    inlets: Any
    meters: Any
    metering: Any
    ties: Any
    feeds: Any
    cleared: Any
    phases: Any
    divisions: Any
    products: Any
    reading: Any
    supplies: Any
    constants: Any
    states: Any


KINDS = dict.fromkeys(Circuit._fields, np.dtype(np.uint32))
KINDS |= {"transistors": TRANSISTOR, "models": MODEL, "layers": LAYER, "resistors": RESISTOR, "couplings": COUPLING}
KINDS |= {"unknowns": NET, "meters": NET}
KINDS |= {"metering": PRODUCT, "products": PRODUCT, "ties": PAIR, "feeds": PAIR, "divisions": PAIR, "reading": TERM}
