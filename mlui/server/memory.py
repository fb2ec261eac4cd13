"""The server's memory: its limit, how much of it is free, and giving back what is no longer needed."""

import ctypes
import gc
import io
import os
import platform
from functools import cache
from pathlib import Path, PurePosixPath

import psutil
import pyarrow as pa
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mlcore.tables.limits import MEGABYTE

LIMIT_VARIABLE = "ML_EXPLORER_MEMORY_MB"
USABLE_SHARE = 600 / 690  # the rest is for the errors of estimates, and for whatever else runs in the container
SMALL_SERVER = 1000 * MEGABYTE
GLIBC = ctypes.CDLL("libc.so.6") if platform.libc_ver()[0] == "glibc" else None
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # from malloc.h
PR_SET_THP_DISABLE = 41  # from prctl.h
PROCESS = psutil.Process()


@cache
def limit() -> int:
    """The bytes past which this process would be ended: as set, or else its container's or the machine's."""
    if megabytes := os.environ.get(LIMIT_VARIABLE):
        return int(megabytes) * MEGABYTE
    return min([psutil.virtual_memory().total, *cgroup_limits(Path("/"))])


def cgroup_limits(root: Path) -> list[int]:
    """The limits of this process's control group and of those above it, in either version of Linux's layout."""
    membership, limits = root / "proc/self/cgroup", []
    for line in membership.read_text().splitlines() if membership.exists() else ():
        _, controllers, path = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        group = PurePosixPath(path.lstrip("/"))
        name = "memory.limit_in_bytes" if controllers else "memory.max"
        files = [root / "sys/fs/cgroup" / controllers / folder / name for folder in (group, *group.parents)]
        limits += [file.read_text().strip() for file in files if file.exists()]
    return [int(text) for text in limits if text.isdigit()]


def ceiling() -> int:
    """The bytes that the server plans to stay under."""
    return int(USABLE_SHARE * limit())


def used_bytes() -> int:
    """Measured and not added up, so it counts caches, visitors' work, sessions and files on their way alike."""
    return PROCESS.memory_info().rss


def free_bytes() -> int:
    return min(ceiling() - used_bytes(), psutil.virtual_memory().available)


def is_nearly_out() -> bool:
    """Half of the way from the ceiling to the limit has gone, so some estimate was far too low."""
    return used_bytes() > (ceiling() + limit()) / 2


def keep_small() -> None:
    """Every run is a new thread. Left alone, glibc and Arrow keep a heap for each, and the server doubles in size."""
    pa.set_memory_pool(pa.system_memory_pool())
    if GLIBC:
        GLIBC.mallopt(M_ARENA_MAX, 1)
        GLIBC.mallopt(M_TRIM_THRESHOLD, 16 * MEGABYTE)
        GLIBC.prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0)  # huge pages would fill the holes that `give_back` makes
    fit_heap(is_class_on=False)


def fit_heap(is_class_on: bool) -> None:
    """Set the size from which a block goes back to the system as soon as it is freed.

    A low one leaves fewer holes in the heap, which saves 40 MB beside a large table. A busy class would pay for it
    in page faults.
    """
    is_tight = limit() < SMALL_SERVER and not is_class_on
    if GLIBC:
        GLIBC.mallopt(M_MMAP_THRESHOLD, MEGABYTE // 8 if is_tight else MEGABYTE)


def give_back() -> None:
    """Return freed memory to the system."""
    if GLIBC:
        GLIBC.malloc_trim(0)


def collect() -> None:
    """Free all that nothing refers to, even the first visit, which was frozen along with the libraries."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()
    give_back()


def forget_downloads() -> None:
    """Streamlit drops a file that it has served at the second call of this, which it makes only when a run ends."""
    if runtime.exists():
        runtime.get_instance().media_file_mgr.remove_orphaned_files()


def forget_sent_files() -> None:
    """Streamlit would otherwise hold every file that was sent, refused or replaced, until the visit ends."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


def take_bytes(file: io.BytesIO) -> bytes:
    """Empty a drop zone's file, which would otherwise keep its bytes alive until the end of the run."""
    content = file.getvalue()
    file.truncate(0)
    return content
