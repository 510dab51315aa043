"""Where analogfe's own files are, and how results reach the disk whole."""

import os
import shutil
import signal
import tempfile
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import platformdirs

PathLike = str | os.PathLike[str]


def shipped(name: str) -> Path:
    """Locate a top-level folder of the project: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name


@cache
def cache_folder() -> Path:
    """The folder for compiled kernels: `ANALOGFE_CACHE`, else the user's cache, else a private temporary one."""
    folder = Path(os.environ.get("ANALOGFE_CACHE") or platformdirs.user_cache_dir("analogfe"))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return Path(tempfile.mkdtemp(prefix="analogfe-"))
    return folder


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only once it is fully written. Users' files go through `Outputs`."""
    scratch = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    with naming_failed_write(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            if path.is_file():
                with suppress(OSError):  # some file systems have no permissions
                    shutil.copymode(path, scratch)
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)


@contextmanager
def naming_failed_write(path: Path) -> Iterator[None]:
    """Word a failure, such as a full disk, with the name that the user knows in place of a scratch file's."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, f"cannot write {path}: {error.strerror or error}") from None


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Let a Ctrl-C take effect only after the block."""
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield  # only Python's handlers raise, and only in the main thread
        return
    held = []
    signal.signal(signal.SIGINT, lambda *arguments: held.append(arguments))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if held:
            handler(*held[0])
