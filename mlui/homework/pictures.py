"""The chart of an exercise in its lesson, as pictures.toml declares it."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

import altair as alt
import numpy as np

from mlcore.homework.cases import Case, Exercise
from mlui import PACKAGE
from mlui.charts import draw, layer, source, style
from mlui.charts.bars import draw_bars
from mlui.charts.canvas import Domain, span
from mlui.charts.curves import draw_curves, haloed
from mlui.homework.words import cell, heading, words
from mlui.text import language

PLACES = ("cut", "next_cut", "at")  # the numbers of a question that lie along x


@dataclass(frozen=True)
class Picture:
    view: str = ""
    chart: str = ""
    hidden: Sequence[str] = ()
    settings: Mapping[str, str] = field(default_factory=dict)
    classes: bool = False
    points: Sequence[str] = ()
    curves: Sequence[str] = ()
    bars: Sequence[str] = ()
    axis: str = ""  # the heading of the curves' vertical axis
    errors: str = ""  # the column of their standard errors
    log: bool = False


@cache
def picture_of(exercise: Exercise) -> Picture:
    return Picture(**tomllib.loads((PACKAGE / "homework" / "pictures.toml").read_text("utf-8"))[exercise.name])


def draw_picture(picture: Picture, case: Case) -> None:
    """For a picture without a view."""
    first, *others = picture.points or picture.curves or picture.bars
    titles = {column: str(heading(column, language())) for column in case.table}
    x = case.table[first]
    values = {column: np.array(case.table[column], dtype=float) for column in others}
    y = values[others[0]]
    if picture.bars:
        names = [cell(each, language()) if isinstance(each, str) else f"{titles[first]} {each}" for each in x]
        draw_bars("exercise", names, y, titles[others[0]])
    elif picture.curves:
        series = {column if column in style.ROLES else titles[column]: each for column, each in values.items()}
        errors = dict.fromkeys(series, np.array(case.table[picture.errors])) if picture.errors else None
        axes = titles[first], str(heading(picture.axis, language()))
        draw_curves("exercise", x, series, axes, errors=errors, log=picture.log)
    else:
        places = places_of(case)
        # A question that names both columns gives a new observation.
        new = {"x": [case.given.get(first, np.nan)], "y": [case.given.get(others[0], np.nan)]}
        low, high = span(y, new["y"], margin=0.12)
        headroom = 0.07 * (high - low) * len(places["x"])  # for their labels
        domains = span(x, places["x"], new["x"], margin=0.08), (low, high + headroom)
        data = {"points": {"x": x, "y": y}, "places": places, "new": new}
        draw("exercise", points_chart, (titles[first], titles[others[0]]), domains, drag=False, **data)


def places_of(case: Case) -> dict[str, np.ndarray]:
    """The vertical lines, each with its name."""
    names = [name for name in PLACES if name in case.given]
    keys = ["first_cut" if name == "cut" and "next_cut" in names else name for name in names]
    return {
        "x": np.array([case.given[name] for name in names], dtype=float),
        "label": np.array([words(f"place.{key}", language()) for key in keys], dtype=str),
        "is_split": np.array([name != "at" for name in names], dtype=bool),
        "order": np.arange(len(names), dtype=float),
    }


def points_chart(titles: tuple[str, str], domains: tuple[Domain, Domain]) -> alt.LayerChart:
    x = style.x_axis(titles[0], domains[0])
    y = style.y_axis(titles[1], domains[1])
    tips = [style.tip("x", titles[0]), style.tip("y", titles[1])]
    places = source("places").encode(x=x)
    predicted = places.transform_filter("!datum.is_split")
    labels = places.encode(y=alt.value(8), text="label:N")
    is_left = "scale('x', datum.x) < 0.5 * width"
    inwards = {"align": alt.expr(f"{is_left} ? 'left' : 'right'"), "dx": alt.expr(f"{is_left} ? 6 : -6")}
    return layer(
        places.transform_filter("datum.is_split").mark_rule(color=style.INK, strokeWidth=1.5),
        predicted.mark_rule(color=style.VERMILION, strokeWidth=2, strokeDash=style.DASHED),
        *haloed(labels, fontWeight=600, dy=alt.expr("16 * datum.order"), **inwards),
        source("points").mark_circle(size=110, color=style.BLUE, opacity=1).encode(x=x, y=y, tooltip=tips),
        source("new").mark_text(text="★", fontSize=22, color=style.VERMILION).encode(x=x, y=y),
    )
