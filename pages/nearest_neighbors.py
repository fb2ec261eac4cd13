"""Predict from the k most similar rows."""

import streamlit as st

import mlcore
import mlui.frame.shell  # noqa: F401  # first, or visits that wake the server together would import in clashing orders
from mlcore.models.knn import neighbor_counts
from mlcore.problem import Problem
from mlcore.setup import Setup
from mlcore.teaching import neighbors
from mlui.charts.canvas import Canvas, pictures, span
from mlui.charts.curves import draw_curves
from mlui.charts.fit import draw_fit
from mlui.charts.live import live
from mlui.frame import challenge, columns, controls, page
from mlui.frame.data_choice import choose_columns, choose_data, has_two_numbers
from mlui.frame.scripts import Script
from mlui.lessons.nearest_neighbors import numbers, six_people
from mlui.lessons.nearest_neighbors.charts import draw_neighbors
from mlui.lessons.shared.figures import show_scores
from mlui.server.cache import cached, heavy
from mlui.text import plain, t

FACTORS = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)  # beyond these, the map no longer changes
FOLDS = 5
MOST_ROWS = 600


def choose_rule(problem: Problem, k_is_main: bool) -> tuple[int, int]:
    k = controls.parameter(problem, "knn", "neighbors", 5 if k_is_main else 9, main=k_is_main)
    return k, controls.parameter(problem, "knn", "dist_power") if len(problem.predictors) > 1 else 2


def by_hand() -> None:
    k = controls.slider("neighbors", range(1, len(six_people.PEOPLE) + 1), 3, main=True, label=t("parameter.neighbors"))

    @live()
    def show(k: int) -> None:
        six_people.draw_people(k)
        page.figures({t("predicted_size"): six_people.vote(k)[0]})

    size, is_tied = six_people.vote(k)
    page.reading(
        t("reading.hand", k=k, reach=six_people.DISTANCES[k - 1], size=size), t("reading.hand_tie") if is_tied else ""
    )
    script = Script("six_people", six_people.PEOPLE.copy, {"k": k} | six_people.NEW)
    page.code(neighbors.distances, neighbors.ask_neighbors, script)


def point_and_ask(is_class: bool) -> None:
    if is_class:
        data = choose_data("trousers", ["classification"], only=has_two_numbers, rows=150, most_rows=MOST_ROWS)
    else:
        data = choose_data("curve", ["regression"], rows=60, most_rows=MOST_ROWS)
    problem = choose_columns(data, 2 if is_class else 1)
    metric = "accuracy" if is_class else "rmse"
    k, power = choose_rule(problem, k_is_main=True)
    standardize = is_class and controls.parameter(problem, "knn", "standardize")
    seed = controls.seed()
    counts = neighbor_counts(problem)
    settings = {"dist_power": power, "standardize": standardize}
    tuning = cached(mlcore.tune, problem, "knn", {"neighbors": counts} | settings, FOLDS, metric, seed=seed)
    canvas = cached(Canvas.of, problem, points=400, pixels=72)
    outputs = heavy(pictures, canvas, "knn", counts, **settings)
    means, errors = tuning.summary
    best = tuning.best

    left, right = st.columns([3, 2])

    @live()
    def show(k: int) -> None:
        with left:
            draw_neighbors(canvas, outputs, k, power, standardize)
        with right:
            draw_curves(
                "cv",
                counts,
                {"cv": 1 - means if is_class else means},
                (plain("parameter.neighbors"), plain("error_rate" if is_class else "metric.rmse")),
                present=k,
                errors={"cv": errors},
                y_domain=(0, span(1 - means + errors if is_class else means + errors, margin=0.3)[1]),
                marks={plain("mark.best"): (best["neighbors"], 1 - best.mean if is_class else best.mean)},
            )
        show_scores(metric, cv=means[counts.index(k)])

    score = means[counts.index(k)]
    ties = numbers.tied_share(outputs[k - 1]) if is_class else 0
    page.reading(
        t(f"reading.{metric}", k=k, score=score, best=best.mean, best_k=best["neighbors"]),
        t("reading.ties", share=ties) if ties >= 0.001 else "",
    )
    page.facts(score=score, best=best.mean, best_k=best["neighbors"])
    challenge.check("good_vote", is_class and score >= 0.77, by=["neighbors"])
    challenge.check("best_k", not is_class and score <= 1.01 * best.mean, by=["neighbors"])
    setup = Setup(problem, "knn", {"neighbors": k} | settings, tuning.splits, [metric], {"neighbors": counts}, seed)
    page.code(neighbors.distances, neighbors.ask_neighbors, setup)


def other_units() -> None:
    data = choose_data("trousers", ["classification"], only=has_two_numbers, most_rows=MOST_ROWS)
    factor = controls.slider("factor", FACTORS, 0.01, main=True)
    problem = choose_columns(data, 2)
    k, power = choose_rule(problem, k_is_main=False)
    seed = controls.seed()
    canvas = cached(Canvas.of, problem)
    column = problem.predictors[1]
    raw_rule = {"neighbors": k, "dist_power": power, "standardize": False}
    fair = cached(mlcore.tune, problem, "knn", raw_rule | {"standardize": True}, FOLDS, "accuracy", seed=seed)
    changed = columns.rescaled(problem, column, factor)
    accuracies = heavy(numbers.accuracy_in_other_units, problem, FACTORS, fair.splits, **raw_rule)
    raw = accuracies[FACTORS.index(factor)]
    left, right = st.columns(2)
    maps = heavy(numbers.maps_in_other_units, canvas, FACTORS, **raw_rule)
    with right:
        draw_fit("fair", canvas, cached(pictures, canvas, "knn", [k], dist_power=power)[0])

    @live()
    def show(factor: float) -> None:
        index = FACTORS.index(factor)
        with left:
            draw_fit("raw", canvas, maps[index])
        show_scores("accuracy", cv=accuracies[index])

    across, up = neighbors.units_of(changed.frame[problem.predictors].to_numpy(float), True)
    page.reading(
        t("reading.spreads", x=problem.predictors[0], y=column, across=across, up=up),
        t("reading.units", raw=raw, fair=fair.best.mean),
    )
    page.facts(raw=raw, fair=fair.best.mean)
    challenge.check("blind", raw < 0.6, by=["factor"])
    setup = Setup(changed, "knn", raw_rule, fair.splits, ["accuracy"], seed=seed)
    page.code(neighbors.distances, neighbors.units_of, setup)


page.start("nearest_neighbors")
view = page.views("vote", "hand", "units", "average")
if view == "hand":
    by_hand()
elif view == "units":
    other_units()
else:
    point_and_ask(is_class=view == "vote")
