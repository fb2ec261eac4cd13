"""The lecturer's key, hand-ins and marks. They never enter a cache, a link or a log.

This state is part of the visitor's work, so it survives a reload. Only its own tab can name it: on a classroom's
computer, whoever opens the page next must not find the key.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import streamlit as st

from mlcore.homework.codes import HandIn, student_id
from mlcore.homework.collecting import Entry, collect
from mlcore.homework.marking import Gradebook, mark
from mlui.server import storage, work

TAB = "tab.desk"
ANSWER_BYTES = 2000  # about what a marked answer takes, with its exercise's data


@dataclass
class LecturerState:
    made: str = ""  # the key of the assignment that was last set here
    meeting: str = ""  # of the course plan, for which it was set
    key: str = ""  # the one to mark with
    entries: list[Entry] = field(default_factory=list)
    deliveries: int = 0  # part of the drop zone's key, so that it empties
    choices: dict[str, HandIn] = field(default_factory=dict)  # by student: the one of several that counts
    marked: Gradebook | None = None
    was_lost: bool = False  # the tab remembers a state that the server no longer has

    @property
    def size(self) -> int:
        papers = self.marked.papers if self.marked else []
        return ANSWER_BYTES * sum(len(paper.results) for paper in papers)

    def use_key(self, key: str) -> None:
        self.key = key.strip()
        self.was_lost = False
        storage.write(TAB, name())
        self.marked = None

    def receive(self, files: Iterable[tuple[str, bytes]]) -> None:
        self.entries += collect(files, held=len(self.entries))
        self.deliveries += 1
        self.marked = None

    def choose(self, hand_in: HandIn) -> None:
        self.choices[student_id(hand_in.number)] = hand_in

    def clear(self) -> None:
        self.entries = []
        self.choices = {}
        self.marked = None

    def gradebook(self) -> Gradebook:
        self.marked = self.marked or mark(self.key, self.entries)
        return replace(self.marked, choices=self.choices)


def name() -> str:
    return st.session_state.setdefault("lecturer_state_name", storage.read(TAB) or work.new_key())


def current() -> LecturerState:
    by_tab = work.current().kept.setdefault("lecturer_states", {})
    return by_tab.setdefault(name(), LecturerState(was_lost=bool(storage.read(TAB))))
