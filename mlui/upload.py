"""The visitor's own table. It lives in their session, and ends with it."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from mlcore.notes import Note
from mlcore.problem import Problem
from mlcore.profiles import Profile
from mlcore.tables import Table


@dataclass(frozen=True, eq=False)
class Reading:
    """A file, and one way of reading it."""

    content: bytes  # kept, so that it can be read another way
    options: dict[str, Any]  # the visitor's keywords for `read_table`
    table: Table
    profiles: list[Profile]


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    problem: Problem | None  # None until a target can be modelled
    derived: dict[str, Any] = field(default_factory=dict)  # whatever pages keep that came from this table
    reading: Reading | None = None
    question: dict[str, Any] = field(default_factory=dict)  # the visitor's keywords for `define`
    obstacle: Note | None = None  # why there is no problem


def current() -> Upload | None:
    return st.session_state.get("upload")


def problem() -> Problem | None:
    return loaded.problem if (loaded := current()) else None


def derived() -> dict[str, Any]:
    return st.session_state["upload"].derived


def keep(upload: Upload | None) -> None:
    if upload is None:
        st.session_state.pop("upload", None)  # a value that is only overwritten lingers until the next run
    else:
        st.session_state["upload"] = upload
