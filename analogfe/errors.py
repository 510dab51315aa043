"""What analogfe raises and warns about. The command line prints each as one message."""

import difflib
from collections.abc import Iterable


class AnalogFEError(Exception):
    """Base of every error that a user can fix."""


class ConfigError(AnalogFEError, ValueError):
    """A design, process or option is wrong."""


class DataError(AnalogFEError, ValueError):
    """An audio file, clip table or dataset is wrong."""


class SpiceError(AnalogFEError):
    """ngspice is missing, failed or stopped early."""


class AnalogFEWarning(UserWarning):
    """The result stands, but something about its input deserves a look."""


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Word the refusal of a name: the nearest spelling, and the names that exist."""
    names = list(known)
    nearest = difflib.get_close_matches(name.lower(), names, n=1)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    return f"unknown {what} '{name}'.{hint} Known: {', '.join(names)}."
