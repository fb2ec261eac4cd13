"""One view of a lesson and its main control, for a frame in a course site: `?embedded=1`."""

from html import escape

import streamlit as st

from mlui import PACKAGE, state
from mlui.frame import course, link
from mlui.text import plain, t

HEIGHT = 760


def is_asked_for() -> bool:
    return state.run().page in course.LESSONS and link.settings().public.get(link.EMBEDDED_KEY) == "1"


def code() -> str:
    """The HTML for the present view and settings. Community Cloud allows a frame only with Streamlit's own `embed`."""
    address = link.address(link.query() | {link.EMBEDDED_KEY: "1", "embed": "true"})
    size = f'width="100%" height="{HEIGHT}" style="border: 0"'
    return f'<iframe src="{escape(address)}" title="{escape(plain("title"))}" {size} loading="lazy"></iframe>'


def begin() -> None:
    """The main control goes above the view. The others keep the link's values, out of sight."""
    run = state.run()
    st.html(PACKAGE / "frame" / "embedding.css")
    run.slots |= dict.fromkeys(("data", "controls", "last"), run.slots["unseen"])
    run.slots["main"] = st.container(key="embedded_control")


def finish() -> None:
    run = state.run()
    st.markdown(f"[{t('share.whole')}]({link.address(link.query())})")
    run.link[link.EMBEDDED_KEY] = "1"
