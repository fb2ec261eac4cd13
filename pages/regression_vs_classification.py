"""A number to predict and a class to predict, side by side."""

import numpy as np
import pandas as pd
import streamlit as st

import mlui.frame.shell  # noqa: F401  # first, or visits that wake the server together would import in clashing orders
from mlui.charts.hiding import shows
from mlui.charts.live import live
from mlui.frame import challenge, columns, controls, page
from mlui.frame.data_choice import choose_columns, choose_data
from mlui.frame.number_input import number_box
from mlui.lessons.regression_vs_classification import numbers
from mlui.lessons.regression_vs_classification.charts import draw_residuals, draw_sizes
from mlui.lessons.regression_vs_classification.numbers import FLEXIBILITY, FLEXIBLE, FirstFit
from mlui.lessons.shared import lines
from mlui.server.cache import cached, heavy
from mlui.text import Event, plain, quantity, t

MOST_ROWS = 400
FARTHEST = 1e12
ROOM_TO_STOP = 50  # feet, in the step that asks for the highest speed; its notches are 0.5 mph apart
BEYOND = 0.25  # of the data's range: room to see a model extrapolate
MARKERS = ("position", "typed", "at", "class_at")  # controls that move a mark, and change no fit


def choose_both(margin: float = 0.05) -> tuple[FirstFit, FirstFit]:
    """The two tables, and a model fitted to each."""
    amounts = choose_data("cars", ["regression"], rows=60, most_rows=MOST_ROWS)
    classes = choose_data("late_payments", ["classification"], rows=100, most_rows=MOST_ROWS, key="class_data")
    kinds = [
        controls.choice(key, options, names=lambda kind: plain(f"model.{kind}"))
        for key, options in (("model", ["line", *FLEXIBLE]), ("class_model", ["logistic", "line", *FLEXIBLE]))
    ]
    flexibility = controls.slider("flexibility", FLEXIBILITY, 2) if set(kinds) & set(FLEXIBLE) else 1
    number = choose_columns(amounts, 1)
    label = choose_columns(classes, 1, keys=["class_x"])
    if len(label.classes) > 2:
        label = cached(columns.one_against_rest, label, controls.choice("class", label.classes, names=str))
    left, right = (
        heavy(numbers.first_fit, *pair, flexibility, margin) for pair in zip((number, label), kinds, strict=True)
    )

    is_impossible = right.impossible_share > 0
    challenge.check("impossible", is_impossible, by=["class_model"], free=[*MARKERS, "model", "flexibility"])
    has_bent = amounts.name == "cars" and left.score < 13
    challenge.check("bend", has_bent, by=["model", "flexibility"], free=[*MARKERS, "class_model"])
    page.facts(rmse=left.score, impossible=right.impossible_share)
    page.code(left.setup, right.setup)
    return left, right


def show_rows(number: FirstFit, label: FirstFit) -> None:
    """Both scores and, on request, the tables: an open table is repainted at every move of a control."""
    if shows("notes"):
        as_regression = "" if label.setup.problem.classes else t("scores.line", rmse=label.score)
        st.caption(f"{t('scores', rmse=number.score, accuracy=label.accuracy)} {as_regression}")
    if not shows("table"):
        return
    panel = st.expander(t("tables"), icon=":material/table:", key="tables", on_change="rerun")
    if not panel.open:
        return
    for column, fit in zip(panel.columns(2), (number, label), strict=True):
        # The trailing space keeps a heading apart from a predictor of the same name.
        headings = [*fit.canvas.problem.predictors, *(plain(f"axis.{part}") + " " for part in fit.table.columns[1:])]
        with column:
            page.table(fit.table.set_axis(headings, axis=1), height=215)


def event_of(label: FirstFit) -> Event:
    return Event(label.canvas.problem.target, label.canvas.problem.positive)


def row_at(fit: FirstFit, percent: int) -> pd.Series:
    return fit.table.iloc[round(percent / 100 * (len(fit.table) - 1))]


