"""Training error falls with complexity; validation error does not."""

import numpy as np
import streamlit as st

import mlcore
import mlui.frame.shell  # noqa: F401  # first, or visits that wake the server together would import in clashing orders
from mlcore.parameters import evenly
from mlcore.problem import Problem
from mlcore.splits import Split
from mlcore.teaching.simulate import true_curve
from mlui.charts.curves import draw_curves
from mlui.charts.fit import draw_fit
from mlui.charts.hiding import shows
from mlui.charts.live import live
from mlui.frame import challenge, controls, page
from mlui.frame.data_choice import Data, choose_columns, choose_data
from mlui.frame.scripts import Script
from mlui.lessons.overfitting import numbers
from mlui.lessons.overfitting.charts import draw_errors, error_name, show_errors
from mlui.lessons.overfitting.exact import script_of
from mlui.lessons.overfitting.numbers import PARAMETERS, Fits
from mlui.lessons.shared.new_rows import NEW_ROWS, with_new_rows
from mlui.server.cache import cached, heavy
from mlui.text import plain, t

SHARES = evenly(0.2, 0.9, 0.05)
SPARE_ROWS = 3  # beyond the degree or k, at the start of a learning curve


def choose_level(
    problem: Problem, model: str, rows: int, defaults: tuple[int, ...], main: bool = True
) -> tuple[range, int]:
    """The model's notches, and the level that is chosen. `defaults` are for a polynomial, a tree and k-NN."""
    notches = numbers.levels(problem, model, rows)
    default = defaults[list(PARAMETERS).index(model)]
    if model == "polynomial":
        return notches, controls.slider("degree", notches, default, main=main)
    return notches, controls.parameter(problem, model, PARAMETERS[model], default, main=main, notches=notches)


def show_fit(name: str, data: Data, fits: Fits, index: int, split: Split) -> None:
    truth = true_curve(fits.canvas.grid) if data.name == "curve" else None
    if shows("validation"):
        draw_fit(name, fits.canvas, fits.pictures[index], split, truth=truth)
    else:  # without the legend, which would name them
        draw_fit(name, fits.canvas, fits.pictures[index], truth=truth, rows=split.train)


def floor_of(data: Data) -> float | None:
    """The RMSE that noise alone causes. Only the curve's is known for a model of one column."""
    return data.noise if data.name == "curve" else None


def about_scores(data: Data) -> str:
    new_rows = t("reading.new_rows", rows=NEW_ROWS) if data.simulation else ""
    return f"{new_rows} {t('reading.floor', noise=data.noise)}" if floor_of(data) else new_rows


def rising_complexity(is_boundary: bool) -> None:
    if is_boundary:
        data = choose_data("moons", ["classification"], rows=300, seed=8)
    else:
        data = choose_data("curve", ["regression"], rows=60, seed=1)
    model = controls.model(list(PARAMETERS), "knn" if is_boundary else "polynomial")
    problem = choose_columns(data, 2 if is_boundary else 1)
    share = controls.slider("train_share", SHARES, 0.5, spec=".0%")
    seed = controls.seed()
    split = cached(mlcore.holdout, problem, 1 - share, seed=seed)
    notches, level = choose_level(problem, model, len(split.train), (13, 8, 1))
    scored, scored_split = cached(with_new_rows, problem, split, data.name, data.noise, seed)
    fits = heavy(numbers.over_complexity, scored, model, notches, scored_split, problem)
    left, right = st.columns(2)

    @live()
    def show(level: int) -> None:
        index = notches.index(level)
        with left:
            show_fit("fit", data, fits, index, split)
        with right:
            draw_errors("errors", problem, fits, notches, plain(f"dial.{model}"), level, floor_of(data))
        show_errors(problem, train=fits.train[index], validation=fits.validation[index])

    index = notches.index(level)
    train = fits.train[index]
    validation = fits.validation[index]
    least = fits.validation.min()
    best = notches[fits.validation.argmin()]
    verdict = numbers.verdict(model, level, best, validation, least)
    page.reading(
        t("reading.wrong", train=train, validation=validation, accuracy=1 - validation)
        if is_boundary
        else t("reading.rmse", train=train, validation=validation),
        t(f"reading.{verdict}", setting=t(f"setting.{model}", level=best)),
        about_scores(data),
    )
    limit = 1.02 * least
    page.facts(train=train, validation=validation, best=best, limit=limit)
    challenge.check("closest", train == fits.train.min(), by=["degree"])
    challenge.check("sweet_spot", not is_boundary and model == "polynomial" and validation <= limit, by=["degree"])
    has_memorised = is_boundary and model == "tree" and train == 0 and verdict == "over"
    challenge.check("memorise", has_memorised, by=["tree_depth"], free=["model"])
    page.code(script_of(scored, model, level, scored_split, notches))


