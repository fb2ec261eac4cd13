"""Predictions for a second file. It is the visitor's own even beside a sample, so it never enters a cache."""

import io
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from mlcore import InputError
from mlcore.fitting import Fitted
from mlcore.problem import Problem
from mlcore.sampling import sample_rows
from mlcore.scenarios.call_list import CallList
from mlcore.scenarios.measures import Measure
from mlcore.scenarios.outcomes import own_name
from mlcore.scenarios.reasons import Explainer
from mlcore.scenarios.scoring import Scored, score, spread
from mlcore.scenarios.second_file import example_file, read_like
from mlcore.schema import kind_of
from mlcore.tables import DATE_ORDERS, DECIMAL_MARKS, Table
from mlcore.tables.needs import reading_bytes
from mlui import text
from mlui.frame import downloads, page
from mlui.frame.data_choice import UPLOAD, Data
from mlui.server import queue, upload
from mlui.server.held_file import HeldFile
from mlui.text import plain, say, t
from mlui.what_if import call_controls, calls, inputs
from mlui.what_if.call_controls import Choices
from mlui.what_if.charts import draw_spread
from mlui.what_if.model import ModelInUse, choose_model, warn_if_weak
from mlui.what_if.words import Outcome
from mlui.what_if.workspace import Workspace, receive

ROWS_TO_DRAW = 5000
SCORING_BYTES = 16  # for each cell of the file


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


def read_and_pack(file: HeldFile, problem: Problem, first: Table | None, options: dict[str, Any]) -> Table:
    content = file.read()
    need, rows = reading_bytes(content)
    with queue.job(need, rows=rows), st.spinner(t("score.working")):
        table = read_like(problem, io.BytesIO(content), first, **options)
        file.pack()
    return table


def result(data: Data, in_use: ModelInUse, workspace: Workspace, position: int) -> tuple[Table, Scored]:
    options, file = reading_options(workspace), workspace.files["score"][1]
    loaded = upload.current() if data.name == UPLOAD else None
    first = loaded.reading if loaded else None
    key = (workspace.received, options, first and first.digest, in_use.problem.digest, in_use.name, in_use.settings)
    if workspace.scored is None or workspace.scored[0] != key:
        workspace.scored, workspace.fits = None, ()
        model = in_use.model
        known = in_use.held_out
        workspace.fits = model, known, in_use.ask(Explainer.learn, position)
        table = read_and_pack(file, in_use.problem, first.table if first else None, options)
        with queue.job(SCORING_BYTES * table.frame.size, rows=len(table.frame)):
            scored = score(model, table.frame).compact()
            table = replace(table, frame=scored.frame)
        workspace.scored = key, (table, scored if known.is_of_classes else scored.with_intervals(known.errors))
    return workspace.scored[1]


def listed(in_use: ModelInUse, scored: Scored, measure: Measure, choices: Choices) -> CallList:
    """The file under these choices. One that lacks the column of values is sorted by risk, and the page says so."""
    order, value = choices.order, own_name(choices.value, scored.frame)
    if choices.value and (value is None or kind_of(scored.frame[value]) != "number"):
        st.warning(t("calls.no_value", column=choices.value), icon=":material/info:")
        order, value = "risk", None
    position = measure.position(in_use.problem)
    explainer = in_use.ask(Explainer.learn, position)
    return CallList(replace(scored, threshold=choices.threshold), in_use.held_out, explainer, position, order, value)


def remover(workspace: Workspace) -> None:
    if st.sidebar.button(t("score.remove"), icon=":material/delete:", key="forget"):
        workspace.scored, workspace.fits = None, ()
        workspace.score_options = (None, {})
        del workspace.files["score"]
        st.rerun()


def show(data: Data, workspace: Workspace) -> None:
    in_use = choose_model(data.problem)
    problem, measure = data.problem, inputs.choose_measure(data.problem)
    outcome = Outcome.of(problem, measure)
    samples = {plain("score.own"): in_use.ask(own_predictions, measure)}
    receive(workspace, "score")
    quality, found = warn_if_weak(in_use), None
    if "score" in workspace.files:
        try:
            found = result(data, in_use, workspace, measure.position(problem))
        except InputError as error:
            with text.as_in_files():
                st.error(t("score.failed", file=workspace.files["score"][0], cause=say(error.note)))
        remover(workspace)
    choices = call_controls.choose(in_use, found[0].frame if found else None)
    with text.as_in_files():
        if found:
            ranked = listed(in_use, found[1], measure, choices)
            calls.show(data, workspace, in_use, found[0], ranked, choices)
            samples[plain("score.new")] = ranked.predicted
        else:
            page.reading(t("score.invitation", columns=problem.predictors))
            example = partial(example_file, problem, text.language())
            downloads.button(t("score.example"), example, plain("score.example.name"), "text/csv")
    edges, shares = spread(*(values * outcome.factor for values in samples.values()))
    with st.expander(t("calls.more.spread")) if found else st.container():
        draw_spread(edges, dict(zip(samples, shares, strict=True)), outcome.title())
    st.markdown(quality)
