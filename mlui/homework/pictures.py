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
from mlui.charts.curves import draw_curves, present_layer
from mlui.homework.words import cell, heading
from mlui.text import language

PLACES = ("at", "cut", "next_cut")  # the numbers of a question that lie along x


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
        places = np.array([case.given[name] for name in PLACES if name in case.given], dtype=float)
        # A question that names both columns gives a new observation.
        new = {"x": [case.given.get(first, np.nan)], "y": [case.given.get(others[0], np.nan)]}
        domains = span(x, places, new["x"], margin=0.08), span(y, new["y"], margin=0.12)
        data = {"points": {"x": x, "y": y}, "present": {"x": places}, "new": new}
        draw("exercise", points_chart, (titles[first], titles[others[0]]), domains, drag=False, **data)


def points_chart(titles: tuple[str, str], domains: tuple[Domain, Domain]) -> alt.LayerChart:
    x = style.x_axis(titles[0], domains[0])
    y = style.y_axis(titles[1], domains[1])
    tips = [style.tip("x", titles[0]), style.tip("y", titles[1])]
    return layer(
        present_layer(x),
        source("points").mark_circle(size=110, color=style.BLUE, opacity=1).encode(x=x, y=y, tooltip=tips),
        source("new").mark_text(text="★", fontSize=22, color=style.VERMILION).encode(x=x, y=y),
    )
