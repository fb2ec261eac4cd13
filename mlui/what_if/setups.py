"""Save the set-up as a file, and apply such a file to the table in use."""

from dataclasses import replace
from typing import Any

import streamlit as st

from mlcore import InputError
from mlcore.models import MODELS
from mlcore.problem import Problem
from mlcore.scenarios.saved import Saved, reading_of, with_options
from mlcore.scenarios.saved_format import MOST_BYTES, MOST_SCENARIOS
from mlui import state, text
from mlui.compare import chosen_model
from mlui.data import intake
from mlui.frame import downloads
from mlui.frame.data_choice import UPLOAD, Data
from mlui.server import upload
from mlui.server.upload import Reading, Upload
from mlui.text import plain, say, t
from mlui.what_if import inputs, money, saved_controls
from mlui.what_if.call_controls import threshold_to_save
from mlui.what_if.model import model_to_save
from mlui.what_if.workspace import Workspace, receive, workspace_for


def saver(problem: Problem, workspace: Workspace, view: str, plan: dict[str, Any] | None, **asked: Any) -> None:
    """The button. Its file has this view's `plan`, the fields of `Saved` that it `asked`, and the other views' last."""
    plans = workspace.setup(problem).plans | ({view: plan} if plan else {})
    if view != "score" and (threshold := threshold_to_save(problem)) is not None:
        plans["score"] = plans.get("score", {}) | {"threshold": threshold}
    saved = workspace.remember(problem, view=view, plans=plans, **asked)
    model = model_to_save(problem)
    name, settings = (model.name, model.settings) if model else (None, {})
    saved = replace(saved, model=name, settings=settings, scenarios=workspace.scenarios)
    loaded = upload.current() if state.run().private else None
    if loaded and loaded.reading:
        saved = replace(saved, reading=reading_of(loaded.reading.table, loaded.reading.options))
    file, hint = plain("setup.name"), t("setup.help")
    downloads.button(t("setup.save"), saved.to_json, file, "application/json", help=hint, key="save")


def loader(workspace: Workspace) -> None:
    with st.sidebar.expander(t("setup.load"), icon=":material/upload:"):
        receive(workspace, "setup", type="json", max_upload_size=MOST_BYTES // 1_000_000)


def apply_waiting(data: Data, workspace: Workspace) -> None:
    """Apply a file that has just arrived: all of it, or, with a message, none."""
    if "setup" not in workspace.files:
        return
    name, file = workspace.files["setup"]
    content = file.read()
    try:
        saved = Saved.from_json(content)
        loaded = upload.current() if data.name == UPLOAD else None
        after = asked(loaded, saved) if loaded else None
        problem = after.problem if after and after.problem else same_question(data.problem, saved)
        values = saved_controls.texts(problem, saved)
        scenarios = merged(workspace, saved)
        if len(scenarios) > MOST_SCENARIOS:
            raise InputError("what_if.saved.too_many", most=MOST_SCENARIOS)
    except InputError as error:
        del workspace.files["setup"]
        with text.as_in_files():
            st.error(t("setup.failed", file=name, cause=say(error.note)))
        return
    del workspace.files["setup"]
    is_read_otherwise = bool(loaded and after and cells_differ(loaded.reading, after.reading))
    if after:
        upload.keep(after)
    if saved.model:
        chosen_model.choose(problem, saved.model, MODELS[saved.model].settings(problem, saved.settings))
    inputs.move_controls(values | money.owner_texts(data, problem.target))
    inputs.open_view(saved.view)
    workspace = workspace_for(data)
    workspace.remember(
        problem, present=saved.present, label=saved.label, money=saved.money, by=saved.by, plans=saved.plans
    )
    workspace.scenarios = scenarios
    workspace.message = t("setup.loaded", file=name, target=saved.target)
    if is_read_otherwise:
        workspace.message += f" {t('setup.reread')}"
    st.rerun()


def cells_differ(before: Reading | None, after: Reading | None) -> bool:
    return before is not None and after is not None and not before.table.frame.equals(after.table.frame)


def merged(workspace: Workspace, saved: Saved) -> dict[str, Any]:
    """The file's scenarios after the visitor's own, of which none is lost to a namesake."""
    scenarios = dict(workspace.scenarios)
    for name, scenario in saved.scenarios.items():
        while scenarios.get(name, scenario) != scenario:
            name += "′"
        scenarios[name] = scenario
    return scenarios


def same_question(problem: Problem, saved: Saved) -> Problem:
    """A sample's question is fixed, so it takes only a set-up that was saved on it."""
    other = saved.define(problem.frame)
    if (other.target, other.predictors, other.positive) != (problem.target, problem.predictors, problem.positive):
        raise InputError("what_if.saved.other_question", target=saved.target)
    return problem


def asked(loaded: Upload, saved: Saved) -> Upload:
    """The upload with the saved question, just as if it had been set on the data page."""
    if loaded.reading is None:
        assert loaded.problem
        return Upload(loaded.name, saved.define(loaded.problem.frame))
    reading = read_as_saved(loaded.reading, saved)
    types, problem = reading.table.types, saved.define(reading.table.frame)
    if codes := {name: kind for name, kind in saved.predictors.items() if types[name] != kind}:
        reading = intake.read(reading.content, with_options(reading.options, {"types": codes}), reading.chosen)
    question = {"target": saved.target, "task": saved.task, "positive": saved.positive, "keep": list(saved.predictors)}
    others = [name for name in types if name not in (saved.target, problem.unit, *saved.predictors)]
    splitters = {"group": problem.group or "", "time": problem.time or "", "unit": problem.unit or ""}
    return intake.asking(loaded.name, reading, question | splitters | {"drop": others})


def read_as_saved(reading: Reading, saved: Saved) -> Reading:
    """The file with the saved options, except where the visitor has chosen otherwise for this very file."""
    options, sheets = with_options(saved.reading, reading.chosen), reading.table.sheets
    if options.get("sheet") not in sheets:
        if "sheet" in options and len(sheets) > 1:
            raise InputError("what_if.saved.no_sheet", sheet=str(options["sheet"]), sheets=sheets)
        options.pop("sheet", None)
    return reading if options == reading.options else intake.read(reading.content, options, reading.chosen)
