"""Predictions for a second file. It is the visitor's own even beside a sample, so it never enters a cache."""

import io
from functools import partial
from pathlib import PurePath
from typing import Any

import numpy as np
import streamlit as st

from mlcore import InputError
from mlcore.export.spreadsheet import writing_bytes
from mlcore.fitting import Fitted
from mlcore.sampling import sample_rows
from mlcore.scenarios.downloads import scored_csv, scored_xlsx
from mlcore.scenarios.measures import Measure
from mlcore.scenarios.scoring import Scored, score, spread
from mlcore.scenarios.second_file import example_file, read_like
from mlcore.tables import DATE_ORDERS, DECIMAL_MARKS, Table
from mlcore.tables.needs import reading_bytes
from mlui import text
from mlui.frame import page
from mlui.frame.data_choice import UPLOAD, Data
from mlui.server import queue, upload
from mlui.text import plain, say, t
from mlui.what_if import inputs
from mlui.what_if.charts import draw_spread
from mlui.what_if.model import ModelInUse, choose_model, warn_if_weak
from mlui.what_if.setups import DOWNLOAD
from mlui.what_if.words import Outcome
from mlui.what_if.workspace import Workspace, receive

ROWS_TO_SHOW, COLUMNS_TO_SHOW, ROWS_TO_DRAW = 100, 20, 5000


def own_predictions(model: Fitted, measure: Measure) -> np.ndarray:
    return measure.of(model, model.problem.cells[sample_rows(np.arange(len(model.problem)), ROWS_TO_DRAW)])


def reading_options(workspace: Workspace) -> dict[str, Any]:
    """Switches for a file that could be read in two ways. They stay with the file, and out of the link."""
    content = workspace.files["score"][1]
    if workspace.score_options[0] is not content:
        workspace.score_options = (content, dict.fromkeys(("decimal", "date_order", "sheet"), ""))
    options = workspace.score_options[1]

    def tied(name: str) -> dict[str, Any]:
        key = f"{name}#{workspace.received}.{text.language()}"

        def keep() -> None:
            options[name] = st.session_state[key]

        return {"label": t(f"score.{name}"), "key": key, "on_change": keep}

    for name, values in {"decimal": DECIMAL_MARKS, "date_order": DATE_ORDERS}.items():
        labels = {"": plain("automatic")} | {value: plain(f"score.{name}.{at}") for at, value in enumerate(values)}
        index = list(labels).index(options[name])
        st.sidebar.selectbox(options=list(labels), index=index, format_func=labels.__getitem__, **tied(name))
    st.sidebar.text_input(value=options["sheet"], placeholder=plain("automatic"), **tied("sheet"))
    return {name: value for name, value in options.items() if value}


def result(data: Data, in_use: ModelInUse, workspace: Workspace) -> tuple[Table, Scored]:
    options, content = reading_options(workspace), workspace.files["score"][1]
    loaded = upload.current() if data.name == UPLOAD else None
    first = loaded.reading if loaded else None
    key = (workspace.received, options, first and first.digest, in_use.problem.digest, in_use.name, in_use.settings)
    if workspace.scored is None or workspace.scored[0] != key:
        workspace.scored, model = None, in_use.model
        errors = None if in_use.problem.classes else in_use.held_out.errors
        need, rows = reading_bytes(content)
        with queue.job(need, rows=rows), st.spinner(t("score.working")):
            table = read_like(in_use.problem, io.BytesIO(content), first.table if first else None, **options)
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
        writers = (partial(write, read, scored, language) for write in (scored_csv, scored_xlsx))
        as_csv, as_xlsx = (queue.download(write, writing_bytes(table)) for write in writers)
        st.download_button("CSV", as_csv, f"{stem}.csv", "text/csv", key="csv", **DOWNLOAD)
        st.download_button("Excel", as_xlsx, f"{stem}.xlsx", key="xlsx", **DOWNLOAD)
    assert read.cells is not None
    own = read.cells.iloc[:ROWS_TO_SHOW, :COLUMNS_TO_SHOW].astype("str")
    added = table.iloc[:ROWS_TO_SHOW, len(read.frame.columns) :]
    page.table(added.join(own.set_axis(read.frame.columns[:COLUMNS_TO_SHOW], axis=1)), height=250)
    page.notes(note for note in read.notes if not note.id.startswith("tables.check."))


def show(data: Data, workspace: Workspace) -> None:
    in_use = choose_model(data.problem)
    problem, measure = data.problem, inputs.choose_measure(data.problem)
    outcome = Outcome.of(problem, measure)
    samples = {plain("score.own"): in_use.ask(own_predictions, measure)}
    receive(workspace, "score")
    if "score" in workspace.files:
        try:
            read, scored = result(data, in_use, workspace)
        except InputError as error:
            with text.as_in_files():
                st.error(t("score.failed", file=workspace.files["score"][0], cause=say(error.note)))
        else:
            with text.as_in_files():
                show_scored(workspace.files["score"][0], read, scored)
            outputs = scored.outputs[:, measure.position(problem)] if problem.classes else scored.outputs
            samples[plain("score.new")] = outputs
        if st.sidebar.button(t("score.remove"), icon=":material/delete:", key="forget"):
            workspace.scored = None
            workspace.score_options = (None, {})
            del workspace.files["score"]
            st.rerun()
    if len(samples) == 1:
        with text.as_in_files():
            page.reading(t("score.invitation", columns=problem.predictors))
        example = partial(example_file, problem, text.language())
        st.download_button(t("score.example"), example, plain("score.example.name"), "text/csv", **DOWNLOAD)
    quality = warn_if_weak(in_use)
    edges, shares = spread(*(values * outcome.factor for values in samples.values()))
    draw_spread(edges, dict(zip(samples, shares, strict=True)), outcome.title())
    st.markdown(quality)
