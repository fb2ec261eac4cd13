"""A lesson's challenge: predict before looking, then reach goals that the page checks from its live result.

The lesson's text has `predict.question`, `.right`, `.wrong_1`, `.wrong_2` and `.why`, and for each goal
`goal.<name>.task`, `.hint` and `.why`.
"""

import random

import streamlit as st

from mlui import state
from mlui.text import catalogue, t

ANSWERS = ("right", "wrong_1", "wrong_2")


def goals(lesson: str) -> list[str]:
    return [key.split(".")[1] for key in catalogue(lesson) if key.startswith("goal.") and key.endswith(".task")]


def met(lesson: str) -> set[str]:
    """The goals reached in this visit."""
    return st.session_state.setdefault("goals", {}).setdefault(lesson, set())


def check(goal: str, is_met: bool) -> None:
    reached = met(state.run().page)
    if is_met and goal not in reached:
        reached.add(goal)
        state.run().newly_met = True


def draw() -> None:
    run = state.run()
    st.subheader(t("challenge"), anchor=False)
    left, right = st.columns(2, border=True)
    with left:
        ask_prediction(run.page, run.language)
    with right:
        for goal in goals(run.page):
            task = t(f"goal.{goal}.task")
            if goal in met(run.page):
                st.success(
                    f"**{t('challenge.met')}** {task}\n\n{t(f'goal.{goal}.why')}", icon=":material/check_circle:"
                )
            else:
                st.markdown(f"**{t('challenge.goal')}** {task}")
                st.expander(t("challenge.hint"), type="compact", key=f"hint.{goal}").markdown(t(f"goal.{goal}.hint"))
    if run.newly_met:
        st.toast(t("challenge.met"), icon=":material/check_circle:")


def ask_prediction(lesson: str, language: str) -> None:
    given = st.session_state.setdefault("predictions", {})
    answers = random.Random(lesson).sample(ANSWERS, len(ANSWERS))
    labels = {answer: t(f"predict.{answer}") for answer in answers}
    st.markdown(f"**{t('challenge.predict')}** {t('predict.question')}")
    given[lesson] = st.radio(
        t("predict.question"),
        answers,
        index=answers.index(given[lesson]) if given.get(lesson) else None,
        format_func=labels.__getitem__,
        key=f"predict.{lesson}.{language}",
        label_visibility="collapsed",
    )
    if given[lesson] == "right":
        st.success(f"**{t('challenge.right')}** {t('predict.why')}")
    elif given[lesson]:
        st.warning(f"**{t('challenge.wrong')}** {t('predict.why')}")
