"""The server's memory: whether a file fits, and giving back what a visitor no longer needs."""

import contextvars
import ctypes
import gc
import platform
from pathlib import Path

import psutil
import pyarrow as pa
import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mlcore import InputError
from mlcore.tables.limits import MAX_CELLS, MEGABYTE
from mlcore.tables.parquet import PARQUET
from mlcore.tables.workbooks import ZIP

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
        if needed > free_bytes():
            raise InputError("no_room")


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
    gc.collect()
    give_back()


def forget_sent_files() -> None:
    """Streamlit would otherwise hold every file that was sent, refused or replaced, until the visit ends."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


def free_on_departure() -> None:
    """End this visit once its tab has been closed for about as long as Streamlit waits for it to come back.

    Streamlit itself drops an expired session only when some other visitor leaves, which may be never.
    """
    context = get_script_run_ctx()
    if context is None or not runtime.exists() or st.session_state.get("watched"):
        return
    server, session, state = runtime.get_instance(), context.session_id, context.session_state._state
    loop, step = server._get_async_objs().eventloop, st.get_option("server.disconnectedSessionTTL") / 10

    def look(absences: int) -> None:
        if absences < 8:
            loop.call_later(step, lambda: look(0 if server.is_active_session(session) else absences + 1))
        else:
            server.close_session(session)
            state.clear()  # the first visit is frozen with the libraries, out of the collector's reach
            loop.call_later(step, collect)

    loop.call_soon_threadsafe(look, 0, context=contextvars.Context())  # this run's context would keep the visit alive
    st.session_state["watched"] = True
