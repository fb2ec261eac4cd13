"""What a visitor keeps on this page for one table, through any change of page, language, model, question or reading."""

from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from mlcore.problem import Problem
from mlcore.scenarios.saved import Saved
from mlcore.scenarios.segments import Scenario
from mlui.frame import visit
from mlui.frame.data_choice import UPLOAD, Data
from mlui.server import memory, upload, work
from mlui.server.held_file import HeldFile
from mlui.text import t


@dataclass
class Workspace:
    scenarios: dict[str, Scenario] = field(default_factory=dict)
    latest: tuple[Any, Saved] | None = None  # the set-up, after the question that it is for
    files: dict[str, tuple[str, HeldFile]] = field(default_factory=dict)  # a name and its content, by what it is for
    received: int = 0  # files so far
    scored: tuple[Any, Any] | None = None  # the second file's result, after what it was made from
    fits: tuple[Any, ...] = ()  # those behind it, held since there may be no room to make them again beside it
    score_options: tuple[HeldFile | None, dict[str, str]] = (None, {})  # the second file, and how to read it
    message: str = ""  # to show once
    has_just_kept: bool = False  # a scenario

    @property
    def size(self) -> int:
        """About the bytes of its files, and of the scored one's cells and table."""
        files = [file for _, file in list(self.files.values())]
        return sum(file.size + (3 * file.unpacked_size if self.scored else 0) for file in files)

    def setup(self, problem: Problem) -> Saved:
        """What the views last asked. That of another question is forgotten, since it might not load."""
        blank = Saved.of(problem, None, {}, Scenario({}))
        columns = list(problem.frame.columns)
        if self.latest is None or self.latest[0] != (blank, columns):
            self.latest = ((blank, columns), blank)
        return self.latest[1]

    def with_last_changes(self, problem: Problem, scenario: Scenario) -> Scenario:
        """For a view that searches: its own rows and roles, with the changes and the action last set by hand."""
        last = self.setup(problem).present
        return replace(scenario, changes=last.changes, action=last.action)

    def remember(self, problem: Problem, **asked: Any) -> Saved:
        """Change some fields of the set-up."""
        saved = replace(self.setup(problem), **asked)
        assert self.latest
        self.latest = (self.latest[0], saved)
        return saved


def workspace_for(data: Data) -> Workspace:
    if data.name == UPLOAD and (loaded := upload.current()):
        return loaded.notebook.setdefault("workspace", Workspace())
    record = work.current()
    workspaces = record.kept.setdefault("workspaces", {})
    record.has_scenarios = any(workspace.scenarios for workspace in workspaces.values())
    workspace = workspaces.setdefault(data.name, Workspace())
    if visit.current().lost == visit.SCENARIOS:
        visit.current().lost, workspace.message = "", t("work.lost.scenarios")
    return workspace


def receive(workspace: Workspace, purpose: str, **options: Any) -> None:
    """A drop zone whose file goes to the workspace, since Streamlit's own would forget it on another page."""
    key = f"{purpose}#{workspace.received}"

    def take() -> None:
        if file := st.session_state.get(key):
            workspace.files[purpose] = (file.name, HeldFile(memory.take_bytes(file)))
            workspace.received += 1
            memory.forget_sent_files()

    st.file_uploader(t(f"{purpose}.file"), key=key, on_change=take, **options)
