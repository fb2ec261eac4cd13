"""Around a least-squares line: clouds of a given correlation, and interval bands."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from mlcore.problem import Problem
from mlui.charts import draw, layer, source, style
from mlui.charts.canvas import Domain, span
from mlui.text import plain

CLOUD = (-3.4, 3.4)  # standard deviations


def draw_cloud(name: str, pairs: pd.DataFrame, groups: Sequence[str] = ()) -> None:
    """Standardised pairs and their line. With `groups`, the names of its seasons, each has its own line too."""
    titles = plain(f"{name}.x"), plain(f"{name}.y")
    if groups:
        labelled = pairs.assign(label=np.array(groups)[pairs["season"]])
        draw(name, cloud_chart, *titles, groups, pairs=labelled, within=labelled[["x", "within", "label"]])
    else:
        draw(name, cloud_chart, *titles, groups, pairs=pairs)


def cloud_chart(x_title: str, y_title: str, groups: Sequence[str]) -> alt.LayerChart:
    pairs = source("pairs").encode(x=style.x_axis(x_title, CLOUD))
    points = pairs.mark_point(filled=True, size=45, color=style.BLUE, clip=True).encode(y=style.y_axis(y_title, CLOUD))
    line = pairs.mark_line(color=style.VERMILION, strokeWidth=3, clip=True)
    line = line.encode(y=style.y_axis(y_title, CLOUD, "line"))
    if not groups:
        return layer(points, line)
    within = source("within").mark_line(color=style.INK, strokeWidth=1.5, strokeDash=style.DASHED, clip=True)
    within = within.encode(x=style.x_axis(x_title, CLOUD), y=style.y_axis(y_title, CLOUD, "within"), detail="label:N")
    return layer(points.encode(**style.by_class(groups)), within, line)


def draw_bands(problem: Problem, bands: pd.DataFrame, at: float, widest: pd.DataFrame) -> None:
    """The line with both intervals, and the prediction at one value. The axis has room for the `widest` bands."""
    x = problem.cells.numbers[:, 0]
    table = bands.rename_axis("x").reset_index()
    draw(
        "bands",
        bands_chart,
        (problem.predictors[0], problem.target),
        span(x, bands.index, margin=0.02),
        span(problem.y, widest, margin=0.02),
        rows={"x": x, "y": problem.y},
        bands=table,
        model=table[["x", "score"]],
        present=table[table["x"] == at],
    )


def bands_chart(titles: tuple[str, str], x_domain: Domain, y_domain: Domain) -> alt.LayerChart:
    def on_axes(name: str, field: str) -> alt.Chart:
        return source(name).encode(x=style.x_axis(titles[0], x_domain), y=style.y_axis(titles[1], y_domain, field))

    names = {kind: plain(f"band.{kind}") for kind in ("mean", "new")}
    legend = alt.Legend(title=None, symbolType="square", symbolSize=200)
    shades = [f"{style.VERMILION}60", f"{style.VERMILION}20"]
    shade = alt.Color("band:N", legend=legend).scale(domain=list(names.values()), range=shades)
    bands = [
        on_axes("bands", f"{kind}_low")
        .transform_calculate(band=repr(name))
        .mark_area(opacity=1)
        .encode(y2=f"{kind}_high:Q", color=shade)
        for kind, name in names.items()
    ]
    tips = [style.tip("x", titles[0]), style.tip("y", titles[1])]
    return layer(
        *bands,
        on_axes("rows", "y").mark_circle(size=45, color=style.BLUE).encode(tooltip=tips),
        on_axes("model", "score").mark_line(color=style.VERMILION, strokeWidth=3),
        on_axes("present", "new_low").mark_rule(color=style.INK, strokeWidth=1.5).encode(y2="new_high:Q"),
        on_axes("present", "mean_low").mark_rule(color=style.INK, strokeWidth=5).encode(y2="mean_high:Q"),
        on_axes("present", "score").mark_circle(size=130, color=style.INK, opacity=1),
    )