def residuals() -> None:
    place = controls.slider("position", range(0, 101, 5), 55, main=True)
    number, label = choose_both()
    places = st.columns(2)

    @live()
    def show(place: int) -> None:
        for column, name, fit in zip(places, ("number", "class"), (number, label), strict=True):
            row = row_at(fit, place)
            with column:
                draw_residuals(name, fit, row["x"], row["predicted"], row["observed"])

    target = number.canvas.problem.target
    marked = row_at(number, place)
    amounts = {part: quantity(target, marked[part]) for part in ("observed", "predicted", "residual")}
    impossible = label.impossible_share
    page.reading(
        t("reading.number", target=target, **amounts),
        t("reading.class", event=event_of(label), **row_at(label, place)),
        t("reading.impossible", share=impossible) if impossible else "",
    )
    show_rows(number, label)


def choose_place(key: str, fit: FirstFit, is_typed: bool) -> float:
    """A value of the fit's predictor: from a slider over its picture, or any that is typed."""
    problem = fit.canvas.problem
    ruler = cached(lines.ruler, problem, BEYOND)
    label = t("control.at", column=problem.predictors[0])
    if is_typed:
        step = float(ruler.notches[1] - ruler.notches[0])
        where = controls.slot(main=True)
        return number_box(key, ruler.middle, -FARTHEST, FARTHEST, step=step, label=label, where=where)
    return controls.slider(key, ruler.notches, ruler.middle, main=True, label=label, spec=ruler.spec)


def predict(fit: FirstFit, x: float) -> float:
    return float(numbers.height(fit.model, np.array([x]))[0])


def predictions() -> None:
    is_typed = controls.toggle("typed")
    fits = choose_both(BEYOND)
    chosen = [choose_place(key, fit, is_typed) for key, fit in zip(("at", "class_at"), fits, strict=True)]
    places = st.columns(2)

    @live("at", "class_at")
    def show(*chosen: float) -> None:
        for column, name, fit, x in zip(places, ("number", "class"), fits, chosen, strict=True):
            with column:
                draw_residuals(name, fit, x, predict(fit, x))

    sentences = []
    for fit, x in zip(fits, chosen, strict=True):
        problem = fit.canvas.problem
        known = fit.table["x"]
        predicted = predict(fit, x)
        column = problem.predictors[0]
        place = {"column": column, "x": quantity(column, x)}
        if problem.classes:
            sentences.append(t("reading.typed.class", event=event_of(fit), predicted=predicted, **place))
        else:
            with_unit = quantity(problem.target, predicted)
            sentences.append(t("reading.typed.number", target=problem.target, predicted=with_unit, **place))
        if not known.min() <= x <= known.max():
            sentences.append(t("reading.outside", low=known.min(), high=known.max()))
    page.reading(*sentences)
    amount, probability = map(predict, fits, chosen)
    page.facts(amount=amount, probability=probability)
    challenge.check("speed_limit", amount < ROOM_TO_STOP < predict(fits[0], chosen[0] + 0.5), by=["at"])
    show_rows(*fits)


def readable_or_flexible() -> None:
    problem = choose_columns(choose_data("curve", ["regression"], most_rows=MOST_ROWS), 1)
    flexibility = controls.slider("flexibility", FLEXIBILITY, 4, main=True)
    seed = controls.seed()
    table = heavy(numbers.size_and_error, problem, seed)

    @live()
    def show(flexibility: int) -> None:
        draw_sizes(table, flexibility, plain("held_out_error"))

    now = table.loc[flexibility]
    line = cached(numbers.first_fit, problem, "line", 1).model.coefficients
    best = now["error"].idxmin()
    page.reading(
        t(
            "reading.line",
            target=problem.target,
            column=problem.predictors[0],
            slope=line.iloc[1],
            error=now["error"]["line"],
        ),
        t("reading.line_wins") if best == "line" else t("reading.rival", model=t(f"model.{best}"), **now.loc[best]),
    )
    page.facts(line=now["error"]["line"], error=now["error"][best], size=now["size"][best])
    setups = (cached(numbers.on_folds, problem, kind, flexibility, seed) for kind in dict.fromkeys([best, "line"]))
    page.code(numbers.numbers_needed, *setups)


page.start("regression_vs_classification")
screens = {"both": residuals, "predict": predictions, "explain": readable_or_flexible}
screens[page.views(*screens)]()
