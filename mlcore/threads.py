"""Keep the numerical libraries from starting threads of their own.

NumPy and SciPy each bring a pool of BLAS threads. On matrices as small as ours the two pools fight over the
cores, which can make a penalty path ten times slower than on one thread.
"""

import threading
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController


@cache
def pools(api: str) -> ThreadpoolController:
    return ThreadpoolController().select(user_api=api)


def release_blas() -> None:
    """threadpoolctl obeys only the thread that last set a limit, until that thread leaves a `with` block of its own.

    Without this, the thread that lifts our limit would be ignored, and so would a caller who later sets one.
    """
    with pools("blas").limit(limits=None):
        pass


class OneBlasThread:
    """The limit holds for the whole process, so the first thread to enter sets it and the last to leave lifts it."""

    def __init__(self) -> None:
        self.lock, self.inside = threading.Lock(), 0

    def __enter__(self) -> None:
        with self.lock:
            if not self.inside:
                self.limit = pools("blas").limit(limits=1)
                release_blas()
            self.inside += 1

    def __exit__(self, *error: object) -> None:
        with self.lock:
            self.inside -= 1
            if not self.inside:
                self.limit.restore_original_limits()
                release_blas()


one_blas_thread = OneBlasThread()


def openmp_threads(count: int) -> AbstractContextManager[Any]:
    """At most `count` threads, or the caller's own limit if that is lower. It holds for the calling thread alone."""
    allowed = [pool["num_threads"] for pool in pools("openmp").info()]
    return pools("openmp").limit(limits=min([count, *allowed]))
