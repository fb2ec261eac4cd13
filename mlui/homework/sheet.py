"""The parts of an exercise on screen, on the homework page and in a lesson alike."""

import streamlit as st

from mlcore.homework.cases import Case, Exercise
from mlui import PACKAGE
from mlui.homework.notebook import LONGEST_ANSWER, Notebook, read_answer
from mlui.homework.words import table, words
from mlui.text import language


def send_style() -> None:
    st.html(PACKAGE / "homework" / "style.css")


def draw_table(exercise: Exercise, case: Case) -> None:
    headings, *rows = table(case, language())
    lines = [" | ".join(row) for row in (headings, ["---:"] * len(headings), *rows)]
    st.container(key=f"case_{exercise.name}").markdown("\n".join(f"| {line} |" for line in lines))


def ask_answer(notebook: Notebook, exercise: Exercise) -> None:
    """The box says how it has read the answer, and never whether it is right."""
    key = notebook.item(exercise.name)
    written = notebook.written(exercise)
    st.session_state[key] = written  # another tab may have changed it

    def keep() -> None:
        notebook.write(exercise, st.session_state[key].strip())

    label = words("answer.chosen" if exercise.margin is None else "answer.worked", language())
    with st.container(gap="xxsmall"):
        st.text_input(label, key=key, on_change=keep, max_chars=LONGEST_ANSWER, autocomplete="off", width=320)
        value = read_answer(written)
        if value is not None:
            st.caption(f":material/save: {words('answer.saved', language(), value=value)}")
        elif written:
            st.error(words("answer.unreadable", language()))
