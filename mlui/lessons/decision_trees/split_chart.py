"""Choosing a split by hand. Every cut's numbers are sent at once, and the browser shows those under the pointer."""

import math
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from mlui.charts import draw, layer, source, style
from mlui.charts.canvas import Canvas, Domain, span
from mlui.charts.fit import Axes, points_data, points_layer
from mlui.charts.gestures import DRAG, follow, handle, pointer
from mlui.charts.panels import headline, panel_axis, place, shared_axis, stack
from mlui.lessons.decision_trees.numbers import Cuts
from mlui.lessons.decision_trees.words import threshold
from mlui.text import number, plain

LINES = 4
HEIGHT = 430


def draw_split(canvas: Canvas, cuts: Cuts, measure: str) -> None:
    table = cuts.table
    best = cuts.best
    rows = [row | written(row, best) for row in table.to_dict("records")]
    worked = {
        line: [plain(f"split.{line}", measure=measure, **row) for row in rows]
        for line in ("yes", "no", "sum", "verdict")
    }
    draw(
        "split",
        split_chart,
        Axes.of(canvas),
        span([0, 1.25 * best["gain"]], margin=0),
        float(table["cut"].iloc[len(table) // 5]),
        drag=True,
        points=spread_points(canvas),
        cuts={"x": table["cut"], "y": table["gain"], **sides_of(table), **worked},
        best={"x": [best["cut"]], "y": [best["gain"]]},
    )


def spread_points(canvas: Canvas) -> dict[str, Any]:
    problem = canvas.problem
    points = dict(points_data(canvas))
    if problem.classes:  # a band for each class, with its rows spread out so that they can be counted
        points["y"] = -problem.y + np.random.default_rng(0).uniform(-0.32, 0.32, len(problem))
    return points


def sides_of(table: pd.DataFrame) -> dict[str, Any]:
    """Where each cut holds and, for a number, its two means. The first and the last also answer for the margins."""
    means = {name: table[name] for name in ("left_mean", "right_mean") if name in table}
    return {"low": [-1e300, *table["low"][1:]], "high": [*table["high"][:-1], 1e300], **means}


def written(row: dict[Any, Any], best: pd.Series) -> dict[str, Any]:
    total = row["left_rows"] + row["right_rows"]
    spec = ".2e" if row["before"] >= 1e7 else ""  # a squared price would not fit a phone
    return {name: number(row[name], spec) for name in ("left", "right", "before", "after", "gain")} | {
        "cut": threshold(row["cut"]),
        "left_share": row["left_rows"] / total,
        "right_share": row["right_rows"] / total,
        "of_best": np.floor(100 * row["gain"] / best["gain"] + 1e-9) / 100 if best["gain"] else 1,
    }


def split_chart(axes: Axes, gains: Domain, start: float) -> alt.LayerChart:
    x = shared_axis(axes.x_title, axes.x_domain)
    top, middle, lower, bottom = (place(share, LINES) for share in (0, 0.62, 0.69, 1))
    here = present_cut()

    gain = panel_axis(plain("split.gain"), gains, lower, bottom)
    best = source("best").encode(x=x, y=gain)
    curve = layer(
        source("cuts").mark_line(color=style.GREY, strokeWidth=2).encode(x=x, y=gain),
        best.mark_point(size=130, strokeWidth=2, color=style.INK, opacity=1),
        best.mark_text(text=plain("mark.best"), dy=-14, fontWeight=600),
        here.mark_point(filled=True, size=90, color=style.VERMILION, opacity=1).encode(x=x, y=gain),
    )

    knife, grip = knife_layers(source("best"), x, top, f"({middle} + {lower}) / 2", bottom)
    words = [headline(here, field, line) for line, field in enumerate(("yes", "no", "sum"))]
    words.append(headline(here, "verdict", 3, fontWeight=700))
    chart = stack(rows_layer(axes, x, top, middle), curve, knife, *words, grip, height=HEIGHT)
    return chart.add_params(cut_parameter(axes.x_domain, start))


def present_cut() -> alt.Chart:
    return source("cuts").transform_filter("datum.low <= cut && cut < datum.high")


def rows_layer(axes: Axes, x: alt.X, top: str, bottom: str) -> alt.LayerChart:
    """The rows between two heights and, for a number, the mean on each side of the cut."""
    if axes.labels:
        y = panel_axis(None, (0.5 - len(axes.labels), 0.5), top, bottom).axis(None)
    else:
        y = panel_axis(axes.y_title, axes.y_domain, top, bottom)
    rows = [points_layer(axes).encode(y=y)]
    for side, edge in () if axes.labels else (("left_mean", 0), ("right_mean", alt.expr("width"))):
        mean = present_cut().transform_calculate(y=f"datum.{side}").mark_rule(color=style.VERMILION, strokeWidth=3)
        rows.append(mean.transform_calculate(x="cut").encode(x=x, x2=alt.value(edge), y=y))
    return layer(*rows)


def knife_layers(row: alt.Chart, x: alt.X, top: str, middle: str, bottom: str) -> tuple[alt.LayerChart, alt.Chart]:
    """The cut with its knob in the `middle`, and a finger's handle on it. `row` is any one, which outlasts the drag."""
    blade = row.transform_calculate(x="cut").encode(x=x)
    knob = alt.value(alt.expr(middle))
    knife = layer(
        blade.mark_rule(color=style.INK, strokeWidth=2).encode(
            y=alt.value(alt.expr(top)), y2=alt.value(alt.expr(bottom))
        ),
        blade.mark_point(filled=True, size=620, color=style.VERMILION, opacity=1).encode(y=knob),
        blade.mark_text(text="↔", color="white", fontSize=17, dy=1).encode(y=knob),
    )
    return knife, handle(blade).encode(y=knob)


def cut_parameter(domain: Domain, start: float) -> alt.Parameter:
    """Follows a drag, to a pixel or better, and a slider under the chart, for the keyboard."""
    power = math.floor(math.log10((domain[1] - domain[0]) / 50))
    step = 10.0**power
    fine = max(0, 2 - power)
    low, high = (round(end, -power) for end in domain)
    pointed = f"round({pointer('x')} * 1e{fine}) / 1e{fine}"
    slider = alt.binding_range(min=low, max=high, step=step, name=f"{plain('split.cut')} ")
    return follow("cut", round(start, fine), DRAG, pointed, bind=slider)
