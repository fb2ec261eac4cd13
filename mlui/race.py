"""A comparison as it runs: started, shown model by model, stopped and resumed. What has finished is kept."""

from dataclasses import dataclass, field
from typing import Literal

import pandas as pd
import streamlit as st

from mlcore import Note
from mlcore.analysis.assessment import assess
from mlcore.analysis.comparison import QUICKEST_FIRST, Entry, enter, notes_of, rank
from mlcore.analysis.contest import Contest
from mlui import page, state
from mlui.cache import heavy
from mlui.charts.comparison import draw_ranking
from mlui.chosen_model import kept_with
from mlui.text import say, t

Stage = Literal["ready", "running", "stopped", "ended"]


@dataclass
class Race:
    stage: Stage
    models: tuple[str, ...] = QUICKEST_FIRST  # those that are to run
    entries: dict[str, Entry] = field(default_factory=dict)

    def start(self, models: tuple[str, ...]) -> None:
        self.stage, self.models = "running", models

    def stop(self) -> None:
        """The click that calls this also supersedes the running script, whose work ends at its next report."""
        self.stage = "stopped"


def ranking_of(contest: Contest, folds: int) -> tuple[pd.DataFrame, list[str]]:
    """The ranking and its notes. Until there is one to go on with, the page ends here."""
    races = kept_with(contest.problem, "races")
    key = (contest.problem.digest, contest.metric, folds, contest.seed)
    race = races.setdefault(key, Race("ready" if state.run().private else "running"))
    place = st.empty()
    if race.stage == "running":
        with place.container():
            run(contest, race)
        place.empty()
    if race.stage != "ended" or len(race.entries) < len(QUICKEST_FIRST):
        with place.container():
            offer(contest, race)
    entries = race.entries.values()
    return rank(contest, entries), [worded(note) for note in notes_of(contest, entries)]


def run(contest: Contest, race: Race) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(t("stop"), icon=":material/stop:", key="stop", on_click=race.stop)
        bar = st.empty()
    chart = st.empty()

    def show(step: str) -> None:
        bar.progress(len(race.entries) / (len(race.models) + 1), step)
        if race.entries:
            with chart.container():
                draw_ranking(rank(contest, race.entries.values()), contest.metric)

    for model in race.models:
        if model not in race.entries:
            show(t("step.model", model=t(f"model.{model}"), step=len(race.entries) + 1, steps=len(race.models)))
            race.entries[model] = heavy(enter, contest, model)
    winner = rank(contest, race.entries.values()).iloc[0]
    show(t("step.test", model=t(f"model.{winner['model']}")))
    heavy(assess, contest, winner["model"], winner["settings"])
    race.stage = "ended"


def offer(contest: Contest, race: Race) -> None:
    """The ways on from a comparison that has not run to its end."""
    done, total = len(race.entries), len(QUICKEST_FIRST)
    with st.container(horizontal=True, vertical_alignment="center"):
        label, kind = t("start" if race.stage == "ready" else "resume"), ":material/play_arrow:"
        st.button(label, icon=kind, type="primary", key="start", on_click=race.start, args=(QUICKEST_FIRST,))
        if race.stage == "stopped" and 1 < done < total:
            st.button(t("settle"), key="settle", on_click=race.start, args=(tuple(race.entries),))
        if race.stage == "ended":
            st.caption(t("partial", done=done, total=total))
    if race.stage == "ready":
        split = contest.holdout
        page.stop(t("ready", target=contest.problem.target, train=len(split.train), test=len(split.test)))
    if race.stage == "stopped":
        if done:
            draw_ranking(rank(contest, race.entries.values()), contest.metric)
        page.stop(t("stopped", done=done, total=total))


def worded(note: Note) -> str:
    """A note, with its model and its metric under the names that the page gives them."""
    names = {key: t(f"{key}.{note.values[key]}") for key in ("model", "metric") if key in note.values}
    return say(Note(note.id, **note.values | names))
