"""The homework's charts: each tree over the rows that it drew, and the bounds of a forest's variance."""

import altair as alt
import numpy as np

from mlcore.homework.cases import Case
from mlui.charts import draw, style
from mlui.charts.curves import draw_curves, present_layer
from mlui.charts.fit import Axes, points_data
from mlui.lessons.random_forest.charts import bag_chart
from mlui.lessons.shared.homework import axes_of, canvas_of, choose_row, column, heading, label


def out_of_bag(case: Case) -> None:
    place, row = choose_row(case, "tree")
    tree = case.scene["trees"][row]
    canvas = canvas_of(case.scene)
    low, high = canvas.x_domain
    model = {"x": [low, tree["cut"], tree["cut"], high], "y": np.repeat([tree["left"], tree["right"]], 2)}
    points = {**points_data(canvas), "drawn": np.array(tree["draws"], dtype=float)}
    with place:
        draw("bag", asked_chart, axes_of(canvas), model=model, points=points, present={"x": [float(case.given["at"])]})


def asked_chart(axes: Axes) -> alt.LayerChart:
    chart = bag_chart(axes)
    line = present_layer(style.x_axis(axes.x_title, axes.x_domain)).encode(opacity=alt.value(0.4))
    chart.layer = [line, *chart.layer]
    return chart


def forest_variance(case: Case) -> None:
    variances = column(case, "variance")
    series = {label("one_tree"): variances, label("endless_forest"): column(case, "correlation") * variances}
    titles = heading("mtry"), label("variance")
    draw_curves("mtry", case.table["mtry"], series, titles, y_domain=(0, 1.1 * variances.max()))
