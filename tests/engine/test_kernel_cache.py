"""A damaged kernel cache mends itself."""

import resource
import sys
import time

import numpy as np
import pytest

from analogfe.engine import kernel_cache, kernels

SOURCE = "from numba import njit\n\n@njit(cache=True)\ndef triple(x):\n    return 3 * x\n"
DAMAGE = {
    "emptied": lambda content: b"",
    "truncated": lambda content: content[: len(content) // 2],
    "garbage": lambda content: np.random.default_rng(0).bytes(len(content)),
    "one bit": lambda content: bytes(byte ^ (i == len(content) // 3) for i, byte in enumerate(content)),
}


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Load and run a kernel as a new process would, and say whether it had to be compiled."""
    monkeypatch.setattr(kernels, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(kernels, "_render", lambda *_: SOURCE)

    def run(value=2):
        module = kernels.load_module("test")
        try:
            assert module.triple(value) == 3 * value
            return not module.triple.stats.cache_hits
        finally:
            del sys.modules[module.__name__]

    return run


@pytest.mark.parametrize("suffix", [".py", ".nbi", ".nbc"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_any_damaged_file_is_made_again(start, tmp_path, suffix, damage):
    assert start() and not start()
    files = {path.suffix: path for path in tmp_path.rglob("*.*")}
    assert set(files) == {".py", ".nbi", ".nbc"}
    damaged = DAMAGE[damage](files[suffix].read_bytes())
    files[suffix].write_bytes(damaged)
    start()
    assert files[suffix].read_bytes() != damaged and not start()


def test_a_full_disk_costs_a_compilation_and_never_runs_other_code(start, tmp_path):
    start(2)
    (index,) = tmp_path.rglob("*.nbi")
    room, limits = index.stat().st_size + 500, resource.getrlimit(resource.RLIMIT_FSIZE)
    index.unlink()
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))  # the new index then names the integer's code
    try:
        assert start(2.5)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert index.exists() and start(2.5) and not start(2.5)


def test_a_process_waits_for_another_that_is_compiling_but_not_for_ever(start, tmp_path, monkeypatch):
    fcntl = pytest.importorskip("fcntl")
    monkeypatch.setattr(kernel_cache, "_PATIENCE_S", 0.3)
    start()
    with next(tmp_path.rglob("*.py")).open() as source:
        fcntl.flock(source, fcntl.LOCK_EX | fcntl.LOCK_NB)  # raises if the first start has kept its lock
        began_s = time.monotonic()
        assert not start() and time.monotonic() - began_s >= 0.3
