"""Goal seek: how far one input must move for a wanted outcome."""

import numpy as np
import streamlit as st

from mlcore.scenarios.changes import WAYS
from mlcore.scenarios.effects import quick_means
from mlcore.scenarios.goal_seek import response, seek
from mlcore.scenarios.segments import Scenario, matching
from mlui.charts.curves import draw_curves
from mlui.frame import controls, page
from mlui.frame.data_choice import Data
from mlui.server.cache import cached
from mlui.text import plain, t
from mlui.what_if import answers, fields, inputs, kept_scenarios, report, summary, words
from mlui.what_if.model import ModelInUse
from mlui.what_if.words import Outcome
from mlui.what_if.workspace import Workspace


def show(data: Data, in_use: ModelInUse, workspace: Workspace) -> None:
    problem, options = data.problem, inputs.number_columns(data)
    if not options:
        page.stop(t("goal.no_numbers"))
    column = controls.choice("lever", options, names=str)
    way = inputs.choose_way("way", WAYS["number"], t("control.lever"))
    filters, measure = inputs.choose_filters(data), inputs.choose_measure(problem)
    rows, outcome = cached(matching, problem, filters), Outcome.of(problem, measure)
    curve, now = in_use.ask(response, column, way, rows, measure), in_use.ask(quick_means, {}, rows, measure).before
    factor, label = outcome.factor, outcome.name("control.goal")
    proposed = float(f"{curve.proposed_goal(now, higher=not problem.classes) * factor:.10g}")
    size = float(np.ptp(curve.outcomes)) * factor
    goal = fields.number(f"goal.{problem.target}", proposed, label, size, main=True) / factor

    value, reached = in_use.ask(seek, curve, goal, rows, measure)
    scenario = Scenario({column: curve.change(value)}, filters)
    found = in_use.ask(quick_means, scenario.changes, rows, measure)
    values = {"changes": words.changes_of(problem, scenario), "segment": words.segment(problem, scenario, len(rows))}
    levels = {key: outcome.level(level) for key, level in {"goal": goal, "before": now, "after": found.after}.items()}
    parts = {"outcome": outcome.name(), "column": column, "change": outcome.change(found.difference)}
    answer = words.joined(
        [
            t("goal.reached" if reached else "goal.missed", **parts, **values, **levels),
            t("goal.mean", column=column, before=curve.present, after=value),
        ]
    )
    page.reading(answer)
    outside = answers.warn_if_outside(in_use, scenario.changes, rows)
    bounds = in_use.interval(scenario.changes, rows, measure, found)
    doubt = answers.doubt(in_use, found, bounds, scenario.changes, rows, measure)
    st.markdown(doubt.sentences)
    quality = answers.warn_if_weak(in_use)
    draw_curves(
        "goal",
        curve.values,
        {plain("goal.curve"): curve.outcomes * factor, plain("goal.line"): np.full(len(curve.values), goal * factor)},
        (plain("goal.axis", column=column), outcome.title()),
        marks={plain("now"): (curve.present, now * factor), plain("goal.mark"): (value, found.after * factor)},
    )
    answers.caveats(outside, quality)
    question = t("goal.question", **parts, **values, **levels)
    evidence: list[report.Block] = [doubt.sentences, report.Charts([doubt.figure.spec()])]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kept_scenarios.keeper(workspace, scenario)
        summary.offer(data, in_use, scenario.changes, rows, question, answer, evidence)
