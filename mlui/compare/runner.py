"""A comparison as it runs: started, shown model by model, stopped and resumed. What has finished is kept."""

from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd
import streamlit as st

from mlcore import InputError, Note
from mlcore.comparison.assessment import assess
from mlcore.comparison.grids import grid_for
from mlcore.comparison.ranking import QUICKEST_FIRST, Entry, enter, notes_of, rank
from mlcore.comparison.validation import ValidationPlan
from mlcore.models import MODELS
from mlui import state
from mlui.compare.charts import draw_ranking
from mlui.compare.chosen_model import kept_with
from mlui.frame import page
from mlui.server.cache import heavy
from mlui.text import say, t

Stage = Literal["ready", "running", "stopped", "ended"]


@dataclass
class ComparisonRun:
    stage: Stage
    models: tuple[str, ...] = QUICKEST_FIRST  # those that are to run
    entries: dict[str, Entry] = field(default_factory=dict)

    def start(self, models: tuple[str, ...]) -> None:
        self.stage, self.models = "running", models

    def stop(self) -> None:
        """The click that calls this also supersedes the running script, whose work ends at its next report."""
        self.stage = "stopped"


def ranking_of(plan: ValidationPlan, folds: int) -> tuple[pd.DataFrame, list[str]]:
    """The ranking and its notes. Until there is one to go on with, the page ends here."""
    comparisons = kept_with(plan.problem, "comparisons")
    key = (plan.problem.digest, plan.metric, folds, plan.seed)
    comparison = comparisons.setdefault(key, ComparisonRun("ready" if state.run().private else "running"))
    while_running, afterwards = st.empty(), st.empty()  # in one place, the browser would keep the run's charts
    refusal = None
    if comparison.stage == "running":
        with while_running.container():
            refusal = run_while_there_is_room(plan, comparison)
        while_running.empty()
    if comparison.stage != "ended" or len(comparison.entries) < len(QUICKEST_FIRST):
        with afterwards.container():
            if refusal:
                st.warning(say(refusal), icon=":material/info:")
            offer(plan, comparison)
    entries = comparison.entries.values()
    return rank(plan, entries), [worded(note) for note in notes_of(plan, entries)]


def run_while_there_is_room(plan: ValidationPlan, comparison: ComparisonRun) -> Note | None:
    """If other visitors take the memory, it stops as at the button, and this gives the refusal."""
    try:
        run(plan, comparison)
    except InputError as error:
        if error.note.id != "no_room_now.job":
            raise
        comparison.stop()
        return error.note
    return None


def run(plan: ValidationPlan, comparison: ComparisonRun) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(t("stop"), icon=":material/stop:", key="stop", on_click=comparison.stop)
        bar = st.empty()
    chart = st.empty()

    def show(step: str) -> None:
        bar.progress(len(comparison.entries) / (len(comparison.models) + 1), step)
        if comparison.entries:
            with chart.container():
                draw_ranking(rank(plan, comparison.entries.values()), plan.metric)

    for model in comparison.models:
        if model not in comparison.entries:
            show(
                t(
                    "step.model",
                    model=t(f"model.{model}"),
                    step=len(comparison.entries) + 1,
                    steps=len(comparison.models),
                )
            )
            comparison.entries[model] = entry_of(plan, model)
    winner = rank(plan, comparison.entries.values()).iloc[0]
    show(t("step.test", model=t(f"model.{winner['model']}")))
    heavy(assess, plan.within_memory(winner["model"], winner["settings"]), winner["model"], winner["settings"])
    comparison.stage = "ended"


def entry_of(plan: ValidationPlan, model: str) -> Entry:
    """A model that this server could never hold is left out, and the others go on."""
    try:
        return heavy(enter, plan.within_memory(model, grid_for(plan, model)), model)
    except InputError as error:
        if error.note.id != "no_room.job" or not MODELS[model].uses_predictors:
            raise
        return Entry(model, {}, None, (Note("model_left_out", model=model), error.note))


def within_memory(plan: ValidationPlan, model: str, grid: dict[str, Any]) -> ValidationPlan:
    """The plan for these fits. If they must learn from a sample, the page says so."""
    smaller = plan.within_memory(model, grid)
    if smaller.row_limit:
        st.caption(t("sampled", model=t(f"model.{model}"), rows=smaller.row_limit))
    return smaller


def offer(plan: ValidationPlan, comparison: ComparisonRun) -> None:
    """The ways on from a comparison that has not run to its end."""
    done, total = len(comparison.entries), len(QUICKEST_FIRST)
    with st.container(horizontal=True, vertical_alignment="center"):
        label, kind = t("start" if comparison.stage == "ready" else "resume"), ":material/play_arrow:"
        st.button(label, icon=kind, type="primary", key="start", on_click=comparison.start, args=(QUICKEST_FIRST,))
        if comparison.stage == "stopped" and 1 < done < total:
            st.button(t("settle"), key="settle", on_click=comparison.start, args=(tuple(comparison.entries),))
        if comparison.stage == "ended":
            st.caption(t("partial", done=done, total=total))
    if comparison.stage == "ready":
        split = plan.holdout
        page.stop(t("ready", target=plan.problem.target, train=len(split.train), test=len(split.test)))
    if comparison.stage == "stopped":
        if done:
            draw_ranking(rank(plan, comparison.entries.values()), plan.metric)
        page.stop(t("stopped", done=done, total=total))


def worded(note: Note) -> str:
    """A note, with its model and its metric under the names that the page gives them."""
    names = {key: t(f"{key}.{note.values[key]}") for key in ("model", "metric") if key in note.values}
    return say(Note(note.id, **note.values | names))
