import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import scipy.linalg  # noqa: F401
import sklearn  # noqa: F401  (with SciPy, it brings a second BLAS and OpenMP)
from threadpoolctl import threadpool_info, threadpool_limits

from analogfe.parallel import in_threads, one_blas_thread


def limits(api=None):
    return {library["num_threads"] for library in threadpool_info() if api in (None, library["user_api"])}


def test_workers_run_with_one_thread_and_the_limit_is_lifted_afterwards():
    with threadpool_limits(2):
        for jobs in (1, 3):
            assert list(in_threads(lambda _: limits(), range(8), jobs)) == [{1}] * 8
            assert limits() == {2}


def test_any_thread_may_be_first_in_or_last_out():
    with threadpool_limits(2, "blas"), ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as last:
        holds = one_blas_thread(), one_blas_thread()
        first.submit(holds[0].__enter__).result()
        last.submit(holds[1].__enter__).result()
        first.submit(holds[0].__exit__, None, None, None).result()
        assert last.submit(limits, "blas").result() == {1}
        last.submit(holds[1].__exit__, None, None, None).result()
        assert limits("blas") == {2}


def test_a_library_that_is_imported_later_is_held_too():
    code = """
import numpy, threadpoolctl
from analogfe.parallel import one_blas_thread
with one_blas_thread():
    pass
import scipy.linalg
with threadpoolctl.threadpool_limits(2), one_blas_thread():
    assert {library["num_threads"] for library in threadpoolctl.threadpool_info()} == {1}
"""
    subprocess.run([sys.executable, "-c", code], check=True)
