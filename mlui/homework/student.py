"""The student's two views: do the exercises, and hand them in."""

import streamlit as st

from mlcore.homework.codes import LONGEST_NAME, LONGEST_NUMBER, Assignment, is_student, student_id
from mlui.frame import controls, course, downloads
from mlui.homework import exercise_view, in_lesson
from mlui.homework.answer_sheet import AnswerSheet
from mlui.homework.words import question, title
from mlui.text import language, plain, t


def is_changing(assignment: Assignment) -> bool:
    return st.session_state.get("changing") == assignment.code


def set_changing(code: str) -> None:
    st.session_state["changing"] = code


def ask_name(assignment: Assignment, before: AnswerSheet | None) -> None:
    """For the first time, or to change the name and number of `before`."""

    def begin() -> None:
        name, number = (" ".join(st.session_state[key].split()) for key in ("student_name", "student_number"))
        if is_student(name, number):
            AnswerSheet(assignment, name, number).open()
            set_changing("")
            if before and student_id(before.number) != student_id(number):
                st.session_state["former_sheet"] = before

    st.markdown(t("student.welcome", label=assignment.label, count=len(assignment.exercises)))
    name, number = (before.name, before.number) if before else ("", "")
    with st.form("student", width=440):
        st.text_input(t("student.name"), name, key="student_name", max_chars=LONGEST_NAME, autocomplete="name")
        st.text_input(t("student.number"), number, key="student_number", max_chars=LONGEST_NUMBER)
        if before:
            st.caption(t("student.other_number", number=number))
        with st.container(horizontal=True):
            label = t("student.save" if before else "student.begin")
            is_refused = st.form_submit_button(label, key="begin", type="primary", on_click=begin)
            if before:
                st.form_submit_button(t("student.cancel"), key="cancel", on_click=set_changing, args=("",))
        if is_refused:
            st.error(t("student.missing"))


def say_who(sheet: AnswerSheet) -> None:
    assignment = sheet.assignment
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(t("student.who", name=sheet.name, number=sheet.number, label=assignment.label))
        st.button(
            t("student.change"),
            key="change",
            type="tertiary",
            icon=":material/edit:",
            on_click=set_changing,
            args=(assignment.code,),
        )
    former = st.session_state.get("former_sheet")
    notice = st.container()  # always there, so that the boxes below keep their place, and the cursor, when it empties
    if former and former.assignment == assignment and former.has_answers() and not sheet.has_answers():
        notice.info(t("student.new_number", number=sheet.number, former=former.number))


def do(sheet: AnswerSheet) -> None:
    say_who(sheet)
    st.caption(t("do.rules"))
    for position, exercise in enumerate(sheet.assignment.exercises, 1):
        case = sheet.case(exercise)
        with st.container(border=True, key=f"listed_{exercise.name}"):
            st.subheader(f"{position}\\. {title(exercise, language())}", anchor=False)
            st.markdown(question(exercise, case, language()))
            left, right = st.columns(2)
            with left:
                exercise_view.draw_table(exercise, case)
            with right:
                exercise_view.ask_answer(sheet, exercise)
                st.page_link(
                    course.script(exercise.lesson),
                    label=t("do.open"),
                    icon=":material/monitoring:",
                    query_params=in_lesson.query(sheet.assignment, exercise),
                )
    st.button(t("do.finish"), key="finish", type="primary", on_click=controls.assign, args=("view", "hand_in"))


def hand_in(sheet: AnswerSheet) -> None:
    say_who(sheet)
    work = sheet.hand_in()
    blank = [position for position, answer in enumerate(work.answers, 1) if answer is None]
    if blank:
        st.warning(t("hand_in.blank", count=len(blank), total=len(work.answers), positions=blank))
    else:
        st.success(t("hand_in.complete", total=len(work.answers)))
    st.markdown(t("hand_in.how"))
    name = plain("hand_in.file", label=sheet.assignment.label, number=student_id(sheet.number))
    downloads.button(
        t("hand_in.download"),
        f"{work.code}\n",
        name,
        "text/plain",
        key="hand_in_file",
        type="primary",
    )
    st.code(work.code, language=None, wrap_lines=True)
    st.caption(t("hand_in.again"))
    with st.popover(t("hand_in.erase"), icon=":material/delete:"):
        st.markdown(t("hand_in.erase.warning"))
        st.button(t("hand_in.erase.confirm"), key="erase", on_click=sheet.erase)
