"""What drives the target: each column's effect, and a click that turns one into a scenario."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
import streamlit as st

from mlcore.problem import Problem
from mlcore.scenarios import name_hints
from mlcore.scenarios.changes import Scale, SetTo, Shift
from mlcore.scenarios.drivers import Driver, find_drivers, largest_first
from mlcore.scenarios.segments import OneOf
from mlui import text
from mlui.frame import controls, page
from mlui.frame.data_choice import Data
from mlui.server.cache import cached
from mlui.text import bullets, plain, say, t
from mlui.what_if import answers, inputs, report, setups, summary, words
from mlui.what_if.charts import difference_figure
from mlui.what_if.words import Outcome
from mlui.what_if.workspace import Workspace

MOST_DRAWN, MOST_ASKED = 10, 12
SKIPPED = "what_if.driver.skipped"


def show(data: Data, workspace: Workspace) -> None:
    problem = data.problem
    measure = inputs.choose_measure(problem)
    outcome = Outcome.of(problem, measure)
    found = cached(find_drivers, problem, measure)
    skipped = [driver.column for driver in found if driver.note and driver.note.id == SKIPPED]
    also = controls.several("also", skipped, [], most=MOST_ASKED) if skipped else []
    asked = [driver for name in also for driver in cached(find_drivers, problem, measure, [name])]
    found = largest_first([*(driver for driver in found if driver.column not in also), *asked])
    answered = [driver for driver in found if driver.found]
    untold = untold_words(found)
    if not answered:
        st.markdown(bullets(untold))
        page.stop(t("drivers.nothing"))

    clear = [driver for driver in answered if driver.is_clear]
    lever = next((driver for driver in clear if name_hints.is_lever(driver.column)), None)
    reading = headline(problem, outcome, clear, lever)
    page.reading(reading)
    with st.container(horizontal=True):
        first = lever or (clear or answered)[0]
        label = t("drivers.try.first", change=text.literal(short(first)))
        st.button(label, icon=":material/tune:", key="try", on_click=as_scenario, args=(problem, first))
        if name_hints.worth_of(problem) or name_hints.price_in_target(problem):
            st.button(
                t("drivers.to_profit"),
                icon=":material/sell:",
                key="to_profit",
                on_click=inputs.open_view,
                args=("profit",),
            )
    drawn = answered[:MOST_DRAWN]
    values = np.array([[each.found.difference, *each.found.interval] for each in drawn if each.found]) * outcome.factor
    figure = difference_figure([short(driver) for driver in drawn], values, outcome.title("axis.change"), "drivers")
    figure.draw()
    table = pd.DataFrame([line(problem, outcome, driver) for driver in answered])
    draw_table(problem, table, answered)
    cut = t("drivers.cut", shown=len(drawn)) if len(answered) > len(drawn) else ""
    answers.caveats(t("drivers.steps"), cut, *untold)

    evidence: list[report.Block] = [
        report.Charts([figure.spec()], report.WIDE),
        table[:MOST_DRAWN],
        t("drivers.steps"),
        *untold,
    ]
    with st.container(horizontal=True):
        summary.offer(data, None, t("drivers.question", outcome=outcome.name()), reading, evidence)
        setups.saver(problem, workspace, "drivers", {"also": also}, label=measure.label)


def headline(problem: Problem, outcome: Outcome, clear: Sequence[Driver], lever: Driver | None) -> str:
    def sentence(key: str, driver: Driver) -> str:
        assert driver.scenario
        assert driver.found
        low, high = words.ends(driver.found.interval, outcome.change)
        change, changes = outcome.change(driver.found.difference), words.changes_of(problem, driver.scenario)
        segment = words.segment(problem, driver.scenario, driver.found.rows)
        effect = t(
            "drivers.effect",
            changes=changes,
            segment=segment,
            outcome=outcome.name(),
            change=change,
            low=low,
            high=high,
        )
        return words.joined([t(key, column=driver.column), effect])

    if not clear:
        return t("drivers.none", outcome=outcome.name())
    if lever is None or lever is clear[0]:
        return sentence("drivers.largest", clear[0])
    return words.joined([t("drivers.largest", column=clear[0].column), sentence("drivers.lever", lever)])


def short(driver: Driver) -> str:
    """Such as "price +10%", or "plan: monthly → annual"."""
    assert driver.scenario
    change, rule = driver.scenario.changes[driver.column], driver.scenario.filters.get(driver.column)
    name = text.label(driver.column)
    if isinstance(change, Scale):
        return f"{name} +{text.number(round(100 * (change.value - 1)))}%"
    if isinstance(change, Shift):
        return f"{name} +{text.number(change.value)}"
    assert rule
    if isinstance(rule, OneOf):
        return f"{name}: {text.label(rule.levels[0])} → {text.label(change.value)}"
    return f"{name}: {text.number(rule.high)} → {text.number(change.value)}"


def rate(problem: Problem, outcome: Outcome, driver: Driver) -> str:
    """The effect of 1% more, or of one unit more, on average over the step."""
    change, found = driver.change, driver.found
    if change is None or found is None or isinstance(change, SetTo):
        return ""
    if isinstance(change, Shift):
        unit = 10.0 ** min(0, math.floor(math.log10(change.value)))
        return f"+{text.number(unit)} → {outcome.change(found.difference / change.value * unit)}"
    elasticity = driver.elasticity(problem)
    if math.isnan(elasticity):
        return f"+1% → {outcome.change(found.difference / (100 * (change.value - 1)))}"
    return f"+1% → {words.move(float(f'{elasticity:.2g}'))}%"


def line(problem: Problem, outcome: Outcome, driver: Driver) -> dict[str, str]:
    assert driver.found
    cells = {
        "named.what": short(driver),
        "difference": outcome.change(driver.found.difference),
        "range.title": words.span(driver.found.interval, outcome.change),
        "drivers.rate": rate(problem, outcome, driver) if driver.is_clear else plain("drivers.unclear"),
        "rows": text.number(driver.found.rows),
    }
    return {plain(key): str(cell) for key, cell in cells.items()}


def draw_table(problem: Problem, table: pd.DataFrame, answered: Sequence[Driver]) -> None:
    def clicked() -> None:
        as_scenario(problem, answered[st.session_state["driver"].row])

    buttons = pd.DataFrame({" ": [plain("drivers.try")] * len(table)})
    column = st.column_config.ButtonColumn(width=64, pinned=True, on_click=clicked, key="driver")
    st.dataframe(buttons.join(table), hide_index=True, column_config={" ": column})


def as_scenario(problem: Problem, driver: Driver) -> None:
    assert driver.scenario
    inputs.move_controls(inputs.scenario_texts(problem, driver.scenario))
    inputs.open_view("scenario")


def untold_words(found: Sequence[Driver]) -> list[str]:
    """Why some columns have no answer: one sentence for each cause."""
    by_cause: dict[str, list[str]] = {}
    for driver in found:
        if driver.note:
            by_cause.setdefault(driver.note.id, []).append(driver.column)
    shared = {SKIPPED: "drivers.skipped", "what_if.driver.structure": "drivers.structure"}
    own = [driver for driver in found if driver.note and driver.note.id not in shared]
    sentences: list[str] = [t("drivers.untold", column=each.column, cause=say(each.note)) for each in own if each.note]
    return sentences + [t(key, columns=by_cause[cause]) for cause, key in shared.items() if cause in by_cause]
