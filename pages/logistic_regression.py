"""Logistic regression: the S-curve by hand, log loss, odds, categories and the boundary."""

from functools import partial

import numpy as np
import streamlit as st

import mlcore
import mlui.frame.shell  # noqa: F401  # first, or visits that wake the server together would import in clashing orders
from mlcore.parameters import evenly
from mlcore.problem import Problem
from mlcore.setup import Setup
from mlcore.teaching import costs, inference, solvers
from mlui.charts.canvas import Canvas
from mlui.charts.hiding import shows
from mlui.charts.live import live
from mlui.frame import challenge, controls, page
from mlui.frame.data_choice import Data, choose_columns, choose_data, has_two_numbers
from mlui.frame.scripts import Script
from mlui.lessons.logistic_regression import numbers
from mlui.lessons.logistic_regression.charts import (
    draw_boundary,
    draw_levels,
    draw_losses,
    draw_ratios,
    draw_row,
    draw_scale,
)
from mlui.lessons.shared import regression
from mlui.server.cache import cached, heavy
from mlui.text import Event, quantity, t


def two_classes(most_rows: int, rows: int = 200) -> Data:
    return choose_data("late_payments", ["classification"], two_classes=True, rows=rows, most_rows=most_rows)


def estimated(problem: Problem) -> inference.Estimates:
    """The fit. Where the classes are separated there is none, and the error says so."""
    try:
        return heavy(inference.estimate, problem)
    except mlcore.InputError as error:
        challenge.check("separate", error.id == "separated", by=["noise"], free=["at"])
        raise


def overall(problem: Problem, *shown: object) -> None:
    """Offer the code of the fit, and show the number that it reproduces."""
    page.code(Setup(problem, "linear", {}, metrics=["log_loss"]), *shown)
    if shows("notes"):
        st.caption(t("reading.overall", loss=cached(numbers.training_loss, problem), rows=len(problem)))


def by_hand() -> None:
    problem = choose_columns(two_classes(regression.DRAWN_ROWS, rows=80), 1)
    flat, present, best = regression.fit_by_hand(problem)
    page.reading(
        t("reading.flat", loss=flat.loss),
        t("reading.turned", loss=present.loss) if present not in (flat, best) else "",
        t("reading.best", loss=best.loss, a=best.intercept, b=best.slope, column=problem.predictors[0]),
    )
    page.code(Setup(problem, "linear", {}, metrics=["log_loss"]), costs.log_loss, solvers.maximum_likelihood)


def each_row() -> None:
    problem = choose_columns(two_classes(regression.DRAWN_ROWS), 1)
    rank = controls.slider("rank", range(1, len(problem) + 1), len(problem), main=True)
    losses = cached(numbers.row_losses, problem)
    canvas = Canvas.of(problem)
    outputs = cached(numbers.painted, problem)
    left, right = st.columns([3, 2])

    @live()
    def show(rank: int) -> None:
        row = losses.iloc[rank - 1 : rank]
        with left:
            draw_row(canvas, outputs, row)
        with right:
            draw_losses(losses, row)

    row = losses.iloc[rank - 1]
    label = problem.classes[problem.positive_index if row["y"] else 1 - problem.positive_index]
    column = problem.predictors[0]
    names = {"column": column, "x": quantity(column, row["x"]), "event": Event(problem.target, label)}
    page.reading(t("reading.row", **names, **row[["given", "loss", "share"]]))
    overall(problem, costs.log_loss)


def scales() -> None:
    problem = choose_columns(two_classes(regression.FITTED_ROWS), 1)
    column = problem.predictors[0]
    ruler, at = regression.choose_value(problem)
    ratio = numbers.odds_ratios(estimated(problem)).iloc[0]
    table = cached(numbers.three_scales, problem, ruler.notches)
    columns = st.columns(3)

    @live()
    def show(at: float) -> None:
        for place, name in zip(columns, table.columns, strict=True):
            with place:
                draw_scale(name, column, table[name], at)

    event = Event(problem.target, problem.positive)
    page.reading(
        t("reading.scales", column=column, at=quantity(column, at), event=event, **table.loc[at]),
        t("reading.ratio", step=quantity(column, ratio["step"]), ratio=ratio["estimate"]),
    )
    overall(problem, numbers.three_scales, Script("odds", partial(numbers.script_table, problem), {"at": at}))
    challenge.check("four", 3.5 <= table.loc[at, "odds"] <= 4.5, by=["at"])


def categories() -> None:
    data = two_classes(regression.FITTED_ROWS)
    alone = choose_columns(data, 1)
    column = alone.predictors[0]
    ruler, at = regression.choose_value(alone)
    whole = cached(Problem.using, alone, data.problem.predictors)
    texts = [name for name, levels in whole.schema.levels.items() if len(levels) > 1]
    category = controls.choice("category", texts, names=str) if len(texts) > 1 else next(iter(texts), None)
    shown = [column, *([category] if category else [])]
    rest = [name for name in whole.predictors if name not in shown]
    others = controls.several("others", rest, []) if rest else []
    problem = cached(Problem.using, alone, [*shown, *others])
    curves = heavy(numbers.curves_by_level, problem, column, category, ruler.notches)
    left, right = st.columns([3, 2])
    drawn = cached(Problem.sample, alone, regression.DRAWN_ROWS)

    @live()
    def show(at: float) -> None:
        with left:  # drawn first, so that separated classes are seen before they are named
            draw_levels(drawn, column, category, curves, at)

    estimates = estimated(problem)
    with right:
        draw_ratios(numbers.odds_ratios(estimates))
    chances = [t("reading.chance", level=level, chance=chance) for level, chance in curves.loc[at].items()]
    contrast = numbers.contrast(estimates, category)
    place = {"column": column, "at": quantity(column, at), "event": Event(problem.target, problem.positive)}
    page.facts(**contrast)
    page.reading(
        t("reading.levels", chances=chances, **place) if category else t("reading.no_category"),
        t("reading.contrast", **contrast) if contrast else "",
        t("reading.others") if others else "",
    )
    overall(problem, solvers.maximum_likelihood, numbers.odds_ratios)
    regression.show_table(estimates)


def two_predictors() -> None:
    data = choose_data("moons", ["classification"], only=has_two_numbers, two_classes=True, most_rows=600)
    threshold = controls.slider("threshold", evenly(0.05, 0.95, 0.05), 0.5, main=True)
    problem = choose_columns(data, 2)
    canvas = Canvas.of(problem)
    outputs = cached(numbers.painted, problem)
    try:
        estimates = estimated(problem)
    except mlcore.InputError:
        draw_boundary(canvas, outputs, np.empty((0, 2)))
        raise

    @live()
    def show(threshold: float) -> None:
        line = numbers.boundary(problem, estimates, threshold)
        draw_boundary(canvas, outputs, line.ends)
        page.figures({t("metric.accuracy"): line.accuracy})

    line = numbers.boundary(problem, estimates, threshold)
    counts = {"flagged": line.flagged, "rows": len(problem), "accuracy": line.accuracy}
    page.reading(
        t("reading.boundary" if len(line.ends) else "reading.no_boundary", threshold=threshold),
        t("reading.flagged", label=str(problem.positive), **counts),
    )
    script = Script("boundary", partial(numbers.script_table, problem), {"threshold": threshold})
    overall(problem, numbers.boundary, solvers.separating_columns, script)
    page.notes(estimates.notes)


page.start("logistic_regression")
screens = {"hand": by_hand, "loss": each_row, "odds": scales, "categories": categories, "boundary": two_predictors}
screens[page.views(*screens)]()