def in_time() -> None:
    data = choose_data("curve", ["regression"], rows=100)
    share = controls.slider("train_share", SHARES, 0.7, main=True, spec=".0%")
    model = controls.model(list(PARAMETERS), "knn")
    problem = choose_columns(data, 1, default=["year", "yr_built"])
    seed = controls.seed()
    index = SHARES.index(share)
    pairs = cached(numbers.splits_two_ways, problem, SHARES, seed)
    fewest = min(len(split.train) for pair in pairs for split in pair)
    _, level = choose_level(problem, model, fewest, (5, 4, 5), main=False)
    by_share = heavy(numbers.over_shares, problem, model, level, SHARES, seed)
    columns = st.columns(2)

    @live()
    def show(share: float) -> None:
        index = SHARES.index(share)
        for column, name, fits, split in zip(columns, ("random", "time"), by_share[index], pairs[index], strict=True):
            with column:
                show_fit(name, data, fits, 0, split)

    random, ordered = (fits.validation[0] for fits in by_share[index])
    train = by_share[index][1].train[0]
    page.reading(
        t("reading.time", train=train, random=random, ordered=ordered, column=problem.predictors[0]),
        t("reading.time.harder" if ordered > numbers.CLOSE_TO_BEST * random else "reading.time.alike"),
    )
    page.code(script_of(problem, model, level, pairs[index][1]))


def more_rows() -> None:
    data = choose_data("curve", ["regression"], rows=400)
    model = controls.model(list(PARAMETERS))
    problem = choose_columns(data, 1)
    seed = controls.seed()
    split = cached(numbers.shuffled_holdout, problem, 0.75, seed)
    degree = 9 if len(split.train) > 9 + SPARE_ROWS else 3
    _, level = choose_level(problem, model, len(split.train), (degree, 5, 3), main=False)
    sizes = numbers.training_sizes(len(split.train), 5 if model == "tree" else level + SPARE_ROWS)
    size = controls.slider("train_rows", sizes, sizes[min(2, len(sizes) - 1)], main=True)
    scored, scored_split = cached(with_new_rows, problem, split, data.name, data.noise, seed)
    fits = heavy(numbers.over_rows, scored, model, level, scored_split, sizes, seed, problem)
    left, right = st.columns(2)

    @live()
    def show(size: int) -> None:
        index = sizes.index(size)
        with left:
            draw_fit("few_rows", fits.canvas, fits.pictures[index], rows=split.train[:size])
        with right:
            draw_errors("learning", problem, fits, sizes, plain("control.train_rows"), size, floor_of(data))
        show_errors(problem, train=fits.train[index], validation=fits.validation[index])

    index = sizes.index(size)
    errors = {"train": fits.train[index], "validation": fits.validation[index], "last": fits.validation[-1]}
    drawn_split = Split(np.sort(split.train[:size]), scored_split.test)
    drawn = cached(numbers.over_complexity, scored, model, [level], drawn_split, problem)
    page.reading(
        t("reading.rows", rows=size, most=sizes[-1], **errors),
        t("reading.drawn", train=drawn.train[0], validation=drawn.validation[0]),
        about_scores(data),
    )
    page.facts(**errors)
    page.code(script_of(scored, model, level, drawn_split))


def choosing() -> None:
    data = choose_data("curve", ["regression"], rows=40)
    model = controls.model(list(PARAMETERS), "knn")
    problem = choose_columns(data, 1)
    contests = heavy(numbers.contests, problem, model, controls.seed())
    luck = cached(numbers.winners_luck, contests)
    tried = controls.slider("tried", range(1, len(luck) + 1), 10, main=True)
    series = {role: luck[role].to_numpy() for role in numbers.ROLES}

    @live()
    def show(tried: int) -> None:
        draw_curves("luck", luck.index, series, (plain("control.tried"), error_name(problem)), present=tried)
        show_errors(problem, **luck.loc[tried])

    page.reading(t("reading.luck" if tried > 1 else "reading.no_choice", tried=tried, **luck.loc[tried]))
    page.code(Script("choosing", contests.copy, {"tried": tried}))


page.start("overfitting")
view = page.views("curve", "boundary", "rows", "time", "choosing")
if view in ("curve", "boundary"):
    rising_complexity(view == "boundary")
else:
    {"rows": more_rows, "time": in_time, "choosing": choosing}[view]()
