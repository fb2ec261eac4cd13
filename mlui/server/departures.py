"""Free what a visitor leaves behind: first their session, and after a long absence their work."""

import asyncio
import contextvars
import threading
import time
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mlui.server import budget, memory, room, work

COLLECTING_SECONDS = 300  # what is left of a removed table by then is held by a live session, and goes with it


def start_sweeping() -> None:
    threading.Thread(target=sweep_for_ever, name="departures", daemon=True).start()


def sweep_for_ever() -> None:
    last_clean = time.monotonic()
    while True:
        time.sleep(work.ABSENCE_SECONDS / 60)
        if erase_expired() or work.DISCARDED:
            memory.collect()
        if not work.DISCARDED or time.monotonic() - last_clean > COLLECTING_SECONDS:
            work.DISCARDED.clear()
            last_clean = time.monotonic()
        if memory.free_bytes() < budget.RESERVE:
            room.make_room(budget.RESERVE)


def erase_expired() -> bool:
    """Gives whether any of the erased records held a file."""
    expired = work.absent(work.ABSENCE_SECONDS * 61 / 60)  # presence is noticed up to one sweep late
    for record in expired:
        work.erase(record)
    return any(record.size for record in expired)


def close_when_left(context: tuple[str, Any]) -> None:
    """A session's widgets refer to the table, and Streamlit drops one only when another visitor leaves, if ever.

    Streamlit calls this on its event loop when the socket closes. That is the one thread that may close a session.
    """
    session, values = context
    server, loop = runtime.get_instance(), asyncio.get_running_loop()
    wait = st.get_option("server.disconnectedSessionTTL") / 2  # past that time, it can no longer be found to close

    def close() -> None:
        if not server.is_active_session(session):
            server.close_session(session)
            for key in values.filtered_state:  # the server's loop goes on referring to the last session that it served
                del values[key]

    loop.call_later(wait, close, context=contextvars.Context())  # a run's context would keep its session alive


@st.cache_resource(scope="session", on_release=close_when_left, show_spinner=False)
def watch() -> tuple[str, Any]:
    """Have this session closed and emptied soon after its tab."""
    context = get_script_run_ctx()
    assert context
    return context.session_id, context.session_state
