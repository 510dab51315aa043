"""Write a pass as kernel source, and load it from a cache that cannot go stale."""

import hashlib
import importlib.util
import re
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
import numpy as np

from analogfe.blocks.signals import FLICKER_OCTAVES, FLICKER_SHIFT_BITS
from analogfe.engine.noise import text_key
from analogfe.engine.plan import Pass
from analogfe.engine.steps import Steps
from analogfe.files import atomic, cache_folder

LANES = 64

_HERE = Path(__file__).parent
_loading = threading.Lock()


def leaves(tree: Any) -> Iterator[Any]:
    """The numbers and arrays in nested tuples, without the compiled-in booleans."""
    if isinstance(tree, tuple):
        for item in tree:
            yield from leaves(item)
    elif not isinstance(tree, bool | np.bool_):
        yield tree


@dataclass
class Program:
    """The statements of a pass, for one lane and step. `W(i)` stands for the lane's i-th number.

    A lane's numbers are its coefficients, then its state, its flicker sums and its output. A segment ends where a
    stage reads a neighbour, since every lane must get that far first.
    """

    coefficients: int
    states: int
    averages: bool
    segments: list[list[str]] = field(default_factory=lambda: [[]])
    state_reach: list[int] = field(default_factory=list)
    flicker_sources: list[int] = field(default_factory=list)
    shifts: list[int] = field(default_factory=list)
    wires: int = 0
    output: int = 0
    objects: dict[str, Any] = field(default_factory=dict)  # the steps and tuple classes that statements name


def write_program(current: Pass, trees: list[tuple[Any, Any]]) -> Program:
    """Lay out a pass, given an example of each stage's coefficients and state."""
    program = Program(_count(tree[0] for tree in trees), _count(tree[1] for tree in trees), current.averages)
    coefficient_slots, state_slots = iter(range(program.coefficients)), iter(range(program.coefficients, sys.maxsize))
    made = {current.source: ("x0", 0)}  # each stage's variable, and the segment that has it
    wires: dict[str, int] = {}
    for i, (stage, (coefficients, state)) in enumerate(zip(current.stages, trees, strict=True)):
        if any(tap.shift and made[tap.source][1] == len(program.segments) - 1 for tap in stage.taps):
            program.segments.append([])
        inputs = []
        for tap in stage.taps:
            variable, segment = made[tap.source]
            if segment < len(program.segments) - 1:
                if variable not in wires:
                    wires[variable] = len(wires)
                    program.segments[segment].append(f"WIRE({wires[variable]}, 0) = {variable}")
                variable = f"WIRE({wires[variable]}, {f'shift{len(program.shifts)}' if tap.shift else 0})"
                program.shifts += [tap.shift] * bool(tap.shift)
            inputs.append(variable)

        whites, pinks = stage.block.noise_sources
        sources = [text_key(f"{stage.name}/{k}") | 1 for k in range(whites + pinks)]
        noise = ["np.float32(0)"] * len(sources)
        if stage.block.noise:
            first = program.coefficients + program.states + len(program.flicker_sources)
            noise = [f"white(stirred, {key})" for key in sources[:whites]] + [f"W({first + k})" for k in range(pinks)]
            program.flicker_sources += sources[whites:]

        held = _expression(state, state_slots, program.objects)
        arguments = [_expression(coefficients, coefficient_slots, program.objects), held]
        arguments += [inputs[0] if len(inputs) == 1 else _tuple(inputs), _tuple(noise[:whites]), _tuple(noise[whites:])]
        program.objects[f"step{i}"] = stage.block.step
        program.segments[-1].append(f"state{i}, y{i} = step{i}({', '.join(arguments)})")
        for path in _paths(state, f"state{i}"):
            program.segments[-1].append(f"W({program.coefficients + len(program.state_reach)}) = {path}")
            program.state_reach.append(current.reach[stage.name])
        program.segments[-1].append(f"y{i} = np.float32(y{i})")
        made[stage.name] = f"y{i}", len(program.segments) - 1
    program.wires, program.output = len(wires), program.coefficients + program.states + len(program.flicker_sources)
    program.segments[-1].append(f"W({program.output}) {'+=' if current.averages else '='} y{len(trees) - 1}")
    return program


def _count(trees: Iterator[Any]) -> int:
    return len(list(leaves(tuple(trees))))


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


@cache
def _engine_digest() -> str:
    sources = b"".join(path.read_bytes() for path in sorted(_HERE.iterdir()) if path.suffix in (".py", ".jinja"))
    return f"{hashlib.sha256(sources).hexdigest()} {numba.__version__} {FLICKER_OCTAVES} {FLICKER_SHIFT_BITS}"


def load_kernel(program: Program, target: str, **jit_options: Any) -> ModuleType:
    """The module of a program's kernel. Its name is a hash of the engine, the program, and every step and callee."""
    steps = Steps(**jit_options)
    objects = {name: steps.adopt(value) for name, value in program.objects.items()}
    layout = {key: value for key, value in vars(program).items() if key not in ("objects", "shifts", "state_reach")}
    return load_module(target, (layout, len(program.shifts), steps.fingerprint), program, objects, steps.register)


def load_module(
    template: str,
    identity: object = None,
    program: Program | None = None,
    objects: dict[str, Any] | None = None,
    on_load: Callable[[], None] = lambda: None,
) -> ModuleType:
    """Render a template into the cache folder, where numba may keep its machine code, and import it."""
    name = f"analogfe_{template}_{hashlib.sha256(repr((_engine_digest(), identity)).encode()).hexdigest()[:24]}"
    with _loading:
        if name not in sys.modules:
            path = cache_folder() / "kernels" / f"{name}.py"
            if not path.is_file():
                with atomic(path) as scratch:
                    scratch.write_text(_render(template, program), encoding="utf-8")
            spec = importlib.util.spec_from_file_location(name, path)
            assert spec and spec.loader
            module = importlib.util.module_from_spec(spec)
            vars(module).update(objects or {})
            on_load()
            spec.loader.exec_module(module)
            sys.modules[name] = module
        return sys.modules[name]


def _render(template: str, program: Program | None) -> str:
    import jinja2

    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(_HERE), trim_blocks=True, lstrip_blocks=True)
    text = templates.get_template(f"{template}.py.jinja").render(p=program, LANES=LANES, OCTAVES=FLICKER_OCTAVES)
    # Constant strides let LLVM prove that lanes do not alias. A GPU thread has one lane, in registers.
    text = re.sub(r"\bW\(([^()]+)\)", rf"w[(\1) * {LANES} + lane]" if template == "cpu" else r"w[\1]", text)
    return re.sub(r"WIRE\((\d+), (\w+)\)", r"wire\1[at + np.uint64(lane) + np.uint64(\2)]", text)
