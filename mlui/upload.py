"""The visitor's own table. It lives in their session, and ends with it."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from mlcore.problem import Problem


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    problem: Problem | None  # None until a target can be modelled
    derived: dict[str, Any] = field(default_factory=dict)  # whatever pages keep that came from this table


def current() -> Upload | None:
    return st.session_state.get("upload")


def problem() -> Problem | None:
    return loaded.problem if (loaded := current()) else None


def derived() -> dict[str, Any]:
    return st.session_state["upload"].derived


def keep(upload: Upload | None) -> None:
    st.session_state["upload"] = upload
