"""The homework's chart: the cut to drag, with what lies on each side, and no impurity or gain."""

from collections.abc import Callable

import altair as alt
import numpy as np

from mlcore.homework.cases import Case
from mlui.charts import draw, source
from mlui.charts.canvas import Canvas
from mlui.charts.fit import Axes
from mlui.charts.panels import headline, place, shared_axis, stack
from mlui.lessons.decision_trees import split_chart
from mlui.lessons.decision_trees.numbers import cuts_of
from mlui.lessons.shared.homework import axes_of, canvas_of, label

LINES = 2


def gini_gain(case: Case) -> None:
    def count(side: str, y: np.ndarray) -> str:
        return label("classes", side=side, zeros=int((y == 0).sum()), ones=int(y.sum()))

    draw_cut(canvas_of(case.table, has_classes=True), "gini", case.given["cut"], count)


def best_split(case: Case) -> None:
    def average(side: str, y: np.ndarray) -> str:
        return label("leaf", side=side, rows=len(y), mean=float(y.mean()))

    first, second, *_ = case.table["x"]
    draw_cut(canvas_of(case.table), "squared_error", (first + second) / 2, average)


def draw_cut(canvas: Canvas, kind: str, start: float, describe: Callable[[str, np.ndarray], str]) -> None:
    """`describe` words a side, from its name and its targets. The rows are in order of x."""
    table = cuts_of(canvas.problem, kind).table
    y = canvas.problem.y
    words = {
        "yes": [describe(label("left"), y[:size]) for size in table["left_rows"]],
        "no": [describe(label("right"), y[size:]) for size in table["left_rows"]],
    }
    points = split_chart.spread_points(canvas)
    if canvas.problem.classes:  # so few points need no spreading: each class gets one row
        points["y"] = points["y"].round()
    data = {"points": points, "cuts": split_chart.sides_of(table) | words}
    draw("split", cut_chart, axes_of(canvas), start, drag=True, start={"x": [start]}, **data)


def cut_chart(axes: Axes, start: float) -> alt.LayerChart:
    x = shared_axis(axes.x_title, axes.x_domain)
    top, floor, knob, bottom = (place(share, LINES) for share in (0, 0.86, 0.93, 1))
    knife, grip = split_chart.knife_layers(source("start"), x, top, knob, bottom)
    words = [headline(split_chart.present_cut(), field, line) for line, field in enumerate(("yes", "no"))]
    chart = stack(split_chart.rows_layer(axes, x, top, floor), knife, *words, grip)
    return chart.add_params(split_chart.cut_parameter(axes.x_domain, start))
