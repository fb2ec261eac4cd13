"""Homework that marks itself. A link with an assignment is a student's; the plain address is the lecturer's."""

import streamlit as st

import mlui.frame.shell  # noqa: F401  # first, or visits that wake the server together would import in clashing orders
from mlcore.homework.codes import Assignment
from mlui import state
from mlui.frame import link, page
from mlui.homework import sheet, student
from mlui.homework.marking import mark_homework
from mlui.homework.notebook import opened
from mlui.homework.setting import set_homework


def as_student(code: str) -> None:
    state.run().link[link.ASSIGNMENT_KEY] = code
    assignment = Assignment.from_code(code)
    notebook = opened(assignment)
    if notebook is None or student.is_changing(assignment):
        student.ask_name(assignment, notebook)
        return
    screens = {"do": student.do, "hand_in": student.hand_in}
    screens[page.views(*screens)](notebook)


def as_lecturer() -> None:
    screens = {"set": set_homework, "mark": mark_homework}
    screens[page.views(*screens)]()


page.start("homework")
sheet.send_style()
with st.container(key="homework"):
    if link.ASSIGNMENT_KEY in link.settings().public:
        as_student(link.settings().public[link.ASSIGNMENT_KEY])
    else:
        as_lecturer()
