"""What is known about the present visit, and about the present run of its page."""

from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import streamlit as st


class Done(Exception):
    """The page's own part ends here: it has said why it cannot go on, or all that is to be shown has been drawn."""


@dataclass
class Frame:
    """What a view shows at one notch of a slider."""

    charts: dict[str, dict[str, Any]] = field(default_factory=dict)  # each chart's datasets, by their names
    figures: list[str] = field(default_factory=list)  # the headline numbers, as written


@dataclass
class Run:
    """Starts afresh each time a page's script runs."""

    language: str
    page: str = ""
    view: str = ""
    seed: int | None = None
    is_analysis: bool = False  # the page is one of the analyst's, and not a lesson
    private: bool = False  # the page shows an upload, so its controls stay out of the URL
    link: dict[str, str] = field(default_factory=dict)  # this run's controls that differ from their defaults
    controls: dict[str, Any] = field(default_factory=dict)  # each control's valid values, for docs and tests
    values: dict[str, Any] = field(default_factory=dict)  # and its present one
    signals: dict[str, Any] = field(default_factory=dict)  # what `frame.signals` tells the browser
    main_sliders: list[str] = field(default_factory=list)
    animations: list[Any] = field(default_factory=list)  # of `charts.live`: one for each slider that charts follow
    is_live: bool = False  # what is drawn now follows those sliders
    frame: Frame | None = None  # while there is one, charts and figures go into it and not onto the page
    widgets: dict[str, Any] = field(default_factory=dict)  # by key: the value that a control shows, and its callback
    slots: dict[str, Any] = field(default_factory=dict)  # places on the page that are filled out of order
    about_tables: list[str] = field(default_factory=list)  # the description of each chosen table
    names: dict[str, Any] = field(default_factory=dict)  # of `frame.naming`: readable names, by the files' own
    named_tables: tuple[Any, ...] = ()  # the tables that those come from, for cache keys
    code: tuple[Any, ...] = ()  # what the code panel shows: setups, scripts and functions
    views: Sequence[str] = ()
    claims: dict[str, Any] = field(default_factory=dict)  # the goals that the result meets, each with its controls
    facts: dict[str, Any] = field(default_factory=dict)  # results that a guided step may quote
    hidden: set[str] = field(default_factory=set)  # the names of what `hiding` keeps from the student
    parts: set[str] = field(default_factory=set)  # the names that could have been hidden, for tests
    only_charts: Sequence[str] | None = None  # in a guided step, no other chart is drawn
    only_controls: Sequence[str] | None = None  # and no other control is offered
    exercise: dict[str, str] = field(default_factory=dict)  # the query of the homework's exercise that a lesson shows
    caption: str = ""  # there, the words over the chart, which take the place of its title and its description
    is_embedded: bool = False  # one view and its main control, for a frame in another site

    def offers(self, control: str) -> bool:
        return self.only_controls is None or control in self.only_controls


CURRENT: ContextVar[Run] = ContextVar("run")  # far quicker to read than the session, and read for every sentence


def begin(language: str) -> None:
    CURRENT.set(Run(language))
    st.session_state["run"] = CURRENT.get()


def run() -> Run:
    """In a widget's callback, which comes before its run has begun, this is the previous run."""
    return CURRENT.get(None) or st.session_state["run"]


def stop_if_superseded() -> None:
    """Reading the session is where Streamlit ends a run that a newer one has replaced."""
    st.session_state.get("run")
