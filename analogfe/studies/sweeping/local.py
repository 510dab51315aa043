"""Points on this machine's cores."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any

from analogfe.files import interrupts_held
from analogfe.parallel import one_blas_thread
from analogfe.studies.sweeping.points import Job, Point, Record

_BYTES_PER_PROCESS = 2e9  # a bench's audio and training frames at their largest


@dataclass
class _Worker:
    process: Any
    run: deque[int]  # its points still to finish, with the one in hand first


def on_cores(job: Job, runs: Sequence[Sequence[Point]], cores: int) -> Generator[tuple[Point, Record]]:
    """Score points as they finish. Each run goes to one process; cores left over become threads within a point."""
    points = [point for run in runs for point in run]
    count = min(cores, len(runs), _room(job))
    with one_blas_thread():
        if count > 1:
            yield from _in_processes(job, points, [len(run) for run in runs], count, cores)
        else:
            yield from ((point, job.score(point, cores)) for point in points)


def _room(job: Job) -> int:
    """How many processes may be forked. Forking shares the audio, the imports and users' own blocks at no cost."""
    if sys.platform != "linux" or job.bench["device"] != "cpu" or multiprocessing.current_process().daemon:
        return 1
    return int(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / _BYTES_PER_PROCESS)


def _in_processes(
    job: Job, points: list[Point], lengths: list[int], count: int, cores: int
) -> Generator[tuple[Point, Record]]:
    numbers = iter(range(len(points)))
    waiting = deque(deque(next(numbers) for _ in range(length)) for length in lengths)
    workers: dict[Any, _Worker] = {}

    def start(run: deque[int]) -> Connection:
        context = multiprocessing.get_context("fork")
        ours, theirs = context.Pipe()
        with interrupts_held():  # the child then holds them too, until it ignores them
            workers[ours] = _Worker(context.Process(target=_serve, args=(job, points, theirs), daemon=True), run)
            workers[ours].process.start()
        theirs.close()
        return ours

    def stop(pipe: Any) -> int:
        process = workers.pop(pipe).process
        process.kill()
        process.join()
        pipe.close()
        return process.exitcode

    def assign(pipe: Any) -> None:
        share, spare = divmod(cores, len(workers))
        pipe.send((workers[pipe].run[0], share + (list(workers).index(pipe) < spare)))

    try:
        for pipe in [start(waiting.popleft()) for _ in range(count)]:
            assign(pipe)
        while workers:
            ready: Any = wait(list(workers))[0]
            run = workers[ready].run
            try:
                record = ready.recv()
            except (EOFError, ConnectionError):
                record = {"error": f"its process ended with status {stop(ready)}, perhaps for lack of memory"}
                ready = start(run)
            yield points[run.popleft()], record
            if run or waiting:
                workers[ready].run = run or waiting.popleft()
                assign(ready)
            else:
                stop(ready)
    finally:
        for pipe in list(workers):
            stop(pipe)


def _serve(job: Job, points: list[Point], pipe: Connection) -> None:
    def end_with_parent() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__  # the progress bar's may have been locked at the fork
    threading.Thread(target=end_with_parent, daemon=True).start()
    while True:
        number, threads = pipe.recv()
        pipe.send(job.score(points[number], threads))
