"""A tree and a line, carried past the edge of their training rows."""

from dataclasses import replace

import altair as alt
import numpy as np

from mlcore.splits import Split
from mlui.charts import draw, layer, source, style
from mlui.charts.curves import present_layer
from mlui.charts.fit import Axes, points_data, points_layer
from mlui.charts.hiding import shows
from mlui.lessons.decision_trees.extrapolation import Extrapolation
from mlui.text import plain


def draw_extrapolation(name: str, fits: Extrapolation, split: Split, x_title: str) -> None:
    x = fits.canvas.grid.iloc[:, 0].to_numpy()
    is_drawn = shows("far") | (x <= fits.edge)
    x = x[is_drawn]
    labels = [plain(f"model.{model}") for model in fits.curves]
    heights = np.concatenate([curve[is_drawn] for curve in fits.curves.values()])
    draw(
        name,
        extrapolation_chart,
        replace(Axes.of(fits.canvas, "validation"), x_title=x_title),
        labels,
        points=points_data(fits.canvas, split),
        models={"x": np.tile(x, len(labels)), "y": heights, "series": np.repeat(labels, len(x))},
        present={"x": [fits.edge]},
    )


def extrapolation_chart(axes: Axes, labels: list[str]) -> alt.LayerChart:
    lines = axes.encode(source("models").mark_line(clip=True, strokeWidth=3))
    channels = style.by_series(labels, (style.VERMILION, style.GREEN))
    channels["color"]["legend"].orient = "bottom"
    return layer(
        points_layer(axes).encode(opacity=alt.value(0.65)),
        lines.encode(**channels),
        present_layer(style.x_axis(axes.x_title, axes.x_domain)),
    ).resolve_scale(color="independent", shape="independent", strokeDash="independent")
