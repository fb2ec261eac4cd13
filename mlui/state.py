"""What is known about the present visit, and about the present run of its page."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st


@dataclass
class Run:
    """Starts afresh each time a page's script runs."""

    language: str
    page: str = ""
    view: str = ""
    seed: int | None = None
    private: bool = False  # the page shows an upload, so its controls stay out of the URL
    link: dict[str, str] = field(default_factory=dict)  # this run's controls that differ from their defaults
    controls: dict[str, Any] = field(default_factory=dict)  # each control's valid values, for docs and tests
    slots: dict[str, Any] = field(default_factory=dict)  # places on the page that are filled out of order
    code: tuple[Any, ...] = ()  # what the code panel shows: a Setup, functions, or both
    newly_met: bool = False  # a goal of the challenge was reached


def run() -> Run:
    return st.session_state["run"]
