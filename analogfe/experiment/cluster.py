"""The executor whose workers are those of a dask.distributed scheduler. They need not share a disk."""

import threading
import warnings
from collections import defaultdict
from concurrent.futures import CancelledError
from typing import Any

from analogfe.errors import AnalogFEError, AnalogFEWarning, ConfigError
from analogfe.experiment.executor import Outcomes, Runs, Work, Worker
from analogfe.version import __version__

_CONNECT_TIMEOUT_S = 10

_Held = tuple[Any, dict[int, Worker]]  # what a machine holds: `shared`, and a worker for each of its threads


class Cluster:
    """Each thread of each worker takes an item at a time. The scheduler gives a lost worker's items to the others."""

    def __init__(self, shared: Any, address: str) -> None:
        self._address, self._client = address, _connect(address)
        import cloudpickle

        if not self._client.nthreads():
            warnings.warn(f"{address} has no workers yet; waiting for some.", AnalogFEWarning, stacklevel=2)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            # Scattered data would die with its workers. As a task, the scheduler can make it again.
            self._held = self._client.submit(_unpack, cloudpickle.dumps(shared), __version__, pure=False)

    def outcomes(self, work: Work, runs: Runs) -> Outcomes:
        from distributed import as_completed

        items = (item for run in runs for item in run)
        futures = {
            self._client.submit(_do, work, self._held, item, pure=False, priority=-place): item
            for place, item in enumerate(items)
        }
        for future in as_completed(futures, loop=self._client.loop):
            try:
                outcome = future.result()
            except CancelledError:
                raise AnalogFEError(f"lost the scheduler at {self._address}. Run this again to carry on") from None
            except Exception as error:
                outcome = error
            yield futures.pop(future), outcome

    def close(self) -> None:
        self._client.close()


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise ConfigError("a scheduler needs dask: pip install 'analogfe[cluster]'") from None
    try:
        return Client(address, timeout=_CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ConfigError(f"no dask scheduler answers at '{address}': {error}") from None


def _unpack(sent: bytes, version: str) -> _Held:
    """Runs on a worker. `shared` comes as bytes, so that a block which the worker lacks gives an ordinary error."""
    import cloudpickle

    _require_version(version)
    return cloudpickle.loads(sent), defaultdict(Worker)


def _require_version(version: str) -> None:
    if version != __version__:
        raise ConfigError(f"a worker has analogfe {__version__}; install {version} there")


def _do(work: Work, held: _Held, item: Any) -> Any:
    shared, workers = held
    return work(shared, item, workers[threading.get_ident()])
