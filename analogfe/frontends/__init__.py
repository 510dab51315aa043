"""NRAF, AMS and MFCC as scikit-learn transformers. They load on first use, since scikit-learn is slow to import."""

from importlib import import_module
from typing import Any

__all__ = ["AMS", "MFCC", "NRAF", "FrontEnd"]


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(import_module("analogfe.frontends.transformers"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
