"""A model over its rows with the residuals drawn, and models placed by their size and their error."""

import altair as alt
import numpy as np
import pandas as pd

from mlui.charts import draw, layer, source, style
from mlui.charts.canvas import Domain, span
from mlui.charts.fit import Axes, fit_data, model_layer, points_layer
from mlui.lessons.regression_vs_classification.numbers import FirstFit
from mlui.text import plain

MOST_RESIDUALS = 150


def draw_residuals(name: str, fit: FirstFit, x: float, predicted: float, observed: float | None = None) -> None:
    """One place is marked: a row with its residual, or a typed value."""
    some = fit.table.iloc[:: 1 + (len(fit.table) - 1) // MOST_RESIDUALS]
    draw(
        name,
        residuals_chart,
        Axes.of(fit.canvas),
        **fit_data(fit.canvas, fit.curve),
        residuals={"x": some["x"].to_numpy(), "y": some["observed"].to_numpy(), "y2": some["predicted"].to_numpy()},
        marked={"x": [x], "y": [predicted], "y2": [predicted if observed is None else observed]},
    )


def residuals_chart(axes: Axes) -> alt.LayerChart:
    marked = source("marked")
    layers = [
        axes.encode(source("residuals").mark_rule(clip=True, color=style.GREY, opacity=0.5)).encode(y2="y2:Q"),
        points_layer(axes),
        model_layer(axes),
        axes.encode(marked.mark_rule(clip=True, color=style.INK, strokeWidth=3)).encode(y2="y2:Q"),
        axes.encode(marked.mark_point(clip=True, shape="diamond", filled=True, color=style.INK, size=160, opacity=1)),
    ]
    if axes.labels:
        one_row = source("points").transform_aggregate(rows="count()")
        limits = one_row.transform_calculate(y="[0, 1]").transform_flatten(["y"])
        rules = limits.mark_rule(color=style.GREY, strokeDash=style.DASHED)
        layers.insert(0, rules.encode(y=style.y_axis(axes.y_title, axes.y_domain)))
    return layer(*layers)


def draw_sizes(table: pd.DataFrame, flexibility: int, error_title: str) -> None:
    now = table.loc[flexibility]
    kinds = [plain(f"model.{kind}") for kind in table.loc[flexibility].index]
    draw(
        "sizes",
        sizes_chart,
        kinds,
        error_title,
        (1, 3 * float(table["size"].max())),
        span(table["error"], margin=0.12),
        trails={
            "x": table["size"].to_numpy(float),
            "y": table["error"].to_numpy(),
            "label": np.resize(kinds, len(table)),
        },
        models={"x": now["size"].to_numpy(float), "y": now["error"].to_numpy(), "label": kinds},
    )


def sizes_chart(kinds: list[str], error_title: str, x_domain: Domain, y_domain: Domain) -> alt.LayerChart:
    x = style.x_axis(plain("size"), x_domain, log=True)
    y = style.y_axis(error_title, y_domain)
    looks = style.by_class(kinds)
    tips = [style.tip("x", plain("size")), style.tip("y", error_title)]
    return layer(
        source("trails").mark_line(opacity=0.3, order=False).encode(x=x, y=y, color=looks["color"]),
        source("trails").mark_point(filled=True, size=40, opacity=0.45).encode(x=x, y=y, **looks),
        source("models").mark_point(filled=True, size=260, opacity=1).encode(x=x, y=y, tooltip=tips, **looks),
    )
