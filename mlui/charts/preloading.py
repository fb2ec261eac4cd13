"""Streamlit fetches its chart library when the first chart arrives. An unseen chart, sent ahead, does so sooner."""

from mlui import state


def begin() -> None:
    """Before a visit's first fit, so that the browser loads the library while the server works."""
    slots = state.run().slots
    slots["preloading"] = slots["unseen"].empty()
    slots["preloading"].vega_lite_chart({"mark": "point"})


def end() -> None:
    """At the first real chart, or at the end of a page that has none."""
    if slot := state.run().slots.pop("preloading", None):
        slot.empty()
