"""Run many pieces of work side by side: on this machine's cores, or on a dask cluster.

Work is a function `work(shared, item, worker)` at the top level of a module. `shared` is sent to each worker once, and
may hold anything; items and results are plain data.
"""

import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any, Protocol

from analogfe.blocks import KINDS
from analogfe.errors import AnalogFEError
from analogfe.files import interrupts_held
from analogfe.parallel import one_blas_thread, thread_count

_BYTES_PER_WORKER = 2e9  # an experiment's audio and training frames at their largest
_ASSUMED_MEMORY_BYTES = 8e9  # where the system does not tell


class Worker:
    """What a piece of work knows of its worker: the `threads` that it may use, and what the last piece `kept`."""

    threads: int = 1
    kept: Any = None


Work = Callable[[Any, Any, Worker], Any]
Runs = Sequence[Sequence[Any]]
Outcomes = Generator[tuple[Any, Any], None, None]


class Executor(Protocol):
    def outcomes(self, work: Work, runs: Runs) -> Outcomes:
        """Each item with its result, or with the exception that ended it, as soon as that is known.

        The items of one run gain from what the one before has kept, so they go to one worker where that is possible.
        """

    def close(self) -> None:
        """End the workers at once."""


@contextmanager
def executor(shared: Any, *, jobs: int | None, device: str, scheduler: str | None = None) -> Iterator[Executor]:
    """Workers that each hold `shared`: those of a dask scheduler, or else up to `jobs` on this machine."""
    if scheduler is None:
        workers: Executor = _Local(shared, thread_count(jobs), device)
    else:
        from analogfe.experiment.cluster import Cluster

        workers = Cluster(shared, scheduler)
    with closing(workers):
        yield workers


class _Local:
    """Hands each run to the next free slot. Cores that are left over become threads within a piece of work."""

    def __init__(self, shared: Any, cores: int, device: str) -> None:
        self._shared, self._cores, self._device = shared, cores, device
        self._slots: list[_Thread | _Process] = []

    def outcomes(self, work: Work, runs: Runs) -> Outcomes:
        count = min(self._cores, len(runs), int(_memory_bytes() / _BYTES_PER_WORKER))
        with one_blas_thread():
            yield from self._side_by_side(work, runs, count) if count > 1 else self._in_turn(work, runs)

    def close(self) -> None:
        while self._slots:
            self._slots.pop().close()

    def _in_turn(self, work: Work, runs: Runs) -> Outcomes:
        worker = Worker()
        for item in (item for run in runs for item in run):
            try:
                outcome = _do(work, self._shared, item, worker, self._cores)
            except Exception as error:
                outcome = error
            yield item, outcome

    def _side_by_side(self, work: Work, runs: Runs, count: int) -> Outcomes:
        while len(self._slots) < count:
            self._slots.append(self._new_slot())
        waiting = deque(map(deque, runs))
        in_hand = {slot: waiting.popleft() for slot in range(count)}  # each slot's run, from its present item on

        def submit(slot: int) -> Future[Any]:
            share, spare = divmod(self._cores, len(in_hand))
            threads = share + 1 if list(in_hand).index(slot) < spare else share
            return self._slots[slot].submit(work, in_hand[slot][0], threads)

        busy = {submit(slot): slot for slot in in_hand}
        while busy:
            future = wait(busy, return_when=FIRST_COMPLETED).done.pop()
            slot, outcome = busy.pop(future), future.exception() or future.result()
            if isinstance(outcome, BrokenExecutor):
                status = self._slots[slot].close()
                outcome = AnalogFEError(f"a worker process ended with status {status}, perhaps for lack of memory")
                self._slots[slot] = self._new_slot()
            item = in_hand[slot].popleft()
            if not in_hand[slot] and waiting:
                in_hand[slot] = waiting.popleft()
            if in_hand[slot]:
                busy[submit(slot)] = slot
            else:
                del in_hand[slot]
            yield item, outcome

    def _new_slot(self) -> "_Thread | _Process":
        """Processes where they are cheap, since solving dies holds the GIL. With a GPU, Python takes most time."""
        if multiprocessing.current_process().daemon:  # it may have no children
            return _Thread(self._shared)
        if self._device != "cpu":  # CUDA does not survive a fork. loky also sends classes from a notebook
            from joblib.externals.loky.backend import get_context

            return _Process(self._shared, get_context("loky"))
        if sys.platform == "linux":  # a fork shares the audio, the imports and users' own blocks at no cost
            return _Process(self._shared, multiprocessing.get_context("fork"))
        return _Thread(self._shared)


def _memory_bytes() -> float:
    if not hasattr(os, "sysconf"):
        return _ASSUMED_MEMORY_BYTES
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def _do(work: Work, shared: Any, item: Any, worker: Worker, threads: int) -> Any:
    worker.threads = threads
    with one_blas_thread():
        return work(shared, item, worker)


class _Thread:
    """A slot that is a thread of this process."""

    def __init__(self, shared: Any) -> None:
        self._shared, self._worker, self._pool = shared, Worker(), ThreadPoolExecutor(1)

    def submit(self, work: Work, item: Any, threads: int) -> Future[Any]:
        return self._pool.submit(_do, work, self._shared, item, self._worker, threads)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


class _Process:
    """A slot that is a process with a pool of its own, so that a crash costs only the item in hand."""

    def __init__(self, shared: Any, context: Any) -> None:
        lifeline, self._lifeline = context.Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(1, context, _adopt, (shared, KINDS, lifeline, self._lifeline))
        before = set(multiprocessing.active_children())
        with interrupts_held(), warnings.catch_warnings():  # the child holds them too, until it ignores them
            warnings.filterwarnings("ignore", ".*use of fork", DeprecationWarning)  # our other threads only wait
            self._pool.submit(int)  # starts the process
            (self._process,) = set(multiprocessing.active_children()) - before
        lifeline.close()

    def submit(self, work: Work, item: Any, threads: int) -> Future[Any]:
        try:
            return self._pool.submit(_do_adopted, work, item, threads)
        except BrokenExecutor as error:  # it died while idle
            failed: Future[Any] = Future()
            failed.set_exception(error)
            return failed

    def close(self) -> int | None:
        """End the process, and return its exit status."""
        if self._process.pid and self._process.is_alive():
            with suppress(ProcessLookupError):  # the pool may reap a process that died just now
                os.kill(self._process.pid, signal.SIGTERM)
        self._pool.shutdown(cancel_futures=True)
        self._lifeline.close()
        return self._process.exitcode


_adopted: tuple[Any, Worker] = None, Worker()


def _adopt(shared: Any, kinds: dict[str, Any], lifeline: Connection, parents_end: Connection) -> None:
    """Start a worker process. It leaves Ctrl-C to its parent, and ends if the parent is killed."""
    global _adopted

    def end_with_parent() -> None:
        try:
            lifeline.poll(None)
        finally:
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__  # the progress bar's may have been locked at the fork
    parents_end.close()
    threading.Thread(target=end_with_parent, daemon=True).start()
    KINDS.update(kinds)
    _adopted = shared, Worker()


def _do_adopted(work: Work, item: Any, threads: int) -> Any:
    shared, worker = _adopted
    return _do(work, shared, item, worker, threads)
