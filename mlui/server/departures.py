"""Free what a visitor leaves behind: first their session, and after a long absence their work."""

import asyncio
import contextvars
import threading
import time

import streamlit as st
from streamlit import runtime

from mlui.server import memory, work


def start_sweeping() -> None:
    threading.Thread(target=sweep_for_ever, name="departures", daemon=True).start()


def sweep_for_ever() -> None:
    while True:
        time.sleep(work.ABSENCE_SECONDS / 60)
        if erase_expired():
            memory.collect()
        memory.make_room(memory.RESERVE)


def erase_expired() -> bool:
    """Gives whether any of the erased records held a table."""
    expired = work.absent(work.ABSENCE_SECONDS * 61 / 60)  # presence is noticed up to one sweep late
    for record in expired:
        work.erase(record)
    return any(record.upload for record in expired)


def close_when_left(session: str) -> None:
    """A session's widgets refer to the table, and Streamlit drops one only when another visitor leaves, if ever.

    Streamlit calls this on its event loop when the socket closes. That is the one thread that may close a session.
    """
    server, loop = runtime.get_instance(), asyncio.get_running_loop()
    step = st.get_option("server.disconnectedSessionTTL") / 4  # past that time, it can no longer be found to close

    def look(absences: int) -> None:
        if server.is_active_session(session):
            loop.call_later(step, look, 0)
        elif absences < 2:
            loop.call_later(step, look, absences + 1)
        else:
            server.close_session(session)

    loop.call_soon(look, 0, context=contextvars.Context())  # a run's context would keep its session alive


@st.cache_resource(scope="session", on_release=close_when_left, show_spinner=False)
def watch(session: str) -> str:
    """Have this session closed soon after its tab."""
    return session
