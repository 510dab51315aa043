"""Write a pass as statements for one lane and step, which either target's template takes in."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from analogfe.engine.noise import text_key
from analogfe.engine.plan import Pass


def leaves(tree: Any) -> Iterator[Any]:
    """The numbers and arrays in nested tuples, without the compiled-in booleans."""
    if isinstance(tree, tuple):
        for item in tree:
            yield from leaves(item)
    elif not isinstance(tree, bool | np.bool_):
        yield tree


@dataclass
class Segment:
    """Stages that read no neighbour's output from among themselves, so a lane runs them without waiting."""

    stages: list[int] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)
    numbers: int = 0  # its coefficients and states
    flicker_sums: list[tuple[int, int]] = field(default_factory=list)  # each one's slot, and its source's key


@dataclass
class Program:
    """The statements of a pass, for one lane and step. `W(i)` stands for the lane's i-th number.

    A lane's numbers are its coefficients, then its state, its flicker sums and its output.
    """

    coefficients: int
    states: int
    averages: bool
    segments: list[Segment] = field(default_factory=lambda: [Segment()])
    state_stages: list[int] = field(default_factory=list)
    shifts: list[int] = field(default_factory=list)
    wires: int = 0
    objects: dict[str, Any] = field(default_factory=dict)  # the steps and tuple classes that statements name

    @property
    def flicker_sums(self) -> list[tuple[int, int]]:
        return [pair for segment in self.segments for pair in segment.flicker_sums]

    @property
    def output(self) -> int:
        """The first slot after those in use."""
        return self.coefficients + self.states + len(self.flicker_sums)


def write_program(current: Pass, trees: list[tuple[Any, Any]]) -> Program:
    """Lay out a pass, given an example of each stage's coefficients and state."""
    coefficient_count, state_count = (len(list(leaves(part))) for part in zip(*trees, strict=True))
    program = Program(coefficient_count, state_count, current.averages)
    coefficient_slots, state_slots = iter(range(program.coefficients)), iter(range(program.coefficients, sys.maxsize))
    made = {current.source: ("x0", program.segments[0])}  # each stage's variable, and the segment that has it
    wires: dict[str, int] = {}
    for i, (stage, (coefficients, state)) in enumerate(zip(current.stages, trees, strict=True)):
        if any(tap.shift and made[tap.source][1] is program.segments[-1] for tap in stage.taps):
            program.segments.append(Segment())
        segment, inputs = program.segments[-1], []
        for tap in stage.taps:
            variable, maker = made[tap.source]
            if maker is not segment:
                if variable not in wires:
                    wires[variable] = len(wires)
                    maker.statements.append(f"WIRE({wires[variable]}, 0) = {variable}")
                variable = f"WIRE({wires[variable]}, {f'shift{len(program.shifts)}' if tap.shift else 0})"
                if tap.shift:
                    program.shifts.append(tap.shift)
            inputs.append(variable)

        whites, pinks = stage.behaviour.noise_sources
        sources = [text_key(f"{stage.name}/{k}") | 1 for k in range(whites + pinks)]
        noise = ["np.float32(0)"] * len(sources)
        if stage.block.noise:
            sums = list(enumerate(sources[whites:], start=program.output))
            noise = [f"white(stirred, {key})" for key in sources[:whites]] + [f"W({slot})" for slot, _ in sums]
            segment.flicker_sums += sums

        held = _expression(state, state_slots, program.objects)
        arguments = [_expression(coefficients, coefficient_slots, program.objects), held]
        arguments += [inputs[0] if len(inputs) == 1 else _tuple(inputs), _tuple(noise[:whites]), _tuple(noise[whites:])]
        program.objects[f"step{i}"] = stage.behaviour.step
        segment.stages.append(i)
        segment.numbers += len(list(leaves((coefficients, state))))
        segment.statements.append(f"state{i}, y{i} = step{i}({', '.join(arguments)})")
        for path in _paths(state, f"state{i}"):
            segment.statements.append(f"W({program.coefficients + len(program.state_stages)}) = {path}")
            program.state_stages.append(i)
        segment.statements.append(f"y{i} = np.float32(y{i})")
        made[stage.name] = f"y{i}", segment
    program.wires = len(wires)
    program.segments[-1].statements.append(f"W({program.output}) {'+=' if current.averages else '='} y{len(trees) - 1}")
    return program


def _tuple(items: list[str]) -> str:
    return f"({''.join(f'{item}, ' for item in items)})"


def _expression(tree: Any, slots: Iterator[int], objects: dict[str, Any]) -> str:
    if not isinstance(tree, tuple):
        return str(bool(tree)) if isinstance(tree, bool | np.bool_) else f"W({next(slots)})"
    items = _tuple([_expression(item, slots, objects) for item in tree])
    if not hasattr(tree, "_fields"):
        return items
    name = f"Tuple{len(objects)}"
    objects[name] = type(tree)
    return name + items


def _paths(tree: Any, path: str) -> Iterator[str]:
    if isinstance(tree, tuple):
        for i, item in enumerate(tree):
            yield from _paths(item, f"{path}[{i}]")
    else:
        yield path
