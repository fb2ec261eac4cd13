"""Gradient descent, step by step; and annealing, where the cost has more than one valley."""

import math
from dataclasses import dataclass

import pandas as pd
import streamlit as st

import mlui.frame.shell  # noqa: F401  # first, or visits that wake the server together would import in clashing orders
from mlcore.parameters import evenly, geometric
from mlcore.problem import Task
from mlcore.setup import Setup
from mlcore.teaching import descent
from mlui.charts.hiding import shows
from mlui.charts.live import live
from mlui.frame import challenge, controls, page
from mlui.frame.data_choice import choose_columns, choose_data
from mlui.frame.number_input import number_box
from mlui.frame.scripts import Script
from mlui.frame.signals import signal
from mlui.lessons.gradient_descent import numbers
from mlui.lessons.gradient_descent.annealing_chart import draw_annealing
from mlui.lessons.gradient_descent.charts import FIRST_STEP, draw_descent, shaded
from mlui.lessons.gradient_descent.exact import script_of
from mlui.lessons.gradient_descent.parabola_chart import draw_parabola
from mlui.server.cache import cached
from mlui.text import plain, t

STEPS = (1, 2, 5, 10, 20, 30, 50, 100, 200, 500, 1000)
BATCHES = (1, 2, 3, 4, 5, 8, 10, 15, 20, 30, 50, 100, 200)
FARTHEST_START = 1e6
MOST_ROWS = 400
WATCHING = ("steps", "at_step")  # a goal leaves these free


@dataclass(frozen=True)
class Defaults:
    """The settings that a view opens on."""

    data: str
    rates: list[float]
    rate: float
    steps: int = 30
    start: tuple[float, float] = (0.0, 0.0)


USUAL_RATES = sorted({*geometric(0.001, 2), 0.7, 0.9, 0.95, 1.05})
DEFAULTS = {
    "steps": Defaults("cars", USUAL_RATES, 0.03),
    "units": Defaults("grades", geometric(1e-11, 0.1), 1e-6, 1000, (1.0, 7.0)),
    "batches": Defaults("cars", USUAL_RATES, 0.1, 50),
    "logistic": Defaults("late_payments", geometric(0.01, 100), 1.0, start=(2.0, -2.0)),
}


def tell_ending(surface: numbers.CostSurface, run: numbers.Run, steps: int) -> None:
    a, b = run.walk.points[-1]
    best_a, best_b = surface.best
    has_diverged = run.ending == "diverged"
    end = "reading.gap" if run.ending != "arrived" and run.gap < 100 else "reading.end"
    exact = "reading.exact_sum" if surface.weight > 1 else "reading.exact"
    page.reading(
        t(f"reading.{run.ending}", steps=steps, arrival=run.arrival, first=run.costs[0], highest=run.costs.max()),
        t("reading.stopped", step=len(run.costs) - 1) if run.walk.ran_away else "",
        t("reading.costs" if has_diverged else end, a=a, b=b, first=run.costs[0], cost=run.costs[-1], gap=run.gap),
        t(exact, a=best_a, b=best_b, cost=surface.least, rmse=surface.least_rmse),
    )
    if not shows("notes"):
        return
    if surface.is_standardised and not has_diverged:
        a, b = surface.in_units(run.walk.points[-1])
        best_a, best_b = surface.in_units(surface.best)
        st.caption(t("reading.in_units", a=a, b=b, best_a=best_a, best_b=best_b))
    if math.isfinite(surface.rate_limit):
        st.caption(t("reading.limit", limit=surface.rate_limit))


