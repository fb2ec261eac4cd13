"""The homework's chart: the start on the cost's contours and its line, with a slider in place of the walk."""

import altair as alt
import numpy as np

from mlcore.homework.cases import Case
from mlui.charts import draw, layer, source, style
from mlui.charts.canvas import Canvas, span
from mlui.lessons.gradient_descent.charts import contour_layers, line_layers, shaded
from mlui.lessons.gradient_descent.numbers import contours, cost_surface
from mlui.lessons.gradient_descent.stepping import Panel
from mlui.lessons.shared.homework import canvas_of
from mlui.text import plain


def descent_step(case: Case) -> None:
    draw_start(canvas_of(case.table), case.given["a"], case.given["b"])


def logistic_step(case: Case) -> None:
    draw_start(canvas_of(case.table, has_classes=True), case.given["a"], case.given["b"])


def draw_start(canvas: Canvas, a: float, b: float) -> None:
    surface = cost_surface(canvas.problem, standardize=False)
    is_curve = bool(canvas.problem.classes)
    # The window reaches as far as a point that is well away from the bottom in both directions.
    reach = np.maximum(np.abs(surface.best - (a, b)), (1, 0.3) if is_curve else (6, 3))
    across, up, bands = contours(surface, tuple(surface.best + reach))
    titles = "x", plain("axis.probability") if is_curve else "y"
    heights = canvas.y_domain if is_curve else span(surface.y, [0], margin=0.15)
    panels = (
        Panel((plain("intercept"), plain("slope")), across, up, (0, 0.5, 0, 1), (0, 1, 0, 0.65)),
        Panel(titles, canvas.x_domain, heights, (0.5, 1, 0, 1), (0, 1, 0.65, 1)),
    )
    draw(
        "descent",
        start_chart,
        panels,
        is_curve,
        b,
        start={"a": [float(a)], "b": [float(b)]},
        contours={"x": [across[0]], "x2": [across[1]], "y": [up[0]], "y2": [up[1]], "url": [shaded(bands)]},
        best={"x": surface.best[:1], "y": surface.best[1:]},
        rows={"x": surface.x[:, 1], "y": surface.y},
        exact={"x": []},
    )


def start_chart(panels: tuple[Panel, Panel], is_curve: bool, first: float) -> alt.LayerChart:
    surface, fit = panels
    now = source("start").transform_calculate(b="slope")
    ring = source("start").mark_point(size=380, color=style.INK, strokeWidth=2, opacity=1)
    dot = now.mark_circle(size=170, color=style.VERMILION, opacity=1, stroke=style.INK)
    points = (marks.transform_calculate(x="datum.a", y="datum.b") for marks in (ring, dot))
    low, high = np.round(surface.y_domain, 2).tolist()
    slider = alt.binding_range(min=low, max=high, step=0.01, name=f"{plain('slope')} ")
    chart = layer(
        surface.holding(*contour_layers(), *points), fit.holding(*line_layers(now, fit, is_curve)), height=420
    )
    return chart.resolve_scale(x="independent", y="independent").add_params(alt.param("slope", first, bind=slider))
