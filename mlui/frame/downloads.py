"""Download buttons. A large file is written on the click, within the budget of memory."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from mlui.server import budget, queue, work
from mlui.text import say, t


def button(label: str, content: Any, name: str, mime: str | None = None, **options: Any) -> None:
    """A button that saves `content`, or what that function returns, and does not run the page again."""
    st.download_button(label, content, name, mime, icon=":material/download:", on_click="ignore", **options)


@dataclass(frozen=True)
class Offer:
    need: int
    fits: bool

    def button(self, label: str, make: Callable[[], bytes | str], name: str, mime: str | None, **options: Any) -> None:
        button(label, queue.download(make, self.need), name, mime, disabled=not self.fits, **options)


def offer(need: int, what: str, rows: int = 0) -> Offer:
    """Say here if there is no room, since after the click Streamlit could show only an error of its own.

    Args:
        need: The most bytes that writing a file takes.
        what: `table` or `report`, which the refusal names.
        rows: Those of the visitor's file, so that the refusal can say how many would fit.

    Returns:
        What draws the buttons, as in `offer(need, "table").button("CSV", make, "rows.csv", "text/csv")`.
    """
    job = budget.outside_a_run(need)
    job.rows, job.owner = rows, work.current()
    fits = budget.could_start(job)
    if not fits:
        st.warning(t(f"download.refused.{what}", cause=say(budget.refusal(job).note)), icon=":material/info:")
    return Offer(need, fits)
