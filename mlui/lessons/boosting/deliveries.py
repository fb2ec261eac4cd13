"""Four made-up deliveries: few enough to follow boosting's residuals by hand."""

import altair as alt
import numpy as np
import pandas as pd

from mlcore.problem import Problem
from mlui.charts import draw, layer, source, style
from mlui.charts.canvas import Canvas, Domain
from mlui.charts.curves import haloed
from mlui.lessons.boosting.numbers import Stages
from mlui.text import number, plain

ROUNDS = 20
DISTANCES = (1.0, 2.0, 3.0, 4.0)
MINUTES = (10.0, 14.0, 24.0, 32.0)


def four_deliveries() -> Problem:
    """The table, in the visitor's language."""
    distance = plain("deliveries.distance")
    time = plain("deliveries.time")
    return Problem(pd.DataFrame({distance: DISTANCES, time: MINUTES}), time, "regression", [distance])


def labelled(heights: np.ndarray, spec: str) -> dict[str, object]:
    rounded = np.round(heights, 1) + 0.0  # adding zero turns -0 into 0
    return {"x": DISTANCES, "y": heights, "text": [number(height, spec if height else "") for height in rounded]}


def draw_sum(canvas: Canvas, stages: Stages, count: int) -> None:
    """The observed times, the prediction after `count` rounds, and the residuals between them."""
    observed = np.array(MINUTES)
    predicted = observed - stages.residuals[count]
    draw(
        "deliveries",
        steps_chart,
        canvas.problem.target,
        (5, 37),
        style.VERMILION,
        points=labelled(observed, "g"),
        line=steps_of(predicted),
        residuals={"x": DISTANCES, "y": observed, "y2": predicted},
    )


def draw_next_tree(canvas: Canvas, stages: Stages, count: int) -> None:
    """The residuals after `count` rounds, and the tree that is fitted to them."""
    residuals = stages.residuals[count]
    leaf_values = np.interp(DISTANCES, canvas.grid.iloc[:, 0], stages.next_trees[count])
    draw(
        "next_tree",
        steps_chart,
        plain("deliveries.residual"),
        (-15, 15),
        style.GREEN,
        points=labelled(residuals, "+g"),
        line=steps_of(leaf_values),
        residuals={"x": DISTANCES, "y": residuals, "y2": np.zeros(len(DISTANCES))},
    )


def steps_of(heights: np.ndarray) -> dict[str, np.ndarray]:
    """A level stretch around each delivery, since a tree cuts midway between two of them."""
    return {"x": np.add.outer(DISTANCES, (-0.5, 0.5)).ravel(), "y": np.repeat(heights, 2)}


def steps_chart(title: str, domain: Domain, color: str) -> alt.LayerChart:
    x = style.x_axis(plain("deliveries.distance"), (0.5, 4.5))
    x["axis"].values = list(DISTANCES)
    x["axis"].format = "d"
    y = style.y_axis(title, domain)
    points = source("points").encode(x=x, y=y)
    return layer(
        source("residuals").mark_rule(color=style.GREY, strokeDash=style.DOTTED).encode(x=x, y=y, y2="y2:Q"),
        source("line").mark_line(color=color, strokeWidth=3).encode(x=x, y=y),
        points.mark_point(filled=True, size=130, color=style.BLUE, opacity=1),
        *haloed(points.encode(text="text:N"), dy=-15, fontWeight=600),
    )
