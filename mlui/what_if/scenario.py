"""A segment before and after some changes."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from mlcore.scenarios.effects import Means, quick_means
from mlcore.scenarios.measures import Measure
from mlcore.scenarios.saved import Saved
from mlcore.scenarios.segments import Scenario, matching
from mlui import text
from mlui.frame import page
from mlui.frame.data_choice import Data
from mlui.server.cache import cached
from mlui.text import plain, t
from mlui.what_if import answers, inputs, kept_scenarios, report, setups, summary, words
from mlui.what_if.charts import pairs_figure
from mlui.what_if.model import ModelInUse
from mlui.what_if.words import Outcome
from mlui.what_if.workspace import Workspace

Bounds = tuple[float, float] | None


def show(data: Data, in_use: ModelInUse, workspace: Workspace) -> None:
    problem, changes = data.problem, inputs.choose_changes(data)
    scenario, measure = Scenario(changes, inputs.choose_filters(data)), inputs.choose_measure(problem)
    money = inputs.choose_money(data, measure)
    if not changes:
        page.stop(t("no_change"))
    rows, outcome = cached(matching, problem, scenario.filters), Outcome.of(problem, measure)
    found = in_use.ask(quick_means, changes, rows, measure)
    earned = in_use.ask(quick_means, changes, rows, money) if money else None
    question = {"changes": words.changes_of(problem, scenario), "segment": words.segment(problem, scenario, len(rows))}
    answer = words.joined([answer_words(outcome, found, question), money_words(problem.target, money, earned)])
    page.reading(answer)
    outside = answers.warn_if_outside(in_use, changes, rows)

    bounds = in_use.interval(changes, rows, measure, found)
    doubt = answers.doubt(in_use, found, bounds, changes, rows, measure)
    table, sure = lines(outcome, found, bounds), doubt.sentences
    if money and earned:
        bounds = in_use.interval(changes, rows, money, earned)
        table.append(total_line(plain("line.money"), earned, bounds))
        sure = words.joined([sure, t("range.money.zero") if bounds and bounds[0] < 0 < bounds[1] else ""])
    st.markdown(sure)
    quality, levels = answers.warn_if_weak(in_use), [found.before, found.after]
    labels = [f"{plain(when)}: {outcome.level(level)}" for when, level in zip(("before", "after"), levels, strict=True)]
    pair = pairs_figure("before_after", [""], [[level * outcome.factor for level in levels]], labels, outcome.title())
    for place, figure in zip(st.columns(2), (pair, doubt.figure), strict=True):
        with place:
            figure.draw()
    frame = pd.DataFrame(table, columns=[" ", *map(plain, ("before", "after", "difference", "range.title"))])
    page.table(frame)
    answers.caveats(outside, quality)

    actions = st.container(horizontal=True, vertical_alignment="bottom")
    with actions:
        kept_scenarios.keeper(workspace, scenario)
    compared = kept_scenarios.side_by_side(in_use, workspace, measure, money)
    evidence: list[report.Block] = [sure, report.Charts([pair.spec(), doubt.figure.spec()]), frame]
    saved = Saved.of(problem, in_use.name, in_use.settings, scenario, workspace.scenarios, measure.label, money)
    with actions:
        summary.offer(data, in_use, changes, rows, t("report.question", **question), answer, evidence, compared)
        setups.saver(saved)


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
    worth = words.joined([*factors, text.literal(money.column) if money.column else ""], " × ")
    totals = {"before": words.amount(earned.total_before), "after": words.amount(earned.total_after)}
    basis = t("money.number" if money.label is None else "money.class", worth=worth, target=target, label=money.label)
    return t("money", basis=basis, change=words.move(earned.total_difference), **totals)


def lines(outcome: Outcome, found: Means, bounds: Bounds) -> list[list[str]]:
    span = words.span(bounds, outcome.change)
    mean = [outcome.level(found.before), outcome.level(found.after), outcome.change(found.difference), span]
    return [[outcome.title("line.mean"), *map(str, mean)], total_line(outcome.title("line.total"), found, bounds)]


def total_line(title: str, found: Means, bounds: Bounds) -> list[str]:
    levels = [words.amount(found.total_before), words.amount(found.total_after), words.move(found.total_difference)]
    return [title, *map(str, levels), words.span(bounds, lambda end: words.move(end * found.rows))]
