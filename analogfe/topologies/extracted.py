"""What a layout's extraction adds to a circuit: wires, floating nets and many tiny capacitors."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations

import numpy as np

from analogfe.circuit import Capacitor, Device, Fet, Reference, Resistor, Value, VoltageSource
from analogfe.errors import ConfigError

STRAY_F = 10e-15  # a plain capacitor under this is taken to be wiring
WIRE_OHM = 100.0  # a plain resistor up to this joins its nets: at a microampere it drops 0.1 mV

_LEAK_OHM = 1e15  # SPICE's gmin, as the decks set it
_MOST_NEIGHBOURS = 100  # of a floating net that is eliminated; the work grows as the square


class _Groups:
    """Nets that are joined. A group is named by one of the `preferred` nets if it has any."""

    def __init__(self, preferred: set[str]) -> None:
        self._preferred, self._parents = preferred, dict[str, str]()

    def of(self, net: str) -> str:
        path = []
        while net in self._parents:
            path.append(net)
            net = self._parents[net]
        self._parents.update(dict.fromkeys(path, net))
        return net

    def join(self, first: str, second: str) -> None:
        kept, lost = sorted((self.of(first), self.of(second)), key=lambda net: net not in self._preferred)
        if kept != lost:
            self._parents[lost] = kept


def without_wires(devices: list[Device], named: set[str], places: Mapping[str, str]) -> list[Device]:
    """Join the nets at the ends of each wire. One between two `named` nets stays, unless it has no resistance."""
    groups, kept = _Groups(named), []
    for device in devices:
        if isinstance(device, Resistor) and not device.part and np.max(device.ohms) <= WIRE_OHM:
            ends = {groups.of(net) for net in device.nets}
            if len(ends & named) < 2:
                groups.join(*device.nets)
                continue
            if not np.all(device.ohms):
                raise ConfigError(f"{places[device.name]}: this resistor shorts {' to '.join(sorted(ends))}")
        kept.append(device)
    return [device.rewired(device.name, [groups.of(net) for net in device.nets]) for device in kept]


def floating_nets(devices: list[Device], held: set[str]) -> Iterator[tuple[str, Device]]:
    """Each net without a path for direct current whose voltage matters, with a device on it."""
    groups = _conducting(devices, held)
    for device in devices:
        for net in device.nets:
            if groups.of(net) not in held and (net == "out" or isinstance(device, Fet | Reference)):
                yield net, device


def with_strays_merged(devices: list[Device], held: set[str]) -> list[Device]:
    """One stray capacitor for each pair of nets. Floating nets that only strays touch are eliminated.

    Any other floating net, such as the one between two capacitors in series, gets a leak to ground.
    """
    kept: list[Device] = []
    strays: dict[str, dict[str, Value]] = defaultdict(dict)
    for device in devices:
        if isinstance(device, Capacitor) and device.stray:
            _couple(strays, device.top, device.bottom, device.farads)
        else:
            kept.append(device)
    needed = {*held, "in", "in2", "out", *(net for device in kept for net in device.nets)}
    for net in sorted(strays.keys() - needed, key=lambda net: (len(strays[net]), net)):
        if len(strays[net]) <= _MOST_NEIGHBOURS:
            _eliminate(strays, net)
    pairs = [(top, bottom) for top in strays for bottom in strays[top] if top < bottom]
    pairs = [(top, bottom) for top, bottom in pairs if np.min(strays[top][bottom]) > 0]
    kept += [Capacitor(f"stray{i}", *pair, strays[pair[0]][pair[1]], stray=True) for i, pair in enumerate(pairs)]
    groups = _conducting(kept, held)
    floating = dict.fromkeys(groups.of(net) for device in kept for net in device.nets if groups.of(net) not in held)
    leak = Resistor("", "", "0", _LEAK_OHM, stray=True)
    return [*kept, *(replace(leak, name=f"leak_{net}", top=net) for net in floating)]


def _couple(strays: dict[str, dict[str, Value]], first: str, second: str, farads: Value) -> None:
    if first != second:
        strays[first][second] = strays[second][first] = strays[first].get(second, 0.0) + farads


def _eliminate(strays: dict[str, dict[str, Value]], net: str) -> None:
    """The star-mesh transform, which leaves what the other nets see as it was."""
    star = strays.pop(net)
    for other in star:
        del strays[other][net]
    total_f = sum(star.values())
    for first, second in combinations(star, 2) if np.min(total_f) > 0 else ():
        _couple(strays, first, second, star[first] * star[second] / total_f)


def _conducting(devices: list[Device], held: set[str]) -> _Groups:
    """The nets that channels, junctions, resistors and voltage sources join."""
    groups = _Groups(held)
    for device in devices:
        if isinstance(device, Fet):
            drain, _, source, bulk = device.nets
            groups.join(drain, source)
            groups.join(source, bulk)
        elif isinstance(device, Resistor | VoltageSource):
            groups.join(*device.nets)
    return groups
