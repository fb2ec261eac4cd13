"""Every row is held out once."""

from functools import partial

import streamlit as st

import mlcore
import mlui.frame.shell  # noqa: F401  # first, or visits that wake the server together would import in clashing orders
from mlcore.models import MODELS
from mlcore.problem import Problem
from mlcore.setup import Setup
from mlcore.splits import choose_scheme
from mlcore.teaching import leakage
from mlcore.teaching.cross_validation import cross_validate
from mlui.charts.bars import draw_estimates
from mlui.charts.curves import draw_curves
from mlui.charts.live import live
from mlui.frame import challenge, controls, page
from mlui.frame.data_choice import choose_columns, choose_data
from mlui.frame.scripts import Script
from mlui.lessons.cross_validation import numbers
from mlui.lessons.cross_validation.charts import draw_folds, draw_spread
from mlui.lessons.cross_validation.numbers import SETTINGS
from mlui.lessons.shared.figures import show_scores
from mlui.server.cache import cached, heavy
from mlui.text import plain, say, t

METRICS = {"regression": ("rmse", "mae", "mse"), "classification": ("accuracy", "auc", "log_loss")}
NOISE_COLUMNS = (20, 30, 50, 100, 200, 300, 500, 1000, 2000, 3000, 5000)
SHUFFLES = 40


def usual_columns(problem: Problem, way: str) -> list[str | None]:
    """Those that really hold time or groups, where the table has them."""
    return [problem.time, "date", "year"] if way == "time" else [problem.group, "zipcode", "year"]


def choose_column(problem: Problem, way: str) -> str | None:
    """The column that gives the groups or the order in time."""
    if way not in ("grouped", "time"):
        return None
    options = cached(numbers.columns_for, problem, way)
    start = next((name for name in usual_columns(problem, way) if name in options), None)
    return controls.choice("time" if way == "time" else "group", options, start, names=str)


def step_through() -> None:
    data = choose_data("cars", rows=60, most_rows=400)
    way = controls.choice("scheme", cached(numbers.ways_for, data.problem), choose_scheme(data.problem, None))
    column = choose_column(data.problem, way)
    most = cached(numbers.most_folds, data.problem, way, column)
    count = controls.slider("folds", range(2, most + 1), 5, main=True) if way != "one_out" else 0
    repeats = controls.slider("repeats", range(1, 6), 1) if way not in ("one_out", "time") else 1
    model = controls.model(list(SETTINGS))
    metric = controls.metric(METRICS[data.problem.task])
    problem = choose_columns(data, 2 if data.problem.classes else 1)
    seed = controls.seed() if way not in ("one_out", "time") else 0
    splits = cached(numbers.draw_folds, problem, way, count, repeats, column, seed)
    results = heavy(numbers.fold_by_fold, problem, model, splits, metric)
    baseline = heavy(mlcore.tune, problem, "baseline", {}, splits, metric).best.mean

    along = problem.target if way == "stratified" else column
    sorted_by = plain("fold.rows_by", column=along) if along else plain("fold.rows")
    draw_folds(results, splits, numbers.order_by(problem, along), plain(f"metric.{metric}"), sorted_by)
    lonely = numbers.one_class_folds(problem, splits)
    low, high = results.extremes
    scores = {"mean": results.mean, "error": results.std_err, "baseline": baseline, "metric": t(f"metric.{metric}")}
    page.reading(
        t("reading.folds", count=len(splits), **scores),
        t(f"reading.{way}", low=low, high=high, column=column, target=problem.target),
        t("reading.stand_in", column=column) if way == "time" and column not in usual_columns(problem, way) else "",
        t("reading.most", column=column, most=most) if most < numbers.MOST_FOLDS else "",
        t("reading.together", count=len(splits), rows=len(problem)) if not count and len(splits) < len(problem) else "",
        t("reading.pooled", pooled=results.pooled) if way == "one_out" and metric == "rmse" else "",
        t("reading.repeats") if repeats > 1 else "",
        t("reading.one_class", count=lonely) if lonely and way != "one_out" else "",
        *map(say, results.notes),
    )
    page.facts(low=low, high=high, mean=results.mean, error=results.std_err)
    page.code(cross_validate, Setup(problem, model, SETTINGS[model], splits, [metric]))


