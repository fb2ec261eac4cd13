"""Scores along a slider, with the present setting marked."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import numpy as np

from mlui.charts import draw, layer, source, style
from mlui.charts.canvas import Domain, span
from mlui.text import plain

# Blue and orange belong to training and validation, so lines without a role take other colours.
OTHER_COLORS = (style.GREEN, style.PINK, style.VERMILION, style.SKY)


def draw_curves(
    name: str,
    x: Sequence[float] | np.ndarray,
    series: Mapping[str, np.ndarray],
    titles: tuple[str, str],
    *,
    present: float | None = None,
    errors: Mapping[str, np.ndarray] | None = None,
    marks: Mapping[str, tuple[float, float]] | None = None,
    log: bool = False,
    y_domain: Domain | None = None,
    ticks: Sequence[float] = (),
) -> None:
    """A line for each of `series`, keyed by roles (`style.ROLES`) or else by plain labels.

    `errors` adds bars of one standard error to some of them, and `marks` names points such as the minimum.
    Give `y_domain` where the axis should hold still while other controls move, and `ticks` to label only those x.
    """
    x = np.asarray(x, dtype=float)
    errors = errors or {}
    marks = marks or {}
    y = np.concatenate(list(series.values()))
    margin = np.nan_to_num(np.concatenate([errors.get(key, np.zeros(len(x))) for key in series]))
    labels = [style.role_name(key) if key in style.ROLES else key for key in series]
    lines = {"x": np.tile(x, len(series)), "y": y, "low": y - margin, "high": y + margin}
    x_domain = (x.min() / 1.15, x.max() * 1.15) if log else span(x, margin=0.02)
    y_domain = y_domain or span(y - margin, y + margin, margin=0.08)
    draw(
        name,
        curves_chart,
        tuple(series),
        titles,
        x_domain,
        y_domain,
        log,
        bool(errors),
        tuple(ticks),
        lines=lines | {"series": np.repeat(labels, len(x))},
        present={"x": np.array([] if present is None else [present], dtype=float)},
        marks={
            "x": np.array([place[0] for place in marks.values()], dtype=float),
            "y": np.array([place[1] for place in marks.values()], dtype=float),
            "label": np.array(list(marks), dtype=str),
            "order": np.arange(len(marks), dtype=float),
        },
    )


def curves_chart(
    keys: Sequence[str],
    titles: tuple[str, str],
    x_domain: Domain,
    y_domain: Domain,
    log: bool,
    has_errors: bool,
    ticks: Sequence[float] = (),
) -> alt.LayerChart:
    x = style.x_axis(titles[0], x_domain, log=log)
    if ticks:
        x = x.axis(values=list(ticks), format=",~r", labelOverlap="greedy")
    y = style.y_axis(titles[1], y_domain)
    channels = style.by_role(keys) if set(keys) <= set(style.ROLES) else style.by_series(keys, OTHER_COLORS)
    tips = [alt.Tooltip("series:N", title=plain("axis.series")), style.tip("x", titles[0]), style.tip("y", titles[1])]
    layers = [source("lines").mark_line(clip=True, strokeWidth=2.5).encode(x=x, y=y, tooltip=tips, **channels)]
    if has_errors:
        bars = source("lines").mark_rule(clip=True, opacity=0.45)
        low = style.y_axis(titles[1], y_domain, "low")
        layers.insert(0, bars.encode(x=x, y=low, y2="high:Q", color=channels["color"]))
    return layer(*layers, present_layer(x), *marks_layers(x, y))


def present_layer(x: Any) -> alt.Chart:
    """A vertical line where the slider stands."""
    return source("present").mark_rule(color=style.INK, strokeWidth=1.5).encode(x=x)


def marks_layers(x: Any, y: Any) -> list[alt.Chart]:
    """Named points. Labels alternate above and below, and turn inwards near an edge."""
    marks = source("marks").encode(x=x, y=y)
    align = alt.expr(
        "scale('x', datum.x) < 0.2 * width ? 'left' : scale('x', datum.x) > 0.8 * width ? 'right' : 'center'"
    )
    labels = haloed(
        marks.encode(text="label:N"), clip=True, fontWeight=600, align=align, dy=alt.expr("datum.order % 2 ? 20 : -18")
    )
    rings = marks.mark_point(clip=True, size=110, strokeWidth=2, color=style.INK, opacity=1)
    return [rings, *labels]


def haloed(words: alt.Chart, **look: Any) -> list[alt.Chart]:
    """Text on a rim of the page's own colour, which hides any line that runs under it."""
    rim = words.mark_text(stroke=alt.expr("background"), strokeWidth=6, strokeJoin="round", **look)
    return [rim, words.mark_text(**look)]
