"""A logistic fit: one row's loss, the curve on three scales, a curve per category, and the boundary."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from mlcore.labels import as_text
from mlcore.problem import Problem
from mlcore.teaching.costs import outcomes
from mlui.charts import draw, layer, source, style
from mlui.charts.bars import draw_estimates
from mlui.charts.canvas import Canvas, Domain, span
from mlui.charts.curves import haloed, present_layer
from mlui.charts.fit import Axes, fit_data, model_layer, points_layer
from mlui.server.cache import cached
from mlui.text import Event, plain

PROBABILITIES = (-0.06, 1.06)
WIDEST_RATIOS = (1e-6, 1e6)


def ring(name: str) -> alt.Chart:
    return source(name).mark_point(size=260, strokeWidth=3, color=style.INK, opacity=1, clip=True)


def draw_row(canvas: Canvas, outputs: np.ndarray, row: pd.DataFrame) -> None:
    """The fit, with one row ringed and joined to the curve."""
    draw("row", row_chart, Axes.of(canvas), row=row, **fit_data(canvas, outputs))


def row_chart(axes: Axes) -> alt.LayerChart:
    miss = axes.encode(source("row").mark_rule(color=style.INK, strokeWidth=2, strokeDash=style.DOTTED))
    return layer(points_layer(axes), model_layer(axes), miss.encode(y2="p:Q"), axes.encode(ring("row")))


def draw_losses(losses: pd.DataFrame, row: pd.DataFrame) -> None:
    highest = 1.1 * max(4, losses["loss"].max())
    heights = np.linspace(0, highest, 200)
    curve = {"given": np.exp(-heights), "loss": heights}
    draw("losses", losses_chart, highest, rows=losses[["given", "loss"]], row=row, curve=curve)


def losses_chart(highest: float) -> alt.LayerChart:
    x = style.x_axis(plain("given"), (0, 1), "given")
    y = style.y_axis(plain("hand.row_loss"), (0, highest), "loss")
    return layer(
        source("curve").mark_line(color=style.GREY, strokeWidth=2).encode(x=x, y=y),
        source("rows").mark_circle(size=45, color=style.VERMILION, opacity=0.45).encode(x=x, y=y),
        ring("row").encode(x=x, y=y),
    )


def draw_scale(name: str, column: str, curve: pd.Series, at: float) -> None:
    """One of the three scales along the predictor, with the present value marked."""
    x = curve.index.to_numpy()
    y = curve.to_numpy()
    domains = span(x, margin=0.02), span([0, 1] if name == "probability" else y, [0], margin=0.09)
    spec = ",.2f" if name == "log_odds" else ",.3~g"
    present = {"x": [at], "y": [curve[at]]}
    draw(name, scale_chart, column, *domains, spec, bool(y[-1] > y[0]), curve={"x": x, "y": y}, present=present)


def scale_chart(column: str, x_domain: Domain, y_domain: Domain, spec: str, rises: bool) -> alt.LayerChart:
    """The value is written towards the middle of the chart, on the side of its point that the curve leaves free."""
    x = style.x_axis(column, x_domain)
    y = style.y_axis(None, y_domain)
    present = source("present").encode(x=x, y=y)
    to_left = "scale('x', datum.x) > width / 2"
    place = {
        "align": alt.expr(f"{to_left} ? 'right' : 'left'"),
        "dx": alt.expr(f"{to_left} ? -10 : 10"),
        "dy": alt.expr(f"({to_left} ? -1 : 1) * {11 if rises else -11}"),
    }
    return layer(
        source("curve").mark_line(color=style.VERMILION, strokeWidth=3).encode(x=x, y=y),
        present_layer(x),
        *haloed(present.encode(text=alt.Text("y:Q", format=spec)), fontWeight=700, fontSize=15, **place),
        present.mark_circle(size=140, color=style.INK, opacity=1),
        height=330,
    )


def level_points(rows: Problem, column: str, category: str | None, levels: Sequence[str]) -> dict[str, np.ndarray]:
    """The rows of these levels, as `draw_levels` takes them."""
    points = pd.DataFrame({"x": rows.frame[column].to_numpy(dtype=float), "y": outcomes(rows)})
    points["label"] = as_text(rows.frame[category]).to_numpy() if category else ""
    return {field: values.to_numpy() for field, values in points[points["label"].isin(levels)].items()}


def draw_levels(rows: Problem, column: str, category: str | None, curves: pd.DataFrame, at: float) -> None:
    """A curve for each level, over the `rows` of those levels."""
    levels = curves.columns.tolist()
    x = curves.index.to_numpy()
    heights = curves.to_numpy()
    title = plain("axis.probability_of", event=Event(rows.target, rows.positive))
    draw(
        "levels",
        levels_chart,
        (column, title, category),
        span(rows.cells.numbers, x, margin=0.02),
        levels,
        lines={"x": x.repeat(len(levels)), "label": levels * len(x), "y": heights.ravel()},
        points=cached(level_points, rows, column, category, levels),
        present={"x": np.full(len(levels), at), "label": levels, "y": heights[x == at].ravel()},
    )


def levels_chart(titles: tuple[str, str, str | None], x_domain: Domain, levels: Sequence[str]) -> alt.LayerChart:
    x = style.x_axis(titles[0], x_domain)
    y = style.y_axis(titles[1], PROBABILITIES)
    # Blue circles and orange triangles stand for the two outcomes in the lesson's other charts.
    marks = style.by_class(levels, titles[2], style.PALETTE[2:], shapes=style.SHAPES[2:])
    if titles[2] is None:
        marks = {key: channel.legend(None) for key, channel in marks.items()}
    dashes = style.by_series(levels)["strokeDash"].legend(None)
    lines = source("lines").transform_calculate(series="datum.label").mark_line(strokeWidth=3)
    return layer(
        source("points").mark_point(filled=True, size=35, opacity=0.55).encode(x=x, y=y, **marks),
        lines.encode(x=x, y=y, color=marks["color"], strokeDash=dashes),
        present_layer(x),
        source("present").mark_point(filled=True, size=190, opacity=1).encode(x=x, y=y, **marks),
    )


def draw_ratios(ratios: pd.DataFrame) -> None:
    """On a log axis, where halving and doubling are equally far from 1. Vast intervals stop at its ends."""
    names = [name if row.is_level else plain("step", term=name, step=row.step) for name, row in ratios.iterrows()]
    low, high = (ratios[end].to_numpy().clip(*WIDEST_RATIOS) for end in ("low", "high"))
    value = ratios["estimate"].to_numpy()
    domain = min(low.min(), 1) / 1.5, max(high.max(), 1) * 1.5
    draw_estimates("ratios", names, value, low, high, plain("odds_ratio"), reference=1, domain=domain, log=True)


def draw_boundary(canvas: Canvas, outputs: np.ndarray, ends: np.ndarray) -> None:
    line = {"x": ends[:, 0], "y": ends[:, 1]}
    draw("boundary", boundary_chart, Axes.of(canvas), boundary=line, **fit_data(canvas, outputs))


def boundary_chart(axes: Axes) -> alt.LayerChart:
    line = axes.encode(source("boundary").mark_line(color=style.INK, strokeWidth=3))
    return layer(model_layer(axes), points_layer(axes), line, height=420)