def one_split_or_many() -> None:
    problem = choose_data("cars", rows=100, most_rows=400).problem
    shown = controls.slider("shuffles", range(1, SHUFFLES + 1), 30, main=True)
    count = controls.slider("folds", range(2, 11), 5)
    model = controls.model(list(SETTINGS))
    metric = METRICS[problem.task][0]
    way = "stratified" if problem.classes else "random"
    splits = cached(numbers.draw_folds, problem, way, count, SHUFFLES, None, controls.seed())
    estimates = heavy(numbers.reshuffled, problem, model, splits, count, metric)

    @live()
    def show(shown: int) -> None:
        draw_spread(estimates, shown, plain(f"metric.{metric}"))

    low, cv_low = estimates[:shown].min()
    high, cv_high = estimates[:shown].max()
    ranges = {"low": low, "high": high, "cv_low": cv_low, "cv_high": cv_high, "mean": estimates["cv"][:shown].mean()}
    sentence = "reading.spread" if shown > 1 else "reading.one_shuffle"
    page.reading(t(sentence, shuffles=shown, share=1 / count, metric=t(f"metric.{metric}"), **ranges))
    page.facts(first=estimates["single"][0], second=estimates["single"][1], **ranges)
    page.code(numbers.reshuffled, Setup(problem, model, SETTINGS[model], splits[: shown * count], [metric]))


def tune_then_test() -> None:
    data = choose_data("hitters", most_rows=600)
    model = controls.model(list(SETTINGS), "knn")
    count = controls.slider("folds", range(2, 11), 5)
    tested = heavy(numbers.tune_then_test, data.problem, model, count, controls.seed())
    tuning = tested.tuning
    parameter = MODELS[model].parameters[0]
    estimates = tested.estimates
    values = tuning.results[parameter.name].tolist()
    means, errors = tuning.summary
    metric = tuning.metric.name
    value = controls.parameter(data.problem, model, parameter.name, values[0], main=True, notches=values)
    choices = {"mark.best": tuning.best, "mark.one_se": tuning.one_se}
    marks = {plain(key): (choice[parameter.name], choice.mean) for key, choice in choices.items()}
    titles = plain(f"parameter.{parameter.name}"), plain(f"metric.{metric}")

    left, right = st.columns([3, 2])
    with right:
        names = [plain(f"estimate.{name}") for name in estimates.index]
        mean, margin = estimates.to_numpy().T
        draw_estimates("estimates", names, mean, mean - margin, mean + margin, titles[1])

    @live()
    def show(value: float) -> None:
        with left:
            draw_curves(
                "tuning",
                values,
                {"cv": means},
                titles,
                present=value,
                errors={"cv": errors},
                marks=marks,
                log=parameter.log,
            )
        show_scores(metric, cv=means[values.index(value)])

    scores = {"score": means[values.index(value)], "best": tuning.best.mean, "metric": t(f"metric.{metric}")}
    page.reading(
        t(
            "reading.tuning",
            dial=t(f"dial.{parameter.name}"),
            value=value,
            best_value=tuning.best[parameter.name],
            **scores,
        ),
        t("reading.test", rows=len(tested.holdout.test), **estimates["mean"]),
    )
    page.facts(best=tuning.best[parameter.name], test_error=estimates["std_err"]["test"], **estimates["mean"])
    limit = 1.01 * tuning.best.mean
    page.facts(limit=limit)
    challenge.check("tuned", scores["score"] <= limit, by=["neighbors"])
    is_simplest = model == "tree" and value == tuning.one_se[parameter.name]
    challenge.check("simplest", is_simplest, by=["cost_complexity"], free=["model"])
    present = {parameter.name: value}
    grid = {parameter.name: values}
    setup = Setup(tested.training, model, present, tuning.splits, [metric], grid, inner_folds=numbers.INNER_FOLDS)
    winner = Setup(data.problem, model, dict(tuning.best), [tested.holdout], [metric])
    page.code(numbers.tune_then_test, mlcore.tuning.nested_scores, setup, winner)


def leak() -> None:
    count = controls.slider("noise_columns", NOISE_COLUMNS, 1000, main=True)
    kept = controls.slider("kept", range(1, 21), 10)
    rows = controls.slider("rows", range(20, 101, 10), 50)
    seed = controls.seed()
    table = heavy(leakage.experiment, rows, NOISE_COLUMNS, kept, seed)
    series = {plain(f"chosen.{when}"): table[when].to_numpy() for when in table}
    titles = plain("control.noise_columns"), plain("metric.accuracy")

    @live()
    def show(count: int) -> None:
        draw_curves("leakage", NOISE_COLUMNS, series, titles, present=count, log=True, y_domain=(0.35, 1.02))
        page.figures({t(f"chosen.{when}"): score for when, score in table.loc[count].items()})

    page.reading(
        t("reading.leakage", kept=kept, count=count, tables=leakage.TABLES, **table.loc[count]),
        t("reading.example", **cached(numbers.example_accuracies, rows, count, kept, seed)),
    )
    page.facts(**table.loc[count])
    challenge.check("mirage", round(table.loc[count, "before"], 2) >= 0.99, by=["noise_columns", "kept", "rows"])
    script = Script("leakage", partial(leakage.example_table, rows, count, seed), {"kept": kept})
    page.code(leakage.accuracies, leakage.nearest_mean, script)


page.start("cross_validation")
views = {"folds": step_through, "spread": one_split_or_many, "tuning": tune_then_test, "leakage": leak}
views[page.views(*views)]()
