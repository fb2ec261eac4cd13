"""All of one visitor's work, in one record that outlasts a session. The random key to it stays in their browser."""

import secrets
import threading
import time
import weakref
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

if TYPE_CHECKING:
    from mlui.server.upload import Upload

ABSENCE_SECONDS = 30 * 60.0


def new_key() -> str:
    return secrets.token_urlsafe(24)


@dataclass(eq=False)
class Work:
    key: str = field(default_factory=new_key)
    upload: "Upload | None" = None  # with its comparison, chosen model, scenarios and cached results
    kept: dict[str, Any] = field(default_factory=dict)  # the like, for the sample tables; and homework to mark
    settings: dict[str, dict[str, str]] = field(default_factory=dict)  # by page: those that stay out of links
    has_scenarios: bool = False  # on a sample table
    file: str = ""  # random, and new with each file, so that a tab can tell that its own was replaced
    revision: int = 0  # counts the changes to `upload`
    sessions: frozenset[str] = frozenset()  # those that have opened it, and were connected when last seen
    seen: float = field(default_factory=time.monotonic)

    def connected(self) -> frozenset[str]:
        is_connected = runtime.get_instance().is_active_session if runtime.exists() else bool
        return frozenset(filter(is_connected, self.sessions))

    def absence(self) -> float:
        """Seconds since one of the visitor's tabs was last found connected."""
        if self.connected():
            self.seen = time.monotonic()
        return time.monotonic() - self.seen

    @property
    def size(self) -> int:
        """About the bytes that erasing it frees: its files, tables and cached results."""
        parts = [self.upload, self.upload.derived, self.upload.notebook] if self.upload else []
        return sum(map(size_of, [*parts, self.kept]))


def size_of(part: Any) -> int:
    """Whatever is large enough to matter says so in a `size` of its own."""
    return sum(map(size_of, list(part.values()))) if isinstance(part, dict) else getattr(part, "size", 0)


RECORDS: dict[str, Work] = {}
# Parts of removed tables that are still in memory, held by a cycle or by a session that is about to close.
DISCARDED: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
LOCK = threading.Lock()


def current() -> Work:
    return st.session_state.setdefault("work", Work())


def session_id() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def use(work: Work) -> None:
    """Make it this session's record, and one that its key finds."""
    st.session_state["work"] = work
    with LOCK:
        work.sessions = work.connected() | {session_id()}
        work.seen = time.monotonic()
        RECORDS[work.key] = work


def is_open_elsewhere() -> bool:
    """Another connected tab shows this session's record."""
    return bool(current().connected() - {session_id()})


def records() -> list[Work]:
    with LOCK:
        return list(RECORDS.values())


def absent(seconds: float) -> list[Work]:
    """The records of those who have been away for longer than this, the longest away first."""
    away = [work for work in records() if work.absence() > seconds]
    return sorted(away, key=lambda work: work.seen)


def erase(work: Work) -> None:
    with LOCK:
        RECORDS.pop(work.key, None)
    discard(work.upload)


def discard(upload: "Upload | None") -> None:
    """Have the collector run until nothing is left of this table."""
    parts = (upload.reading, upload.problem) if upload else ()
    DISCARDED.update({id(part): part for part in parts if part is not None})