def walk(view: str) -> None:
    defaults, is_course_run = DEFAULTS[view], view == "units"
    task: Task = "classification" if view == "logistic" else "regression"
    data = choose_data(defaults.data, [task], two_classes=True, most_rows=MOST_ROWS)
    problem = choose_columns(data, 1)
    batch = 0
    seed = 0
    if view == "batches":
        sizes = [*(size for size in BATCHES if size < len(problem)), len(problem)]
        batch = controls.slider("batch", sizes, 3, main=True)
        seed = controls.seed()
    # Raw units have their own key, since a rate that suits them is absurd elsewhere.
    key = "raw_learn_rate" if is_course_run else "learn_rate"
    label = t("control.rate")
    help = t("control.rate.help")
    rate = controls.slider(key, defaults.rates, defaults.rate, main=not batch, label=label, help=help)
    steps = controls.slider("steps", STEPS, defaults.steps)
    standardize = controls.toggle("standardize", not is_course_run)
    a, b = (
        number_box(f"start_{name}", value, -FARTHEST_START, FARTHEST_START, step=1.0)
        for name, value in zip("ab", defaults.start, strict=True)
    )
    surface = cached(numbers.cost_surface, problem, standardize, is_course_run)
    across, up, bands = cached(numbers.contours, surface, (a, b))

    column = problem.predictors[0]
    cost = "log" if problem.classes else "mean"
    if is_course_run:
        cost = "sum"
    titles = (
        plain("standardised", column=column) if standardize else column,
        plain("axis.probability") if problem.classes else problem.target,
        plain(f"cost.{cost}"),
    )
    window = across, up, cached(shaded, bands)
    signal("at_step", FIRST_STEP, 0, steps)

    @live(key, *(["batch"] if batch else []))
    def show(rate: float, batch: int = 0) -> None:
        draw_descent(surface, cached(numbers.run, surface, (a, b), rate, steps, batch, seed), steps, window, titles)

    run = cached(numbers.run, surface, (a, b), rate, steps, batch, seed)
    tell_ending(surface, run, steps)
    has_arrived = run.ending == "arrived"
    challenge.check("leap", has_arrived and view == "steps" and run.arrival == 1, by=[key], free=WATCHING)
    challenge.check("finish", has_arrived and is_course_run, by=["standardize", key], free=WATCHING)
    squared_metric = "rmse" if is_course_run else "mse"
    exact = Setup(problem, "linear", {}, metrics=["log_loss" if problem.classes else squared_metric])
    page.code(descent.descend, surface.cost.of_rows, script_of(surface, run, batch, seed), exact)


def one_coefficient() -> None:
    label = t("control.rate")
    rate = controls.slider("learn_rate", evenly(0.05, 1.2, 0.05), 0.1, main=True, label=label)
    steps = controls.slider("steps", range(1, 11), 5)

    @live()
    def show(rate: float) -> None:
        draw_parabola(numbers.one_coefficient(rate, steps))

    walked = numbers.one_coefficient(rate, steps)
    prices = walked.points[:, 0]
    page.reading(
        t("reading.first_step", rate=rate, b=prices[1]),
        t("reading.last_step", steps=steps, b=prices[-1], cost=walked.costs[-1]),
    )
    ride = pd.DataFrame({"km": [1], "fare": [numbers.FARE]})
    page.code(Script("one", ride.copy, {"rate": rate, "steps": steps}))


def bumps() -> None:
    temperature = controls.slider("temperature", evenly(0, 4, 0.1), 1.0, main=True)
    start = controls.slider("start_x", evenly(-6, 6, 0.25), 4.75)
    seed = controls.seed()

    @live()
    def show(temperature: float) -> None:
        draw_annealing(cached(numbers.descend_and_anneal, start, temperature, seed))

    runs = cached(numbers.descend_and_anneal, start, temperature, seed)
    last = len(runs.descent) - 1
    signal("at_stride", last, 0, last)
    page.reading(
        t("reading.descent.deepest" if runs.descent_is_deepest else "reading.descent.stuck"),
        t("reading.annealing.deepest" if runs.annealing_is_deepest else "reading.annealing.stuck"),
        t("reading.walkers", share=runs.share_deepest, walkers=numbers.WALKERS),
    )
    page.facts(share=runs.share_deepest)
    page.code(descent.bumpy, descent.slide, descent.anneal)


page.start("gradient_descent")
view = page.views("steps", "one", "units", "batches", "logistic", "bumps")
if view == "bumps":
    bumps()
elif view == "one":
    one_coefficient()
else:
    walk(view)
