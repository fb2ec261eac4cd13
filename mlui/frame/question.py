"""A multiple-choice question, whose answer is kept in the student's browser."""

import random
from collections.abc import Mapping

import streamlit as st

from mlui import state
from mlui.frame import link, progress
from mlui.text import t

RIGHT = "right"


def ask(name: str, question: str, answers: Mapping[str, str], feedback: Mapping[str, str]) -> None:
    """Offer the `answers` in a fixed, shuffled order, and show the `feedback` on the one that was chosen."""
    run = state.run()
    lesson = run.page
    order = random.Random(f"{lesson}.{name}").sample(list(answers), len(answers))
    kept = progress.answer(lesson, name)
    given = kept if kept in answers else None
    key = f"answer.{lesson}.{name}.{run.language}"

    def remember() -> None:
        progress.keep_answer(lesson, name, st.session_state[key])
        link.settings().touched = True

    st.session_state[key] = given  # after a reload, the browser's storage arrives when the widget already exists
    st.markdown(f"**{question}**")
    st.radio(
        question,
        order,
        None,
        format_func=answers.__getitem__,
        key=key,
        on_change=remember,
        label_visibility="collapsed",
    )
    if given == RIGHT:
        st.success(f"**{t('challenge.right')}** {feedback[given]}")
    elif given:
        st.warning(f"**{t('challenge.wrong')}** {feedback[given]}")
