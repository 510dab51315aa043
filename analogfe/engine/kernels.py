"""Render a kernel's source, and load it from a cache that cannot go stale and that mends itself."""

import hashlib
import re
import sys
import threading
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numba

from analogfe.behaviours.clock import FLICKER_OCTAVES, FLICKER_SHIFT_BITS
from analogfe.behaviours.fastmath import EXP2_TERMS
from analogfe.engine.behavioural.program import Program
from analogfe.engine.kernel_cache import check_caches_of, compile_in_turn
from analogfe.engine.resampling import MARGIN
from analogfe.engine.steps import Steps
from analogfe.files import cache_folder
from analogfe.outputs import Outputs

_HERE = Path(__file__).parent
_loading = threading.Lock()


@cache
def _engine_digest() -> str:
    sources = b"".join(path.read_bytes() for path in sorted(_HERE.rglob("*")) if path.suffix in (".py", ".jinja"))
    constants = FLICKER_OCTAVES, FLICKER_SHIFT_BITS, EXP2_TERMS  # that it takes from other packages
    return f"{hashlib.sha256(sources).hexdigest()} {numba.__version__} {constants}"


def load_kernel(program: Program, template: str, lanes: int, jit_options: dict[str, Any]) -> ModuleType:
    """The module of a behavioural program's kernel."""
    layout = {key: value for key, value in vars(program).items() if key not in ("objects", "shifts")}
    identity, values = (layout, len(program.shifts)), {"p": program, "LANES": lanes}
    return load_with_steps(template, program.objects, jit_options, identity, values)


def load_with_steps(
    template: str,
    objects: dict[str, Any],
    jit_options: dict[str, Any],
    identity: object = None,
    values: dict[str, Any] | None = None,
) -> ModuleType:
    """A module that calls plain Python functions. Its name hashes the engine, the functions and their callees."""
    steps = Steps(**jit_options)
    with _loading:
        adopted = {name: steps.adopt(value) for name, value in objects.items()}
    return load_module(template, (identity, steps.fingerprint), values, adopted)


def load_module(
    template: str,
    identity: object = None,
    values: dict[str, Any] | None = None,
    objects: dict[str, Any] | None = None,
) -> ModuleType:
    """Render a template into the cache folder, where numba may keep its machine code, and import it."""
    digest = hashlib.sha256(repr((_engine_digest(), identity)).encode()).hexdigest()[:24]
    name = f"analogfe_{template.replace('/', '_')}_{digest}"
    with _loading:
        if name not in sys.modules:
            path = cache_folder() / "kernels" / f"{name}.py"
            sources = Outputs(name, force=True)
            if not sources.owns(path):
                with sources.writing(path) as scratch:
                    scratch.write_text(_render(template, values or {}), encoding="utf-8")
            module = ModuleType(name)
            vars(module).update(objects or {}, __file__=str(path))
            exec(compile(path.read_bytes(), path, "exec"), vars(module))  # an import would trust an unchecked .pyc
            check_caches_of(module)
            compile_in_turn(module)
            sys.modules[name] = module
        return sys.modules[name]


def _render(template: str, values: dict[str, Any]) -> str:
    import jinja2

    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(_HERE), trim_blocks=True, lstrip_blocks=True)
    text = templates.get_template(f"{template}.py.jinja").render(values, MARGIN=MARGIN, OCTAVES=FLICKER_OCTAVES)
    return _with_numbers(text, template, values.get("LANES", 0))


def _with_numbers(text: str, template: str, lanes: int) -> str:
    """Spell out `W(i)`, a lane's i-th number, and `WIRE(i, shift)`, a wire of the lane or of its neighbour."""
    number, wire = r"\bW\(([^()]+)\)", r"WIRE\((\d+), (\w+)\)"
    if template == "behavioural/cpu":  # a tile holds each number for all its lanes
        text = re.sub(number, lambda found: f"w[lane + {int(found[1]) * lanes}]", text)
        return re.sub(wire, r"wires[wire\1 + at + lane + \2]", text)
    if template == "behavioural/cpu_driver":
        return re.sub(number, r"w[np.uint64((\1) * LANES + lane)]", text)
    text = re.sub(number, r"w[\1]", text)  # a GPU thread has one lane, in registers
    return re.sub(wire, r"wire\1[at + np.uint64(lane) + np.uint64(\2)]", text)
