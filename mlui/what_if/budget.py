"""The best split of a fixed budget."""

import numpy as np
import streamlit as st

from mlcore.models import MODELS
from mlcore.scenarios.budgets import MOST_SPLIT_COLUMNS, setting
from mlcore.scenarios.goal_seek import present_means
from mlcore.scenarios.segments import Scenario, matching
from mlui.frame import controls, page
from mlui.frame.data_choice import Data
from mlui.server.cache import cached
from mlui.text import plain, t
from mlui.what_if import answers, fields, inputs, kept_scenarios, report, summary, words
from mlui.what_if.charts import pairs_figure
from mlui.what_if.model import ModelInUse
from mlui.what_if.words import Outcome
from mlui.what_if.workspace import Workspace

EXAMPLE = "advertising"


def show(data: Data, in_use: ModelInUse, workspace: Workspace) -> None:
    problem, options = data.problem, inputs.number_columns(data)
    if len(options) < 2:
        page.stop(t("budget.no_numbers"))
    columns = controls.several("among", options, options if data.name == EXAMPLE else [], most=MOST_SPLIT_COLUMNS)
    if len(columns) < 2:
        page.stop(t("budget.choose"))
    highest = controls.choice("aim", ["highest", "lowest"]) == "highest"
    filters, measure = inputs.choose_filters(data), inputs.choose_measure(problem)
    rows, outcome = cached(matching, problem, filters), Outcome.of(problem, measure)
    spent = float(cached(present_means, problem, columns, rows).sum())
    key = f"total.{controls.encode(sorted(columns))}"
    total = fields.number(key, float(f"{spent:.4g}"), t("control.total"), abs(spent), main=True)

    split = in_use.allocate(columns, total, rows, measure, highest)
    usual, changes, found = setting(columns, split.usual), setting(columns, split.best), split.outcome
    scenario, gains = Scenario(changes, filters), found.difference * (1 if highest else -1) > 0
    shares = (
        t("budget.share", amount=words.amount(part), column=name)
        for name, part in zip(columns, split.best, strict=True)
    )
    levels = {"before": outcome.level(found.before), "after": outcome.level(found.after), "outcome": outcome.name()}
    asked = {"total": total, "segment": words.segment(problem, scenario, len(rows))}
    answer = words.joined(
        [
            t("budget.answer", shares=words.joined(shares, ", "), **asked),
            t("budget.gain", change=outcome.change(found.difference), **levels) if gains else t("budget.no_gain"),
            t("budget.edge", columns=split.at_edge, count=len(split.at_edge)) if split.at_edge else "",
            t("budget.linear") if MODELS[in_use.name].is_linear else "",
        ]
    )
    page.reading(answer)
    outside = answers.warn_if_outside(in_use, changes, rows)
    bounds = in_use.interval(changes, rows, measure, split.claimed, usual, found.difference)
    doubt = answers.doubt(in_use, found, bounds, changes, rows, measure, usual)
    st.markdown(doubt.sentences)
    quality, amounts = answers.warn_if_weak(in_use), np.transpose([split.usual, split.best])
    labels = [
        f"{plain(when)}: {words.amount(part)}"
        for pair in amounts
        for when, part in zip(("now", "budget.best"), pair, strict=True)
    ]
    pairs = pairs_figure("split", columns, amounts, labels, plain("control.total"))
    for place, figure in zip(st.columns(2), (pairs, doubt.figure), strict=True):
        with place:
            figure.draw()
    judged = t("budget.judged", change=outcome.change(split.claimed.difference))
    answers.caveats(judged, outside, quality)
    evidence: list[report.Block] = [doubt.sentences, report.Charts([pairs.spec(), doubt.figure.spec()]), judged]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kept_scenarios.keeper(workspace, scenario)
        summary.offer(data, in_use, changes, rows, t("budget.question", columns=columns, **asked), answer, evidence)
