"""An exercise inside its lesson: `?assignment=…&exercise=…` draws the lesson's chart on the student's data.

Each lesson's `homework.py` has a function of the exercise's name, which draws that chart without the answer. The
lesson's own script never runs on this data, so no edit of the link shows its results.
"""

from dataclasses import replace
from importlib import import_module
from typing import NoReturn

import streamlit as st

from mlcore.homework.cases import Case, Exercise
from mlcore.homework.codes import Assignment
from mlui import state
from mlui.frame import course, link
from mlui.homework import exercise_view
from mlui.homework.answer_sheet import opened
from mlui.homework.words import caption, question, title, words
from mlui.text import language


def is_asked_for() -> bool:
    return state.run().page in course.LESSONS and link.ASSIGNMENT_KEY in link.settings().public


def query(assignment: Assignment, exercise: Exercise | None = None) -> dict[str, str]:
    """Of a link to the assignment, or to one of its exercises in its lesson."""
    return {link.ASSIGNMENT_KEY: assignment.code} | ({link.EXERCISE_KEY: exercise.name} if exercise else {})


def begin() -> NoReturn:
    """Draw the exercise. The page ends with it."""
    run, kept = state.run(), link.settings()
    asked = {key: kept.public[key] for key in (link.ASSIGNMENT_KEY, link.EXERCISE_KEY) if key in kept.public}
    run.exercise = asked
    assignment = Assignment.from_code(asked[link.ASSIGNMENT_KEY])
    offered = {each.name: each for each in assignment.exercises if each.lesson == run.page}
    exercise = offered.get(asked.get(link.EXERCISE_KEY, ""))
    sheet = opened(assignment)
    if exercise is None or sheet is None:
        st.info(words("lesson.closed", language()))
        link_back(assignment)
        raise state.Done
    case = sheet.case(exercise)
    position = assignment.exercises.index(exercise) + 1
    total = len(assignment.exercises)
    exercise_view.send_style()
    with st.container(key="step"):
        with st.container(key="step_text", gap="xsmall"):
            name = title(exercise, language())
            st.subheader(words("lesson.heading", language(), position=position, total=total, title=name), anchor=False)
            st.markdown(question(exercise, case, language()))
        with st.container(key="step_task", gap="xsmall"):
            exercise_view.draw_table(exercise, case)
            exercise_view.ask_answer(sheet, exercise)
            if position < total:
                link_next(assignment, assignment.exercises[position])
            link_back(assignment)
            st.page_link(course.script(run.page), label=words("lesson.study", language()), icon=":material/school:")
    draw_chart(exercise, case)
    raise state.Done


def link_next(assignment: Assignment, following: Exercise) -> None:
    st.container(key="next_exercise").page_link(
        course.script(following.lesson),
        label=f"**{words('lesson.next', language())}**",
        icon=":material/arrow_forward:",
        query_params=query(assignment, following),
    )


def link_back(assignment: Assignment) -> None:
    label = f"**{words('lesson.back', language())}**"
    st.page_link(course.script("homework"), label=label, icon=":material/arrow_back:", query_params=query(assignment))


def draw_chart(exercise: Exercise, case: Case) -> None:
    run = state.run()
    run.caption = caption(exercise, case, language())
    st.container(key="exercise_caption").markdown(run.caption)
    charts = import_module(f"mlui.lessons.{exercise.lesson}.homework")  # only now, since every page imports this file
    getattr(charts, exercise.name)(replace(case, answer=None, working={}))
