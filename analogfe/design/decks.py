"""A chip, or a slice of its channels, wired up for ngspice.

Channel k of a stage is the instance `X<stage>_<k>`, and its output is the net `<stage>_<k>`. Each stage has its own
supply sources, `Vdd_<stage>` and `Vbias_<stage>`. A bench drives an input by setting the net that `drive_net` names.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from analogfe.circuit import rails
from analogfe.circuit.terminals import Terms
from analogfe.design.chip import Chip, Dies
from analogfe.design.deliveries import deliveries
from analogfe.design.subcircuits import Subcircuit
from analogfe.spice import OPTIONS, Plot, spice_name, wrapped

Channel = tuple[str, int]


@dataclass(frozen=True)
class Slice:
    """The channels that carry the signal, those that only load them, and the outputs in whose place it is driven."""

    live: tuple[Channel, ...]
    loads: tuple[Channel, ...]
    driven: tuple[Channel, ...]

    def channels(self, stage: str) -> list[int]:
        return [k for name, k in self.live if name == stage]


def sources_of(chip: Chip, channel: Channel) -> list[Channel]:
    """The channel that each of a channel's inputs reads."""
    return [(tap.source, int(tap.channels[channel[1]])) for tap in chip.stages[channel[0]].taps]


def slice_of(chip: Chip, outputs: Iterable[Channel], first: str | None = None) -> Slice:
    """What these outputs depend on, driven at the input of stage `first` or else where the transistors begin.

    A voltage input is cut from its source. A current is injected beside its source, which stays, at rest.
    """
    live: set[Channel] = set()
    driven: set[Channel] = set()
    waiting = [(channel, True) for channel in outputs]
    origins = {tap.source for tap in chip.stages[first].taps if not tap.is_feedback} if first else set()
    while waiting:
        channel, in_path = waiting.pop()
        if channel in live:
            continue
        live.add(channel)
        for source in sources_of(chip, channel):
            enters = source[0] in origins or source[0] not in chip.devices
            if in_path and enters:
                driven.add(source)
            source_in_path = in_path and not enters
            if source[0] in chip.devices and (source_in_path or not chip.terminal(source[0]).drive_replaces_source):
                waiting.append((source, source_in_path))
    loaded = {channel for channel in live if chip.terminal(channel[0]).feels_load}
    everything = whole_bank(chip)
    loads = [other for other in everything if other not in live and loaded.intersection(sources_of(chip, other))]
    return Slice(tuple(channel for channel in everything if channel in live), tuple(loads), tuple(sorted(driven)))


def whole_bank(chip: Chip) -> list[Channel]:
    """Every channel of every circuit stage, in signal order."""
    return [(name, k) for name in chip.devices for k in range(chip.stages[name].signal.channels)]


def net(channel: Channel) -> str:
    return spice_name(f"{channel[0]}_{channel[1]}")


def drive_net(channel: Channel) -> str:
    """The net whose voltage is added to a signal at rest, in units of `Decks.drive_unit`."""
    return f"drive_{net(channel)}"


