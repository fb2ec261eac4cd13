"""One case: edit it, and see its prediction, what contributed, and a curve for each input."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from mlcore import InputError
from mlcore.fitting import Fitted
from mlcore.scenarios import case_effects, cases
from mlcore.scenarios.case_effects import CaseEffect, Edit
from mlcore.scenarios.cases import Case
from mlcore.scenarios.measures import Measure
from mlcore.scenarios.prediction_intervals import lowest_of
from mlcore.scenarios.segments import profile
from mlcore.schema import kind_of
from mlui.charts.canvas import span
from mlui.frame import controls, page
from mlui.frame.data_choice import Data
from mlui.frame.number_input import number_box
from mlui.server.cache import cached
from mlui.text import plain, say, t, title_of
from mlui.what_if import answers, fields, inputs, words
from mlui.what_if.charts import draw_curve, draw_steps
from mlui.what_if.model import ModelInUse, choose_model, warn_if_weak
from mlui.what_if.words import Outcome
from mlui.what_if.workspace import Workspace

USUAL_INPUTS, MOST_INPUTS, MOST_STEPS = 9, 24, 9


def choose_case(data: Data) -> tuple[Edit, list[str]]:
    """The case as it starts and as it is edited, and the inputs on show."""
    problem, row = data.problem, None
    if controls.choice("start", ["typical", "row"]) == "row":
        first = 1 if problem.in_use is None else int(problem.in_use.argmax()) + 1
        row = number_box("row", first, 1, cases.table_rows(problem))
    start, names = cached(cases.starting_case, problem, row), problem.predictors
    if len(names) > USUAL_INPUTS:
        usual = list(dict.fromkeys([*inputs.number_columns(data)[:4], *names]))[:USUAL_INPUTS]
        names = controls.several("inputs", names, usual, most=MOST_INPUTS)
    edits = {
        name: fields.value(f"{row or 'case'}.{name}", cached(profile, problem, name), start[name], title_of(name))
        for name in names
    }
    return Edit(problem, start, {**start, **edits}, inputs.choose_measure(problem), row), names


def predict(model: Fitted, case: Case, measure: Measure) -> float:
    return float(measure.of(model, cases.cells_of(model.problem, case))[0])


def interval_words(in_use: ModelInUse, edit: Edit, predicted: float) -> str:
    known = in_use.held_out
    if not edit.problem.classes:
        low, high = known.errors.around(predicted)[:, 0]
        return t("case.range.number", low=low, high=high, coverage=known.coverage, rows=len(known.observed))
    low, high = cached(case_effects.probability_interval, edit, predicted)
    rows, given, observed = known.alike(predicted, edit.measure.position(edit.problem))
    shares = {"low": low, "high": high, "given": given, "observed": observed}
    return t("case.range.class", rows=rows, **{key: words.percent(share) for key, share in shares.items()})


def effect_of(edit: Edit) -> tuple[Edit, CaseEffect | None]:
    """The edits' effect. Where the table cannot tell it, the edited case is taken as a new one, with no edits."""
    if not edit.edited:
        return edit, None
    try:
        return edit, cached(case_effects.case_effect, edit)
    except InputError as error:
        st.warning(t("case.as_new", cause=say(error.note)), icon=":material/info:")
        return replace(edit, start=edit.case), None


def show(data: Data, workspace: Workspace) -> None:
    problem = data.problem
    in_use = choose_model(problem)
    edit, names = choose_case(data)
    edit, effect = effect_of(edit)
    outcome = Outcome.of(problem, edit.measure)
    start = predict(in_use.model, edit.start, edit.measure)
    predicted = moved(edit, start, effect.difference if effect else 0.0)
    base, credits = in_use.ask(cases.contributions, cases.cells_of(problem, edit.start), edit.measure)
    largest = {"column": credits.index[0], "change": outcome.change(credits.iloc[0]), "base": outcome.level(base)}
    possible = max(predicted, lowest_of(problem))
    page.reading(
        t("case.answer", outcome=outcome.name("case"), value=outcome.level(possible)),
        t("calls.case_at_zero", value=outcome.level(predicted)) if possible > predicted else "",
        edits_words(outcome, start, effect) if effect else "",
        t("case.largest", **largest) if credits.iloc[0] and not effect else "",
    )
    if effect and effect.notes:
        st.warning(words.joined([t("case.outside"), *map(say, effect.notes)]), icon=":material/warning:")
    try:
        st.markdown(interval_words(in_use, edit, predicted))
    except InputError as error:
        st.markdown(t("case.range.none", cause=say(error.note)))
    quality = warn_if_weak(in_use)

    left, right = st.columns([2, 3])
    with left:
        draw_contributions(edit, outcome, base, credits, predicted - start)
    with right:
        draw_responses(edit, outcome, names, start)
    answers.caveats(quality)


def moved(edit: Edit, start: float, move: Any) -> Any:
    """The prediction after a move, kept to what the target can be."""
    lowest, highest = edit.measure.limits(edit.problem)
    return np.clip(start + move, min(lowest, start), highest)


def edits_words(outcome: Outcome, start: float, effect: CaseEffect) -> str:
    low, high = words.ends(effect.interval, outcome.change)
    edited = t("case.edited", value=outcome.level(start), change=outcome.change(effect.difference), low=low, high=high)
    return words.joined([edited, t("roles.follows", columns=effect.follows) if effect.follows else ""])


def draw_contributions(edit: Edit, outcome: Outcome, base: float, credits: pd.Series, move: float) -> None:
    steps = []
    for name, credit in credits.iloc[:MOST_STEPS].items():
        steps.append((plain("case.step", column=name, value=words.shown(edit.problem, name, edit.start[name])), credit))
    if len(rest := credits.iloc[MOST_STEPS:]):
        steps.append((plain("case.others", count=len(rest)), rest.sum()))
    if edit.edited:
        steps.append((plain("case.edits"), move))
    sizes = [size * outcome.factor for _, size in steps]
    draw_steps([label for label, _ in steps], base * outcome.factor, sizes, outcome.title())


def draw_responses(edit: Edit, outcome: Outcome, names: list[str], start: float) -> None:
    curves, untold = {}, []
    for name in names:
        try:
            curve = cached(case_effects.curve, edit, name)
        except InputError:
            untold.append(name)
        else:
            curves[name] = curve.assign(y=moved(edit, start, curve["move"]) * outcome.factor)
    domain = span([start * outcome.factor], *(curve["y"] for curve in curves.values()), margin=0.1)
    across = 2 if len(curves) <= 4 else 3
    for first in range(0, len(curves), across):
        for place, name in zip(st.columns(across), list(curves)[first : first + across], strict=False):
            with place:
                draw_curve(curves[name], name, kind_of(edit.problem.frame[name]), outcome.title(), domain)
    shown = t("case.curves", outcome=outcome.name("case")) if curves else ""
    st.caption(words.joined([shown, t("case.no_curve", columns=untold) if untold else ""]))
