"""The best split of a fixed budget."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from mlcore.problem import Problem
from mlcore.scenarios.budgets import MOST_SPLIT_COLUMNS, Allocation, Budget, Returns, allocate, returns
from mlcore.scenarios.changes import Shift
from mlcore.scenarios.effects import Effect, answer
from mlcore.scenarios.goal_seek import present_means
from mlcore.scenarios.segments import profile
from mlui import text
from mlui.charts.canvas import span
from mlui.frame import controls, page
from mlui.frame.data_choice import Data
from mlui.server.cache import cached
from mlui.text import plain, t
from mlui.what_if import answers, fields, inputs, kept_scenarios, money, report, saved_controls, setups, summary, words
from mlui.what_if.charts import Figure, draw_side_by_side, pairs_figure
from mlui.what_if.response_chart import response_figure
from mlui.what_if.words import Outcome
from mlui.what_if.workspace import Workspace

EXAMPLE = "advertising"
CURVES_ABREAST = 3


def show(data: Data, workspace: Workspace) -> None:
    problem = data.problem
    options = inputs.number_columns(data)
    if len(options) < 2:
        page.stop(t("budget.no_numbers"))
    columns = controls.several("among", options, options if data.name == EXAMPLE else [], most=MOST_SPLIT_COLUMNS)
    if len(columns) < 2:
        page.stop(t("budget.choose"))
    unchanged = inputs.choose_scenario(data, dict.fromkeys(columns, Shift(0)))
    floors, caps = choose_limits(problem, columns)
    measure = inputs.choose_measure(problem)
    chosen = money.choose_if_wanted(data, measure)
    worth = replace(chosen, spending=tuple(dict.fromkeys([*columns, *chosen.spending]))) if chosen else None
    highest = worth is not None or controls.choice("aim", ["highest", "lowest"]) == "highest"
    question = inputs.question_of(problem, unchanged, worth or measure, in_money=worth is not None)
    outcome = Outcome.in_money(problem, len(question.rows)) if worth else Outcome.of(problem, measure)
    spent = float(cached(present_means, problem, columns, question.rows).sum())
    total = fields.number(
        saved_controls.total_key(columns), float(f"{spent:.4g}"), t("control.total"), abs(spent), main=True
    )
    budget = Budget(total, highest, floors, caps)

    split = cached(allocate, question, budget)
    scenario = replace(unchanged, changes=split.changes)
    question = replace(question, changes=split.changes)
    effect = cached(answer, question)
    asked = {"total": total, "segment": words.segment(problem, scenario, effect.rows)}
    reading = answer_words(outcome, split, effect, asked, highest)
    page.reading(reading)
    sure = answers.qualify(outcome, effect, money.basis_words(problem, worth) if worth else "")
    figures = [split_figure(split), answers.range_figure(outcome, effect)]
    draw_side_by_side(figures)
    by_column = show_returns(outcome, split, budget, effect, cached(returns, question))
    answers.caveats(t("budget.same"), effect=effect)
    evidence: list[report.Block] = [sure, report.Charts([figure.spec() for figure in figures]), t("budget.same")]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kept_scenarios.keeper(workspace, scenario)
        summary.offer(data, effect, t("budget.question", columns=columns, **asked), reading, evidence, by_column)
        plan = {"columns": columns, **asdict(budget)}
        present = workspace.with_last_changes(problem, scenario)
        setups.saver(problem, workspace, "budget", plan, label=measure.label, present=present, money=chosen)


def choose_limits(problem: Problem, columns: list[str]) -> tuple[dict[str, float], dict[str, float]]:
    """The floors and the caps that were moved from the ends of the range seen."""
    limits: dict[str, dict[str, float]] = {"floor": {}, "cap": {}}
    with fields.folded(t("budget.limits")):
        for name in columns:
            about = cached(profile, problem, name)
            for key, end in (("floor", about.low), ("cap", about.high)):
                typed = fields.value(f"{key}.{name}", about, end, t(f"control.{key}", column=name))
                if typed != end:
                    limits[key][name] = typed
    return limits["floor"], limits["cap"]


def show_returns(
    outcome: Outcome, split: Allocation, budget: Budget, effect: Effect, found: Mapping[str, Returns]
) -> dict[str, list[report.Block]]:
    """Each column's curve, on one scale, and what one more unit of it would give."""
    st.subheader(t("returns"), anchor=False)
    ends = np.concatenate([[*each.curve.low, *each.curve.high] for each in found.values()])
    y_domain = span(ends * outcome.factor, margin=0.12)
    for_one_row = replace(outcome, rows=1) if outcome.rows else outcome
    figures, lines = [], []
    for name, now, best in zip(split.columns, split.present.tolist(), split.best.tolist(), strict=True):
        curve, mark = found[name].curve, (best, effect.after, text.number(best))
        allowed = (budget.floors.get(name, curve.values[0]), budget.caps.get(name, curve.values[-1]))
        shaded = allowed if name in {**budget.floors, **budget.caps} else None
        figures.append(
            response_figure("response", curve, outcome.factor, (name, outcome.title()), mark, shaded, None, y_domain)
        )
        cells = {
            "now": text.number(now),
            "budget.best": text.number(best),
            "returns.marginal": for_one_row.change(found[name].marginal),
            "range.title": words.span(found[name].interval, for_one_row.change),
        }
        lines.append({" ": text.label(name)} | {plain(key): str(cell) for key, cell in cells.items()})
    table = pd.DataFrame(lines)
    page.table(table)
    how = t("returns.how.money") if outcome.rows else t("returns.how", outcome=outcome.name())
    st.markdown(how)
    rows = [figures[start : start + CURVES_ABREAST] for start in range(0, len(figures), CURVES_ABREAST)]
    for row in rows:
        draw_side_by_side(row, len(rows[0]))
    return {t("returns"): [table, how, *(report.Charts([figure.spec() for figure in row]) for row in rows)]}


def answer_words(outcome: Outcome, split: Allocation, effect: Effect, asked: Mapping[str, Any], highest: bool) -> str:
    parts = zip(split.columns, split.best.tolist(), strict=True)
    shares = words.joined((t("budget.share", amount=part, column=name) for name, part in parts), ", ")
    levels = {"before": outcome.level(effect.before), "after": outcome.level(effect.after), "outcome": outcome.name()}
    is_worse = effect.difference < 0 if highest else effect.difference > 0
    sentences = [
        t("budget.answer", shares=shares, **asked),
        t("budget.gain", change=outcome.change(effect.difference), spent=float(split.present.sum()), **levels),
        t("budget.no_gain") if is_worse else "",
        t("budget.edge", columns=split.at_edge) if split.at_edge else "",
        t("budget.floor", columns=split.at_floor) if split.at_floor else "",
        t("budget.cap", columns=split.at_cap) if split.at_cap else "",
    ]
    return words.joined(sentences)


def split_figure(split: Allocation) -> Figure:
    amounts = np.transpose([split.present, split.best])
    labels = []
    for now, best in amounts.tolist():
        labels += [f"{plain('now')}: {text.number(now)}", f"{plain('budget.best')}: {text.number(best)}"]
    return pairs_figure("split", split.columns, amounts, labels, plain("control.total"))
