"""The scripts that run in the visitor's browser, and what is sent to them at the end of a lesson's run."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from mlui.charts import live
from mlui.text import plain

FOLDER = Path(__file__).parent
SCRIPTS = ("frames.js", "play.js", "start.js")  # joined into one module, since Streamlit serves no imports


@cache
def components() -> tuple[Any, Any]:
    """One that holds the scripts, and one that only hands them a parcel of frames."""

    def read(*names: str) -> str:
        return "\n".join((FOLDER / name).read_text(encoding="utf-8") for name in names)

    scripts = st.components.v2.component("lesson", js=read(*SCRIPTS), css=read("charts.css"), isolate_styles=False)
    return scripts, st.components.v2.component("frames", js=read("unpack.js"))


def send() -> None:
    """Comes last on the page, so that no chart and no sentence waits for the frames."""
    scripts, parcel = components()
    with st.container(key="browser"):
        scripts(key="scripts", data={"words": {name: plain(name) for name in ("play", "pause")}})
        for number, packed in enumerate(live.parcels()):
            parcel(key=f"frames{number}", data=packed)
