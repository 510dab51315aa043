"""The `analogfe` command: parse, call, print. Commands import their study when they run, so `--help` is instant."""

import gc
import sys
import warnings
from typing import Any

from analogfe.cli.interrupts import quiet_interrupts
from analogfe.errors import AnalogFEError, AnalogFEWarning


def main() -> None:
    """Run the command line. Bad input exits with 2 and one message, and Ctrl-C with 130."""
    gc.set_threshold(100_000)  # importing the libraries makes many objects, and next to no garbage
    others = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *where: Any, **more: Any) -> None:
        if issubclass(category, AnalogFEWarning):
            print(f"Warning: {message}", file=sys.stderr)
        else:
            others(message, category, *where, **more)

    warnings.showwarning = show  # type: ignore[assignment]
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        with quiet_interrupts():
            _application()(prog_name="analogfe")
    except (AnalogFEError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)


def _application() -> Any:
    """The typer application with all its commands. It loads late, so that Ctrl-C is handled during its imports."""
    from analogfe.cli import basics, circuits, papers, resources, searches, sweeps  # noqa: F401
    from analogfe.cli.common import app

    return app


def __getattr__(name: str) -> Any:
    if name != "app":
        raise AttributeError(f"module 'analogfe.cli' has no attribute '{name}'")
    return _application()
