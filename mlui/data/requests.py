"""Changes that the data page's widgets ask for: made in order, or first put to the visitor if they would lose work."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from mlcore import InputError, Note
from mlui.data.intake import start_over
from mlui.frame import link
from mlui.server import upload, work
from mlui.server.upload import Upload


@dataclass(frozen=True, eq=False)
class Request:
    place: str  # where on the page a failure is shown: "file", "reading" or "question"
    change: Callable[[Any], Upload | None]  # from the present upload to the next
    file: str = ""  # the mark of the file that was on screen


@dataclass(frozen=True, eq=False)
class Offer:
    """A change that would cost the visitor work, and waits for their word."""

    reason: str  # "unusable", "unrelated" or "reset"
    upload: Upload


def request(place: str, change: Callable[[Any], Upload | None]) -> None:
    """For a widget's callback. The work waits for the page's run, where it can be seen and interrupted."""
    st.session_state.setdefault("requests", []).append(Request(place, change, st.session_state.get("file", "")))


def carry_out() -> dict[str, Note]:
    """Make the changes that were asked for, and give the cause of each failure by its place."""
    waiting, failures = st.session_state.get("requests", []), {}
    while waiting:
        asked, before = waiting[0], upload.current()
        is_for_this_file = before is not None and asked.file == work.current().file  # another tab may have replaced it
        try:
            if is_for_this_file or asked.place == "file":
                withdraw()
                settle(before, asked.change(before))
        except (InputError, MemoryError) as error:
            failures[asked.place] = error.note if isinstance(error, InputError) else Note("out_of_memory")
        except Exception:
            waiting.clear()  # a fault of ours must not come back on every run
            raise
        waiting.remove(asked)
    st.session_state["file"] = work.current().file
    return failures


def settle(before: Upload | None, after: Upload | None) -> None:
    """Take the new table, or offer it if it would push out a better one."""
    if after is before:
        return
    if before is None or after is None or after.is_same_file(before):
        take(after)
    elif before.problem is not None and after.problem is None:
        make_offer("unusable", after)
    elif not after.continues(before) and has_results(before):
        make_offer("unrelated", after)
    else:
        take(after)


def has_results(loaded: Upload) -> bool:
    """The visitor has kept a scenario on it, or begun to compare models."""
    workspace, comparisons = loaded.notebook.get("workspace"), loaded.derived.get("comparisons", {})
    return bool(workspace and workspace.scenarios) or any(each.entries for each in comparisons.values())


def take(after: Upload | None) -> None:
    before = upload.current()
    if before is None or after is None or not after.continues(before):
        link.settings().private.clear()  # other pages' settings name the columns of the previous table
    upload.keep(after)


def make_offer(reason: str, after: Upload) -> None:
    st.session_state["offer"] = (work.current().revision, Offer(reason, after))


def offer() -> Offer | None:
    """The offer that waits, unless the table has changed since it was made."""
    revision, waiting = st.session_state.get("offer", (None, None))
    return waiting if revision == work.current().revision else None


def accept() -> None:
    if waiting := offer():
        take(waiting.upload)
    withdraw()


def withdraw() -> None:
    st.session_state.pop("offer", None)


def offer_reset(before: Upload) -> Upload:
    """Leaves the table as it is. If the visitor has corrected anything, they are asked whether to undo it all."""
    after = start_over(before)
    if before.reading is not after.reading or before.question != after.question:
        make_offer("reset", after)
    return before
