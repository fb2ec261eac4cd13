"""Small texts kept in the visitor's browser. A name that begins with `tab.` belongs to one tab, any other to all.

The browser reports its items through a widget. So they arrive inside a frame, where cookies may not, and a new session
after a lost connection has them in its first run. After a reload they come one run late: until then, `is_known` is
false. A report starts a run, so the browser is asked at the end of one, and stays silent while it has nothing.
"""

import json
import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st

from mlui import state

SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
mount = st.components.v2.component("storage", js=SCRIPT)


@dataclass
class Mirror:
    """What this session knows of the browser's storage."""

    report: str | None = None  # the browser's last one
    items: dict[str, str] = field(default_factory=dict)
    unsent: dict[str, str] = field(default_factory=dict)  # written here, and not yet in a report
    visit: str = field(default_factory=secrets.token_hex)  # makes each session's order a new one


def mirror() -> Mirror:
    return st.session_state.setdefault("storage", Mirror())


def is_known() -> bool:
    """The browser has reported, or the client is no browser and never will."""
    return mirror().report is not None or not st.context.url


def read(name: str) -> str | None:
    """The text under `name`, or None. It comes from the visitor, so check it like any other input."""
    return (mirror().items | mirror().unsent).get(name)


def write(name: str, value: str) -> None:
    """Keep `value` under `name`, as in `write("goals", "3")`. The browser gets it at the end of the run.

    An empty value removes the item.
    """
    if (read(name) or "") != value:
        mirror().unsent[name] = value


def receive() -> None:
    """Before the page: take in the browser's report."""
    known = mirror()
    with state.run().slots["unseen"]:
        report = mount(key="storage_report", on_items_change=lambda: None).get("items")
    if isinstance(report, str) and report != known.report:
        known.report, known.items = report, parsed(report)
        known.unsent = {name: value for name, value in known.unsent.items() if known.items.get(name, "") != value}


def send(insist: bool = False) -> None:
    """After the page: hand over what was written. With `insist`, even an empty browser answers."""
    known = mirror()
    if known.report is None or known.unsent:
        believed = None if insist else known.report or "{}"
        with state.run().slots["unseen"]:
            mount(key="storage_order", data={"write": known.unsent, "known": believed, "visit": known.visit})


def parsed(report: str) -> dict[str, str]:
    try:
        items: Any = json.loads(report)
    except ValueError:
        return {}
    return {name: value for name, value in items.items() if isinstance(value, str)} if isinstance(items, dict) else {}
