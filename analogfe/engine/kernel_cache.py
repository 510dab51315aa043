"""numba's cache of machine code, with a checksum on every file.

numba runs whatever it finds in its cache, so one changed bit there could crash every later run, or change its results.
"""

import hashlib
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import BytesIO
from pathlib import Path
from types import ModuleType
from typing import Any

from numba.core.caching import IndexDataCacheFile
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_PATIENCE_S = 30.0  # with another process that is compiling; it may have been suspended


def check_caches_of(module: ModuleType) -> None:
    """Make the module's compiled functions compile again, rather than load, whatever is damaged in their cache."""
    for function in vars(module).values():
        cache: Any = getattr(function, "_cache", None)  # numba has no public hook
        if hasattr(cache, "_cache_file"):
            cache._cache_file = _CheckedFiles(cache._cache_file)


def compile_in_turn(module: ModuleType) -> None:
    """Where several processes need one of the module's functions at once, let one compile it and the rest load it."""
    for function in vars(module).values():
        if isinstance(function, CPUDispatcher):
            vars(function)["compile"] = _turn_at(Path(str(module.__file__)))(function.compile)


@contextmanager
def _turn_at(source: Path) -> Iterator[None]:
    """Hold a lock on a file, where the system has such locks."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    with global_compiler_lock, ExitStack() as held:
        with suppress(OSError):
            file, deadline_s = held.enter_context(source.open("rb")), time.monotonic() + _PATIENCE_S
            while time.monotonic() < deadline_s:
                with suppress(BlockingIOError):
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    held.callback(fcntl.flock, file, fcntl.LOCK_UN)  # closing would not do if a fork has a copy
                    break
                time.sleep(0.02)
        yield


class _CheckedFiles(IndexDataCacheFile):
    """One function's index and machine code. Each file is a pickle, which ignores the checksum that follows it."""

    def __init__(self, unchecked: Any) -> None:
        vars(self).update(vars(unchecked))

    def load(self, key: Any) -> Any:
        # The files of a lost index are numbered afresh, so a sound file may hold another signature's code.
        stored_key, code = super().load(key) or (None, None)
        return code if stored_key == key else None

    def save(self, key: Any, code: Any) -> None:
        with suppress(OSError):  # on a full disk, the next run compiles again
            super().save(key, (key, code))

    def _load_index(self) -> dict[Any, str]:
        return super()._load_index() if _is_intact(self._index_path) else {}

    def _load_data(self, name: str) -> Any:
        return super()._load_data(name) if _is_intact(self._data_path(name)) else None

    @contextmanager
    def _open_for_write(self, filepath: str) -> Iterator[BytesIO]:
        content = BytesIO()
        yield content
        with super()._open_for_write(filepath) as file:
            file.write(content.getvalue() + _checksum(filepath, content.getvalue()))


def _checksum(path: str, content: bytes) -> bytes:
    return hashlib.sha256(Path(path).name.encode() + content).digest()


def _is_intact(path: str) -> bool:
    try:
        stored = Path(path).read_bytes()
    except OSError:
        return False
    return stored[-_CHECKSUM_BYTES:] == _checksum(path, stored[:-_CHECKSUM_BYTES])
