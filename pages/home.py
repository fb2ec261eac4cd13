"""What ML Explorer is, and the path through its lessons."""

import streamlit as st

from mlui.frame import challenge, course, page
from mlui.text import of_page, t


def card(name: str, label: str) -> None:
    """A link to a page, its question and, for a lesson, the goals met so far."""
    with st.container(gap=None):
        goals, met = challenge.goals(name), challenge.met(name)
        ticks = "".join(
            " :green[:material/check_circle:]" if goal in met else " :gray[:material/circle:]" for goal in goals
        )
        st.page_link(course.script(name), label=f"**{label}**{ticks}")
        st.caption(of_page(name, "question"))


page.start("home")
st.markdown(t("about"))
with st.container(horizontal=True):
    if st.button(t("begin"), type="primary", icon=":material/play_arrow:"):
        st.switch_page(course.script(course.LESSONS[0]))
    if st.button(t("bring"), icon=":material/upload_file:"):
        st.switch_page(course.script("data"))

reached = sum(len(challenge.met(lesson)) for lesson in course.LESSONS)
total = sum(len(challenge.goals(lesson)) for lesson in course.LESSONS)
st.subheader(t("course"), anchor=False)
st.progress(reached / total, t("progress", reached=reached, total=total))
for column, (section, lessons) in zip(st.columns(4, border=True), course.LESSON_SECTIONS.items(), strict=True):
    with column:
        st.markdown(f"##### {t(f'section.{section}')}")
        for lesson in lessons:
            card(lesson, f"{course.LESSONS.index(lesson) + 1}\\. {of_page(lesson, 'title')}")

st.subheader(t("section.analysis"), anchor=False)
for column, name in zip(st.columns(3, border=True), course.ANALYSIS, strict=True):
    with column:
        card(name, of_page(name, "title"))
