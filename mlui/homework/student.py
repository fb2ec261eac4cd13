"""The student's two views: do the exercises, and hand them in."""

import streamlit as st

from mlcore.homework.codes import LONGEST_NAME, LONGEST_NUMBER, Assignment, is_student, student_id
from mlui.frame import controls, course
from mlui.homework import in_lesson, sheet
from mlui.homework.notebook import Notebook
from mlui.homework.words import question, title
from mlui.text import language, plain, t


def ask_name(assignment: Assignment) -> None:
    def begin() -> None:
        name, number = (" ".join(st.session_state[key].split()) for key in ("student_name", "student_number"))
        if is_student(name, number):
            Notebook(assignment, name, number).open()

    st.markdown(t("student.welcome", label=assignment.label, count=len(assignment.exercises)))
    with st.form("student", width=440):
        st.text_input(t("student.name"), key="student_name", max_chars=LONGEST_NAME, autocomplete="name")
        st.text_input(t("student.number"), key="student_number", max_chars=LONGEST_NUMBER)
        if st.form_submit_button(t("student.begin"), key="begin", type="primary", on_click=begin):
            st.error(t("student.missing"))


def say_who(notebook: Notebook) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(t("student.who", name=notebook.name, number=notebook.number, label=notebook.assignment.label))
        st.button(t("student.change"), key="change", type="tertiary", icon=":material/edit:", on_click=notebook.close)


def do(notebook: Notebook) -> None:
    say_who(notebook)
    st.caption(t("do.rules"))
    for position, exercise in enumerate(notebook.assignment.exercises, 1):
        case = notebook.case(exercise)
        with st.container(border=True):
            st.subheader(f"{position}\\. {title(exercise, language())}", anchor=False)
            st.markdown(question(exercise, case, language()))
            left, right = st.columns(2, vertical_alignment="bottom")
            with left:
                sheet.draw_table(exercise, case)
            with right:
                sheet.ask_answer(notebook, exercise)
                st.page_link(
                    course.script(exercise.lesson),
                    label=t("do.open"),
                    icon=":material/monitoring:",
                    query_params=in_lesson.query(notebook.assignment, exercise),
                )
    st.button(t("do.finish"), key="finish", type="primary", on_click=controls.assign, args=("view", "hand_in"))


def hand_in(notebook: Notebook) -> None:
    say_who(notebook)
    work = notebook.hand_in()
    blank = [position for position, answer in enumerate(work.answers, 1) if answer is None]
    if blank:
        st.warning(t("hand_in.blank", count=len(blank), total=len(work.answers), positions=blank))
    else:
        st.success(t("hand_in.complete", total=len(work.answers)))
    st.markdown(t("hand_in.how"))
    name = plain("hand_in.file", label=notebook.assignment.label, number=student_id(notebook.number))
    st.download_button(
        t("hand_in.download"),
        f"{work.code}\n",
        name,
        "text/plain",
        key="hand_in_file",
        type="primary",
        icon=":material/download:",
        on_click="ignore",
    )
    st.code(work.code, language=None, wrap_lines=True)
    st.caption(t("hand_in.again"))
    with st.popover(t("hand_in.erase"), icon=":material/delete:"):
        st.markdown(t("hand_in.erase.warning"))
        st.button(t("hand_in.erase.confirm"), key="erase", on_click=notebook.erase)
