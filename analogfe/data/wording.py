"""Phrases that the data layer's messages share."""

import warnings
from collections.abc import Iterable

from analogfe.errors import AnalogFEWarning


def warn(message: str) -> None:
    warnings.warn(message, AnalogFEWarning, stacklevel=3)


def some(items: Iterable[object], shown: int = 3) -> str:
    """Name the first few items, and count the rest."""
    names = [str(item) for item in items]
    return ", ".join(names[:shown]) + (f" and {len(names) - shown:,} more" if len(names) > shown else "")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")
