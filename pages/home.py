"""What ML Explorer is, and the path through its lessons."""

import streamlit as st

import mlui.frame.shell  # noqa: F401  # first, or visits that wake the server together would import in clashing orders
from mlui import PACKAGE
from mlui.frame import challenge, course, page, progress
from mlui.home import picture
from mlui.text import of_page, t


def lesson_card(lesson: str) -> None:
    """A link to a lesson: its picture, its question, and the steps and goals done so far."""
    met = challenge.met(lesson)
    ticks = [
        ":green[:material/check_circle:]" if goal in met else ":gray[:material/circle:]"
        for goal in challenge.goals(lesson)
    ]
    label = f"**{course.LESSONS.index(lesson) + 1}\\. {of_page(lesson, 'title')}** _{' '.join(ticks)}_"
    done = progress.steps_done(lesson)
    with st.container(key=f"card_{lesson}", border=True, gap=None):
        st.image(picture(lesson), width="stretch", alt="")  # the link below names it
        st.page_link(course.script(lesson), label=label, query_params=progress.resume_query(lesson))
        if any(done):
            st.progress(sum(done) / len(done), t("steps_done", done=sum(done), total=len(done)))
        st.caption(of_page(lesson, "question"))


page.start("home")
st.html(PACKAGE / "home" / "style.css")
st.markdown(t("about"))
with st.container(horizontal=True):
    if st.button(t("begin"), type="primary", icon=":material/play_arrow:"):
        first = course.LESSONS[0]
        st.switch_page(course.script(first), query_params=progress.resume_query(first))
    if st.button(t("bring"), icon=":material/upload_file:"):
        st.switch_page(course.script("data"))

with st.container(key="course", horizontal=True):
    for section, lessons in course.LESSON_SECTIONS.items():
        with st.container(gap="xsmall"):
            st.subheader(t(f"section.{section}"), anchor=False)
            with st.container(horizontal=True, gap="xsmall"):
                for lesson in lessons:
                    lesson_card(lesson)

reached = sum(len(challenge.met(lesson)) for lesson in course.LESSONS)
total = sum(len(challenge.goals(lesson)) for lesson in course.LESSONS)
st.progress(reached / total, t("progress", reached=reached, total=total))

st.subheader(t("section.analysis"), anchor=False)
for column, name in zip(st.columns(3, border=True, gap="xsmall"), course.ANALYSIS, strict=True):
    column.page_link(course.script(name), label=f"**{of_page(name, 'title')}**")
    column.caption(of_page(name, "question"))
