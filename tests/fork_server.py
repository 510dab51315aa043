"""Run Python in a new process without paying for its libraries' imports, which take longer than most commands.

Run as a script, this imports those libraries and then forks once for each line that it reads. Of analogfe it
imports only the definitions of designs, which every command needs. Each child loads the rest as a user's process does.
"""

import atexit
import gc
import importlib
import json
import os
import runpy
import sys
import threading
import traceback
from pathlib import Path

LIBRARIES = [
    "analogfe.design",
    "av",
    "cma",
    "h5netcdf",
    "jinja2",
    "matplotlib.backends.backend_agg",
    "matplotlib.figure",
    "numba",
    "pydantic.main",
    "PySpice.Spice.Netlist",
    "quantiphy",
    "rich.progress",
    "scipy.signal",
    "sklearn.pipeline",
    "sklearn.preprocessing",
    "soundfile",
    "soxr",
    "tomlkit",
    "typer",
    "xarray",
]


def serve():
    gc.disable()
    for name in LIBRARIES:
        importlib.import_module(name)
    sys.modules["numba"].njit(lambda: 0)()  # numba sets most of itself up on first use
    gc.freeze()  # so that no child copies all this memory by scanning it
    gc.enable()
    for line in sys.stdin:
        if (child := os.fork()) == 0:
            os._exit(run(**json.loads(line)))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


def run(arguments, folder, environment, stdout, stderr):
    """Do what `python *arguments` would, for a script or for `-m` and a module, and return the exit status."""
    for descriptor, path in enumerate([os.devnull, stdout, stderr]):
        os.dup2(os.open(path, os.O_RDWR | os.O_CREAT | os.O_TRUNC), descriptor)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    status = 0
    try:
        if arguments[0] == "-m":
            sys.argv, sys.path[0] = arguments[1:], folder
            runpy.run_module(arguments[1], run_name="__main__", alter_sys=True)
        else:
            sys.argv, sys.path[0] = arguments, str(Path(arguments[0]).parent)
            runpy.run_path(arguments[0], run_name="__main__")
    except SystemExit as stop:
        status = stop.code or 0
        if not isinstance(status, int):
            print(status, file=sys.stderr)
            status = 1
    except BaseException:
        traceback.print_exc()
        status = 1
    # The steps of a normal exit, but for the slow one of taking every module apart.
    threading._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    return status


if __name__ == "__main__":
    serve()
