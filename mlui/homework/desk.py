"""What a lecturer has at hand. It lasts as long as the tab's session, and never enters a cache, a link or a log."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import streamlit as st

from mlcore.homework.collecting import Entry, collect
from mlcore.homework.marking import Gradebook, mark


@dataclass
class Desk:
    made: str = ""  # the key of the assignment that was last set here
    key: str = ""  # the one to mark with
    entries: list[Entry] = field(default_factory=list)
    deliveries: int = 0  # part of the drop zone's key, so that it empties
    marked: Gradebook | None = None

    def use_key(self, key: str) -> None:
        self.key = key.strip()
        self.marked = None

    def receive(self, files: Iterable[tuple[str, bytes]]) -> None:
        self.entries += collect(files, held=len(self.entries))
        self.deliveries += 1
        self.marked = None

    def clear(self) -> None:
        self.entries = []
        self.marked = None

    def gradebook(self) -> Gradebook:
        self.marked = self.marked or mark(self.key, self.entries)
        return self.marked


def current() -> Desk:
    return st.session_state.setdefault("homework_desk", Desk())
