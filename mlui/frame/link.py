"""A page's settings as text, kept in step with the address bar."""

from dataclasses import dataclass, field
from urllib.parse import urlencode, urlsplit

import streamlit as st

from mlui import state

LANGUAGE_KEY = "lang"
STEP_KEY = "step"
ASSIGNMENT_KEY = "assignment"
EXERCISE_KEY = "exercise"
EMBEDDED_KEY = "embedded"
PLACE_KEYS = ("view", STEP_KEY, ASSIGNMENT_KEY, EXERCISE_KEY, EMBEDDED_KEY)  # where the visitor is; not controls


@dataclass
class Settings:
    """Lasts for the visit."""

    page: str = ""
    address: dict[str, str] = field(default_factory=dict)  # the query as we last read or wrote it
    public: dict[str, str] = field(default_factory=dict)
    private: dict[str, dict[str, str]] = field(default_factory=dict)  # by page: those that apply to an upload
    moved: set[str] = field(default_factory=set)  # the controls that were set by hand, and not by a link
    shown: dict[str, str] = field(default_factory=dict)  # the controls' values when a number was last set by hand
    touched: bool = False  # a control started this run
    generation: int = 0  # part of each widget's key, so that raising it redraws them all from the text


def settings() -> Settings:
    return st.session_state.setdefault("settings", Settings())


def texts() -> dict[str, str]:
    """Where the controls that come next keep their values."""
    run = state.run()
    return settings().private.setdefault(run.page, {}) if run.private else settings().public


def forget(page: str, name: str) -> None:
    """Put a control of another page back to its default. Only settings made on an upload outlast a change of page."""
    settings().private.get(page, {}).pop(name, None)


def read_address(page: str) -> None:
    """Follow a link, or the back button. After a quick move of a control the address may lag, and is ignored."""
    kept, address = settings(), st.query_params.to_dict()
    if page != kept.page or (address != kept.address and not kept.touched):
        kept.page, kept.address, kept.public = page, address, dict(address)
        kept.moved, kept.shown = set(), {}
        kept.generation += 1
    kept.touched = False


def query() -> dict[str, str]:
    """What a link to the present state needs."""
    chosen = st.session_state.get("language")
    return state.run().link | ({LANGUAGE_KEY: chosen} if chosen else {})


def address(settings: dict[str, str]) -> str:
    """The whole address of this page, on this server, with these settings."""
    return (st.context.url or "") + (f"?{urlencode(settings)}" if settings else "")


def is_local() -> bool:
    """The visitor reached the app on their own computer."""
    return urlsplit(st.context.url or "").hostname in ("localhost", "127.0.0.1", "::1")


def write_address() -> None:
    if (wanted := query()) != st.query_params.to_dict():
        st.query_params.from_dict(wanted)
    settings().address = wanted


def reset() -> None:
    """Put the controls back to their defaults, and stay in the view or the step."""
    kept = settings()
    kept.private.pop(kept.page, None)
    open_settings({key: value for key, value in kept.public.items() if key in PLACE_KEYS})


def open_settings(public: dict[str, str]) -> None:
    """For a button's `on_click`: as if a link with this query had been followed."""
    kept = settings()
    kept.public = dict(public)
    kept.moved, kept.shown = set(), {}
    kept.touched = True
    kept.generation += 1
