"""Our own threads, for work that releases the GIL, and the limit on those of BLAS."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache
from typing import TypeVar

from threadpoolctl import LibController, ThreadpoolController

from analogfe.errors import ConfigError

A = TypeVar("A")
R = TypeVar("R")

_lock = threading.RLock()  # the garbage collector may close an abandoned `in_threads` at any point
_holders = 0
_libraries: list[LibController] = []
_limits_before: dict[str, tuple[LibController, int]] = {}


def thread_count(jobs: int | None) -> int:
    """`jobs`, or for None or -1 every core that this process may use."""
    if jobs is None or jobs == -1:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not 1 <= jobs <= 1024:
        raise ConfigError(f"jobs is {jobs}; give 1 to 1024, or leave it out to use every core")
    return jobs


def in_threads(work: Callable[[A], R], items: Iterable[A], jobs: int | None) -> Generator[R, None, None]:
    """`map`, in order and under `one_blas_thread`, with only a few results waiting at any time.

    No thread outlives it, so forking stays safe.
    """
    threads = thread_count(jobs)
    with one_blas_thread():
        if threads == 1:
            yield from map(work, items)
            return
        pool = ThreadPoolExecutor(threads)
        waiting: deque[Future[R]] = deque()
        try:
            for item in items:
                waiting.append(pool.submit(one_blas_thread()(work), item))  # OpenMP's limit is per thread
                if len(waiting) > 2 * threads:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Hold BLAS and OpenMP to one thread, since their rounding depends on how a product is split.

    Any thread may enter. The limit is process-wide, so the last one out lifts it.
    """
    global _holders, _libraries
    with _lock:
        if not _holders:
            _libraries = _threaded_libraries(len(sys.modules))
        _holders += 1
        for library in _libraries:
            if (limit := library.num_threads) != 1:
                _limits_before.setdefault(library.filepath, (library, limit))
                _set_limit(library, 1)
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            while _limits_before and not _holders:
                _set_limit(*_limits_before.popitem()[1])


@lru_cache(maxsize=1)
def _threaded_libraries(_modules_imported: int) -> list[LibController]:
    """The search takes milliseconds, and only an import can bring another library, as SciPy does."""
    return ThreadpoolController().lib_controllers


def _set_limit(library: LibController, threads: int) -> None:
    # threadpoolctl ignores all but the thread that first set OpenBLAS's limit, which may not be the last one out.
    release = getattr(library, "clear_controlling_thread", lambda force: None)
    release(force=True)
    library.set_num_threads(threads)
    release(force=True)
