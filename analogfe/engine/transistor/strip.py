"""What one lane integrates: an output channel and all that it depends on in its pass, as a single circuit.

A neighbour that it reads is there as a copy, so lanes never wait for each other and each takes its own steps. Whatever
else hangs on its nets is there as a linear load.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from analogfe.circuit import Capacitor, Cell, Device, Resistor, Value, rails
from analogfe.circuit.connections import conducts
from analogfe.circuit.network import GMIN_S
from analogfe.design import Chip, Dies
from analogfe.design.graph import Tap, naming
from analogfe.design.joining import Copy, Joined
from analogfe.engine.plan import Pass


class Inlet(NamedTuple):
    """A `net` that the pass's source drives through one `wire`, from one of its `channels` for each of the strip's."""

    net: str
    wire: str
    channels: np.ndarray
    is_held: bool


@dataclass
class _Netlist:
    """The arguments of a `Cell`, as they are gathered."""

    devices: list[Device] = field(default_factory=list)
    values: dict[str, Value] = field(default_factory=dict)
    held: dict[str, Value] = field(default_factory=dict)
    fed: dict[str, Value] = field(default_factory=dict)
    guess: dict[str, Value] = field(default_factory=dict)

    def add_load(self, name: str, net: str, farads: Value, siemens: Value | None) -> None:
        """A capacitance and a conductance on a net, which draw nothing at the voltage that it is guessed to have."""
        self.devices.append(Capacitor(f"{name}/capacitance", net, "0", farads))
        self.values[f"{name}/capacitance"] = farads
        if siemens is not None:
            self.devices.append(Resistor(f"{name}/resistance", net, name, 1.0))
            self.values[f"{name}/resistance"] = 1 / np.maximum(siemens, GMIN_S)
            self.held[name] = self.guess[net]


class Strip:
    """The circuit of a pass's lanes, for its wanted output channels on some dies."""

    def __init__(self, current: Pass, chip: Chip, dies: Dies) -> None:
        self.plan, self.chip, self.dies = current, chip, dies
        self.last = Copy(current.stages[-1].name)
        wanted = np.arange(current.output.channels) if current.wanted is None else np.array(current.wanted)
        self.channels = len(wanted)
        self._rail_v = rails(chip.technology)
        stages = {stage.name: stage for stage in current.stages}
        copies, waiting = set(), [self.last]
        while waiting:
            copies.add(copy := waiting.pop())
            sources = (copy.source(tap) for tap in stages[copy.stage].taps if tap.source in stages)
            waiting += [source for source in sources if source not in copies]
        ordered = sorted(copies, key=lambda copy: (list(stages).index(copy.stage), copy.offset))
        self.joined = Joined(stages, ordered, wanted, own_rails=True)

    @cached_property
    def inlets(self) -> list[Inlet]:
        found = []
        for copy, tap in self._outer_taps:
            imposed = self.chip.imposed(tap, self.dies, self._rail_v)
            channels = tap.channels[self.joined.own_channels(copy)]
            for wire in (*imposed.held_v, *imposed.fed_a):
                found.append(Inlet(self.joined.net(copy, tap.net + wire), wire, channels, wire in imposed.held_v))
        return found

    def cell(self, row: int) -> Cell:
        """The circuit at rest on the die in one row of `dies`."""
        netlist = _Netlist()
        for device, original, copy in self.joined.parts:
            cell = self.dies.cells[copy.stage]
            netlist.devices.append(device)
            netlist.values[device.name] = self._own(copy, row, cell.values[original.name])
            for net, own_net in zip(device.nets, original.nets, strict=True):
                if net not in netlist.guess or cell.is_free(own_net):
                    netlist.guess[net] = self._own(copy, row, cell.volts(own_net))
        for copy in self.joined.copies:
            netlist.held |= {self.joined.net(copy, rail): volts for rail, volts in self._rail_v.items()}
            self._add_loads(netlist, copy, row)
        for net, volts in self.chip.terminal(self.last.stage).held_outputs(self._rail_v).items():
            netlist.held[self.joined.net(self.last, net)] = volts
        for copy, tap in self._outer_taps:
            self._add_source(netlist, copy, tap, row)
        with naming(self.last.stage):
            boundary = netlist.held, netlist.fed, netlist.guess
            return Cell(self.chip.technology, netlist.devices, netlist.values, (1, self.channels), *boundary)

    def place(self, net: str, channel: int) -> str:
        """Words for where one of the circuit's nets is, in one of its channels."""
        copy, _, own_net = net.partition("/")
        stage, _, offset = copy.partition("+")
        return (
            f"{stage}, channel {self.joined.channels[channel] + int(offset)}: net '{own_net}'"
            if offset
            else f"the rail '{net}'"
        )

    @cached_property
    def _outer_taps(self) -> list[tuple[Copy, Tap]]:
        stages = self.joined.stages
        return [
            (copy, tap) for copy in self.joined.copies for tap in stages[copy.stage].taps if tap.source not in stages
        ]

    def _own(self, copy: Copy, row: int, value: Value) -> Value:
        """A copy's share, on one die, of a value of its stage."""
        return np.broadcast_to(value, self.dies.cells[copy.stage].shape)[row, self.joined.own_channels(copy)]

    def _add_source(self, netlist: _Netlist, copy: Copy, tap: Tap, row: int) -> None:
        imposed, source = self.chip.imposed(tap, self.dies, self._rail_v), self.dies.cells.get(tap.source)
        for wire, volts in imposed.held_v.items():
            netlist.held[self.joined.net(copy, tap.net + wire)] = self._own(copy, row, volts)
        for wire, amps in imposed.fed_a.items():
            net = self.joined.net(copy, tap.net + wire)
            netlist.fed[net] = self._own(copy, row, amps)
            if source:
                admittance = self.chip.terminal(tap.source).source_admittance(source, tap.channels)
                netlist.add_load(f"{net}/source", net, *(self._own(copy, row, value) for value in admittance))

    def _add_loads(self, netlist: _Netlist, copy: Copy, row: int) -> None:
        """The inputs that read a copy, other than those in the strip."""
        if not self.chip.terminal(copy.stage).feels_load:
            return
        stage, own = self.chip.stages[copy.stage], self.joined.own_channels(copy)
        readers = ((name, tap) for name in self.chip.devices for tap in self.chip.stages[name].taps)
        for name, tap in (reader for reader in readers if reader[1].source == copy.stage):
            cell, inside = self.dies.cells[name], Copy(name, copy.offset - tap.shift)
            for wire in stage.signal.port.wires:
                net, pin = self.joined.net(copy, f"out{wire}"), tap.net + wire
                each = [cell.capacitance_f(pin)[row]]
                if conducts(cell.devices, pin):
                    each += [cell.reduce(pin).g[0, 0, row], cell.drawn_a(pin)[row]]
                sums = np.array([np.bincount(tap.channels, value, stage.signal.channels)[own] for value in each])
                if inside in self.joined.copies:
                    sums -= np.array(each)[:, self.joined.own_channels(inside)]
                farads, *conducted = sums
                netlist.add_load(f"{net}/{name}/{pin}", net, farads, conducted[0] if conducted else None)
                if conducted:
                    netlist.fed[net] = netlist.fed.get(net, 0.0) - conducted[1]
