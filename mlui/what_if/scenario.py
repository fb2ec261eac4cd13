"""A segment before and after some changes."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from mlcore.scenarios.effects import Means, answer
from mlcore.scenarios.measures import Measure
from mlcore.scenarios.saved import Saved
from mlui import text
from mlui.frame import page
from mlui.frame.data_choice import Data
from mlui.server.cache import cached
from mlui.text import plain, t
from mlui.what_if import answers, inputs, kept_scenarios, report, setups, summary, words
from mlui.what_if.charts import Figure, pairs_figure
from mlui.what_if.model import model_to_save
from mlui.what_if.words import Outcome
from mlui.what_if.workspace import Workspace


def show(data: Data, workspace: Workspace) -> None:
    problem = data.problem
    scenario = inputs.choose_scenario(data, inputs.choose_changes(data))
    measure = inputs.choose_measure(problem)
    money = inputs.choose_money(data, measure)
    if not scenario.changes:
        page.stop(t("no_change"))
    outcome = Outcome.of(problem, measure)
    effect = cached(answer, inputs.question_of(problem, scenario, measure))
    earned = cached(answer, inputs.question_of(problem, scenario, money)) if money else None
    asked = {"changes": words.changes_of(problem, scenario), "segment": words.segment(problem, scenario, effect.rows)}
    reading = words.joined([answer_words(outcome, effect, asked), money_words(problem.target, money, earned)])
    page.reading(reading)

    is_gain_unsure = earned is not None and earned.interval[0] < 0 < earned.interval[1]
    sure = answers.qualify(outcome, effect, t("range.money.zero") if is_gain_unsure else "")
    figures = [before_and_after(outcome, effect), answers.range_figure(outcome, effect)]
    for place, figure in zip(st.columns(2), figures, strict=True):
        with place:
            figure.draw()
    table = figures_table(outcome, effect, earned)
    page.table(table)
    answers.caveats(effect=effect)

    actions = st.container(horizontal=True, vertical_alignment="bottom")
    with actions:
        kept_scenarios.keeper(workspace, scenario)
    compared = kept_scenarios.side_by_side(problem, workspace, measure, money)
    evidence: list[report.Block] = [sure, report.Charts([figure.spec() for figure in figures]), table]
    model = model_to_save(problem)
    name, settings = (model.name, model.settings) if model else (None, {})
    saved = Saved.of(problem, name, settings, scenario, workspace.scenarios, measure.label, money)
    with actions:
        summary.offer(data, effect, t("report.question", **asked), reading, evidence, compared)
        setups.saver(saved)


def before_and_after(outcome: Outcome, found: Means) -> Figure:
    levels = {"before": found.before, "after": found.after}
    labels = [f"{plain(when)}: {outcome.level(level)}" for when, level in levels.items()]
    heights = [level * outcome.factor for level in levels.values()]
    return pairs_figure("before_after", [""], [heights], labels, outcome.title())


def answer_words(outcome: Outcome, found: Means, question: Mapping[str, str]) -> str:
    values = {"before": outcome.level(found.before), "after": outcome.level(found.after), "outcome": outcome.name()}
    if words.is_unmoved(found):
        return t("answer.same", **question, **values)
    size = float(f"{abs(found.total_difference):.3g}")
    total = words.amount(round(size) if outcome.label is not None and size > 2 else size)
    direction = "up" if found.difference > 0 else "down"
    return words.joined(
        [
            t(f"answer.{direction}", **question, **values, change=outcome.change(found.difference)),
            t(f"total.{outcome.kind}.{direction}", total=total),
        ]
    )


def money_words(target: str, money: Measure | None, earned: Means | None) -> str:
    if money is None or earned is None:
        return ""
    factors = [text.number(money.amount) if money.amount != 1 or not money.column else ""]
    worth = words.joined([*factors, text.in_markdown(money.column) if money.column else ""], " × ")
    totals = {"before": words.amount(earned.total_before), "after": words.amount(earned.total_after)}
    basis = t("money.number" if money.label is None else "money.class", worth=worth, target=target, label=money.label)
    return t("money", basis=basis, change=words.move(earned.total_difference), **totals)


def figures_table(outcome: Outcome, found: Means, earned: Means | None) -> pd.DataFrame:
    span = words.span(found.interval, outcome.change)
    mean = [outcome.level(found.before), outcome.level(found.after), outcome.change(found.difference), span]
    lines = [[outcome.title("line.mean"), *map(str, mean)], total_line(outcome.title("line.total"), found)]
    if earned:
        lines.append(total_line(plain("line.money"), earned))
    return pd.DataFrame(lines, columns=[" ", *map(plain, ("before", "after", "difference", "range.title"))])


def total_line(title: str, found: Means) -> list[str]:
    levels = [words.amount(found.total_before), words.amount(found.total_after), words.move(found.total_difference)]
    return [title, *map(str, levels), words.span(found.interval, lambda end: words.move(end * found.rows))]
