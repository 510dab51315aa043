"""OSDI files: Verilog-A models, such as PSP, that were compiled into a library for ngspice to load."""

import re
from collections.abc import Sequence
from pathlib import Path

from analogfe.errors import ConfigError

# ngspice's command language gives most punctuation a meaning, even between quotes.
_PLAIN_PATH = re.compile(r"[\w/.:+@ -]+")


def loading_commands(files: Sequence[str]) -> str:
    """The block that has ngspice load these files before it reads the rest of a deck; "" if there are none."""
    if not files:
        return ""
    for file in files:
        if not _PLAIN_PATH.fullmatch(file):
            raise ConfigError(
                f"ngspice cannot load the OSDI file {file!r}. "
                "Move it to a path that has only letters, digits, spaces and the signs _ . - + @."
            )
        if not Path(file).is_file():
            raise ConfigError(f"there is no OSDI file {file}. Put it there, or characterize with its new path.")
    return "".join([".control\n", *(f"pre_osdi '{file}'\n" for file in files), ".endc\n"])
