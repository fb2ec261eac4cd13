"""A lesson's challenge: predict before looking, then reach goals that the page checks from its live result.

The lesson's text has `predict.question`, `.right`, `.wrong_1`, `.wrong_2` and `.why`, and for each goal
`goal.<name>.task`, `.hint` and `.why`. A wrong answer's own feedback is `predict.wrong_1.why`.
"""

from collections.abc import Sequence

import streamlit as st

from mlui import state
from mlui.frame import link, progress, question
from mlui.text import catalogue, has, t

ANSWERS = (question.RIGHT, "wrong_1", "wrong_2")


def goals(lesson: str) -> list[str]:
    return [key.split(".")[1] for key in catalogue(lesson) if key.startswith("goal.") and key.endswith(".task")]


def met(lesson: str) -> set[str]:
    return {goal for goal in goals(lesson) if progress.is_done(lesson, "goal", goal)}


def check(goal: str, is_met: bool, by: Sequence[str] = (), free: Sequence[str] = ()) -> None:
    """Report whether the live result meets a goal. It counts only as the student's own doing, and never from a link.

    Args:
        goal: Its name in the lesson's text, or in a step.
        is_met: Whether the numbers on screen are as the goal asks.
        by: The controls that the goal is about, by URL key. The student must have moved one of them, and all
            others must be at their defaults. With none given, any move counts.
        free: Controls that may also differ from their defaults, such as a model that the task names.

    For example, `check("memorise", model == "tree" and train == 0, by=["tree_depth"], free=["model"])`.
    """
    if is_met:
        state.run().claims[goal] = (by, free)


def holds(goal: str) -> bool:
    """Whether the numbers on screen are as the goal asks, whoever set the controls."""
    return goal in state.run().claims


def judge(goal: str) -> str:
    """Once all controls are known: "met", "open", or "spoilt" where an unrelated control has been changed."""
    run = state.run()
    if not holds(goal):
        return "open"
    by, free = run.claims[goal]
    moved = link.settings().moved - {"view"}
    if not (moved.intersection(by) if by else moved):
        return "open"
    unrelated = run.link.keys() - {"view", *by, *free}
    is_exploring = run.only_controls is None  # in a step, the other controls are the step's own
    return "spoilt" if by and is_exploring and (unrelated or run.private) else "met"


def draw() -> None:
    lesson = state.run().page
    st.subheader(t("challenge"), anchor=False)
    for column, goal in zip(st.columns(len(goals(lesson)), border=True), goals(lesson), strict=True):
        verdict = judge(goal)
        if verdict == "met" and goal not in met(lesson):
            progress.mark(lesson, "goal", goal)
            st.toast(t("challenge.met"), icon=":material/check_circle:")
        with column:
            task, hint, why = (t(f"goal.{goal}.{part}") for part in ("task", "hint", "why"))
            show_task(task)
            show_outcome(goal, hint, why if goal in met(lesson) else None)
            if verdict == "spoilt" and goal not in met(lesson):
                st.caption(t("challenge.spoilt"))


def show_task(task: str) -> None:
    st.markdown(f"**{t('challenge.goal')}** {task}")


def show_outcome(goal: str, hint: str, why: str | None) -> None:
    """A goal's hint or, once it has been met, the reason `why`. That is green only while the goal still holds."""
    if not why:
        st.expander(t("challenge.hint"), type="compact", key=f"hint.{goal}").markdown(hint)
    elif holds(goal):
        st.success(f"**{t('challenge.met')}** {why}", icon=":material/check_circle:")
    else:
        st.container(border=True).markdown(f":material/history: **{t('challenge.met_earlier')}** {why}")


def ask_prediction() -> None:
    answers = {answer: t(f"predict.{answer}") for answer in ANSWERS}
    own = {answer: f"predict.{answer}.why" for answer in ANSWERS}
    feedback = {answer: t(key if has(key) else "predict.why") for answer, key in own.items()}
    with st.popover(t("challenge.predict"), icon=":material/help:", type="tertiary"):
        question.ask("predict", t("predict.question"), answers, feedback)