class Decks:
    """The text of decks for one die: number `row` of `dies`, or the nominal one."""

    def __init__(self, chip: Chip, dies: Dies | None = None, row: int = 0) -> None:
        self.chip, self.dies, self.row = chip, dies or chip.nominal, row
        self._rails = rails(chip.technology)
        self._deliveries = {name: deliveries(chip, self.dies, name) for name in chip.devices}
        self._parts = {
            (name, shared): Subcircuit(chip, self.dies, row, name, shared)
            for name in chip.devices
            for shared in (True, False)
        }

    def conditions(self) -> str:
        """Temperature and tolerances."""
        return f".temp {self.chip.design.temperature:g}\n{OPTIONS}\n"

    def models(self) -> str:
        return self.chip.process.model_card(self.chip.design.corner).rstrip() + "\n"

    def cells(self, stages: Iterable[str], for_noise: bool = False) -> str:
        """The subcircuits of some stages; `for_noise` is as in `Process.add_transistor`."""
        parts = [self._parts[name, shared] for name in stages for shared in (True, False)]
        return "\n".join(part.text(for_noise) for part in parts if part.devices)

    def complete(self, part: Slice, bench: Sequence[str]) -> str:
        """A deck that needs no other file. `bench` must set each drive net."""
        stages = dict.fromkeys(name for name, _ in part.live + part.loads)
        for_noise = any(line.startswith(".noise") for line in bench)
        pieces = self.models(), self.conditions(), self.cells(stages, for_noise), self.wiring(part)
        return "\n".join(["analogfe", *pieces, *bench, ".end\n"])

    def wiring(self, part: Slice) -> str:
        """Rails, supplies, instances, and the sources that stand for what lies outside the slice."""
        present = {*part.live, *part.loads}
        read = {source for channel in present for source in sources_of(self.chip, channel)}
        lines = [
            "* Rails",
            *(f"Vrail_{rail} {rail} 0 {volts:.6g}" for rail, volts in self._rails.items() if rail != "0"),
        ]
        lines += ["", "* Inputs"]
        for source in sorted(read):
            lines += self._input(source, source in part.driven, source in present)
        for name in self.chip.devices:
            channels = [channel for channel in part.live + part.loads if channel[0] == name]
            if channels:
                lines += ["", f"* {name}"]
                lines += [
                    f"V{rail.removeprefix('v')}_{name} {rail}_{name} 0 {self._rails[rail]:g}"
                    for rail in self._metered(name)
                ]
                lines += self._instance((name, 0), shared=True, metered=True)
            for channel in channels:
                lines += self._instance(channel, shared=False, metered=channel not in part.loads)
                lines += self.chip.terminal(name).meter_lines(net(channel), channel in read)
        return wrapped(lines)

    def output(self, channel: Channel) -> Terms:
        """A channel's output signal, in volts or amperes."""
        return self.chip.terminal(channel[0]).probe(net(channel))

    def power(self, part: Slice, stage: str) -> Terms:
        """What a stage's live channels draw without their bias, in watts. A sunk output comes from the supply too."""
        terminal = self.chip.terminal(stage)
        outputs = [vector for k in part.channels(stage) for vector in terminal.supply_probes(net((stage, k)))]
        supply_v, delivered = self._rails["vdd"], self._deliveries[stage]
        supplies = [f"i(v{rail.removeprefix('v')}_{stage})" for rail in self._metered(stage) if rail != "vbias"]
        terms = dict.fromkeys([*supplies, *outputs], -supply_v)
        for k in part.channels(stage):
            for source, amps in delivered.sources_a.items():
                if sign := np.sign(amps[self.row, k]):
                    terms[f"i(v.x{net((stage, k))}.v{source})"] = -float(sign) * supply_v
            if "out" in delivered.ports_a and delivered.ports_a["out"][self.row, k]:
                terms |= dict.fromkeys(terminal.probe(net((stage, k))), -supply_v)
            # What an input draws from a circuit shows in that circuit's own supply.
            for tap, origin in zip(self.chip.stages[stage].taps, sources_of(self.chip, (stage, k)), strict=True):
                if tap.net in delivered.ports_a and origin in part.driven:
                    terms[f"i(vrest_{net(origin)})"] = -supply_v
        return terms

    def _metered(self, stage: str) -> list[str]:
        """The rails that have a source of their own for a stage: its supplies, and those that deliver to it."""
        delivering = (rail for rail, amps in self._deliveries[stage].rails_a.items() if amps[self.row].any())
        return ["vdd", "vbias", *delivering]

    def bias_power(self) -> Terms:
        return {f"i(vbias_{stage})": -self._rails["vbias"] for stage in self.chip.devices}

    def drive_unit(self, source: Channel) -> float:
        """The signal that one volt on a drive net stands for."""
        return self.chip.terminal(source[0]).unit_per_drive_v

    def _input(self, source: Channel, driven: bool, present: bool) -> list[str]:
        (name, k), terminal = source, self.chip.terminal(source[0])
        cell = self.dies.cells.get(name)
        rest = self.dies.rest[name][self.row, k] if cell else 0.0
        if driven:
            return terminal.drive_lines(net(source), drive_net(source), rest)
        if present:
            return []
        wires = self.chip.stages[name].signal.port.wires if cell else ()
        wire_v = {wire: cell.volts(f"out{wire}")[self.row, k] for wire in wires if cell}
        return terminal.rest_lines(net(source), rest, wire_v)

    def _instance(self, channel: Channel, shared: bool, metered: bool) -> list[str]:
        name, k = channel
        stage, part = self.chip.stages[name], self._parts[name, shared]
        if not part.devices:
            return []
        own = self._metered(name) if metered else []
        nets = {rail: f"{rail}_{name}" if rail in own else rail for rail in self._rails}
        for tap, source in zip(stage.taps, sources_of(self.chip, channel), strict=True):
            nets |= {tap.net + wire: net(source) + wire for wire in stage.source.port.wires}
        nets |= {f"out{wire}": stage.terminal.pin(net(channel)) + wire for wire in stage.signal.port.wires}
        pins = [nets.get(pin, f"{name}_{pin}") for pin in part.pins]
        values = [f"{key}={value}" for key, value in part.parameters(k).items()]
        return [" ".join([f"X{name}_{'shared' if shared else k}", *pins, part.name, *values])]


def total(terms: Terms, plot: Plot) -> np.ndarray:
    """Evaluate a weighted sum on a plot."""
    return np.sum([weight * plot[name] for name, weight in terms.items()], axis=0)
