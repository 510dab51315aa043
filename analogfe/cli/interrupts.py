"""Ctrl-C ends any command within moments, with one line and no traceback."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

_STATUS = 128 + signal.SIGINT
_CLEAN_UP_S = 3.0
_SHOW_CURSOR = "\x1b[?25h"
_advice = ""


def advise_on_interrupt(advice: str) -> None:
    """Set what to tell the user after "Stopped."."""
    global _advice
    _advice = advice


@contextmanager
def quiet_interrupts() -> Iterator[None]:
    """Unwind at Ctrl-C so that scratch files and child processes go, and then end the process.

    Libraries may turn the KeyboardInterrupt into another error, swallow it, or wait for a thread that is compiling. So
    whatever follows a Ctrl-C counts as the interruption, and clean-up gets a few seconds. Every write is atomic, which
    makes it safe to end at any moment.
    """
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:  # a background job
        yield
        return
    interrupted = False

    def interrupt(*_: Any) -> None:
        nonlocal interrupted
        if interrupted:
            _stop()
        interrupted = True
        sys.unraisablehook = lambda _: _stop()  # it struck a destructor or a callback, where it cannot unwind
        threading.excepthook = lambda _: None
        threading.Timer(_CLEAN_UP_S, _stop).start()
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        if interrupted:
            _stop()


def _stop() -> NoReturn:
    with suppress(OSError, RuntimeError):  # a closed pipe, or a write that this one interrupted
        sys.stdout.flush()
    restore = f"{_SHOW_CURSOR}\n" if os.isatty(2) else ""  # a progress bar may have hidden it
    with suppress(OSError):
        os.write(2, f"{restore}Stopped. {_advice}".rstrip().encode() + b"\n")
    os._exit(_STATUS)
