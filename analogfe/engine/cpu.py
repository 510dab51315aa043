"""The CPU target: lanes in SIMD registers. Signals lie in memory as (time, channel, job), in the order of the lanes."""

import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from analogfe.engine.behavioural.program import Program
from analogfe.engine.behavioural.tiles import LANES, LINE, aligned, lay_out
from analogfe.engine.intrinsics import INLINED, KERNEL_ARGUMENTS
from analogfe.engine.kernels import load_kernel, load_module
from analogfe.engine.resampling import MARGIN, interpolator
from analogfe.engine.target import Target, Work
from analogfe.engine.transistor.kernel import kernel as transistor_kernel
from analogfe.engine.transistor.lanes import LANES as VECTOR_LANES
from analogfe.engine.transistor.rows import Circuit
from analogfe.engine.transistor.stepping import CLOCK, Task
from analogfe.parallel import in_threads

_NARROW_CHANNELS = 32
_SAMPLES_PER_CLIP = 125_000  # longer clips make smaller batches


class Kernel(NamedTuple):
    """A pass's own code, and what the driver must know to lay out its lanes' numbers."""

    run: Any
    coefficients: int
    states: int
    flicker_sources: tuple[int, ...]
    wires: int


class Cpu(Target):
    """With several `threads`, a pass's groups run side by side."""

    most_samples = 1 << 14  # a kernel cannot be interrupted
    most_jobs = LANES
    speed = 1.0

    def __init__(self, threads: int = 1) -> None:
        self._threads = threads

    def batch_limits(self, channels: int) -> tuple[int, int]:
        clips = LANES if channels < _NARROW_CHANNELS else LANES // 2  # smaller batches share out better among threads
        return clips, clips * _SAMPLES_PER_CLIP

    def upload(self, table: np.ndarray) -> Any:
        return table

    def upload_signal(self, signal: np.ndarray) -> Any:
        jobs, frames, channels = signal.shape
        return _transposed(signal.reshape(jobs, -1)).reshape(frames, channels, jobs).transpose(2, 0, 1)

    def download_signal(self, signal: Any) -> np.ndarray:
        return _transposed(_by_time(signal).reshape(-1, len(signal))).reshape(signal.shape)

    def empty_signal(self, jobs: int, frames: int, channels: int) -> Any:
        return _empty(frames, channels, jobs).transpose(2, 0, 1)

    def kernel(self, program: Program) -> Kernel:
        module = load_kernel(program, "behavioural/cpu", LANES, INLINED)
        flicker_sources = tuple(source for _, source in program.flicker_sums)
        return Kernel(module.run, program.coefficients, program.states, flicker_sources, program.wires)

    def run(self, kernel: Kernel, work: Work, out: Any) -> Any:
        layout, (x, signals, lengths, mirrored, scale), (source_start, *span), jobs, coefficients, start = work
        in_order = np.array_equal(signals, np.arange(len(x)))
        source = _by_time(x), signals, in_order, lengths, mirrored, scale
        end = np.empty((len(jobs), *start.shape[1:]), np.float32)
        frames = _by_time(out).reshape(out.shape[1], out.shape[2] * len(jobs))
        drive, compiled = load_module("behavioural/cpu_driver").drive, _compiled(kernel)

        def run(groups: np.ndarray) -> None:
            parents = tuple(tuple(layout.parents[first : first + count].tolist()) for first, count in groups[:, :2])
            top = int(groups[:, 3].max())
            inputs = compiled, source, source_start, top, _folded_taps(top), groups, *lay_out(parents, len(jobs))
            drive(*inputs, jobs, coefficients, start, end, frames, layout.shifts, layout.reaches, *span)

        if self._threads > 1 and len(layout.groups) > 1:
            list(in_threads(run, layout.groups[::-1, None].copy(), self._threads))  # the highest rate first
        else:
            run(layout.groups)
        return end

    def integrate(self, circuit: Circuit, task: Task, rows: int) -> None:
        def run(share: int) -> None:
            own = task._replace(items=task.items[share::shares].copy(), failures=task.failures[share::shares].copy())
            work = _empty(rows, VECTOR_LANES)
            work[:] = 0
            transistor_kernel("cpu")(circuit, own, work, np.zeros(VECTOR_LANES, CLOCK), np.array([0, len(own.items)]))
            task.failures[share::shares] = own.failures

        shares = min(self._threads, math.ceil(len(task.items) / VECTOR_LANES))
        list(in_threads(run, range(shares), shares))


@cache
def _compiled(kernel: Kernel) -> tuple[int, int, int, np.ndarray, int]:
    """A kernel as the driver takes it, with the address of its machine code."""
    kernel.run.compile(KERNEL_ARGUMENTS)
    result = kernel.run.overloads[KERNEL_ARGUMENTS]
    address = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
    return address, kernel.coefficients, kernel.states, np.array(kernel.flicker_sources, np.int64), kernel.wires


def _empty(*shape: int) -> np.ndarray:
    return aligned(np.empty(math.prod(shape) + LINE, np.float32)).reshape(shape)


def _by_time(signal: np.ndarray) -> np.ndarray:
    return signal.transpose(1, 2, 0)


def _transposed(rows: np.ndarray) -> np.ndarray:
    if 1 in rows.shape:
        return np.ascontiguousarray(rows.T)
    columns = _empty(*rows.shape[::-1])
    load_module("behavioural/cpu_driver").transpose(
        np.ascontiguousarray(rows), columns
    )  # several times as fast as numpy's copy
    return columns


@cache
def _folded_taps(phases: int) -> np.ndarray:
    """For each phase before the middle one: the even and odd part of its taps, and the middle one's taps."""
    taps = interpolator(phases)
    early = taps[: max(phases // 2 - 1, 1)]
    parts = (early + early[:, ::-1]) / 2, (early - early[:, ::-1]) / 2, taps[phases // 2 - 1]
    return np.stack(np.broadcast_arrays(*parts), axis=-1)[:, :MARGIN].copy()
