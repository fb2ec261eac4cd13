"""The best split of a fixed budget."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from mlcore.scenarios.budgets import MOST_SPLIT_COLUMNS, Allocation, allocate
from mlcore.scenarios.changes import Shift
from mlcore.scenarios.effects import Effect, answer
from mlcore.scenarios.goal_seek import present_means
from mlui import text
from mlui.frame import controls, page
from mlui.frame.data_choice import Data
from mlui.server.cache import cached
from mlui.text import plain, t
from mlui.what_if import answers, fields, inputs, kept_scenarios, report, summary, words
from mlui.what_if.charts import Figure, pairs_figure
from mlui.what_if.words import Outcome
from mlui.what_if.workspace import Workspace

EXAMPLE = "advertising"


def show(data: Data, workspace: Workspace) -> None:
    problem = data.problem
    options = inputs.number_columns(data)
    if len(options) < 2:
        page.stop(t("budget.no_numbers"))
    columns = controls.several("among", options, options if data.name == EXAMPLE else [], most=MOST_SPLIT_COLUMNS)
    if len(columns) < 2:
        page.stop(t("budget.choose"))
    highest = controls.choice("aim", ["highest", "lowest"]) == "highest"
    unchanged = inputs.choose_scenario(data, dict.fromkeys(columns, Shift(0)))
    measure = inputs.choose_measure(problem)
    outcome = Outcome.of(problem, measure)
    question = inputs.question_of(problem, unchanged, measure)
    spent = float(cached(present_means, problem, columns, question.rows).sum())
    key = f"total.{controls.encode(sorted(columns))}"
    total = fields.number(key, float(f"{spent:.4g}"), t("control.total"), abs(spent), main=True)

    split = cached(allocate, question, total, highest)
    scenario = replace(unchanged, changes=split.changes)
    effect = cached(answer, replace(question, changes=split.changes))
    asked = {"total": total, "segment": words.segment(problem, scenario, effect.rows)}
    reading = answer_words(outcome, split, effect, asked, highest)
    page.reading(reading)
    sure = answers.qualify(outcome, effect)
    figures = [split_figure(split), answers.range_figure(outcome, effect)]
    for place, figure in zip(st.columns(2), figures, strict=True):
        with place:
            figure.draw()
    answers.caveats(t("budget.same"), effect=effect)
    evidence: list[report.Block] = [sure, report.Charts([figure.spec() for figure in figures]), t("budget.same")]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kept_scenarios.keeper(workspace, scenario)
        summary.offer(data, effect, t("budget.question", columns=columns, **asked), reading, evidence)


def answer_words(outcome: Outcome, split: Allocation, effect: Effect, asked: Mapping[str, Any], highest: bool) -> str:
    parts = zip(split.columns, split.best.tolist(), strict=True)
    shares = words.joined((t("budget.share", amount=part, column=name) for name, part in parts), ", ")
    levels = {"before": outcome.level(effect.before), "after": outcome.level(effect.after), "outcome": outcome.name()}
    is_worse = effect.difference < 0 if highest else effect.difference > 0
    sentences = [
        t("budget.answer", shares=shares, **asked),
        t("budget.gain", change=outcome.change(effect.difference), spent=float(split.present.sum()), **levels),
        t("budget.no_gain") if is_worse else "",
        t("budget.edge", columns=split.at_edge, count=len(split.at_edge)) if split.at_edge else "",
    ]
    return words.joined(sentences)


def split_figure(split: Allocation) -> Figure:
    amounts = np.transpose([split.present, split.best])
    labels = []
    for now, best in amounts.tolist():
        labels += [f"{plain('now')}: {text.number(now)}", f"{plain('budget.best')}: {text.number(best)}"]
    return pairs_figure("split", split.columns, amounts, labels, plain("control.total"))
