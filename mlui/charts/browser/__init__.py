"""The scripts that run in the visitor's browser, and what is sent to them at the end of a lesson's run."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from mlui import state
from mlui.charts import live
from mlui.text import plain

FOLDER = Path(__file__).parent
# Joined into one module, since Streamlit serves no imports.
SCRIPTS = ("frames.js", "play.js", "signals.js", "saving.js", "start.js")


@cache
def components() -> tuple[Any, Any]:
    """One that holds the scripts, and one that only hands them a parcel of frames."""

    def read(*names: str) -> str:
        return "\n".join((FOLDER / name).read_text(encoding="utf-8") for name in names)

    scripts = st.components.v2.component("lesson", js=read(*SCRIPTS), css=read("charts.css"), isolate_styles=False)
    return scripts, st.components.v2.component("frames", js=read("unpack.js"))


def send(on_release: Callable[[dict[str, Any]], None]) -> None:
    """Comes last, so that no chart and no sentence waits for the frames. `on_release` gets the moved signals."""
    run = state.run()
    data = {
        "words": {name: plain(name) for name in ("play", "pause")},
        "title": plain("title") + (f" – {plain(f'view.{run.view}')}" if run.view else ""),
        "controls": list(run.controls),
        "signals": run.signals,
    }
    scripts, parcel = components()
    with st.container(key="browser"):
        scripts(key="scripts", data=data, on_moved_change=lambda: on_release(st.session_state["scripts"]["moved"]))
        for number, packed in enumerate(live.parcels()):
            parcel(key=f"frames{number}", data=packed)
