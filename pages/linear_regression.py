"""Least squares: a line by hand, correlation, intervals, a plane, and many predictors."""

from functools import partial

import streamlit as st

import mlui.frame.shell  # noqa: F401  # first, or visits that wake the server together would import in clashing orders
from mlcore.parameters import evenly
from mlcore.setup import Setup
from mlcore.teaching import correlation, inference, solvers
from mlui.charts.bars import draw_estimates
from mlui.charts.canvas import span
from mlui.charts.live import live
from mlui.charts.residuals import draw_residuals
from mlui.frame import challenge, controls, page
from mlui.frame.data_choice import choose_columns, choose_data, has_two_numbers
from mlui.frame.scripts import Script
from mlui.lessons.linear_regression import numbers
from mlui.lessons.linear_regression.charts import draw_bands, draw_cloud
from mlui.lessons.linear_regression.plane_chart import draw_plane
from mlui.lessons.shared import lines, regression
from mlui.server.cache import cached, heavy
from mlui.text import plain, quantity, t

LEVELS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99)


def by_hand() -> None:
    problem = choose_columns(choose_data("cars", ["regression"], most_rows=regression.DRAWN_ROWS), 1)
    flat, present, best = regression.fit_by_hand(problem)
    names = {"column": problem.predictors[0], "target": problem.target}
    page.reading(
        t("reading.flat", mean=flat.intercept, total=flat.loss),
        t("reading.turned", loss=present.loss) if present not in (flat, best) else "",
        t(
            "reading.best",
            a=best.intercept,
            b=best.slope,
            loss=best.loss,
            r2=cached(numbers.evaluate, problem).r2,
            **names,
        ),
    )
    page.code(Setup(problem, "linear", {}, metrics=["r2"]), solvers.least_squares)


def clouds() -> None:
    r = controls.slider("correlation", evenly(-0.95, 0.95, 0.05), 0.8, main=True)
    curved = controls.toggle("curved")
    seed = controls.seed()
    left, right = st.columns(2)

    @live()
    def show(r: float) -> None:
        with left:
            draw_cloud("cause", correlation.caused(r, curved, seed))
        with right:
            seasons = [plain(f"season.{season}") for season in range(correlation.SEASONS)]
            draw_cloud("season", correlation.confounded(r, seed), seasons)

    direction = "positive" if r > 0 else "negative"
    page.reading(
        t(f"reading.{direction}" if r else "reading.zero", r=r),
        t("reading.curved") if curved else "",
        t("reading.season") if r else "",
    )
    challenge.check("blind", curved and r == 0, by=["curved", "correlation"], free=["seed"])
    script = Script("correlation", partial(numbers.clouds, r, curved, seed), {})
    page.code(script, correlation.caused, correlation.confounded)


def prediction() -> None:
    problem = choose_columns(choose_data("cars", ["regression"], most_rows=regression.DRAWN_ROWS), 1)
    column = problem.predictors[0]
    ruler, at = regression.choose_value(problem, margin=0.4)
    level = controls.slider("confidence", LEVELS, 0.95, spec=".0%")
    bands, widest = (cached(numbers.along, problem, ruler.notches, each) for each in (level, LEVELS[-1]))
    fitted = cached(numbers.evaluate, problem)
    left, right = st.columns([3, 2])

    @live()
    def show(at: float) -> None:
        with left:
            draw_bands(problem, bands, at, widest)

    with right:
        draw_residuals(fitted.predicted, fitted.residuals)
    page.reading(
        t("reading.at", column=column, at=quantity(column, at), target=problem.target, level=level, **bands.loc[at]),
        "" if ruler.seen[0] <= at <= ruler.seen[1] else t("reading.outside", low=ruler.seen[0], high=ruler.seen[1]),
        t("reading.rmse", rmse=fitted.rmse),
    )
    page.facts(**bands.loc[at])
    regression.show_table(fitted.estimates, level)
    page.code(Setup(problem, "linear", {}, metrics=["rmse"]), solvers.least_squares, inference.intervals)


def plane() -> None:
    data = choose_data("mtcars", ["regression"], only=has_two_numbers, most_rows=regression.DRAWN_ROWS)
    problem = choose_columns(data, 2)
    corners = cached(numbers.corners, problem)
    fitted = cached(numbers.evaluate, problem)
    draw_plane(problem, corners, fitted.predicted)
    first, second = problem.predictors
    a, b1, b2 = fitted.estimates.in_units()[0]
    alone = cached(lines.flat_and_best, problem.using([first]))[1].slope
    page.reading(
        t("reading.plane", first=first, second=second, target=problem.target, a=a, b1=b1, b2=b2, r2=fitted.r2),
        t("reading.alone", first=first, alone=alone),
    )
    regression.show_table(fitted.estimates)
    challenge.check("flip", data.name == "mtcars" and alone * b1 < 0, by=["x", "y"])
    page.facts(b1=b1, alone=alone)
    page.code(Setup(problem, "linear", {}, metrics=["r2"]), solvers.least_squares, inference.coefficient_table)


def many() -> None:
    data = choose_data("king_county", ["regression"], most_rows=regression.FITTED_ROWS)
    level = controls.slider("confidence", LEVELS, 0.95, main=True, spec=".0%")
    share = controls.slider("train_share", evenly(0.5, 1, 0.05), 0.7, spec=".0%")
    seed = controls.seed(10)
    offered = data.problem.predictors
    without = controls.several("without", offered, ["lat", "long"] if data.name == "king_county" else [])
    if len(without) == len(offered):
        page.stop(t("no_predictors"))
    problem = cached(numbers.without, data.problem, without)
    fitted = heavy(numbers.evaluate, problem, 1 - share, seed)
    widest = numbers.per_spread(fitted.estimates, LEVELS[-1])
    left, right = st.columns(2)

    @live()
    def show(level: float) -> None:
        slopes = numbers.per_spread(fitted.estimates, level)
        with left:
            value, low, high = slopes.to_numpy().T
            title = plain("effect", target=problem.target)
            domain = span(widest, [0])
            draw_estimates("slopes", slopes.index, value, low, high, title, reference=0, height=430, domain=domain)

    with right:
        draw_residuals(fitted.predicted, fitted.residuals)
    slopes = numbers.per_spread(fitted.estimates, level)
    scores = {"r2": fitted.r2, "rmse": fitted.rmse, "train": fitted.train_r2}
    page.reading(
        t("reading.test", rows=len(fitted.split.test), **scores) if fitted.split else t("reading.train", **scores),
        t("reading.unsure", count=numbers.count_unsure(slopes), terms=len(slopes), level=level),
    )
    regression.show_table(fitted.estimates, level)
    setup = Setup(problem, "linear", {}, [fitted.split] if fitted.split else [], ["r2", "rmse"], seed=seed)
    page.code(setup, solvers.least_squares, inference.coefficient_table)


page.start("linear_regression")
screens = {"hand": by_hand, "correlation": clouds, "predict": prediction, "plane": plane, "many": many}
screens[page.views(*screens)]()
