"""Threads for work that releases the GIL."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from analogfe.errors import ConfigError

A = TypeVar("A")
R = TypeVar("R")


def thread_count(jobs: int | None) -> int:
    """`jobs`, or for None or -1 every core that this process may use."""
    if jobs is None or jobs == -1:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not 1 <= jobs <= 1024:
        raise ConfigError(f"jobs is {jobs}; give 1 to 1024, or leave it out to use every core")
    return jobs


def in_threads(work: Callable[[A], R], items: Iterable[A], jobs: int | None) -> Iterator[R]:
    """`map`, in order, with only a few results waiting at any time. No thread outlives it, so forking stays safe."""
    threads = thread_count(jobs)
    if threads == 1:
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(threads)
    waiting: deque[Future[R]] = deque()
    try:
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > 2 * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
