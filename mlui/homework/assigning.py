"""The lecturer ticks lessons, and gets a link for the class and a private key."""

import streamlit as st

from mlcore.homework.codes import Assignment, new_key
from mlcore.homework.exercises import of_lesson
from mlui import state
from mlui.course_plan.plan import MEETING_KEY, MEETINGS
from mlui.frame import course, downloads, link, toolbar
from mlui.homework import in_lesson, lecturer_state
from mlui.homework.words import title
from mlui.text import language, of_page, plain, t


def set_homework() -> None:
    held = lecturer_state.current()
    meeting = link.settings().public.get(MEETING_KEY, "")
    if meeting in MEETINGS:
        state.run().link[MEETING_KEY] = meeting
    if held.made and (meeting == held.meeting or meeting not in MEETINGS):
        show_assignment(held.made)
    else:
        choose_lessons(meeting)


def choose_lessons(meeting: str) -> None:
    def make() -> None:
        ticked = [lesson for lesson in course.LESSONS if st.session_state.get(f"tick_{lesson}")]
        if ticked:
            held = lecturer_state.current()
            held.made = new_key(exercise for lesson in ticked for exercise in of_lesson(lesson))
            held.meeting = meeting
            held.use_key(held.made)

    st.markdown(t("set.how"))
    taught = {activity.page for activity in MEETINGS.get(meeting, ())}
    if taught:
        st.caption(t("set.meeting", number=list(MEETINGS).index(meeting) + 1))
    refusal = st.container()  # above the form, since its button goes to the top of the page
    with st.form("lessons"):
        for column, (section, lessons) in zip(
            st.columns(len(course.LESSON_SECTIONS)), course.LESSON_SECTIONS.items(), strict=True
        ):
            column.markdown(f"**{t(f'section.{section}')}**")
            for lesson in filter(of_lesson, lessons):
                with column.container(gap=None):
                    st.checkbox(of_page(lesson, "title"), lesson in taught, key=f"tick_{lesson}")
                    st.caption(" · ".join(title(exercise, language()) for exercise in of_lesson(lesson)))
        if st.form_submit_button(t("set.make"), key="make", type="primary", on_click=make):
            refusal.error(t("set.none"))
    st.caption(t("set.students"))


def show_assignment(key: str) -> None:
    def start_again() -> None:
        lecturer_state.current().made = ""

    assignment = Assignment.from_key(key)
    lessons = dict.fromkeys(of_page(exercise.lesson, "title") for exercise in assignment.exercises)
    st.markdown(t("set.made", label=assignment.label, count=len(assignment.exercises), lessons=list(lessons)))
    left, right = st.columns(2, border=True)
    with left:
        st.subheader(t("set.key"), anchor=False)
        st.warning(t("set.key.warning"), icon=":material/key:")
        downloads.button(
            t("set.key.download"),
            plain("set.key.text", label=assignment.label) + f"\n\n{key}\n\n{address_of(assignment)}\n",
            plain("set.key.file", label=assignment.label),
            "text/plain",
            key="key_file",
            type="primary",
        )
        st.expander(t("set.key.show")).code(key, language=None, wrap_lines=True)  # closed, for a projector's sake
    with right:
        st.subheader(t("set.link"), anchor=False)
        toolbar.show_address(address_of(assignment))
    st.button(t("set.another"), key="another", help=t("set.another.help"), on_click=start_again)


def address_of(assignment: Assignment) -> str:
    return link.address(in_lesson.query(assignment))
