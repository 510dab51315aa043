"""A design as silicon: sized once, then solved at a corner and temperature for any die."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import takewhile
from operator import attrgetter
from typing import Any

import numpy as np

from analogfe.behaviours.base import without_parasitics
from analogfe.circuit import VOLTAGE, Array, Cell, Reference, Value, rails
from analogfe.circuit.devices import drawn_value
from analogfe.circuit.instability import escape
from analogfe.circuit.terminals import Imposed, Terminal
from analogfe.design.feedback import Nets, loop_voltages
from analogfe.design.graph import AUDIO, Stage, Tap, loop_through, naming, wire
from analogfe.design.schema import NOMINAL_TEMPERATURE_C, Design
from analogfe.design.variation import Draws
from analogfe.errors import ConfigError
from analogfe.parallel import one_blas_thread, thread_count
from analogfe.process import Process, Technology, load_process
from analogfe.process.tables import ZERO_C_K
from analogfe.topologies import Surroundings

_SIZING_TOLERANCE = 5e-4
_SIZING_ROUNDS = 30
_TRIM_ROUNDS = 3

Values = dict[str, dict[str, Value]]  # by stage and device


@dataclass(frozen=True)
class Dies:
    """Some dies at their operating point: the `cells` of the circuit stages, and the `figures` of all stages.

    `numbers` is empty for the nominal die. `rest` is each circuit stage's output without sound, and `trims` holds
    the factor that each trimmed reference is set to.
    """

    numbers: tuple[int, ...]
    cells: dict[str, Cell]
    figures: dict[str, Any]
    rest: dict[str, Array]
    trims: Values


class Chip:
    """A sized design. `nominal` and `dies` give it at the design's corner and temperature."""

    def __init__(self, design: Design, process: Process | None = None) -> None:
        self.design = design
        self.stages = wire(design)
        self.devices = {name: stage.devices for name, stage in self.stages.items() if stage.devices}
        self.process = process or load_process(design.process)
        self.technology = self.process.at(design.corner, design.temperature)
        self._ideal = {name: stage.behaviour.ideal(stage.signal) for name, stage in self.stages.items()}
        self._drawn = {name: {d.name: drawn_value(d) for d in devices} for name, devices in self.devices.items()}
        self._loops = {name: loop_through(self.stages, name) for name in self.devices}
        self.typical = self._size()
        self.unrest_w: Mapping[str, float] = {}

    @cached_property
    def restless(self) -> list[str]:
        """The stages that do not stay at their operating point, such as a neuron that fires in silence."""
        exact = (name for name in self.devices if self.stages[name].engine == "transistor")
        return [name for name in exact if escape(self.nominal.cells[name])[1].any()]

    def with_unrest(self, unrest_w: Mapping[str, float]) -> "Chip":
        """The same chip, given how much more than at their operating points its stages draw in silence."""
        chip = copy(self)
        chip.unrest_w = unrest_w
        return chip

    @property
    def ends(self) -> list[str]:
        """The circuit stages that feed no later one."""
        read = {tap.source for name in self.devices for tap in self.stages[name].taps if not tap.is_feedback}
        return [name for name in self.devices if name not in read]

    @cached_property
    def nominal(self) -> Dies:
        """The die without variation."""
        return self._make(Draws(self.technology))

    def dies(self, numbers: Sequence[int], seed: int = 0) -> Dies:
        """Mismatched dies, trimmed. Each depends on its number and the seed alone."""
        self.require_dies()
        return self._make(Draws(self.technology, numbers, seed, self.design.chip_variation))

    def require_circuit(self, wanted: str) -> None:
        """Refuse a design without transistors."""
        if not self.devices:
            name = self.design.name
            raise ConfigError(f"{name} is mathematics, not a circuit, so it has no {wanted}. Try nraf or ams")

    def require_dies(self) -> None:
        """Refuse a chip that cannot have mismatched dies."""
        self.require_circuit("dies")
        if self.process.variation is None:
            raise ConfigError(
                f"the process {self.process.name} has no mismatch data, so it has no dies. "
                "Run `analogfe characterize` again with the kit's Pelgrom constants"
            )

    def terminal(self, name: str) -> Terminal:
        """The output of a stage, or that of the microphone."""
        return VOLTAGE.terminal({}) if name == AUDIO else self.stages[name].terminal

    def imposed(self, tap: Tap, dies: Dies, rail_v: Mapping[str, float]) -> Imposed:
        """What a stage's source does to one of its inputs at rest."""
        terminal = self.terminal(tap.source)
        if cell := dies.cells.get(tap.source):
            return terminal.imposed(cell, dies.rest[tap.source], tap.channels)
        if without_circuit := terminal.imposed_without_circuit(rail_v):
            return without_circuit
        port = self.stages[tap.source].signal.port
        raise ConfigError(f"it needs {port.name} from a circuit, but {tap.source} has no devices")

    def simulated_figures(self, dies: Dies, name: str) -> Any:
        """A stage's figures, with its parasitics left out if they are switched off."""
        stage, figures = self.stages[name], dies.figures[name]
        if stage.block.parasitics or not stage.devices:
            return figures
        parasitic = stage.behaviour.parasitic_figures
        return without_parasitics(parasitic, figures, self._ideal[name], self.typical.figures[name])

    def _references(self, wanted: Callable[[Reference], Any]) -> list[tuple[str, Reference]]:
        pairs = ((name, device) for name, devices in self.devices.items() for device in devices)
        return [(name, device) for name, device in pairs if isinstance(device, Reference) and wanted(device)]

    @one_blas_thread()
    def _size(self) -> Dies:
        """Adjust each `solved` reference until the figure that it sets is the ideal one."""
        technology = self.process.at(self.process.corners[0], NOMINAL_TEMPERATURE_C)
        references = self._references(lambda reference: reference.solved)
        solved = None
        for _ in range(_SIZING_ROUNDS):
            solved = self._solve(technology, self._drawn, (), {}, solved)
            figures = self._measure(solved, dict(references))
            factors = {(name, r.name): _correction(r, self._ideal[name], figures[name]) for name, r in references}
            errors = {key: np.abs(factor - 1).max() for key, factor in factors.items()}
            if all(error < _SIZING_TOLERANCE for error in errors.values()):
                return self._with_figures(solved, figures)
            for (name, device), factor in factors.items():
                self._drawn[name] = self._drawn[name] | {device: self._drawn[name][device] * factor}
        name, device = max(errors, key=errors.__getitem__)
        raise ConfigError(f"{name}: no '{device}' current gives the response asked for. Check its sizes and capacitor")

    @one_blas_thread()
    def _make(self, draws: Draws) -> Dies:
        """Trim some dies at 27 °C, and then solve them in the design's conditions."""
        values = {name: draws.values(self.stages[name], self.devices[name], self._drawn[name]) for name in self.devices}
        near = self.nominal if draws.dies else self.typical
        trims: Values = {name: {} for name in self.devices}
        trimmed = self._references(lambda reference: reference.trim.bits)
        if not draws.dies and not trimmed and all(cell.technology is self.technology for cell in near.cells.values()):
            return near
        on_the_tester = self.process.at(self.design.corner, NOMINAL_TEMPERATURE_C)
        untouched = list(takewhile(lambda name: name not in dict(trimmed), self.devices))
        kept: list[str] = []
        for _ in range(_TRIM_ROUNDS if trimmed else 0):
            near, kept = self._solve(on_the_tester, values, draws.dies, trims, near, kept), untouched
            figures = self._measure(near, dict(trimmed))
            for name, reference in trimmed:
                correction = _correction(reference, self.typical.figures[name], figures[name])
                trims[name][reference.name] = reference.trim.nearest(trims[name].get(reference.name, 1.0) * correction)
        kept = kept if self.technology is on_the_tester else []
        return self._with_figures(self._solve(self.technology, values, draws.dies, trims, near, kept), {})

    def _solve(
        self,
        technology: Technology,
        values: Values,
        numbers: tuple[int, ...],
        trims: Values,
        near: Dies | None,
        kept: Container[str] = (),
    ) -> Dies:
        """Every operating point in signal order, starting from `near`, whose `kept` cells still hold."""
        warming = (technology.temperature_c + ZERO_C_K) / (NOMINAL_TEMPERATURE_C + ZERO_C_K)
        scale = warming if self.design.bias == "ptat" else 1.0
        solved = Dies(numbers, {}, {}, {}, trims)
        rail_v = rails(technology)

        def running(name: str) -> dict[str, Value]:
            currents = (device.name for device in self.devices[name] if isinstance(device, Reference))
            return values[name] | {
                own: values[name][own] * scale * trims.get(name, {}).get(own, 1.0) for own in currents
            }

        in_loops: dict[str, Nets] = {}
        for name, devices in self.devices.items():
            stage = self.stages[name]
            if near and name in kept and not self._loops[name]:
                solved.cells[name], solved.rest[name] = near.cells[name], near.rest[name]
                continue
            shape = max(len(numbers), 1), stage.signal.channels
            with naming(name, stage.topology.advice):
                if (loop := self._loops[name]) and name not in in_loops:
                    outer = {own: self._boundary(loop[own], solved, rail_v, loop) for own in loop}
                    in_loops |= loop_voltages(technology, loop, {own: running(own) for own in loop}, outer, shape)
                held, fed = self._boundary(stage, solved, rail_v)
                held |= {tap.net: in_loops[name][tap.net] for tap in stage.taps if tap.is_feedback}
                guess = in_loops.get(name) or (near.cells[name].voltages if near else None)
                cell = solved.cells[name] = Cell(technology, devices, running(name), shape, held, fed, guess)
            solved.rest[name] = stage.terminal.rest(cell)
        return solved

    def _measure(self, solved: Dies, names: Iterable[str]) -> dict[str, Any]:
        """The figures of some circuit stages, each with its load in place."""
        figures = {}
        for stage in (self.stages[name] for name in names if self.stages[name].behaviour.has_step):
            with naming(stage.name):
                figures[stage.name] = stage.topology.measure(
                    solved.cells[stage.name], self._surroundings(stage, solved)
                )
        return figures

    def _with_figures(self, solved: Dies, known: dict[str, Any]) -> Dies:
        others = self._measure(solved, (name for name in self.devices if name not in known))
        return replace(solved, figures=self._ideal | known | others)

    def _boundary(
        self, stage: Stage, solved: Dies, rail_v: Mapping[str, float], loop: Container[str] = ()
    ) -> tuple[Nets, Nets]:
        """The voltages and currents that the neighbours, other than those in its `loop`, impose on a stage's ports."""
        held_v = {} if loop else stage.terminal.held_outputs(rail_v)
        fed_a: Nets = {}
        for tap in (tap for tap in stage.taps if tap.source not in loop):
            imposed = self.imposed(tap, solved, rail_v)
            held_v |= {tap.net + wire: volts for wire, volts in imposed.held_v.items()}
            fed_a |= {tap.net + wire: amps for wire, amps in imposed.fed_a.items()}
        return held_v, fed_a

    def _surroundings(self, stage: Stage, solved: Dies) -> Surroundings:
        rest, volts_per_unit, source = [], {}, (0.0, 0.0)
        for tap in stage.taps:
            terminal, cell = self.terminal(tap.source), solved.cells.get(tap.source)
            rest.append(solved.rest[tap.source][:, tap.channels] if cell else np.zeros(1))
            if cell:
                source = terminal.source_admittance(cell, tap.channels)
            for suffix in stage.source.port.wires:
                slope = terminal.volts_per_unit(cell, suffix)[:, tap.channels] if cell else 1.0
                volts_per_unit[tap.net + suffix] = slope
        load_f = {f"out{suffix}": np.zeros(solved.cells[stage.name].shape) for suffix in stage.signal.port.wires}
        for name, cell in solved.cells.items():
            for tap in (tap for tap in self.stages[name].taps if tap.source == stage.name):
                for suffix in stage.signal.port.wires:
                    np.add.at(load_f[f"out{suffix}"].T, tap.channels, cell.capacitance_f(tap.net + suffix).T)
        return Surroundings(stage.signal, tuple(rest), volts_per_unit, load_f, *source)


@lru_cache(maxsize=max(8, 2 * thread_count(None)))  # each thread of a search has a design or two in hand
def _sized(design: Design, process: Process) -> Chip:
    return Chip(design, process)


def chip_of(design: Design) -> Chip:
    """The sized chip of a design. The last few are kept."""
    return _sized(design, load_process(design.process))


def _correction(reference: Reference, wanted: Any, measured: Any) -> Array:
    """What to multiply a reference by so that the figure it sets becomes the wanted one."""
    figure = attrgetter(reference.sets)
    ratio = figure(wanted) / figure(measured)
    if reference.shared:
        ratio = ratio.mean(axis=1, keepdims=True)
    return np.clip(ratio, 0.5, 2) ** (1 / reference.exponent)
