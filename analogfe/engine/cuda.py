"""The CUDA target: the same steps, with a thread per lane and a block per tile."""

import math
import threading
import warnings
import weakref
from collections import defaultdict
from functools import cache
from typing import Any

import numpy as np
from numba import config, cuda

from analogfe.engine.behavioural.program import Program
from analogfe.engine.kernels import load_kernel, load_module
from analogfe.engine.resampling import MARGIN, interpolator
from analogfe.engine.target import Target, Work
from analogfe.engine.transistor.kernel import kernel as transistor_kernel
from analogfe.engine.transistor.rows import Circuit
from analogfe.engine.transistor.stepping import CLOCK, Task
from analogfe.errors import ConfigError
from analogfe.parallel import thread_count

_SIMULATED = config.ENABLE_CUDASIM  # type: ignore[attr-defined]
_BYTES_PER_SAMPLE = 128  # a batch's buffers, with room for rounding their sizes up
_LANES = 64
_WINDOW_THREADS = 128

_local = threading.local()
_idle: list["_Queue"] = []


class _Queue:
    """A stream, with buffers that are reused in its order, since freeing GPU memory would stall every stream."""

    def __init__(self) -> None:
        self.stream = cuda.stream()
        self.spare: dict[int, list[Any]] = defaultdict(list)

    def empty(self, shape: tuple[int, ...], dtype: np.dtype) -> Any:
        if _SIMULATED:
            return cuda.device_array(shape, dtype)
        size = 1 << (math.prod(shape) * dtype.itemsize).bit_length()
        spare = self.spare[size]
        memory = spare.pop() if spare else cuda.device_array(size, np.uint8, stream=self.stream)
        strides = tuple(dtype.itemsize * math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
        array = type(memory)(shape, strides, dtype, gpu_data=memory.gpu_data)
        weakref.finalize(array, spare.append, memory)
        return array


def _queue() -> _Queue:
    """This thread's queue, which passes to another when the thread ends."""
    if not hasattr(_local, "queue"):
        try:
            _local.queue = _idle.pop()
        except IndexError:
            _local.queue = _Queue()
        weakref.finalize(threading.current_thread(), _idle.append, _local.queue)
    return _local.queue


@cache
def _memory_bytes() -> int:
    if not cuda.is_available():
        raise ConfigError(
            "device cuda needs an NVIDIA GPU with its driver, and the extra: pip install '.[cuda]'. "
            "None was found; use device cpu"
        )
    warnings.filterwarnings("ignore", message=".*Grid size .* will likely result in GPU under-utilization")
    return 2**33 if _SIMULATED else int(cuda.current_context().get_memory_info().total)


class Cuda(Target):
    """Each host thread has its own stream, so one batch is scored while the next is simulated."""

    most_samples = 1 << 17
    most_jobs = 2048
    speed = 30.0

    def __init__(self) -> None:
        self._batch_samples = _memory_bytes() // (_BYTES_PER_SAMPLE * thread_count(None))

    def batch_limits(self, channels: int) -> tuple[int, int]:
        return self.most_jobs, self._batch_samples

    def upload(self, table: np.ndarray) -> Any:
        queue = _queue()
        copy = queue.empty(table.shape, table.dtype)
        copy.copy_to_device(np.ascontiguousarray(table), stream=queue.stream)
        queue.stream.synchronize()  # another thread's stream may read it next
        return copy

    def upload_signal(self, signal: np.ndarray) -> Any:
        return self.upload(signal)

    def download_signal(self, signal: Any) -> np.ndarray:
        stream = _queue().stream
        stream.synchronize()
        copy = signal.copy_to_host(stream=stream)
        stream.synchronize()
        return copy

    def empty_signal(self, jobs: int, frames: int, channels: int) -> Any:
        return _empty(jobs, frames, channels)

    def kernel(self, program: Program) -> Any:
        return load_kernel(program, "behavioural/cuda", _LANES, {"fastmath": True}).run

    def run(self, kernel: Any, work: Work, out: Any) -> Any:
        layout, _, span, jobs, coefficients, start = work
        parents, described, *wiring = map(self.upload, (layout.parents, jobs, layout.shifts, layout.reaches))
        window, end, reach = self._window(work), _empty(len(jobs), *start.shape[1:]), int(layout.reaches[-1])
        for group in layout.groups.tolist():
            tiles = math.ceil((len(jobs) * group[1] - reach) / (_LANES - reach))
            arrays = described, coefficients, start, end, out, *wiring
            kernel[tiles, _LANES, _queue().stream](window, parents, *group, *arrays, *span[1:])
        return end

    def integrate(self, circuit: Circuit, task: Task, rows: int) -> None:
        stream, lanes = _queue().stream, len(task.items)
        lists, own = _on_the_device(circuit, stream), _on_the_device(task, stream)
        work, clocks = _empty(rows, lanes), cuda.to_device(np.zeros(lanes, CLOCK), stream)
        transistor_kernel("cuda")[math.ceil(lanes / _LANES), _LANES, stream](lists, own, work, clocks)
        for name in "end", "out", "supplied", "failures":
            getattr(own, name).copy_to_host(getattr(task, name), stream=stream)
        stream.synchronize()

    def _window(self, work: Work) -> Any:
        """The span of the source that the work needs, at its fastest group's rate."""
        (x, signals, lengths, mirrored, scale), span = work.source, work.span
        phases = int(work.layout.groups[:, 3].max())
        kernels, rows, margin = (
            load_module("behavioural/cuda_windows"),
            len(signals) * x.shape[2],
            MARGIN * (phases > 1),
        )
        launch = rows, _WINDOW_THREADS, _queue().stream
        window, first = _empty(rows, 1, span.samples + 2 * margin), span.source_start - margin
        kernels.cut[launch](x, self.upload(signals), self.upload(lengths), mirrored, scale, first, window)
        if phases == 1:
            return window
        phased = _empty(rows, phases, span.samples)
        kernels.upsample[launch](window, self.upload(interpolator(phases)), phased)
        return phased


def _on_the_device(record: Any, stream: Any) -> Any:
    return record._make(cuda.to_device(item, stream) if isinstance(item, np.ndarray) else item for item in record)


def _empty(*shape: int) -> Any:
    return _queue().empty(shape, np.dtype(np.float32))
