"""Beside each title: the language switch, the share control and the reset."""

from typing import Any

import segno
import streamlit as st

from mlcore.wording import LANGUAGES
from mlui import state
from mlui.frame import course, embedding, link
from mlui.text import t


def draw() -> Any:
    """Gives the share control, which `share` fills once the page's controls are known."""
    language = state.run().language
    key = f"language@{language}"

    def switch() -> None:
        st.session_state["language"] = st.session_state[key]
        link.settings().touched = True

    with st.container(horizontal=True, width="content", gap="xsmall", vertical_alignment="center", key="tools"):
        st.segmented_control(
            "Language / Idioma",
            LANGUAGES,
            default=language,
            required=True,
            format_func=str.upper,
            key=key,
            on_change=switch,
            label_visibility="collapsed",
        )
        popover = st.popover(t("share"), icon=":material/qr_code:", key="share", on_change="rerun")
        st.button(t("reset"), icon=":material/restart_alt:", key="reset", on_click=link.reset)
    return popover


def share(popover: Any) -> None:
    if not popover.open:
        return
    run = state.run()
    with popover:
        show_address(link.address(link.query()))
        if run.private:
            st.caption(t("share.private"))
        elif run.page in course.LESSONS and run.only_controls is None and not run.exercise:
            with st.expander(t("share.embed"), icon=":material/code:"):
                st.code(embedding.code(), language="html", wrap_lines=True)
                st.caption(t("share.embed.how"))


def show_address(address: str) -> None:
    """The address to copy, and its QR code."""
    st.code(address, language=None, wrap_lines=True)
    try:
        st.image(segno.make_qr(address, error="L").svg_inline(scale=8, light="white", omitsize=True), width=300)
    except segno.DataOverflowError:
        st.caption(t("share.too_long"))
    if link.is_local():
        st.caption(t("share.local"))
