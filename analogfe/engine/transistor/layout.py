"""Give every net, device and matrix entry of a strip its rows, and list them for the kernel."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from analogfe.circuit import Capacitor, Cell, Fet, VoltageSource
from analogfe.circuit.connections import conducts
from analogfe.design.joining import Copy
from analogfe.engine.transistor import rows as at
from analogfe.engine.transistor.elimination import RIGHT_SIDE, Entry, eliminate
from analogfe.engine.transistor.fitting import NANO, Fit, fit
from analogfe.engine.transistor.rows import Circuit
from analogfe.engine.transistor.strip import Strip

_STATE_OF_A_NET = at.START_V, at.ROUNDING_V, at.LAST_MOVE, at.LAST_CHARGE, at.LAST_CURRENT, at.EARLIER_CURRENT


class Layer(NamedTuple):
    """The depletion layers between a net and a bulk: the `gates` and the `diffusions` of some transistors."""

    gates: list[Fet]
    diffusions: list[Fet]


class Layout:
    """The rows of a strip, of which `cell` is any die. With `with_supplies`, each net that feeds it has a meter."""

    def __init__(self, strip: Strip, cell: Cell, with_supplies: bool) -> None:
        self._strip, self._cell, self.rows = strip, cell, at.LANE_ROWS
        self.constants: list[int] = []
        self.nets = {net: self._take(at.NET_ROWS, (at.VOLTS, at.FIXED, at.HEIGHT_V, at.GROUNDED)) for net in cell.ties}
        self.unknowns = [self.nets[net] for net in cell.roots[: cell.free]]
        self.inlets = [self.nets[i.net] if i.is_held else self._take(at.NET_ROWS) for i in strip.inlets]

        self.reading = strip.chip.terminal(strip.last.stage).reading
        self.out = strip.joined.net(strip.last, "out")
        self.supplies = self._supplies() if with_supplies else {}
        self._solved = set(self.unknowns)
        self._charged = self._solved | ({self.nets[self.out]} if self.reading.drawn else set())
        self._conducting = self._charged | set(self.supplies)
        self._moving = self._solved | set(self.inlets)

        # A transistor that is read has a twin, whose current goes to a meter and nowhere else.
        by_name = {fet.name: fet for fet in cell.fets}
        self._twins = {f"{strip.last}/{name}": self._take(at.NET_ROWS) for name in self.reading.fets}
        self.fets = [*cell.fets, *(by_name[name] for name in self._twins)]
        self.fet_rows = [self._take(at.TRANSISTOR_ROWS, range(at.PINK)) for _ in self.fets]
        self.layer_rows = [self._take(at.LAYER_ROWS, range(at.LAYER_ROWS)) for _ in self.layers]
        self.resistor_rows = [self._take(at.RESISTOR_ROWS, range(at.RESISTOR_ROWS)) for _ in cell.resistors]
        self._entries: dict[Entry, int] = {}
        self._varying: dict[Entry, int] = {}
        self.circuit = self._listed()

    def fit_of(self, fet: Fet) -> Fit:
        return fit(self._cell.technology, fet.kind_and_size)

    def root(self, net: str) -> int:
        """The rows of the net that this one moves with."""
        return self.nets[self._cell.ties[net].root]

    @cached_property
    def layers(self) -> dict[tuple[str, str, str], Layer]:
        """By net, bulk and kind of transistor. Between fixed nets they do nothing."""
        found: dict[tuple[str, str, str], Layer] = defaultdict(lambda: Layer([], []))
        for fet in self._cell.fets:
            bulk = fet.nets[3]
            for net, is_gate in (fet.drain, False), (fet.gate, True), (fet.source, False):
                if self.root(net) != self.root(bulk) and {self.root(net), self.root(bulk)} & self._moving:
                    layer = found[net, bulk, fet.kind]
                    (layer.gates if is_gate else layer.diffusions).append(fet)
        return dict(found)

    def _supplies(self) -> dict[int, Copy]:
        """The rows of the rails, sources and held output that something conducts to, and the copy that each feeds."""
        found, inlets = {}, {inlet.net for inlet in self._strip.inlets}
        for device, _, copy in self._strip.joined.parts:
            for net in device.nets:
                is_source = net != "0" and not self._cell.is_free(net) and self._cell.ties[net].root not in inlets
                if is_source and not isinstance(device, VoltageSource) and conducts([device], net):
                    found[self.nets[net]] = copy
        return found

    def drawn_from(self, net: str) -> int:
        """The rows that a current out of a net is added to."""
        return self.nets[net] if self.nets[net] in self.supplies else self.root(net)

    def _take(self, count: int, constants: Sequence[int] = ()) -> int:
        first, self.rows = self.rows, self.rows + count
        self.constants += [first + row for row in constants]
        return first

    def _row_of(self, entry: Entry, rows: dict[Entry, int]) -> int:
        if entry[1] == RIGHT_SIDE:
            return entry[0] + at.UPDATE
        if entry not in rows:
            rows[entry] = self._take(1)
        return rows[entry]

    def _stamp(self, into: int, terminals: Sequence[str], rows: dict[Entry, int]) -> list[int]:
        columns = map(self.root, terminals)
        wanted = self._moving if rows is self._varying else self._solved
        return [into, *(self._row_of((into, by), rows) if into and by in wanted else 0 for by in columns)]

    def _currents(self, nets: Sequence[str], terminals: Sequence[str]) -> list[list[int]]:
        rows = map(self.drawn_from, nets)
        return [self._stamp(row * (row in self._conducting), terminals, self._entries) for row in rows]

    def _charges(self, nets: Sequence[str]) -> list[list[int]]:
        return [self._stamp(row * (row in self._charged), nets, self._varying) for row in map(self.root, nets)]

    def _listed(self) -> Circuit:
        lists: dict[str, Any] = self._devices()
        meters = [*sorted(self._conducting - self._solved), *self._twins.values()]
        lists |= {"unknowns": [], "meters": [], "couplings": []}
        for net in [*self.unknowns, *meters]:
            for by in self.coupled[net]:
                entry = self._row_of((net, by), self._entries) if {net, by} <= self._solved else at.SPARE
                lists["couplings"].append((by, entry, self._row_of((net, by), self._varying), self._take(1, [0])))
            kind = "unknowns" if net in self._solved else "meters"
            lists[kind].append((net, self._entries.get((net, net), 0), len(lists["couplings"])))
        lists |= self._solution()
        lists["cleared"] = sorted({*self._entries.values()} - {coupling[1] for coupling in lists["couplings"]})
        metered = (pair for pair in self._entries if pair[0] not in self._solved)
        ties, inlets = self._cell.ties, zip(self._strip.inlets, self.inlets, strict=True)
        lists |= {
            "inlets": self.inlets,
            "metering": [(net + at.CURRENT, self._entries[net, by], by + at.UPDATE) for net, by in metered],
            "ties": [(self.nets[net], self.root(net)) for net, tie in ties.items() if tie.through],
            "feeds": [(self.root(inlet.net), row) for inlet, row in inlets if not inlet.is_held],
            "reading": self._terms(),
            "supplies": list(self.supplies),
            "constants": self.constants,
            "states": [
                *(at.LAST_STEP_MS, at.HALVINGS, at.LAST_READING),
                *(net + row for net in self.unknowns for row in _STATE_OF_A_NET),
                *(net + at.START_V for net in self.inlets),
                *(net + at.LAST_CHARGE for net in meters),
            ],
        }
        return Circuit(**{name: np.array(items, at.KINDS[name]) for name, items in lists.items()})

    def _devices(self) -> dict[str, list[Any]]:
        sizes = list(dict.fromkeys((fet.kind, fet.size) for fet in self.fets))
        transistors, models = [], {}
        for i, (fet, row) in enumerate(zip(self.fets, self.fet_rows, strict=True)):
            if i < len(self._cell.fets):
                stamps = self._currents((fet.drain, fet.source), fet.nets) + self._charges(fet.nets)
            else:
                stamps = [self._stamp(self._twins[fet.name], fet.nets, self._entries), *[[0] * 5] * 5]
            number = sizes.index((fet.kind, fet.size))
            models[number] = self.fit_of(fet).model
            transistors.append((*(self.nets[net] for net in fet.nets), number, row, fet.sign, stamps))
        layers = []
        for ((*ends, _), layer), row in zip(self.layers.items(), self.layer_rows, strict=True):
            fet = (layer.diffusions or layer.gates)[0]
            per_v = self.fit_of(fet).diode_per_v if layer.diffusions else 0.0
            currents = self._currents(ends, ends) if layer.diffusions else [[0] * 3] * 2
            layers.append((*(self.nets[net] for net in ends), row, fet.sign, per_v, currents + self._charges(ends)))
        resistors = [
            (*(self.nets[net] for net in resistor.nets), row, self._currents(resistor.nets, resistor.nets))
            for resistor, row in zip(self._cell.resistors, self.resistor_rows, strict=True)
        ]
        return {"transistors": transistors, "models": list(models.values()), "layers": layers, "resistors": resistors}

    @cached_property
    def coupled(self) -> dict[int, list[int]]:
        """For each net, those whose voltage changes its charge."""
        found = defaultdict(set, {net: {net} for net in self.unknowns})
        for device in self._cell.devices:
            if isinstance(device, Fet | Capacitor):
                ends = set(map(self.root, device.nets))
                for net in ends & self._charged:
                    found[net] |= ends & self._moving
        return defaultdict(list, {net: sorted(others) for net, others in found.items()})

    def _solution(self) -> dict[str, list[Any]]:
        def rows(entries: Sequence[Entry]) -> tuple[int, ...]:
            return tuple(self._row_of(entry, self._entries) for entry in entries)

        lists: dict[str, list[Any]] = {"phases": [], "divisions": [], "products": []}
        for phase in eliminate(self.unknowns, [pair for pair in self._entries if pair[0] in self._solved]):
            lists["divisions"] += map(rows, phase.divisions)
            lists["products"] += map(rows, phase.products)
            lists["phases"].append((len(lists["divisions"]), len(lists["products"])))
        return lists

    def _terms(self) -> list[tuple[int, float]]:
        reading, terms = self.reading, []
        if reading.volts or reading.counts:
            terms.append((self.nets[self.out] + at.VOLTS, reading.volts or 1.0))
        if reading.drawn:
            terms.append((self.nets[self.out] + at.CURRENT, reading.drawn / NANO))
        for fet, weight in zip(self.fets[len(self._cell.fets) :], reading.fets.values(), strict=True):
            terms.append((self._twins[fet.name] + at.CURRENT, weight * fet.sign / NANO))
        return terms
