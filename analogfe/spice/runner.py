"""Run a deck in batch mode, and turn every way that can go wrong into one error."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from analogfe.errors import AnalogFEWarning, SpiceError
from analogfe.spice.raw import Plot, read_raw
from analogfe.spice.text import spice_number

# ngspice's default gmin and tolerances are larger than the picoamperes of these circuits.
OPTIONS = ".options gmin=1e-15 abstol=1e-16 vntol=1e-8 reltol=1e-4 chgtol=1e-18 method=gear noinit norefvalue"
RAW_NAME = "analogfe.raw"

# BSIM rewrites one of these for every size of transistor in every analysis, which on a disk can outlast the analysis.
_PARAMETER_LOGS = "b3v3_1check.log", "b3v32check.log", "b3v33check.log", "bsim4.out", "bsim4v5.out"
_STOPPED = re.compile(r"simulation\(?s?\)? (aborted|interrupted)|^\s*(fatal )?error\b", re.I | re.M)
_IGNORED = re.compile(r"unrecognized parameter \(([a-z]\w*)\)")
_CHATTER = re.compile(
    r"\s*(note:|trying gmin|supplies reduced|reference value|warning: (further|model issue)|unrecognized parameter|$)",
    re.I,
)


def find_ngspice() -> str:
    """The program that `ANALOGFE_NGSPICE` names, else ngspice on the PATH."""
    chosen = os.environ.get("ANALOGFE_NGSPICE")
    # On Windows, `ngspice` opens a window and prints its messages there. `ngspice_con` is the console's.
    usual = ["ngspice_con", "ngspice"] if sys.platform == "win32" else ["ngspice"]
    for program in [chosen] if chosen else usual:
        if found := shutil.which(program):
            return str(Path(found).absolute())
    problem = f"ANALOGFE_NGSPICE is '{chosen}', which is not a program" if chosen else "ngspice is not installed"
    raise SpiceError(
        f"{problem}. Install it with `apt install ngspice`, `brew install ngspice` or "
        "`conda install -c conda-forge ngspice`, or set ANALOGFE_NGSPICE to its path."
    )


def ngspice_version() -> str:
    """The release of the ngspice in use, such as "39"."""
    banner = subprocess.run([find_ngspice(), "--version"], capture_output=True, text=True, check=False).stdout
    match = re.search(r"ngspice-(\S+)", banner)
    return match[1] if match else "unknown"


def run(deck: str, *, stage: str, files: Mapping[str, str] | None = None, timeout_s: float = 600.0) -> list[Plot]:
    """Simulate `deck` in an empty folder and return its plots, in the order that ngspice ran them.

    Parameters
    ----------
    deck : str
        A whole deck, title line first. One with a `.control` block writes its plots to `RAW_NAME` and quits.
    stage : str
        What is being simulated, for error messages.
    files : mapping, optional
        Text of the files that the deck includes, by relative path.
    timeout_s : float
        Wall-clock limit.

    Raises
    ------
    SpiceError
        If ngspice is missing, reports an error, stops early, times out or gives values that are not finite.
    """
    command = [find_ngspice(), "--no-spiceinit", "-b", "-r", RAW_NAME, "analogfe.cir"]
    # ngspice ignores OMP_NUM_THREADS, and its threads spin so that it crawls when cores are shared.
    environment = os.environ | {"OMP_THREAD_LIMIT": "1", "SPICE_ASCIIRAWFILE": "0"}
    with tempfile.TemporaryDirectory(prefix="analogfe-") as name:
        folder = Path(name)
        for relative, text in {**(files or {}), command[-1]: deck}.items():
            (folder / relative).parent.mkdir(parents=True, exist_ok=True)
            (folder / relative).write_text(text, encoding="utf-8")
        if sys.platform != "win32":  # there, links need a privilege
            for log in _PARAMETER_LOGS:
                (folder / log).symlink_to(os.devnull)
        try:
            done = subprocess.run(
                command, cwd=folder, env=environment, input=b"", capture_output=True, timeout=timeout_s, check=False
            )
        except subprocess.TimeoutExpired as late:
            raise _failure(stage, f"did not finish in {timeout_s:g} s", late.stderr or b"") from None
        except OSError as error:
            raise SpiceError(f"{stage}: cannot start {command[0]}: {error.strerror}.") from None
        if b"osdi: no such command" in done.stderr:
            raise SpiceError(
                f"{stage}: {command[0]} was built without OSDI support, which this process's models need. "
                "Set ANALOGFE_NGSPICE to a build that has it, such as Debian's ngspice 46."
            )
        if done.returncode or _STOPPED.search(done.stderr.decode(errors="replace")):
            raise _failure(stage, "failed", done.stderr or done.stdout or f"exit status {done.returncode}".encode())
        try:
            plots = read_raw(folder / RAW_NAME)
        except (FileNotFoundError, SpiceError):
            plots = []
    if problem := _shortfall(deck, plots):
        raise _failure(stage, problem, done.stderr)
    if ignored := sorted(set(_IGNORED.findall((done.stdout + done.stderr).decode(errors="replace")))):
        warnings.warn(f"ngspice ignores these model parameters: {', '.join(ignored)}.", AnalogFEWarning, stacklevel=1)
    return plots


def _shortfall(deck: str, plots: list[Plot]) -> str | None:
    """Say how the plots fall short of what the deck asked for, if they do."""
    if not plots or not all(plot.vectors and len(plot.axis) for plot in plots):
        return "gave no complete results"
    # ngspice's integral of a noise spectrum can overflow where the spectrum itself is sound, so integrate it yourself.
    vectors = (vector for plot in plots for name, vector in plot.vectors.items() if "noise_total" not in name)
    if not all(np.isfinite(vector).all() for vector in vectors):
        return "gave values that are not finite"
    request = re.search(r"^\s*\.tran\s+\S+\s+(\S+)", deck, re.I | re.M)
    stop_s = spice_number(request[1]) if request else None
    reached_s = max((plot.axis[-1] for plot in plots if plot.analysis == "tran"), default=0.0)
    if stop_s and reached_s < stop_s * (1 - 1e-6):
        return f"stopped early, at {reached_s:g} s of {stop_s:g} s"
    return None


def _failure(stage: str, problem: str, log: bytes) -> SpiceError:
    lines = list(dict.fromkeys(s.strip() for s in log.decode(errors="replace").splitlines() if not _CHATTER.match(s)))
    reason = "".join(f"\n  {line[:200]}" for line in (lines if len(lines) <= 10 else [*lines[:5], "...", *lines[-5:]]))
    return SpiceError(f"{stage}: ngspice {problem}.{' It said:' if reason else ''}{reason}")
