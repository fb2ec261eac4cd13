"""The visitor's own table. It is part of their work, and each tab holds on to it for the length of a run."""

import copy
import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import streamlit as st

from mlcore.checks.profiles import Profile
from mlcore.notes import Note
from mlcore.problem import Problem
from mlcore.tables import Table
from mlui.server import work
from mlui.server.held_file import HeldFile


@dataclass(frozen=True, eq=False)
class Reading:
    """A file, and one way of reading it."""

    content: HeldFile
    options: dict[str, Any]  # keywords for `read_table`
    table: Table
    profiles: list[Profile]
    chosen: dict[str, Any]  # the options that the visitor set for this file, and not a set-up or an earlier file

    @cached_property
    def digest(self) -> str:
        """Equal for equal readings, and the key for caching."""
        return hashlib.sha256(f"{self.content.digest}{self.options}".encode()).hexdigest()


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    problem: Problem | None  # None until a target can be modelled
    derived: dict[str, Any] = field(default_factory=dict)  # whatever pages keep that came from this table
    reading: Reading | None = None
    question: dict[str, Any] = field(default_factory=dict)  # the visitor's keywords for `define`
    obstacle: Note | None = None  # why there is no problem
    notebook: dict[str, Any] = field(default_factory=dict)  # the visitor's own work, which outlasts a re-reading

    @cached_property
    def size(self) -> int:
        """About the bytes of the file, of its table and of the problem's own copy."""
        size = 0 if self.problem is None else self.problem.frame.memory_usage().sum()
        if self.reading:
            size += self.reading.content.size + self.reading.table.frame.memory_usage().sum()
        return int(size)

    def is_same_file(self, other: "Upload | None") -> bool:
        if other is None or self.reading is None or other.reading is None:
            return other is not None and self.name == other.name
        return self.reading.content is other.reading.content

    def continues(self, before: "Upload") -> bool:
        """It is the same file read or asked about another way, or a file like it, such as next month's."""
        if self.reading and before.reading and resembles(self.reading.table, before.reading.table):
            return True
        return self.is_same_file(before)


def resembles(table: Table, earlier: Table) -> bool:
    """It has more than half of the earlier table's columns."""
    return 2 * len(table.types.keys() & earlier.types.keys()) > len(earlier.types)


def current() -> Upload | None:
    return st.session_state.get("upload")


def problem() -> Problem | None:
    return loaded.problem if (loaded := current()) else None


def derived() -> dict[str, Any]:
    return st.session_state["upload"].derived


def keep(upload: Upload | None) -> None:
    """Make it the visitor's table, or with None erase theirs. Another open tab is never made to take another file."""
    before, record = current(), work.current()
    notebook = before.notebook if before and upload and upload.continues(before) else {}
    if upload is None or not upload.is_same_file(before):
        if upload and before and work.is_open_elsewhere():
            record.sessions -= {work.session_id()}
            record = replace(record, key=work.new_key(), sessions=frozenset())
            notebook = copy.deepcopy(notebook)
            work.use(record)
        else:
            work.discard(before)
        record.file = work.new_key() if upload else ""
    if upload:
        upload.notebook.update(notebook)
    record.upload = upload
    record.revision += 1
    st.session_state["revision"] = None
    catch_up()


def catch_up() -> bool:
    """Take the record's table for this tab. Gives whether it has changed since this tab last did."""
    record = work.current()
    revision = record.revision
    if st.session_state.get("revision", 0) == revision:
        return False
    st.session_state.pop("upload", None)  # a value that is only overwritten lingers until the next run
    if record.upload:
        st.session_state["upload"] = record.upload
    st.session_state["revision"] = revision
    return True
