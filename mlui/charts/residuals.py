"""Residuals against predictions."""

import altair as alt
import numpy as np

from mlui.charts import draw, layer, source, style
from mlui.charts.canvas import Domain, span
from mlui.text import plain


def draw_residuals(predicted: np.ndarray, residuals: np.ndarray) -> None:
    domains = span(predicted), span(residuals, -residuals)
    draw("residuals", residuals_chart, *domains, residuals={"x": predicted, "y": residuals}, zero={"y": [0.0]})


def residuals_chart(x_domain: Domain, y_domain: Domain) -> alt.LayerChart:
    titles = plain("axis.predicted"), plain("axis.residual")
    x = style.x_axis(titles[0], x_domain)
    y = style.y_axis(titles[1], y_domain)
    tips = [style.tip("x", titles[0]), style.tip("y", titles[1])]
    return layer(
        source("residuals").mark_circle(size=40, color=style.BLUE, opacity=0.65).encode(x=x, y=y, tooltip=tips),
        source("zero").mark_rule(color=style.VERMILION, strokeWidth=2).encode(y=y),
    )
