"""Points on the workers of a dask.distributed scheduler, which need not share a disk."""

import warnings
from collections.abc import Generator, Sequence
from concurrent.futures import CancelledError
from dataclasses import replace
from pathlib import Path
from typing import Any

from analogfe.errors import AnalogFEError, AnalogFEWarning, ConfigError
from analogfe.files import atomic, cache_folder
from analogfe.process import BUILT_IN
from analogfe.studies.sweeping.points import Job, Point, Record, failure

MAX_AUDIO_BYTES = 2e9
_CONNECT_TIMEOUT_S = 10


def on_cluster(job: Job, runs: Sequence[Sequence[Point]], address: str) -> Generator[tuple[Point, Record]]:
    """Score points as they finish, one per worker thread. The scheduler gives a lost worker's points to the others."""
    audio_bytes = sum(4 * rate_hz * data.durations_s.sum() for rate_hz, data in job.data.items())
    if audio_bytes > MAX_AUDIO_BYTES:
        raise ConfigError(
            f"the audio is {audio_bytes / 1e9:.1f} GB when decoded; the limit for sending it to workers is "
            f"{MAX_AUDIO_BYTES / 1e9:g} GB. Use fewer clips, or sweep without a scheduler"
        )
    points = [point for run in runs for point in run]
    with _connect(address) as client:
        import cloudpickle
        from distributed import as_completed

        if not client.nthreads():
            warnings.warn(f"{address} has no workers yet; waiting for some.", AnalogFEWarning, stacklevel=2)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            # Scattered data would die with its workers. As a task, the scheduler can make it again.
            shared = client.submit(cloudpickle.loads, cloudpickle.dumps(_packed(job, points)), pure=False)
        futures = {
            client.submit(_score, shared, cloudpickle.dumps(point), pure=False, priority=-i): point
            for i, point in enumerate(points)
        }
        for future in as_completed(futures, loop=client.loop):
            try:
                record = future.result()
            except CancelledError:
                raise AnalogFEError(f"lost the scheduler at {address}. Run the sweep again to carry on") from None
            except Exception as error:
                record = failure(error)
            yield futures.pop(future), record


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise ConfigError("a scheduler needs dask: pip install 'analogfe[cluster]'") from None
    try:
        return Client(address, timeout=_CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ConfigError(f"no dask scheduler answers at '{address}': {error}") from None


def _packed(job: Job, points: Sequence[Point]) -> Job:
    """The job with everything that it would read from this disk."""
    files = {point.process_digest: point.design.process for point in points if point.design.process not in BUILT_IN}
    return replace(
        job,
        data={rate_hz: data.in_memory(rate_hz) for rate_hz, data in job.data.items()},
        processes={digest: Path(path).read_bytes() for digest, path in files.items()},
    )


def _score(job: Job, sent: bytes) -> Record:
    """Runs on a worker. The point comes as bytes, so that a block which the worker lacks fails only this task."""
    import cloudpickle

    point = cloudpickle.loads(sent)
    if content := job.processes.get(point.process_digest):
        path = cache_folder() / "processes" / f"{point.process_digest}.npz"
        if not path.exists() or path.read_bytes() != content:
            with atomic(path) as scratch:
                scratch.write_bytes(content)
        point = replace(point, design=point.design.model_copy(update={"process": str(path)}))
    return job.score(point, threads=1)
