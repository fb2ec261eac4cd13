"""The parts of an exercise on screen, on the homework page and in a lesson alike."""

import streamlit as st

from mlcore.homework.cases import Case, Exercise
from mlui import PACKAGE, state
from mlui.homework.notebook import LONGEST_ANSWER, Notebook, read_answer
from mlui.homework.words import heading, table, words
from mlui.text import language


def send_style() -> None:
    st.html(PACKAGE / "homework" / "style.css")


def draw_table(exercise: Exercise, case: Case) -> None:
    headings, *rows = table(case, language())
    lines = [" | ".join(row) for row in (headings, ["---:"] * len(headings), *rows)]
    st.container(key=f"case_{exercise.name}").markdown("\n".join(f"| {line} |" for line in lines))


def ask_answer(notebook: Notebook, exercise: Exercise) -> None:
    """The box says how it has read the answer, and never whether it is right."""
    key = f"{notebook.item(exercise.name)}.{state.run().page}"
    written = notebook.written(exercise)
    # Another tab may have changed it. To set it at every run would undo the keys pressed during that run.
    if st.session_state.get(key, "").strip() != written:
        st.session_state[key] = written

    def keep() -> None:
        notebook.write(exercise, st.session_state[key].strip())

    label = words("answer.chosen" if exercise.margin is None else "answer.worked", language())
    with st.container(gap="xxsmall"):
        st.text_input(
            label, key=key, on_change=keep, live=True, max_chars=LONGEST_ANSWER, autocomplete="off", width=320
        )
        value = notebook.answer(exercise)
        if value is not None:
            st.caption(f":material/save: {words('answer.saved', language(), value=value)}")
        elif read_answer(written) is not None:
            columns = [heading(column, language()) for column in exercise.columns]
            st.error(words("answer.unlisted", language(), count=len(columns), columns=columns))
        elif written:
            st.error(words("answer.unreadable", language()))
