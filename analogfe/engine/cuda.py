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

from analogfe.engine.cpu import Cpu
from analogfe.engine.program import LANES, Program, load_kernel, load_module
from analogfe.errors import ConfigError
from analogfe.parallel import thread_count

_SIMULATED = config.ENABLE_CUDASIM  # type: ignore[attr-defined]
_BYTES_PER_SAMPLE = 128  # a batch's buffers, with room for rounding their sizes up
_RESAMPLING_THREADS = 128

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


class Cuda(Cpu):
    """Each host thread has its own stream, so one batch is scored while the next is simulated."""

    chunk_samples = 1 << 17
    batch_clips = 2048

    def __init__(self) -> None:
        self.batch_samples = _memory_bytes() // (_BYTES_PER_SAMPLE * thread_count(None))

    def upload(self, array: np.ndarray) -> Any:
        queue = _queue()
        copy = queue.empty(array.shape, array.dtype)
        copy.copy_to_device(np.ascontiguousarray(array), stream=queue.stream)
        queue.stream.synchronize()  # another thread's stream may read it next
        return copy

    def download(self, array: Any) -> np.ndarray:
        stream = _queue().stream
        stream.synchronize()
        copy = array.copy_to_host(stream=stream)
        stream.synchronize()
        return copy

    def empty(self, *shape: int) -> Any:
        return _queue().empty(shape, np.dtype(np.float32))

    def kernel(self, program: Program) -> Any:
        return load_kernel(program, "cuda", fastmath=True).run

    def run(self, kernel: Any, tiles: int, *arguments: Any) -> None:
        kernel[tiles, LANES, _queue().stream](*arguments)

    def _resample(self, name: str, *arguments: Any) -> None:
        kernel = getattr(load_module("cuda_resampling"), name)
        kernel[arguments[-1].shape[0], _RESAMPLING_THREADS, _queue().stream](*arguments)
