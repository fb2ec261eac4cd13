"""The parts of an exercise on screen, on the homework page and in a lesson alike."""

from collections import Counter
from typing import Any

import streamlit as st

from mlcore.homework.cases import Case, Exercise
from mlui import PACKAGE
from mlui.frame import link
from mlui.homework.answer_sheet import LONGEST_ANSWER, AnswerSheet, read_answer
from mlui.homework.words import heading, table, words
from mlui.text import language


def send_style() -> None:
    st.html(PACKAGE / "homework" / "style.css")


def draw_table(exercise: Exercise, case: Case) -> None:
    headings, *rows = table(case, language())
    lines = [" | ".join(row) for row in (headings, ["---:"] * len(headings), *rows)]
    st.container(key=f"case_{exercise.name}").markdown("\n".join(f"| {line} |" for line in lines))


def box_key(name: str, written: str) -> str:
    """A new key, and so a new box, where another tab has changed the answer.

    A box is never set through the session: a run that is cut short loses that order, and the browser would then
    report the box's older text as an edit.
    """
    editions = st.session_state.setdefault("editions", Counter())
    if st.session_state.get(f"{name}.{editions[name]}", written).strip() != written.strip():
        editions[name] += 1
    return f"{name}.{editions[name]}"


def ask_answer(sheet: AnswerSheet, exercise: Exercise) -> None:
    """The box says how it has read the answer, and never whether it is right."""
    written = sheet.written(exercise)
    key = box_key(f"{sheet.item(exercise.name)}.{link.settings().generation}", written)

    def keep() -> None:
        sheet.write(exercise, st.session_state[key].strip())

    label = words("answer.chosen" if exercise.margin is None else "answer.worked", language())
    with st.container(gap="xxsmall"):
        options: dict[str, Any] = {"live": True, "max_chars": LONGEST_ANSWER, "autocomplete": "off", "width": 320}
        st.text_input(label, written, key=key, on_change=keep, **options)
        value = sheet.answer(exercise)
        if value is not None:
            st.caption(f":material/save: {words('answer.saved', language(), value=value)}")
        elif read_answer(written) is not None:
            columns = [heading(column, language()) for column in exercise.columns]
            st.error(words("answer.unlisted", language(), count=len(columns), columns=columns))
        elif written:
            st.error(words("answer.unreadable", language()))
