"""The homework's charts: the errors at every degree with no best marked, and two fits over the same rows."""

from dataclasses import replace

import altair as alt
import numpy as np
from numpy.polynomial import Polynomial

from mlcore.homework.cases import Case
from mlcore.splits import Split
from mlui.charts import draw, layer, source, style
from mlui.charts.canvas import span
from mlui.charts.curves import OTHER_COLORS, draw_curves
from mlui.charts.fit import Axes, points_data, points_layer
from mlui.lessons.shared.homework import axes_of, canvas_of, column, grid_of, heading


def honest_error(case: Case) -> None:
    series = {role: column(case, role) for role in ("train", "validation", "test")}
    draw_curves("errors", case.table["degree"], series, (heading("degree"), heading("rmse")))


def validation_error(case: Case) -> None:
    train = case.scene
    canvas = canvas_of({name: train[name] + case.table[name] for name in ("x", "y")})
    count = len(train["x"])
    split = Split(np.arange(count), np.arange(count, len(canvas.problem)))
    x = grid_of(canvas)
    fits = [Polynomial.fit(train["x"], train["y"], degree)(x) for degree in (1, count - 1)]
    names = [heading("simple"), heading("flexible")]
    axes = replace(axes_of(canvas, "validation"), y_domain=span(canvas.y_domain, column(case, "flexible")))
    models = {"x": np.tile(x, 2), "y": np.concatenate(fits), "series": np.repeat(names, len(x))}
    draw("fit", two_fits_chart, axes, names, points=points_data(canvas, split), models=models)


def two_fits_chart(axes: Axes, names: list[str]) -> alt.LayerChart:
    lines = axes.encode(source("models").mark_line(clip=True, strokeWidth=3))
    looks = style.by_series(names, OTHER_COLORS)
    looks["color"]["legend"].orient = "bottom"  # the rows' legend is on top, and a phone has no room for both
    chart = layer(lines.encode(**looks), points_layer(axes), height=420)
    return chart.resolve_scale(color="independent", shape="independent", strokeDash="independent")
