"""The transistor engine's one kernel. A netlist is data to it, so a new one compiles nothing."""

from functools import cache
from typing import Any

from analogfe.engine.kernels import load_with_steps
from analogfe.engine.transistor.newton import iterate
from analogfe.engine.transistor.stepping import prepare

_OPTIONS: dict[str, dict[str, Any]] = {
    "cpu": {"forceinline": True, "error_model": "numpy", "_nrt": False},
    "cuda": {"fastmath": True},
}


@cache
def kernel(target: str) -> Any:
    return load_with_steps(f"transistor/{target}", {"prepare": prepare, "iterate": iterate}, _OPTIONS[target]).run
