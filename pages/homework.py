"""Homework that marks itself. A link with an assignment is a student's; the plain address is the lecturer's."""

import streamlit as st

import mlui.frame.shell  # noqa: F401  # first, or visits that wake the server together would import in clashing orders
from mlcore.homework.codes import Assignment
from mlui import state
from mlui.frame import link, page
from mlui.homework import exercise_view, student
from mlui.homework.answer_sheet import opened
from mlui.homework.assigning import set_homework
from mlui.homework.marking import mark_homework


def as_student(code: str) -> None:
    state.run().link[link.ASSIGNMENT_KEY] = code
    assignment = Assignment.from_code(code)
    sheet = opened(assignment)
    if sheet is None or student.is_changing(assignment):
        student.ask_name(assignment, sheet)
        return
    screens = {"do": student.do, "hand_in": student.hand_in}
    screens[page.views(*screens)](sheet)


def as_lecturer() -> None:
    screens = {"set": set_homework, "mark": mark_homework}
    screens[page.views(*screens)]()


page.start("homework")
exercise_view.send_style()
with st.container(key="homework"):
    if link.ASSIGNMENT_KEY in link.settings().public:
        as_student(link.settings().public[link.ASSIGNMENT_KEY])
    else:
        as_lecturer()
