"""Join a session to its visitor's work, after a reload or a lost connection, and say what became of their table."""

import copy
from dataclasses import dataclass

import streamlit as st

from mlui import state
from mlui.frame import link
from mlui.server import departures, storage, upload, work
from mlui.text import t

# Each holds a record's key, and after a space what was in it. A new tab starts from the browser's latest.
TAB, BROWSER = "tab.work", "work"
SCENARIOS = "scenarios"


@dataclass
class Visit:
    runs: int = 0
    has_joined: bool = False
    lost: str = ""  # "table" or "scenarios": what the browser remembers, and the server no longer has
    changed_elsewhere: bool = False


def current() -> Visit:
    return st.session_state.setdefault("visit", Visit())


@st.fragment(run_every="12h")
def run_again_on_reconnecting() -> None:
    """A page with a timer runs as soon as its connection is back. Any other would spend the next move on that."""


def begin(needs_work: bool) -> bool:
    """Gives whether the page can be drawn. Only one that `needs_work` waits for the browser to tell its key."""
    visit, run = current(), state.run()
    visit.runs += 1
    run.slots["unseen"] = st.container(key="unseen")
    with run.slots["unseen"]:
        run_again_on_reconnecting()
    storage.receive()
    if not visit.has_joined and storage.is_known():
        join(visit)
    if needs_work and not visit.has_joined:
        st.skeleton(height=300)
        storage.send(insist=True)
        return False
    if upload.catch_up():
        visit.changed_elsewhere = True
    if work.current().file:
        visit.lost = ""
    if st.context.url and visit.has_joined and (needs_work or work.current().file):
        work.use(work.current())
        departures.watch()
    if needs_work and visit.changed_elsewhere:
        announce_change(visit)
    return True


def join(visit: Visit) -> None:
    visit.has_joined = True
    key, _, held = (storage.read(TAB) or storage.read(BROWSER) or "").partition(" ")
    found = work.RECORDS.get(key)
    if found is None:  # the session goes on under a key of our making, never under one that it was told
        visit.lost = held if held in ("", SCENARIOS) else "table"
        return
    work.use(found)
    upload.catch_up()
    link.settings().private = copy.deepcopy(found.settings)
    if held == "table" and not found.file:  # the loss is known, and not yet made good
        visit.lost = held
    elif held not in ("", SCENARIOS, "table", found.file):
        visit.changed_elsewhere = True


def announce_change(visit: Visit) -> None:
    def dismiss() -> None:
        visit.changed_elsewhere = False

    loaded = upload.current()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(t("work.changed", file=loaded.name) if loaded else t("work.removed"), icon=":material/tab:")
        st.button(t("work.understood"), key="understood", on_click=dismiss)


def end() -> None:
    """After the page: have the browser remember the record, if there is one to come back to."""
    visit, record = current(), work.current()
    if visit.runs == 1:
        follow_widgets()
    if record.key in work.RECORDS:
        record.settings = copy.deepcopy(link.settings().private)
        held = record.file or visit.lost or (SCENARIOS if record.has_scenarios else "")
        if storage.read(TAB) != (note := f"{record.key} {held}"):
            storage.write(TAB, note)
            storage.write(BROWSER, note)
    storage.send()


def follow_widgets() -> None:
    """No callback fires in a session's first run. A control that was moved on a dead connection is followed here."""
    widgets = state.run().widgets.items()
    moved = [follow for key, (shown, follow) in widgets if st.session_state.get(key, shown) != shown]
    for follow in moved:
        follow()
    if moved:
        st.rerun()
