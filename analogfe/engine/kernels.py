"""Render a kernel's source, and load it from a cache that cannot go stale and that mends itself."""

import hashlib
import re
import sys
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numba

from analogfe.behaviours.clock import FLICKER_OCTAVES, FLICKER_SHIFT_BITS
from analogfe.engine.kernel_cache import check_caches_of
from analogfe.engine.program import Program
from analogfe.engine.resampling import MARGIN
from analogfe.engine.steps import Steps
from analogfe.files import cache_folder
from analogfe.outputs import Outputs

_HERE = Path(__file__).parent
_loading = threading.Lock()


@cache
def _engine_digest() -> str:
    sources = b"".join(path.read_bytes() for path in sorted(_HERE.iterdir()) if path.suffix in (".py", ".jinja"))
    return f"{hashlib.sha256(sources).hexdigest()} {numba.__version__} {FLICKER_OCTAVES} {FLICKER_SHIFT_BITS}"


def load_kernel(
    program: Program, target: str, lanes: int, helpers: dict[str, Any], jit_options: dict[str, Any]
) -> ModuleType:
    """The module of a program's kernel. Its name is a hash of the engine, the program, and every step and callee."""
    steps = Steps(**jit_options)
    objects = helpers | {name: steps.adopt(value) for name, value in program.objects.items()}
    layout = {key: value for key, value in vars(program).items() if key not in ("objects", "shifts")}
    identity = layout, len(program.shifts), steps.fingerprint
    return load_module(target, identity, {"p": program, "LANES": lanes}, objects, steps.register)


def load_module(
    template: str,
    identity: object = None,
    values: dict[str, Any] | None = None,
    objects: dict[str, Any] | None = None,
    on_load: Callable[[], None] = lambda: None,
) -> ModuleType:
    """Render a template into the cache folder, where numba may keep its machine code, and import it."""
    name = f"analogfe_{template}_{hashlib.sha256(repr((_engine_digest(), identity)).encode()).hexdigest()[:24]}"
    with _loading:
        if name not in sys.modules:
            path = cache_folder() / "kernels" / f"{name}.py"
            sources = Outputs(name, force=True)
            if not sources.owns(path):
                with sources.writing(path) as scratch:
                    scratch.write_text(_render(template, values or {}), encoding="utf-8")
            module = ModuleType(name)
            vars(module).update(objects or {}, __file__=str(path))
            on_load()
            exec(compile(path.read_bytes(), path, "exec"), vars(module))  # an import would trust an unchecked .pyc
            check_caches_of(module)
            sys.modules[name] = module
        return sys.modules[name]


def _render(template: str, values: dict[str, Any]) -> str:
    import jinja2

    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(_HERE), trim_blocks=True, lstrip_blocks=True)
    text = templates.get_template(f"{template}.py.jinja").render(values, MARGIN=MARGIN, OCTAVES=FLICKER_OCTAVES)
    # A CPU tile holds each number for all its lanes. A GPU thread has one lane, in registers.
    number = rf"w[np.uint64((\1) * {values['LANES']}) + np.uint64(lane)]" if template == "cpu" else r"w[\1]"
    text = re.sub(r"\bW\(([^()]+)\)", number, text)
    return re.sub(r"WIRE\((\d+), (\w+)\)", r"wire\1[at + np.uint64(lane) + np.uint64(\2)]", text)
