"""Current that reaches a stage from an ideal source other than its supply. On a chip, the supply must give it too."""

from typing import NamedTuple

import numpy as np

from analogfe.circuit import Array, Cell, Device, Reference, VoltageSource, rails

_SUPPLIES = ("0", "vdd", "vbias")
_LEAST_A = 1e-13  # a channel's mean; less is leakage


class Deliveries(NamedTuple):
    """What is charged to the supply, as (dies, channels), by rail and by source.

    `signs` are +1 or -1 where a source gives power with its current flowing forwards or backwards, and else 0.
    Forwards is out of a voltage source's plus terminal, or into a current source's sink.
    """

    rails_a: dict[str, Array]
    sources_a: dict[str, Array]
    signs: dict[str, Array]

    @property
    def total_a(self) -> Array | float:
        return sum([*self.rails_a.values(), *self.sources_a.values()], start=0.0)


def is_floating_current(device: Device) -> bool:
    """Whether it is a current source that could pump charge uphill without the supply's seeing it."""
    return isinstance(device, Reference) and not device.bias and device.source != "vdd" and device.sink != "0"


def deliveries(cell: Cell) -> Deliveries:
    """A rail counts if a stage's channels together draw from it. What flows into one came from the supply already."""
    found = Deliveries({}, {}, {})
    for rail in (rail for rail in rails(cell.technology) if rail not in _SUPPLIES):
        drawn_a = cell.drawn_a(rail)
        if (delivers := drawn_a.mean(axis=1, keepdims=True) > _LEAST_A).any():
            found.rails_a[rail] = drawn_a * delivers
    for device in cell.devices:
        if isinstance(device, VoltageSource):
            amps, volts = cell.through_a(device.name), cell.values[device.name]
        elif isinstance(device, Reference) and is_floating_current(device):
            amps, volts = cell.values[device.name], cell.volts(device.sink) - cell.volts(device.source)
        else:
            continue
        found.signs[device.name] = np.sign(amps) * (amps * volts > 0)
        found.sources_a[device.name] = amps * found.signs[device.name]
    return found
