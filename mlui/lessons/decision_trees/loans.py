"""Ten made-up loans: few enough to count the classes, and to work out Gini, by hand."""

from dataclasses import replace

import altair as alt
import numpy as np
import pandas as pd

from mlcore.fitting import fit
from mlcore.parameters import evenly
from mlcore.problem import Problem
from mlui.charts import draw, layer, source, style
from mlui.charts.canvas import Canvas
from mlui.charts.fit import Axes, points_data, points_layer
from mlui.charts.panels import headline, panel_axis, place, shared_axis
from mlui.lessons.decision_trees.nodes import Node, nodes_of
from mlui.text import plain

YEARS = np.arange(1, 11)
INCOME = np.array([3, 6, 2, 5, 4, 7, 3, 1, 5, 4])
IS_BAD = np.array([1, 1, 1, 1, 0, 0, 0, 1, 0, 0])
CUTS = evenly(1.5, 9.5, 1)


def ten_loans() -> Problem:
    """The table, in the visitor's language."""
    years, income, target, good, bad = (plain(f"loans.{key}") for key in ("years", "income", "target", "good", "bad"))
    frame = pd.DataFrame({years: YEARS, income: INCOME, target: np.where(IS_BAD, bad, good)})
    return Problem(frame, target, "classification", [years, income], (bad, good), bad)


def whole_tree(problem: Problem) -> Node:
    """The tree that goes on until every leaf is pure."""
    return nodes_of(fit(problem, "tree", cost_complexity=0.0, min_n=2).sweep)


def draw_loans(problem: Problem, cut: float) -> None:
    canvas = Canvas.of(problem, pixels=1, margin=0.1)
    counts = {}
    for side, is_there in (("left", cut >= YEARS), ("right", cut < YEARS)):
        bad = int(IS_BAD[is_there].sum())
        counts[side] = [plain(f"loans.{side}", cut=cut, bad=bad, good=int(is_there.sum()) - bad)]
    axes = replace(Axes.of(canvas), point_size=220)
    draw("loans", loans_chart, axes, points=points_data(canvas), cut={"x": [cut], **counts})


def loans_chart(axes: Axes) -> alt.LayerChart:
    top = place(0, 2)
    x = shared_axis(axes.x_title, axes.x_domain)
    y = panel_axis(axes.y_title, axes.y_domain, top, place(1, 2))
    rule = source("cut").mark_rule(color=style.VERMILION, strokeWidth=3)
    return layer(
        points_layer(axes).encode(x=x, y=y),
        rule.encode(x=x, y=alt.value(alt.expr(top)), y2=alt.value("height")),
        headline(source("cut"), "left", 0),
        headline(source("cut"), "right", 1),
    )
