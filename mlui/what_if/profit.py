"""The price, or other value, that earns most."""

from dataclasses import asdict, replace

import streamlit as st

from mlcore.memo import once
from mlcore.problem import Problem
from mlcore.scenarios import name_hints
from mlcore.scenarios.actions import Action, range_seen
from mlcore.scenarios.changes import WAYS, Shift
from mlcore.scenarios.effects import answer
from mlcore.scenarios.measures import Measure
from mlcore.scenarios.profit import Optimum, optimise, sensible_ways
from mlcore.scenarios.revenue import is_profit
from mlui import text
from mlui.frame import controls, page
from mlui.frame.data_choice import Data
from mlui.server.cache import cached
from mlui.text import plain, t
from mlui.what_if import answers, inputs, kept_scenarios, money, report, segments, setups, summary, words
from mlui.what_if.charts import Figure
from mlui.what_if.response_chart import response_figure
from mlui.what_if.words import Outcome
from mlui.what_if.workspace import Workspace


def show(data: Data, workspace: Workspace) -> None:
    problem = data.problem
    options = inputs.number_columns(data)
    if not options:
        page.stop(t("profit.no_numbers"))
    column = controls.choice("price", options, name_hints.price_of(problem), names=str)
    way_place = controls.slot().container()  # which way earns most depends on the controls below it
    worth = money.choose(data, inputs.usual_measure(problem), main=True)
    unchanged = replace(inputs.choose_scenario(data, {column: Shift(0)}), action=Action(in_range=True))
    by = segments.choose(problem)

    question = inputs.question_of(problem, unchanged, worth, in_money=True)
    optima = [cached(optimise, question, each) for each in cached(sensible_ways, problem, column)]
    richest = max(optima, key=lambda optimum: optimum.gain)
    way = inputs.choose_way("move", WAYS["number"], t("control.price"), richest.way, way_place)
    found = cached(optimise, question, way)
    scenario = replace(unchanged, changes=found.question.changes)
    earned = cached(answer, found.question)
    outcome = Outcome.in_money(problem, earned.rows)
    asked = {"column": column, "segment": words.segment(problem, scenario, earned.rows)}
    low, high = (written(way, end) for end in found.interval)
    where = words.joined([asked["segment"], t("profit.interval", low=low, high=high) if low != high else ""])
    is_beaten = (richest.gain - found.gain) * earned.rows >= 0.5
    sentences = [
        t(f"profit.{way}", best=written(way, found.best), column=column, segment=where),
        words.stopped_words(found.stopped),
        t("goal.mean", column=column, before=found.present, after=found.mean),
        money.gain_words(earned),
        edge_words(found),
        t("profit.no_gain") if earned.difference < 0 else "",
        other_way_words("profit.better", richest, earned.rows) if is_beaten else "",
    ]
    reading = words.joined(sentences)
    page.reading(reading)
    rivals = [] if is_beaten else [each for each in optima if each.way != way]
    other_ways = [other_way_words("profit.other", each, earned.rows) for each in rivals]
    basis = words.joined([basis_words(problem, column, worth), *other_ways])
    st.markdown(basis)
    figure = profit_figure(outcome, found, column, earned.before, earned.after)
    figure.draw()
    owner = once(range_seen, problem, column).owner
    limits = t("profit.range.own", column=column, owner=owner) if owner else t("profit.range", column=column)
    answers.qualify(None, earned)
    parts = segments.show(by, outcome, found.question)
    answers.caveats(limits, effect=earned)
    evidence: list[report.Block] = [basis, report.Charts([figure.spec()], report.WIDE), limits]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kept_scenarios.keeper(workspace, scenario)
        summary.offer(data, earned, t("profit.question", **asked), reading, evidence, parts)
        plan = {"column": column, "way": way, "money": asdict(worth)}
        present = workspace.with_last_changes(problem, scenario)
        in_money = worth if workspace.setup(problem).money else None  # this view does not switch money on elsewhere
        setups.saver(problem, workspace, "profit", plan, present=present, money=in_money, by=by)


def edge_words(found: Optimum) -> str:
    if found.is_at_edge:
        return t("profit.edge")
    return t("profit.near_edge") if found.may_be_beyond else ""


def basis_words(problem: Problem, column: str, worth: Measure) -> str:
    """What was counted, and what a profit would also need."""
    has_costs = worth.unit_cost or worth.cost_column or worth.spending or is_profit(problem.target)
    is_in_target = column == name_hints.price_of(problem) and not name_hints.worth_of(problem)
    sentences = [
        money.basis_words(problem, worth),
        "" if has_costs else t("profit.no_cost"),
        "" if column in worth.columns or is_in_target else t("profit.not_in_money", column=column),
    ]
    return words.joined(sentences)


def other_way_words(key: str, other: Optimum, rows: int) -> str:
    return t(key, way=t(f"way.{other.way}"), best=written(other.way, other.best), gain=words.move(other.gain * rows))


def on_axis(way: str, value: float) -> float:
    """A factor is shown as a percentage change."""
    return round(100 * (value - 1), 10) if way == "scale" else value


def written(way: str, value: float) -> str:
    shown = on_axis(way, value)
    if way == "set":
        return text.number(shown)
    return words.signed(text.number(abs(shown)) + ("%" if way == "scale" else ""), shown)


def profit_figure(outcome: Outcome, found: Optimum, column: str, before: float, after: float) -> Figure:
    way = found.way
    curve = replace(found.curve, values=100 * (found.curve.values - 1) if way == "scale" else found.curve.values)
    mark = (on_axis(way, found.best), after, f"{plain('budget.best')}: {written(way, found.best)}")
    span = (on_axis(way, found.interval[0]), on_axis(way, found.interval[1]))
    titles = (plain(f"profit.axis.{way}", column=column), outcome.title())
    return response_figure("profit", curve, outcome.factor, titles, mark, span, today=before)
