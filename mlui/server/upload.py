"""The visitor's own table. It lives in their session, and ends with it."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import streamlit as st

from mlcore.checks.profiles import Profile
from mlcore.notes import Note
from mlcore.problem import Problem
from mlcore.tables import Table


@dataclass(frozen=True, eq=False)
class Reading:
    """A file, and one way of reading it."""

    content: bytes  # kept, so that it can be read another way
    options: dict[str, Any]  # the visitor's keywords for `read_table`
    table: Table
    profiles: list[Profile]

    @cached_property
    def digest(self) -> str:
        """Equal for equal readings, and the key for caching."""
        digest = hashlib.sha256(self.content)
        digest.update(repr(self.options).encode())
        return digest.hexdigest()


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    problem: Problem | None  # None until a target can be modelled
    derived: dict[str, Any] = field(default_factory=dict)  # whatever pages keep that came from this table
    reading: Reading | None = None
    question: dict[str, Any] = field(default_factory=dict)  # the visitor's keywords for `define`
    obstacle: Note | None = None  # why there is no problem
    notebook: dict[str, Any] = field(default_factory=dict)  # the visitor's own work, which outlasts a re-reading

    def continues(self, before: "Upload") -> bool:
        """It is the same file read or asked about another way, or a file with the same columns."""
        if self.reading is None or before.reading is None:
            return self.name == before.name
        mine, theirs = self.reading, before.reading
        return mine.content is theirs.content or mine.table.types.keys() == theirs.table.types.keys()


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
        if (before := current()) and upload.continues(before):
            upload.notebook.update(before.notebook)
        st.session_state["upload"] = upload
