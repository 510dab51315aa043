"""Current that reaches a stage from an ideal source other than its supply. On a chip, the supply must give it too."""

from typing import NamedTuple

import numpy as np

from analogfe.circuit import CURRENT, Array, Cell, Device, Reference, VoltageSource, rails
from analogfe.design.chip import Chip, Dies

_SUPPLIES = ("0", "vdd", "vbias")
_LEAST_A = 1e-13  # a channel's mean; less is leakage


class Deliveries(NamedTuple):
    """The currents that are charged to the supply, as (dies, channels).

    They come from rails, from the ports that ideal stages hold, and from the stage's own sources. A source's current is
    signed: forwards is out of a voltage source's plus terminal, or into a current source's sink.
    """

    rails_a: dict[str, Array]
    ports_a: dict[str, Array]
    sources_a: dict[str, Array]

    @property
    def total_a(self) -> Array | float:
        return sum([*self.rails_a.values(), *self.ports_a.values(), *map(np.abs, self.sources_a.values())], start=0.0)


def is_floating_current(device: Device) -> bool:
    """Whether it is a current source that could pump charge uphill without the supply's seeing it."""
    return isinstance(device, Reference) and not device.bias and device.source != "vdd" and device.sink != "0"


def deliveries(chip: Chip, dies: Dies, name: str) -> Deliveries:
    """What a stage takes besides its supply. What flows into a rail or a source was counted on its way there."""
    cell, stage = dies.cells[name], chip.stages[name]
    held_inputs = [tap.net for tap in stage.taps if tap.net in cell.ties and not cell.is_free(tap.net)]
    ports_a = _drawn_by_all(cell, held_inputs)
    is_read = any(tap.source == name for other in chip.devices for tap in chip.stages[other].taps)
    if stage.signal.port == CURRENT and not is_read:  # a circuit that reads it would give the current itself
        ports_a["out"] = np.maximum(-dies.rest[name], 0)
    sources_a = {}
    for device in cell.devices:
        if isinstance(device, VoltageSource):
            sources_a[device.name] = _from_voltage_source(cell, device)
        elif isinstance(device, Reference) and is_floating_current(device):
            sources_a[device.name] = cell.values[device.name] * (cell.volts(device.sink) > cell.volts(device.source))
    # A bias branch is counted from its reference, whichever rail it hangs on.
    counted = {*_SUPPLIES, *(net for device in cell.devices if device.bias for net in device.nets)}
    rails_a = _drawn_by_all(cell, [rail for rail in rails(cell.technology) if rail not in counted])
    return Deliveries(rails_a, ports_a, sources_a)


def _drawn_by_all(cell: Cell, nets: list[str]) -> dict[str, Array]:
    """What each channel draws from those of some held nets that the channels together draw from."""
    found = {}
    for net in nets:
        drawn_a = cell.drawn_a(net)
        if (delivers := drawn_a.mean(axis=1, keepdims=True) > _LEAST_A).any():
            found[net] = drawn_a * delivers
    return found


def _from_voltage_source(cell: Cell, source: VoltageSource) -> Array:
    """Its current where it gives power, unless that current comes out of a rail, which is charged for it."""
    amps, plus = cell.through_a(source.name), cell.ties[source.plus]
    is_on_rail = plus.root != "0" and not cell.is_free(source.plus)
    leaves_rail = is_on_rail & ((amps > 0) == (source.name in plus.through))
    return np.where((amps * cell.values[source.name] > 0) & ~leaves_rail, amps, 0.0)
