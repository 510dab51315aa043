"""Power, accuracy and yield of subthreshold analog audio front ends.

Every command of the command line is one call here, of the same name. Names load on first use, so importing is instant.
"""

from importlib import import_module
from typing import Any

from analogfe.version import __version__

_HOMES = {
    "demo": "studies.demo",
    "show": "design",
    "evaluate": "studies.evaluation",
    "features": "studies.extraction",
    "power": "studies.budget",
    "netlist": "studies.netlist",
    "validate": "studies.validation",
    "characterize": "process",
    "sweep": "studies.sweeping",
    "optimize": "studies.optimization",
    "reproduce": "studies.reproduction",
    "Design": "design",
    "load_design": "design",
    "presets": "design",
    "Dataset": "data",
    "open_dataset": "data",
    "FrontEnd": "frontends",
    "AnalogFEError": "errors",
}

__all__ = ["__version__", *_HOMES]


def __getattr__(name: str) -> Any:
    if name == "data":
        return import_module("analogfe.data")
    if name not in _HOMES:
        raise AttributeError(f"module 'analogfe' has no attribute '{name}'")
    return getattr(import_module(f"analogfe.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
