"""The cost of one coefficient, and the steps of a descent on it."""

import altair as alt
import numpy as np

from mlcore.teaching.descent import Descent
from mlui.charts import draw, layer, source, style
from mlui.lessons.gradient_descent.numbers import FARE
from mlui.text import plain

PRICES = (-3, 9)
COSTS = (0, 36)


def draw_parabola(walk: Descent) -> None:
    prices = np.linspace(*PRICES, 61)
    path = {"x": walk.points[:, 0], "y": walk.costs}
    draw(
        "parabola",
        parabola_chart,
        curve={"x": prices, "y": (FARE - prices) ** 2},
        start={field: values[:1] for field, values in path.items()},
        path=path,
    )


def parabola_chart() -> alt.LayerChart:
    def on_axes(name: str) -> alt.Chart:
        return source(name).encode(x=style.x_axis(plain("price"), PRICES), y=style.y_axis(plain("height"), COSTS))

    return layer(
        on_axes("curve").mark_line(color=style.BLUE, strokeWidth=3),
        on_axes("path").mark_line(clip=True, color=style.VERMILION, strokeWidth=1.5, order=False),
        on_axes("path").mark_circle(clip=True, color=style.VERMILION, size=90, opacity=1),
        on_axes("start").mark_circle(color=style.INK, size=170, opacity=1),
        on_axes("start").mark_text(text=plain("start"), align="right", dx=-12, fontWeight=600),
        height=320,
    )
