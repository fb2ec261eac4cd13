"""The server's memory: whether a file fits, and giving back what a visitor no longer needs."""

import ctypes
import gc
import platform
from pathlib import Path

import psutil
import pyarrow as pa
import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mlcore import InputError
from mlcore.tables.limits import MAX_CELLS, MEGABYTE
from mlcore.tables.parquet import PARQUET
from mlcore.tables.workbooks import ZIP
from mlui.server import work

CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))
GLIBC = ctypes.CDLL("libc.so.6") if platform.libc_ver()[0] == "glibc" else None
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # from malloc.h
RESERVE = 100 * MEGABYTE  # for everyone's lessons
# Bytes needed at the peak of reading: for each byte of text, of a compressed file, and for each cell.
PER_TEXT_BYTE, PER_PACKED_BYTE, PER_CELL = 16, 50, 80


def free_bytes() -> int:
    """What this process may still take. In a container, the machine's own figure is too high."""
    limits = [path.read_text().strip() for path in CONTAINER_LIMITS if path.exists()]
    used = psutil.Process().memory_info().rss
    return min([psutil.virtual_memory().available, *(int(limit) - used for limit in limits if limit.isdigit())])


def check_room(content: bytes) -> None:
    per_byte = PER_PACKED_BYTE if content.startswith((ZIP, PARQUET)) else PER_TEXT_BYTE
    needed = min(per_byte * len(content), PER_CELL * MAX_CELLS) + RESERVE
    if needed > free_bytes():
        collect()
        if not make_room(needed):
            raise InputError("no_room")


def make_room(needed: int) -> bool:
    """Whether so many bytes are free, once absent visitors' work has gone, the oldest first, as far as that helps."""
    # For as long as a visitor's session may live, they may be only reloading, and erasing would free nothing.
    away = [record for record in work.absent(st.get_option("server.disconnectedSessionTTL")) if record.size]
    if needed > free_bytes() + sum(record.size for record in away):
        return False
    while away and needed > free_bytes():
        work.erase(away.pop(0))
        collect()
    return needed <= free_bytes()


def keep_uploads_off_disk() -> None:
    """Starlette would write an upload of over 1 MB to a temporary file. A size of 0 means never."""
    MultiPartParser.spool_max_size = 0


def keep_small() -> None:
    """Every run is a new thread. Left alone, glibc and Arrow keep a heap for each, and the server doubles in size."""
    pa.set_memory_pool(pa.system_memory_pool())
    if GLIBC:
        GLIBC.mallopt(M_ARENA_MAX, 1)
        GLIBC.mallopt(M_MMAP_THRESHOLD, 2 * MEGABYTE)  # a larger block goes back as soon as it is freed
        GLIBC.mallopt(M_TRIM_THRESHOLD, 16 * MEGABYTE)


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


def forget_sent_files() -> None:
    """Streamlit would otherwise hold every file that was sent, refused or replaced, until the visit ends."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)
