"""A forest's single trees under their average, and the rows that one tree drew."""

import altair as alt
import numpy as np

from mlcore.splits import Split
from mlui.charts import draw, layer, source, style
from mlui.charts.fit import Axes, fit_chart, fit_data, model_layer, points_layer
from mlui.lessons.random_forest.numbers import DrawnForest
from mlui.text import plain

FAINT_TREES = 12


def draw_average(forest: DrawnForest, trees: int, split: Split) -> None:
    """Over one predictor, the latest trees show faintly. Shaded regions, or a curve for each class, leave no room."""
    canvas, problem = forest.canvas, forest.canvas.problem
    data = fit_data(canvas, forest.average(trees), split)
    axes = Axes.of(canvas, "validation")
    if canvas.is_plane or len(problem.classes) > 2:
        draw("average", fit_chart, axes, **data)
        return
    latest = forest.on_grid[:trees][-FAINT_TREES:]
    x = canvas.grid.iloc[:, 0].to_numpy()
    heights = latest[..., problem.positive_index] if problem.classes else latest
    steps = np.diff(heights) != 0
    tree, point = np.nonzero(np.pad(steps, ((0, 0), (1, 0)), constant_values=True) | (x == x[-1]))  # corners suffice
    draw("average", average_chart, axes, faint={"x": x[point], "y": heights[tree, point], "tree": tree}, **data)


def average_chart(axes: Axes) -> alt.LayerChart:
    faint = source("faint").mark_line(color=style.GREY, opacity=0.45, strokeWidth=1, interpolate="step-after")
    return layer(axes.encode(faint).encode(detail="tree:N"), points_layer(axes), model_layer(axes))


def draw_bag(forest: DrawnForest, tree: int, split: Split) -> None:
    canvas = forest.canvas
    data = fit_data(canvas, forest.on_grid[tree])
    data["points"] = {name: values[split.train] for name, values in data["points"].items()}
    data["points"]["drawn"] = forest.drawn[tree].astype(float)
    draw("bag", bag_chart, Axes.of(canvas), **data)


def bag_chart(axes: Axes) -> alt.LayerChart:
    legend = alt.Legend(
        title=plain("times"),
        orient="bottom",
        values=[1, 2, 3],
        symbolFillColor=style.GREY,
        symbolStrokeWidth=0,
        format="d",
    )
    size = alt.Size("drawn:Q", legend=legend, scale=alt.Scale(domain=[0, 4], range=[0, 4 * axes.point_size]))
    drawn = points_layer(axes).transform_filter("datum.drawn > 0").encode(size=size)
    crosses = (
        source("points").transform_filter("datum.drawn == 0").transform_calculate(role=repr(style.role_name("oob")))
    )
    shape = alt.Shape(
        "role:N", legend=alt.Legend(title=None, orient="bottom"), scale=alt.Scale(range=["M-1,-1L1,1M-1,1L1,-1"])
    )
    left_out = axes.encode(crosses.mark_point(color=style.INK, size=axes.point_size, strokeWidth=1.5, opacity=1))
    return layer(model_layer(axes), drawn, left_out.encode(shape=shape)).resolve_scale(
        color="independent", shape="independent"
    )
