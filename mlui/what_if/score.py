"""Predictions for a second file. It is the visitor's own even beside a sample, so it never enters a cache."""

import io
from functools import partial
from pathlib import PurePath
from typing import Any

import numpy as np
import streamlit as st

from mlcore import InputError
from mlcore.export.spreadsheet import to_csv, to_xlsx
from mlcore.fitting import Fitted
from mlcore.sampling import sample_rows
from mlcore.scenarios.measures import Measure
from mlcore.scenarios.scoring import Scored, read_like, score, spread
from mlcore.tables import DATE_ORDERS, DECIMAL_MARKS, Table
from mlui import text
from mlui.frame import page
from mlui.frame.data_choice import Data
from mlui.server import memory, queue
from mlui.text import plain, say, t
from mlui.what_if import inputs
from mlui.what_if.charts import draw_spread
from mlui.what_if.model import ModelInUse, choose_model, warn_if_weak
from mlui.what_if.setups import DOWNLOAD
from mlui.what_if.words import Outcome
from mlui.what_if.workspace import Workspace, receive

EXAMPLE_ROWS, ROWS_TO_DRAW = 20, 5000


def own_predictions(model: Fitted, measure: Measure) -> np.ndarray:
    return measure.of(model, model.problem.cells[sample_rows(np.arange(len(model.problem)), ROWS_TO_DRAW)])


def reading_options(workspace: Workspace) -> dict[str, Any]:
    """Switches for a file that could be read in two ways. They stay out of the link."""
    choices = {"decimal": DECIMAL_MARKS, "date_order": DATE_ORDERS}
    options: dict[str, Any] = {}
    for name, values in choices.items():
        labels = {None: plain("automatic")} | {value: plain(f"score.{name}.{at}") for at, value in enumerate(values)}
        key = f"{name}#{workspace.received}"
        options[name] = st.sidebar.selectbox(t(f"score.{name}"), list(labels), format_func=labels.__getitem__, key=key)
    sheet = st.sidebar.text_input(t("score.sheet"), key=f"sheet#{workspace.received}", placeholder=plain("automatic"))
    return options | {"sheet": sheet or None}


def result(in_use: ModelInUse, workspace: Workspace) -> tuple[Table, Scored]:
    options, content = reading_options(workspace), workspace.files["score"][1]
    key = (workspace.received, options, in_use.problem.digest, in_use.name, in_use.settings)
    if workspace.scored is None or workspace.scored[0] != key:
        workspace.scored, model = None, in_use.model
        errors = None if in_use.problem.classes else in_use.held_out.errors
        with queue.turn(queue.ANALYSIS_LANE), st.spinner(t("score.working")):
            memory.check_room(content)
            table = read_like(in_use.problem, io.BytesIO(content), **options)
            scored = score(model, table.frame)
        workspace.scored = key, (table, scored.with_intervals(errors) if errors else scored)
    return workspace.scored[1]


def show_scored(name: str, read: Table, scored: Scored) -> None:
    language, doubted = text.language(), int((scored.doubts != "").sum())
    table, stem = scored.table(language), f"{PurePath(name).stem}-{plain('score.suffix')}"
    page.reading(t("score.done", rows=len(table), file=name), t("score.doubted", count=doubted) if doubted else "")
    if problems := [*read.doubts, *scored.notes]:
        st.warning("\n".join(f"- {say(note)}" for note in problems))
    with st.container(horizontal=True):
        st.download_button("CSV", partial(to_csv, table, language), f"{stem}.csv", "text/csv", key="csv", **DOWNLOAD)
        st.download_button("Excel", partial(to_xlsx, table), f"{stem}.xlsx", key="xlsx", **DOWNLOAD)
    added = list(table.columns[len(read.frame.columns) :])
    page.table(table.head(EXAMPLE_ROWS * 5)[[*added, *read.frame.columns[:EXAMPLE_ROWS]]], height=250)
    page.notes(note for note in read.notes if not note.id.startswith("tables.check."))


def show(data: Data, workspace: Workspace) -> None:
    in_use = choose_model(data.problem)
    problem, measure = data.problem, inputs.choose_measure(data.problem)
    outcome = Outcome.of(problem, measure)
    samples = {plain("score.own"): in_use.ask(own_predictions, measure)}
    receive(workspace, "score")
    if "score" in workspace.files:
        try:
            read, scored = result(in_use, workspace)
        except InputError as error:
            st.error(t("score.failed", file=workspace.files["score"][0], cause=say(error.note)))
        else:
            show_scored(workspace.files["score"][0], read, scored)
            outputs = scored.outputs[:, measure.position(problem)] if problem.classes else scored.outputs
            samples[plain("score.new")] = outputs
        if st.sidebar.button(t("score.remove"), icon=":material/delete:", key="forget"):
            workspace.scored = None
            del workspace.files["score"]
            st.rerun()
    if len(samples) == 1:
        page.reading(t("score.invitation", columns=problem.predictors))
        example = partial(to_csv, problem.frame[problem.predictors].head(EXAMPLE_ROWS), text.language())
        st.download_button(t("score.example"), example, plain("score.example.name"), "text/csv", **DOWNLOAD)
    quality = warn_if_weak(in_use)
    edges, shares = spread(*(values * outcome.factor for values in samples.values()))
    draw_spread(edges, dict(zip(samples, shares, strict=True)), outcome.title())
    st.markdown(quality)
