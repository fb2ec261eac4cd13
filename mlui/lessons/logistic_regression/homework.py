"""The homework's charts: the question's S-curve, with each row's miss or with two places ringed."""

import altair as alt
import numpy as np
from scipy.special import expit

from mlcore.homework.cases import Case
from mlui.charts import draw, layer
from mlui.charts.fit import Axes, fit_data, points_data, points_layer
from mlui.lessons.logistic_regression.charts import row_chart
from mlui.lessons.shared.homework import axes_of, canvas_of, grid_of
from mlui.lessons.shared.line_chart import fit_layers, places


def log_loss(case: Case) -> None:
    canvas = canvas_of(case.table, has_classes=True)
    rows, grid = places(canvas)
    curve = case.given["a"], case.given["b"]
    draw("given", stems_chart, axes_of(canvas), *curve, rows=rows, grid=grid, points=points_data(canvas))


def stems_chart(axes: Axes, a: float, b: float) -> alt.LayerChart:
    misses, curve, *_ = fit_layers(axes, 1, str(a), str(b))  # the other layers write the losses
    return layer(misses, curve, points_layer(axes))


def odds_ratio(case: Case) -> None:
    canvas = canvas_of(case.table, has_classes=True)
    a = case.given["a"]
    b = case.given["b"]
    x = np.array([case.given["low"], case.given["high"]], dtype=float)
    rings = {"x": x, "y": expit(a + b * x), "p": np.zeros(2)}
    draw("row", row_chart, axes_of(canvas), row=rings, **fit_data(canvas, expit(a + b * grid_of(canvas))))
