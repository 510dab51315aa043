"""Ctrl-C, wherever it strikes."""

import signal
import subprocess
import sys
from functools import partial

import pytest

PROGRAM = """
import signal, sys, threading, time
import analogfe
from analogfe.cli import interrupts, main

def ctrl_c(*_):
    signal.raise_signal(signal.SIGINT)

def plain():
    try:
        ctrl_c()
    finally:
        print("cleaned up")

def in_a_destructor():
    type("Doomed", (), {"__del__": ctrl_c})()

def turned_into_another_error():
    try:
        ctrl_c()
    except KeyboardInterrupt as error:
        raise ImportError("initialization failed") from error

def swallowed():
    interrupts._CLEAN_UP_S = 0.1
    try:
        ctrl_c()
    except KeyboardInterrupt:
        time.sleep(600)

def twice():
    try:
        ctrl_c()
    finally:
        ctrl_c()

def beside_a_busy_thread():
    threading.Thread(target=time.sleep, args=[600]).start()
    ctrl_c()

where = sys.argv[1]
if where == "while_importing":
    sys.addaudithook(lambda event, arguments: event == "import" and arguments[0] == "typer" and ctrl_c())
analogfe.optimize = lambda *_, **__: globals()[where]()
sys.argv[1:] = "optimize", "nraf", "demo", "-o", "search"
main()
"""
MOMENTS = "plain in_a_destructor turned_into_another_error swallowed twice beside_a_busy_thread while_importing"


@pytest.mark.parametrize("where", MOMENTS.split())
def test_ctrl_c_gives_one_line(where):
    hear_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job inherits ignoring it
    command = [sys.executable, "-c", PROGRAM, where]
    done = subprocess.run(command, preexec_fn=hear_ctrl_c, capture_output=True, text=True, timeout=100)
    assert done.returncode == 130 and done.stderr.startswith("Stopped.") and done.stderr.count("\n") == 1
    assert ("cleaned up" in done.stdout) == (where == "plain")
