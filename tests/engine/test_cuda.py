"""Without a GPU: the simulator checks what the kernels compute, and NVIDIA's compiler that they can be built."""

import os
import subprocess
import sys

import pytest

SIMULATED = """
import numpy as np
from analogfe.design import chip_of, load_design
from analogfe.engine import Simulator, cuda
cuda._LANES = cuda._WINDOW_THREADS = 8  # each is a Python thread here, and even so half of the lanes are spare
quick = {"smoother.tau": "0.4 ms", "smoother.capacitor": "2 pF", "readout.frame": "0.5 ms", "bandpass.q": 0.8}
chip = chip_of(load_design("nraf", {"channels": 2, "bandpass.low": 1000, "bandpass.high": 7000, **quick}))
clips = [0.05 * np.random.default_rng(0).standard_normal(n, dtype=np.float32) for n in (24, 17)]
cpu, gpu = (Simulator(chip, chip.dies([1]), stage="smoother", device=d) for d in ("cpu", "cuda"))
assert [group.oversampling for group in gpu.passes[1].groups] == [4, 8]
for ours, theirs in zip(cpu.run(clips, [3, 4]), gpu.run(clips, [3, 4])):
    np.testing.assert_allclose(theirs, ours, rtol=1e-3)
"""

# The simulator runs plain Python, so it accepts functions that a GPU does not have.
COMPILED = """
import gc
gc.set_threshold(100_000)
from types import SimpleNamespace
import numba.cuda.dispatcher
from numba import boolean, cuda, float32, int64
from analogfe import presets
from analogfe.design import chip_of, load_design
from analogfe.engine.cpu import Cpu
from analogfe.engine.cuda import Cuda
from analogfe.engine.kernels import load_module
from analogfe.engine.plan import plan
from analogfe.engine.behavioural.runner import BehaviouralRunner

numba.cuda.dispatcher.get_current_device = lambda: SimpleNamespace(compute_capability=(9, 0))
cuda.jit = lambda **options: lambda function: function
floats, numbers, windows = float32[:, :, ::1], int64[::1], load_module("behavioural/cuda_windows")
signatures = {
    windows.cut: (floats, numbers, numbers, boolean, float32, int64, floats),
    windows.upsample: (floats, float32[:, ::1], floats),
}
host = Cpu()
host.kernel = lambda program: Cuda.kernel(None, program)
for chip in (chip_of(load_design(name)) for name in presets()):
    for current in plan(chip) if chip.stages else ():
        kernel, four = BehaviouralRunner(current, chip, chip.nominal, host)._kernel, [int64] * 4
        signatures[kernel] = floats, numbers, *four, int64[:, ::1], *[floats] * 4, numbers, numbers, *four, int64
for kernel, signature in signatures.items():
    ptx, _ = cuda.compile_ptx(kernel, signature, fastmath=True, cc=(9, 0), device=False, abi="numba")
    assert "ld.local" not in ptx, "a lane's numbers must stay in registers"
print(len(signatures))
"""


def run(script, **environment):
    command = [sys.executable, "-W", "ignore", "-c", script]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_cuda_path_gives_the_same_dies_and_noise():
    run(SIMULATED, NUMBA_ENABLE_CUDASIM="1")


@pytest.mark.skipif(sys.platform != "linux", reason="the development environment has the CUDA compiler on Linux only")
def test_every_presets_kernels_compile_for_a_gpu():
    assert int(run(COMPILED)) > 12
