"""Ridge, LASSO and their mixtures."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import mlcore
import mlui.frame.shell  # noqa: F401  # first, or visits that wake the server together would import in clashing orders
from mlcore.comparison.assessment import margin
from mlcore.metrics import metrics_for
from mlcore.models.linear import penalties
from mlcore.parameters import evenly
from mlcore.problem import Problem
from mlcore.setup import Setup, separation_notes
from mlcore.teaching.budget import within_budget
from mlui.charts.bars import draw_bars
from mlui.charts.canvas import Domain, span
from mlui.charts.curves import draw_curves
from mlui.charts.live import live
from mlui.frame import challenge, columns, controls, page
from mlui.frame.data_choice import choose_columns, choose_data, has_two_numbers
from mlui.frame.scripts import Script
from mlui.lessons.regularization import numbers, pair
from mlui.lessons.regularization.charts import draw_budget, draw_paths
from mlui.lessons.regularization.comparison_charts import draw_errors, draw_gains
from mlui.lessons.regularization.exact import contest_script, is_ever_separated
from mlui.lessons.shared.encoded import encoded_table
from mlui.lessons.shared.figures import show_scores
from mlui.server.cache import cached, heavy
from mlui.text import plain, t

NOISE_COLUMNS = (0, 5, 10, 20, 40, 60, 100)
MOST_BARS = 24


def choose_penalty(problem: Problem) -> tuple[float, float, int]:
    """The penalty, the mixture and, with more than two classes, the class whose coefficients are shown."""
    penalty = controls.parameter(problem, "linear", "penalty", penalties(problem)[-1] / 1000, main=True)
    mixture = controls.parameter(problem, "linear", "mixture")
    labels = [str(label) for label in problem.classes]
    if len(labels) <= 2:
        return penalty, mixture, 0
    return penalty, mixture, labels.index(controls.choice("class", labels, names=str))


def effect_title(problem: Problem) -> str:
    return plain("effect.log_odds") if problem.classes else plain("effect", target=problem.target)


def show_bars(
    name: str, problem: Problem, paths: pd.DataFrame, penalty: float, domain: Domain, marked: str = ""
) -> None:
    """The coefficients at one penalty."""
    shown = numbers.largest_at(paths, penalty, MOST_BARS, marked)
    names = shown.index.tolist()
    draw_bars(name, names, shown.to_numpy(), effect_title(problem), domain=domain, marked=shown.index == marked)


def note_other_terms(paths: pd.DataFrame) -> None:
    if len(paths.columns) > MOST_BARS:
        st.caption(t("some_bars", shown=MOST_BARS, terms=len(paths.columns)))


def two_predictors() -> None:
    strength = controls.slider("strength", (0, 0.5, 1, 1.5, 2, 3, 5, 10, 20, 50, 100, 500), 3, main=True)
    names = [plain(f"student.{name}") for name in pair.PREDICTORS]

    @live()
    def show(strength: float) -> None:
        fitted = pair.ridge(strength)
        slopes = np.array([fitted[name] for name in pair.PREDICTORS])
        draw_bars("pair", names, slopes, plain("student.axis"), domain=(-2, 4), height=200)
        page.figures({t(f"cost.{part}"): fitted[part] for part in ("rss", "penalty", "cost")})

    page.table(pair.STUDENTS.rename(columns=lambda name: plain(f"student.{name}")))
    fitted = pair.ridge(strength)
    page.reading(t("reading.pair", strength=strength, **fitted))
    page.facts(**fitted)
    challenge.check("same_sign", fitted["exercises"] > 0, by=["strength"])
    page.code(pair.ridge, Script("pair", pair.STUDENTS.copy, {"strength": strength}))


def path_or_choice(view: str) -> None:
    data = choose_data("hitters")
    penalty, mixture, output = choose_penalty(data.problem)
    noise = controls.slider("noise_columns", NOISE_COLUMNS, 0)
    folds = controls.slider("folds", range(2, 21), 10)
    seed = controls.seed()
    problem = cached(columns.with_noise, data.problem, noise, seed)
    metric = metrics_for(data.problem.task)[0]
    grid: dict[str, Any] = {"penalty": penalties(problem), "mixture": [mixture]}
    paths = heavy(numbers.coefficient_paths, problem, mixture, output=output)
    tuning = heavy(mlcore.tune, problem, "linear", grid, folds, metric, seed=seed)
    means, errors = tuning.summary
    best = tuning.best
    one_se = tuning.one_se
    score = means[grid["penalty"].index(penalty)]
    kept = int((paths.loc[penalty] != 0).sum())

    foremost = paths.iloc[:, numbers.by_importance(paths)]
    domain = span(paths, [0])
    left, right = st.columns([3, 2])

    @live()
    def show(penalty: float) -> None:
        with left:
            if view == "paths":
                draw_paths(paths, penalty, effect_title(problem))
            else:
                draw_curves(
                    "cv",
                    grid["penalty"],
                    {"cv": means},
                    (plain("parameter.penalty"), plain(f"metric.{metric}")),
                    present=penalty,
                    errors={"cv": errors},
                    marks={
                        plain("mark.best"): (best["penalty"], best.mean),
                        plain("mark.one_se"): (one_se["penalty"], one_se.mean),
                    },
                    log=True,
                )
        with right:
            show_bars("bars", problem, foremost, penalty, domain)
        show_scores(metric, cv=means[grid["penalty"].index(penalty)])

    with right:
        note_other_terms(paths)
    terms = len(paths.columns)
    values = {"penalty": penalty, "kept": kept, "terms": terms, "zeros": terms - kept, "metric": t(f"metric.{metric}")}
    sparsity = "reading.zeros" if kept else "reading.none"
    page.reading(
        t("reading.ridge" if mixture == 0 else sparsity, **values),
        t("reading.score", score=score, best=best.mean, best_penalty=best["penalty"], baseline=means[-1], **values),
        t("reading.one_se", one_se=one_se["penalty"]) if view == "choice" else "",
        t("reading.wide", terms=terms, rows=len(problem)) if terms >= len(problem) else "",
    )
    limit = 1.03 * best.mean
    page.facts(kept=kept, best=best["penalty"], one_se=one_se["penalty"], limit=limit)
    challenge.check("few", 1 <= kept <= 3, by=["penalty"])
    challenge.check("sparse", kept <= 6 and score <= limit, by=["penalty"], free=["mixture"])
    settings = {"penalty": penalty, "mixture": mixture}
    page.code(Setup(problem, "linear", settings, tuning.splits, [metric], grid if view == "choice" else {}, seed))


def geometry() -> None:
    data = choose_data("hitters", ["regression"], only=has_two_numbers)
    share = controls.slider("budget", evenly(0.05, 1, 0.05), 0.5, main=True, spec=".0%")
    problem = choose_columns(data, 2, default=("CRBI", "HmRun"))
    places = st.columns(2)

    @live()
    def show(share: float) -> None:
        for place, name, power in zip(places, ("diamond", "circle"), (1, 2), strict=True):
            with place:
                draw_budget(name, cached(numbers.within_budget, problem, share, power), problem.predictors)

    lasso, ridge = (cached(numbers.within_budget, problem, share, power) for power in (1, 2))
    dropped = [name for name, value in zip(problem.predictors, lasso.answer, strict=True) if value == 0]
    page.reading(
        t("reading.corner", dropped=dropped) if dropped else t("reading.side"),
        t("reading.budget", lasso=lasso.answer.tolist(), ridge=ridge.answer.tolist(), names=problem.predictors),
    )
    page.code(within_budget, Script("budget", partial(encoded_table, problem, {}), {"budget": share}))


def scaling() -> None:
    data = choose_data("hitters")
    penalty, mixture, output = choose_penalty(data.problem)
    column = choose_columns(data, 1, default=["Hits"]).predictors[0]
    factor = controls.slider("factor", (0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0), 0.001)
    problem = cached(columns.rescaled, data.problem, column, factor)
    fair, raw = (heavy(numbers.coefficient_paths, problem, mixture, flag, output) for flag in (True, False))
    shown = numbers.by_importance(fair)
    sides = {"standardised": fair.iloc[:, shown], "raw": raw.iloc[:, shown]}
    domain = span(fair, [0])
    places = st.columns(2)

    @live()
    def show(penalty: float) -> None:
        for place, (name, paths) in zip(places, sides.items(), strict=True):
            with place:
                show_bars(name, problem, paths, penalty, domain, marked=column)

    note_other_terms(fair)
    effects = {"fair": fair.loc[penalty, column], "raw": raw.loc[penalty, column]}
    metric = metrics_for(problem.task)[0]
    # scikit-learn's solver for penalised classes does not converge in raw units, so their script standardises.
    settings = {"penalty": penalty, "mixture": mixture, "standardize": bool(problem.classes)}
    grid: dict[str, Any] = settings | {"penalty": penalties(problem), "standardize": [True, False]}
    tuning = heavy(mlcore.tune, problem, "linear", grid, 5, metric)
    scores = tuning.summary[0].reshape(-1, 2)[grid["penalty"].index(penalty)]
    page.facts(**effects)
    page.reading(
        t("reading.scaling", column=column, factor=factor, **effects),
        t("reading.scaled_scores", metric=t(f"metric.{metric}"), fair=scores[0], raw=scores[1]),
    )
    page.code(numbers.coefficient_paths, Setup(problem, "linear", settings, tuning.splits, [metric]))


def comparison() -> None:
    data = choose_data("hitters", most_rows=300)
    folds = controls.slider("folds", range(2, 11), 5)
    seed = controls.seed()
    counts = numbers.noise_counts(data.problem, folds)
    metric = metrics_for(data.problem.task)[0]
    noise = controls.slider("noise_columns", counts, 0, main=True)
    curve = heavy(numbers.unpenalised_curve, data.problem, metric, folds, seed)
    left, right = st.columns([3, 2])

    def compare(noise: int) -> pd.DataFrame:
        return heavy(numbers.compare_with_noise, data.problem, noise, metric, folds, seed)

    @live()
    def show(noise: int) -> None:
        table = compare(noise)
        with left:
            draw_errors(curve, table, noise, plain(f"metric.{metric}"))
        with right:
            draw_gains(table, folds, plain("gain", metric=plain(f"metric.{metric}")))

    table = compare(noise)
    means = table["mean"]
    gain, error = table.loc["lasso", ["gain", "gain_std_err"]]
    terms = len(data.problem.terms) + noise
    rows = len(data.problem) * (folds - 1) // folds
    page.reading(
        t("reading.contest", metric=t(f"metric.{metric}"), **means),
        t("reading.gain", gain=gain, error=error),
        t("reading.gain.clear" if abs(gain) > margin(error, folds) else "reading.gain.unclear"),
        t("reading.gain.against_means") if gain * (means["plain"] - means["lasso"]) < 0 else "",
        t("reading.wide", terms=terms, rows=rows) if terms >= rows else "",
    )
    challenge.check("crowd", means["plain"] >= 3 * means["lasso"], by=["noise_columns"])
    problem = cached(columns.with_noise, data.problem, noise, seed)
    splits = cached(mlcore.make_folds, data.problem, folds, seed=seed)
    unpenalised = Setup(problem, "linear", {}, splits, [metric], seed=seed)
    script = contest_script(problem, metric, folds, seed, cached(is_ever_separated, problem, folds, seed))
    page.notes(cached(separation_notes, unpenalised))
    page.code(numbers.compare_penalties, mlcore.tuning.nested_scores, script)


page.start("regularization")
screens = {
    "paths": lambda: path_or_choice("paths"),
    "pair": two_predictors,
    "choice": lambda: path_or_choice("choice"),
    "geometry": geometry,
    "scaling": scaling,
    "contest": comparison,
}
screens[page.views(*screens)]()
