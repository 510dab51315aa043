"""The `analogfe` command: parse, call, print. Commands import their study when they run, so `--help` is instant."""

import gc
import sys
import warnings
from typing import Any

from analogfe.cli import basics, circuits, papers, resources, searches, sweeps  # noqa: F401
from analogfe.cli.common import app
from analogfe.errors import AnalogFEError, AnalogFEWarning


def main() -> None:
    """Run the command line. Bad input exits with 2 and one message."""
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
        app(prog_name="analogfe")
    except (AnalogFEError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
