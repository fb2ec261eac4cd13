"""The homework's charts: the question's line over a number, and over a class."""

import altair as alt
import numpy as np

from mlcore.homework.cases import Case
from mlui.charts import draw
from mlui.charts.fit import Axes, points_data
from mlui.lessons.regression_vs_classification.charts import residuals_chart
from mlui.lessons.shared.homework import axes_of, canvas_of, column

HIGHEST_DRAWN = 0.6  # of a line through classes, so that its crossing of 1 cannot be read off


def line_at(case: Case, x: np.ndarray) -> dict[str, np.ndarray]:
    return {"x": x, "y": case.given["a"] + case.given["b"] * x}


def largest_residual(case: Case) -> None:
    canvas = canvas_of(case.table)
    model = line_at(case, np.array(canvas.x_domain))
    stems = line_at(case, column(case, "x")) | {"y2": column(case, "y")}
    points = points_data(canvas)
    draw("number", stems_chart, axes_of(canvas), points=points, model=model, residuals=stems, marked={"x": []})


def stems_chart(axes: Axes) -> alt.LayerChart:
    chart = residuals_chart(axes)
    stems = chart.layer[0].mark  # the lesson's stems are many, and so are faint
    stems.strokeWidth = 3
    stems.opacity = 1
    return chart


def impossible_probability(case: Case) -> None:
    canvas = canvas_of(case.table, has_classes=True)
    end = (HIGHEST_DRAWN - case.given["a"]) / case.given["b"]
    model = line_at(case, np.array([canvas.x_domain[0], end]))
    points = points_data(canvas)
    draw("class", residuals_chart, axes_of(canvas), points=points, model=model, residuals={"x": []}, marked={"x": []})
