"""One case: edit it, and see its prediction, what contributed, and a curve for each input."""

import streamlit as st

from mlcore import InputError
from mlcore.fitting import Fitted
from mlcore.scenarios import cases
from mlcore.scenarios.cases import Case
from mlcore.scenarios.measures import Measure
from mlcore.scenarios.segments import profile
from mlcore.schema import kind_of
from mlui.charts.canvas import span
from mlui.frame import controls, page
from mlui.frame.data_choice import Data
from mlui.frame.typed import number_box
from mlui.server.cache import cached
from mlui.text import literal, plain, say, t
from mlui.what_if import answers, fields, inputs, words
from mlui.what_if.charts import draw_curve, draw_steps
from mlui.what_if.model import ModelInUse
from mlui.what_if.words import Outcome
from mlui.what_if.workspace import Workspace

USUAL_INPUTS, MOST_INPUTS, MOST_STEPS = 9, 24, 9


def choose_case(data: Data) -> tuple[Case, Case, list[str]]:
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
        name: fields.value(f"{row or 'case'}.{name}", cached(profile, problem, name), start[name], literal(name))
        for name in names
    }
    return start, {**start, **edits}, names


def predict(model: Fitted, case: Case, measure: Measure) -> float:
    return float(measure.of(model, cases.cells_of(model.problem, case))[0])


def interval_words(in_use: ModelInUse, case: Case, measure: Measure, predicted: float) -> str:
    problem, known = in_use.problem, in_use.held_out
    if not problem.classes:
        low, high = known.errors.around(predicted)[:, 0]
        return t("case.range.number", low=low, high=high, coverage=known.coverage, rows=len(known.observed))
    low, high = cases.probability_interval(in_use.refits, cases.cells_of(problem, case), measure, predicted)
    rows, given, observed = known.alike(predicted, measure.position(problem))
    shares = {"low": low, "high": high, "given": given, "observed": observed}
    return t("case.range.class", rows=rows, **{key: words.percent(share) for key, share in shares.items()})


def show(data: Data, in_use: ModelInUse, workspace: Workspace) -> None:
    problem, (start, case, names) = data.problem, choose_case(data)
    measure = inputs.choose_measure(problem)
    outcome, predicted = Outcome.of(problem, measure), predict(in_use.model, case, measure)
    base, credits = in_use.ask(cases.contributions, cases.cells_of(problem, case), measure)
    largest = {"column": credits.index[0], "change": outcome.change(credits.iloc[0]), "base": outcome.level(base)}
    page.reading(
        t("case.answer", outcome=outcome.name("case"), value=outcome.level(predicted)),
        t("case.edited", value=outcome.level(predict(in_use.model, start, measure))) if case != start else "",
        t("case.largest", **largest) if credits.iloc[0] else "",
    )
    if notes := cases.case_notes(in_use.support, in_use.name, start, case):
        st.warning(words.joined([t("case.outside"), *map(say, notes)]), icon=":material/warning:")
    try:
        st.markdown(interval_words(in_use, case, measure, predicted))
    except InputError as error:
        st.markdown(t("case.range.none", cause=say(error.note)))
    quality = answers.warn_if_weak(in_use)

    left, right = st.columns([2, 3])
    with left:
        top, rest = credits.iloc[:MOST_STEPS], credits.iloc[MOST_STEPS:]
        labels = [plain("case.step", column=name, value=words.shown(problem, name, case[name])) for name in top.index]
        labels += [plain("case.others", count=len(rest))] if len(rest) else []
        steps = [step * outcome.factor for step in [*top, rest.sum()][: len(labels)]]
        draw_steps(labels, base * outcome.factor, steps, outcome.title())
    curves = {name: in_use.ask(cases.curve, case, name, measure) for name in names}
    domain = span([predicted * outcome.factor], *(curve["y"] * outcome.factor for curve in curves.values()), margin=0.1)
    across = 2 if len(names) <= 4 else 3
    for first in range(0, len(names), across):
        for place, name in zip(right.columns(across), names[first : first + across], strict=False):
            with place:
                curve = curves[name].assign(y=curves[name]["y"] * outcome.factor)
                draw_curve(curve, name, kind_of(problem.frame[name]), outcome.title(), domain)
    right.caption(t("case.curves", outcome=outcome.name("case")))
    answers.caveats(quality)
