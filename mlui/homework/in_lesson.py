"""An exercise inside its lesson: `?assignment=…&exercise=…` opens it on the student's data, with the answer hidden.

The data has no address of its own. It is drawn from the number in the student's browser, and only while this module
fixes the view; so no edit of the link shows the lesson's results for it.
"""

import pandas as pd
import streamlit as st

import mlcore
from mlcore.homework.cases import Case, Exercise
from mlcore.homework.codes import Assignment
from mlcore.problem import Problem, Task
from mlui import state
from mlui.charts import hiding
from mlui.frame import course, link
from mlui.homework import sheet
from mlui.homework.notebook import opened
from mlui.homework.pictures import Picture, draw_picture, picture_of
from mlui.homework.words import question, title, words
from mlui.text import language

HIDDEN = ("reading", "figures", "table", "notes")


def is_asked_for() -> bool:
    return state.run().page in course.LESSONS and link.ASSIGNMENT_KEY in link.settings().public


def query(assignment: Assignment, exercise: Exercise | None = None) -> dict[str, str]:
    """Of a link to the assignment, or to one of its exercises in its lesson."""
    return {link.ASSIGNMENT_KEY: assignment.code} | ({link.EXERCISE_KEY: exercise.name} if exercise else {})


def begin() -> None:
    """Draw the exercise. Its view, if it has one, then runs as far as its chart; otherwise the page ends here."""
    run, kept = state.run(), link.settings()
    asked = {key: kept.public[key] for key in (link.ASSIGNMENT_KEY, link.EXERCISE_KEY) if key in kept.public}
    run.exercise = asked
    assignment = Assignment.from_code(asked[link.ASSIGNMENT_KEY])
    offered = {each.name: each for each in assignment.exercises if each.lesson == run.page}
    exercise = offered.get(asked.get(link.EXERCISE_KEY, ""))
    notebook = opened(assignment)
    if exercise is None or notebook is None:
        st.info(words("lesson.closed", language()))
        link_back(assignment)
        raise state.Done
    case = notebook.case(exercise)
    sheet.send_style()
    with st.container(key="step"):
        with st.container(key="step_text", gap="xsmall"):
            st.subheader(title(exercise, language()), anchor=False)
            st.markdown(question(exercise, case, language()))
            sheet.draw_table(exercise, case)
        with st.container(key="step_task", gap="xsmall"):
            sheet.ask_answer(notebook, exercise)
            link_back(assignment)
            st.page_link(course.script(run.page), label=words("lesson.study", language()), icon=":material/school:")
    picture = picture_of(exercise)
    if not picture.view:
        draw_picture(picture, case)
        raise state.Done
    fix_view(picture, case)


def link_back(assignment: Assignment) -> None:
    label = f"**{words('lesson.back', language())}**"
    st.page_link(course.script("homework"), label=label, icon=":material/arrow_back:", query_params=query(assignment))


def fix_view(picture: Picture, case: Case) -> None:
    run = state.run()
    hiding.hide(*HIDDEN, *picture.hidden)
    run.only_charts = (picture.chart,)
    run.last_chart = picture.chart
    run.only_controls = ()
    run.slots |= dict.fromkeys(("data", "main", "controls", "last"), run.slots["unseen"])
    settings = {name: value.format(**case.given) for name, value in picture.settings.items()}
    link.settings().public = run.exercise | {"view": picture.view} | settings
    if "x" in case.table:
        run.given_problem = problem_of(case, picture.classes)


def problem_of(case: Case, has_classes: bool) -> Problem:
    task: Task = "classification" if has_classes else "regression"
    return mlcore.define(pd.DataFrame(case.table), "y", ["x"], task, 1 if has_classes else None)
