"""Our limit on threads ends with our work, and leaves a caller's own limits in force."""

import subprocess
import sys

from mlcore.threads import openmp_threads, pools
from mlui import SITE

# In a process of its own, since one that has served a page keeps BLAS at one thread for good.
CALLER = """
from concurrent.futures import ThreadPoolExecutor
from threadpoolctl import threadpool_limits
from mlcore.threads import one_blas_thread, pools

def show(moment):
    print(moment, {pool["num_threads"] for pool in pools("blas").info()})

threadpool_limits(3, "blas")
with threadpool_limits(2, "blas"):
    with one_blas_thread:
        show("inside")
    show("in the caller's block")

with ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as second:
    first.submit(one_blas_thread.__enter__).result()
    second.submit(one_blas_thread.__enter__).result()
    first.submit(one_blas_thread.__exit__).result()
    show("while the second works")
    second.submit(one_blas_thread.__exit__).result()
    show("after both")
    with threadpool_limits(2, "blas"):
        show("under a later limit")
"""


def test_blas_threads_come_back_whichever_thread_ends_last():
    done = subprocess.run([sys.executable, "-c", CALLER], cwd=SITE, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == [
        "inside {1}",
        "in the caller's block {2}",
        "while the second works {1}",
        "after both {3}",
        "under a later limit {2}",
    ]


def test_a_callers_openmp_limit_is_never_raised():
    with pools("openmp").limit(limits=1), openmp_threads(4):
        assert {pool["num_threads"] for pool in pools("openmp").info()} == {1}
