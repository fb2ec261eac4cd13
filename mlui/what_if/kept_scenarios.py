"""Scenarios kept under a name, side by side."""

from itertools import count

import numpy as np
import pandas as pd
import streamlit as st

from mlcore import InputError
from mlcore.problem import Problem
from mlcore.scenarios.changes import check_fits
from mlcore.scenarios.effects import answer
from mlcore.scenarios.measures import Measure
from mlcore.scenarios.saved_format import MOST_SCENARIOS
from mlcore.scenarios.segments import Scenario, matching
from mlui.frame import link, page
from mlui.server.cache import cached
from mlui.text import bullets, plain, say, t
from mlui.what_if import inputs, words
from mlui.what_if.charts import difference_figure
from mlui.what_if.report import Block
from mlui.what_if.words import Outcome
from mlui.what_if.workspace import Workspace

LONGEST_NAME = 40


def keeper(workspace: Workspace, scenario: Scenario) -> None:
    """A name and a button. A name that is taken gets a number, so that nothing is overwritten."""

    def keep() -> None:
        typed = " ".join(st.session_state["scenario_name"].split())
        numbered = (f"{typed or plain('named.default')} {number}" for number in count(2 if typed else 1))
        name = (
            typed
            if typed and typed not in workspace.scenarios
            else next(n for n in numbered if n not in workspace.scenarios)
        )
        workspace.scenarios[name], workspace.has_just_kept = scenario, True
        st.session_state["scenario_name"] = ""
        link.settings().touched = True

    full = len(workspace.scenarios) >= MOST_SCENARIOS
    with st.container(horizontal=True, vertical_alignment="bottom", width="content", gap="xsmall"):
        st.text_input(t("named.name"), max_chars=LONGEST_NAME, key="scenario_name", width=200)
        hint = t("named.full", most=MOST_SCENARIOS) if full else None
        st.button(t("named.keep"), icon=":material/bookmark_add:", key="keep", on_click=keep, disabled=full, help=hint)


def side_by_side(problem: Problem, workspace: Workspace, measure: Measure, money: Measure | None) -> list[Block]:
    """Draws them all, and gives their part of the report."""
    if not workspace.scenarios:
        return []
    st.subheader(t("named"), anchor=False)
    outcome = Outcome.of(problem, measure)
    lines, totals, stories = [], {}, []
    for name, scenario in workspace.scenarios.items():
        try:
            effect = cached(answer, inputs.question_of(problem, scenario, measure))
            earned = cached(answer, inputs.question_of(problem, scenario, money, in_money=True)) if money else None
        except InputError as error:
            st.warning(t("named.unfit", name=name, cause=say(error.note)))
            continue
        drawn = earned or effect
        totals[name] = np.array([drawn.difference, *drawn.interval]) * drawn.rows
        what = words.joined([words.changes_of(problem, scenario), words.segment(problem, scenario, effect.rows)], ", ")
        story = words.joined([what, words.action_words(scenario.action)], ". ")
        stories.append(t("named.story", name=name, story=story))
        line = {
            "named.name": name,
            "difference": outcome.change(effect.difference),
            "range.title": words.span(effect.interval, outcome.change),
            "named.total": words.move(effect.total_difference),
        }
        if earned:
            line["line.money"] = words.move(earned.total_difference)
            line["segments.money_range"] = words.span(totals[name][1:].tolist(), words.move)
        line["named.outside"] = words.percent(effect.outside_share)
        lines.append({plain(key): str(cell) for key, cell in line.items()})
    if lines:
        title = plain("axis.change.money") if money else outcome.title("line.total")
        difference_figure(list(totals), np.array(list(totals.values())), title, "named").draw()
        page.table(pd.DataFrame(lines))
        st.markdown(bullets(stories))
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        st.selectbox(t("named.pick"), list(workspace.scenarios), key="named_pick", width=260)
        if st.button(t("named.open"), icon=":material/edit:", key="open"):
            reopen(problem, workspace)  # as a callback's argument, the table would stay in the session once removed
            st.rerun()
        st.button(t("named.remove"), icon=":material/delete:", key="drop", on_click=remove, args=(workspace,))
    return [pd.DataFrame(lines), *stories] if lines else []


def remove(workspace: Workspace) -> None:
    workspace.scenarios.pop(st.session_state["named_pick"], None)


def reopen(problem: Problem, workspace: Workspace) -> None:
    name = st.session_state["named_pick"]
    if (scenario := workspace.scenarios.get(name)) is None:
        return
    try:
        check_fits(problem, scenario.changes)
        matching(problem, scenario.filters)
        inputs.move_controls(inputs.scenario_texts(problem, scenario))
    except InputError as error:
        workspace.message = t("named.unfit", name=name, cause=say(error.note))
