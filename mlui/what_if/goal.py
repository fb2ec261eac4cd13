"""Goal seek: how far one input must move for a wanted outcome."""

from dataclasses import replace

import numpy as np
import streamlit as st

from mlcore.problem import Problem
from mlcore.scenarios.actions import Action
from mlcore.scenarios.changes import WAYS, Shift
from mlcore.scenarios.curves import landing
from mlcore.scenarios.effects import answer
from mlcore.scenarios.goal_seek import Response, response, seek
from mlui.charts.curves import draw_curves
from mlui.frame import controls, page
from mlui.frame.data_choice import Data
from mlui.server.cache import cached
from mlui.text import plain, t
from mlui.what_if import answers, fields, inputs, kept_scenarios, money, report, saved_controls, setups, summary, words
from mlui.what_if.words import Outcome
from mlui.what_if.workspace import Workspace


def show(data: Data, workspace: Workspace) -> None:
    problem = data.problem
    options = inputs.number_columns(data)
    if not options:
        page.stop(t("goal.no_numbers"))
    column = controls.choice("lever", options, names=str)
    way = inputs.choose_way("way", WAYS["number"], t("control.lever"))
    unchanged = inputs.choose_scenario(data, {column: Shift(0)})
    measure = inputs.choose_measure(problem)
    worth = money.choose_if_wanted(data, measure)
    unchanged = replace(unchanged, action=Action(in_range=True))
    question = inputs.question_of(problem, unchanged, worth or measure, in_money=worth is not None)
    outcome = Outcome.in_money(problem, len(question.rows)) if worth else Outcome.of(problem, measure)
    curve = cached(response, question, way)
    goal = choose_goal(problem, outcome, curve)

    value, reached = cached(seek, question, curve, goal)
    scenario = replace(unchanged, changes={column: curve.change(value)})
    effect = cached(answer, replace(question, changes=scenario.changes))
    parts = {
        "changes": words.changes_of(problem, scenario),
        "segment": words.segment(problem, scenario, effect.rows),
        "goal": outcome.level(goal),
        "before": outcome.level(effect.before),
        "after": outcome.level(effect.after),
        "outcome": outcome.name(),
        "column": column,
        "change": outcome.change(effect.difference),
    }
    mean, stopped = landing(question.estimator(), scenario.changes, question.rows)
    missed = "goal.missed" if way == "set" else "goal.missed_moving"
    sentences = [
        t("goal.reached" if reached else missed, **parts),
        words.stopped_words(stopped),
        t("goal.mean", column=column, before=curve.present, after=mean),
        "" if reached or way == "set" else t("goal.try_set"),
    ]
    reading = words.joined(sentences)
    page.reading(reading)
    basis = money.basis_words(problem, worth) if worth else ""
    sure = answers.qualify(outcome, effect, basis)
    draw_way_to_goal(outcome, curve, goal, (mean, effect.after))
    answers.caveats(effect=effect)
    evidence: list[report.Block] = [sure, report.Charts([answers.range_figure(outcome, effect).spec()])]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kept_scenarios.keeper(workspace, scenario)
        summary.offer(data, effect, t("goal.question", **parts), reading, evidence)
        plan = {"column": column, "way": way, "goal": goal * outcome.factor, "in_money": worth is not None}
        present = workspace.with_last_changes(problem, scenario)
        setups.saver(problem, workspace, "goal", plan, label=measure.label, present=present, money=worth)


def choose_goal(problem: Problem, outcome: Outcome, curve: Response) -> float:
    proposed = curve.proposed_goal(higher=outcome.kind != "class") * outcome.factor
    proposed = float(f"{proposed:.4g}" if outcome.rows else f"{proposed:.10g}")
    size = float(np.ptp(curve.outcomes)) * outcome.factor
    key = saved_controls.goal_key(problem.target, outcome.kind == "money")
    typed = fields.number(key, proposed, outcome.name("control.goal"), size, main=True)
    return typed / outcome.factor


def draw_way_to_goal(outcome: Outcome, curve: Response, goal: float, found: tuple[float, float]) -> None:
    factor = outcome.factor
    level = np.full(len(curve.values), goal * factor)
    series = {plain("goal.curve"): curve.outcomes * factor, plain("goal.line"): level}
    marks = {plain("now"): (curve.present, curve.before * factor), plain("goal.mark"): (found[0], found[1] * factor)}
    draw_curves("goal", curve.means, series, (plain("goal.axis", column=curve.column), outcome.title()), marks=marks)
