"""A segment before and after some changes."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd
import streamlit as st

from mlcore.scenarios.effects import Effect, Means, answer
from mlui.frame import page
from mlui.frame.data_choice import Data
from mlui.server.cache import cached
from mlui.text import plain, t
from mlui.what_if import answers, inputs, kept_scenarios, money, report, segments, setups, summary, words
from mlui.what_if.charts import Figure, draw_side_by_side, pairs_figure
from mlui.what_if.words import Outcome
from mlui.what_if.workspace import Workspace


def show(data: Data, workspace: Workspace) -> None:
    problem = data.problem
    scenario = inputs.choose_scenario(data, inputs.choose_changes(data))
    measure = inputs.choose_measure(problem)
    by = segments.choose(problem)
    worth = money.choose_if_wanted(data, measure, data.name == money.EXAMPLE)
    scenario = replace(scenario, action=money.choose_action())
    if not scenario.changes:
        page.stop(t("no_change"))
    outcome = Outcome.of(problem, measure)
    question = inputs.question_of(problem, scenario, measure)
    in_money = inputs.question_of(problem, scenario, worth, in_money=True) if worth else None
    effect = cached(answer, question)
    earned = cached(answer, in_money) if in_money else None
    asked = {"changes": words.changes_of(problem, scenario), "segment": words.segment(problem, scenario, effect.rows)}
    reading = words.joined([answer_words(outcome, effect, asked), money.gain_words(earned) if earned else ""])
    page.reading(reading)

    is_gain_unsure = earned is not None and earned.interval[0] < 0 < earned.interval[1]
    terms = [
        money.basis_words(problem, worth) if worth else "",
        words.action_words((in_money or question).action),
    ]
    sure = answers.qualify(outcome, effect, t("range.money.zero") if is_gain_unsure else "", *terms)
    if segments.has_few_classes(problem):
        evidence = segments.show_classes(outcome, question)
    else:
        evidence = show_figures(outcome, effect, earned)
    sections = segments.show(by, outcome, question, in_money)
    answers.caveats(effect=effect)

    actions = st.container(horizontal=True, vertical_alignment="bottom")
    with actions:
        kept_scenarios.keeper(workspace, scenario)
    sections[t("named")] = kept_scenarios.side_by_side(problem, workspace, measure, worth)
    with actions:
        summary.offer(data, effect, t("report.question", **asked), reading, [sure, *evidence], sections)
        setups.saver(problem, workspace, "scenario", None, label=measure.label, present=scenario, money=worth, by=by)


def show_figures(outcome: Outcome, effect: Effect, earned: Means | None) -> list[report.Block]:
    figures = [before_and_after(outcome, effect), answers.range_figure(outcome, effect)]
    draw_side_by_side(figures)
    table = figures_table(outcome, effect, earned)
    page.table(table)
    return [report.Charts([figure.spec() for figure in figures]), table]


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


def figures_table(outcome: Outcome, found: Means, earned: Means | None) -> pd.DataFrame:
    span = words.span(found.interval, outcome.change)
    mean = [outcome.level(found.before), outcome.level(found.after), outcome.change(found.difference), span]
    lines = [[outcome.title("line.mean"), *map(str, mean)], total_line(outcome.title("line.total"), found)]
    if earned:
        lines.append(total_line(plain("line.money"), earned))
    return pd.DataFrame(lines, columns=[" ", *map(plain, ("before", "after", "difference", "range.title"))])


def total_line(title: str, found: Means) -> list[str]:
    levels = [words.amount(found.total_before), words.amount(found.total_after), words.move(found.total_difference)]
    return [title, *map(str, levels), words.span([end * found.rows for end in found.interval], words.move)]
