import gc
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from analogfe.data import demo_corpus
from analogfe.spice.runner import RAW_NAME, find_ngspice

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

gc.set_threshold(100_000)  # as the command line does: imports and numba make many objects, and little garbage


def pytest_collection_finish():
    gc.freeze()  # what has been imported stays, so no collection need scan it again


@pytest.fixture(scope="session")
def corpus():
    """80 synthetic clips in four classes."""
    return demo_corpus(clips_per_class=20)


@pytest.fixture(scope="session")
def python(tmp_path_factory):
    """Run a script, or `-m` and a module, in a process of its own that finds its libraries already imported."""
    logs = tmp_path_factory.mktemp("python")
    stdout, stderr, start_up = logs / "stdout", logs / "stderr", logs / "start-up"

    def run(*arguments, cwd):
        arguments = [str(argument) for argument in arguments]
        request = {"arguments": arguments, "folder": str(cwd), "environment": dict(os.environ)}
        print(json.dumps(request | {"stdout": str(stdout), "stderr": str(stderr)}), file=server.stdin, flush=True)
        status = server.stdout.readline()
        assert status and not start_up.read_text(), start_up.read_text()
        return subprocess.CompletedProcess(arguments, int(status), stdout.read_text(), stderr.read_text())

    def run_afresh(*arguments, cwd):
        return subprocess.run([sys.executable, *map(str, arguments)], cwd=cwd, capture_output=True, text=True)

    if sys.platform != "linux":  # elsewhere, system libraries may not survive a fork
        yield run_afresh
        return
    command, pipe = [sys.executable, Path(__file__).with_name("fork_server.py")], subprocess.PIPE
    with start_up.open("w") as log, subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=log, text=True) as server:
        yield run


@pytest.fixture
def cli(python, tmp_path):
    """Run the command line in an empty folder. With `--json`, the parsed output is in `.json`.

    With an environment `env`, a new interpreter starts in it.
    """

    def run(*arguments, code=0, env=None):
        if env is None:
            done = python("-m", "analogfe", *arguments, cwd=tmp_path)
        else:
            command = [sys.executable, "-m", "analogfe", *map(str, arguments)]
            done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == code, done.stderr
        assert "Traceback" not in done.stderr
        done.json = json.loads(done.stdout) if "--json" in arguments and not code else None
        return done

    return run


# Called in the folder of one run, which holds its deck and every file that the deck reads.
NGSPICE_ONCE = """#!/bin/sh
[ -f analogfe.cir ] || exec {ngspice} "$@"
run={runs}/$(cat ./* | sha256sum | cut -c 1-64)
if [ ! -f "$run" ]; then
    {ngspice} "$@" >stdout 2>stderr || {{ status=$?; cat stdout; cat stderr >&2; exit $status; }}
    tar -cf "$run.$$" {raw} stdout stderr && mv "$run.$$" "$run"
fi
tar -xf "$run" && cat stdout && cat stderr >&2
"""


@pytest.fixture
def ngspice_once(tmp_path_factory, monkeypatch):
    """Tests that use this share their ngspice runs: a deck that one of them has run is not run again."""
    if sys.platform != "linux":
        return
    base = tmp_path_factory.getbasetemp()
    runs = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "ngspice-runs"
    runs.mkdir(exist_ok=True)
    program = tmp_path_factory.mktemp("program") / "ngspice"
    paths = {"ngspice": shlex.quote(find_ngspice()), "runs": shlex.quote(str(runs))}
    program.write_text(NGSPICE_ONCE.format(raw=RAW_NAME, **paths))
    program.chmod(0o755)
    monkeypatch.setenv("ANALOGFE_NGSPICE", str(program))
