"""What every page sends to the browser beside its content: the style sheets, and the scripts frame.js and steps.js."""

import json
from functools import cache

import streamlit as st

from mlui import PACKAGE, state
from mlui.text import catalogue, plain


def send(has_controls: bool) -> None:
    """`has_controls` decides the label of the button that opens the sidebar on a phone."""
    st.html(style())
    drawer = plain("drawer.controls" if has_controls else "drawer.menu")
    st.html(script(state.run().language, drawer), unsafe_allow_javascript=True)


def read(name: str) -> str:
    return (PACKAGE / "frame" / name).read_text(encoding="utf-8")


@cache
def style() -> str:
    return f"<style>{read('style.css')}{read('phone.css')}{read('steps.css')}</style>"


@cache
def script(language: str, drawer: str) -> str:
    words = {"language": language, "drawer": drawer, "phrases": list(catalogue("frame").values())}
    return f"<script>({read('frame.js')})({json.dumps(words)});({read('steps.js')})()</script>"
