"""Coefficient paths, and a budget's region against the contours of the error."""

import altair as alt
import numpy as np
import pandas as pd

from mlcore.teaching.budget import Budget
from mlui.charts import draw, layer, source, style
from mlui.charts.canvas import Domain, span
from mlui.charts.curves import present_layer
from mlui.charts.labels import short_labels
from mlui.text import label, plain

NAMED_PATHS = 7
MOST_PATHS = 40
LABEL_LETTERS = 18


def draw_paths(paths: pd.DataFrame, penalty: float, title: str) -> None:
    """The largest paths are coloured, and named where they start."""
    values = paths.to_numpy()
    penalties = paths.index.to_numpy()
    order = np.argsort(-np.abs(values).max(axis=0), kind="stable")[:MOST_PATHS]
    domain = span(values)
    values = values[:, order]
    names = paths.columns.to_numpy()[order]
    colors = np.array([*style.PALETTE[:NAMED_PATHS], *[style.GREY] * MOST_PATHS])[: len(order)]
    named = slice(NAMED_PATHS)
    labels = short_labels(list(map(label, names[named].tolist())), LABEL_LETTERS)
    draw(
        "paths",
        paths_chart,
        title,
        (penalties[0], penalties[-1]),
        domain,
        max(map(len, labels)),
        paths={
            "x": np.tile(penalties, len(order)),
            "y": values.T.ravel(),
            "name": names.repeat(len(penalties)),
            "color": colors.repeat(len(penalties)),
        },
        names={
            "x": np.full(len(names[named]), penalties[0]),
            "y": spaced_out(values[0, named], domain),
            "name": labels,
            "color": colors[named],
        },
        present={"x": [penalty]},
    )


def spaced_out(heights: np.ndarray, domain: Domain) -> np.ndarray:
    """Heights moved apart until a line of text fits between them."""
    order = np.argsort(heights)
    steps = np.arange(len(heights)) * (domain[1] - domain[0]) / 20
    lifted = np.maximum.accumulate(heights[order] - steps).clip(max=domain[1] - steps[-1]) + steps
    return lifted[np.argsort(order)]


def paths_chart(title: str, x_domain: Domain, y_domain: Domain, letters: int) -> alt.LayerChart:
    x = style.x_axis(plain("parameter.penalty"), x_domain, log=True)
    x["scale"].range = [7 * letters + 8, alt.expr("width")]  # with room for the names
    y = style.y_axis(title, y_domain)
    color = alt.Color("color:N", scale=None)
    lines = source("paths").mark_line(strokeWidth=2, opacity=0.85)
    names = source("names").mark_text(align="right", dx=-4, fontWeight=600, fontSize=12)
    return layer(
        lines.encode(x=x, y=y, color=color, detail="name:N", tooltip=[alt.Tooltip("name:N", title=plain("axis.name"))]),
        names.encode(x=x, y=y, color=color, text="name:N"),
        present_layer(x),
    )


def draw_budget(name: str, budget: Budget, columns: list[str]) -> None:
    contours = np.concatenate(budget.contours)
    points = np.array([budget.least_squares, budget.answer])
    draw(
        name,
        budget_chart,
        columns,
        1.2 * float(np.abs(budget.least_squares).sum()),
        edge={"x": budget.edge[:, 0], "y": budget.edge[:, 1], "order": np.arange(len(budget.edge))},
        contours={
            "x": contours[:, 0],
            "y": contours[:, 1],
            "order": np.arange(len(contours)),
            "level": np.arange(len(budget.contours)).repeat(len(budget.contours[0])),
        },
        points={"x": points[:, 0], "y": points[:, 1], "label": [plain("budget.best"), plain("budget.answer")]},
    )


def budget_chart(columns: list[str], limit: float) -> alt.LayerChart:
    # The horizontal range follows the chart's shape, so that a circle is round at any width.
    square = alt.Scale(domain=alt.expr(f"[{-limit} * width / height, {limit} * width / height]"), nice=False)
    x = style.x_axis(plain("budget.axis", column=columns[0]), (-limit, limit)).scale(square)
    y = style.y_axis(plain("budget.axis", column=columns[1]), (-limit, limit))
    region = source("edge").mark_line(color=style.BLUE, fill=style.BLUE, fillOpacity=0.2, clip=True)
    contours = source("contours").mark_line(
        clip=True,
        color=alt.expr(f"datum.level ? '{style.GREY}' : '{style.VERMILION}'"),
        strokeWidth=alt.expr("datum.level ? 1 : 2"),
    )
    labels = [plain("budget.best"), plain("budget.answer")]
    points = source("points").mark_point(filled=True, size=130, opacity=1, clip=True)
    return layer(
        source("points").mark_rule(color=style.GREY, strokeWidth=0.5).encode(x=alt.datum(0)),
        source("points").mark_rule(color=style.GREY, strokeWidth=0.5).encode(y=alt.datum(0)),
        region.encode(x=x, y=y, order="order:Q"),
        contours.encode(x=x, y=y, order="order:Q", detail="level:N"),
        points.encode(
            x=x,
            y=y,
            tooltip=[style.tip("x", columns[0]), style.tip("y", columns[1])],
            **style.by_class(labels, colors=(style.GREY, style.VERMILION)),
        ),
    )
