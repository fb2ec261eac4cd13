"""What the metrics measure: residuals, two sums of squares, and the scores of two classes."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import numpy as np

from mlui.charts import draw, layer, source, style
from mlui.charts.bars import name_axis
from mlui.charts.canvas import Domain
from mlui.charts.curves import present_layer
from mlui.charts.pixels import at
from mlui.text import heading, number, plain

HEIGHT = 320  # leaves room for a row of figures on the first screen
LAST_END = 1.025  # of the bars, so that a probability of 1 has one of its own


def draw_residuals(y: np.ndarray, predicted: np.ndarray, target: str, domain: Domain) -> None:
    """Observed values run upwards, so that a point above the diagonal has a positive residual."""
    rows = {"x": predicted, "y": y}
    draw("residuals", residuals_chart, target, domain, rows=rows, perfect={"x": domain, "y": domain})


def residuals_chart(target: str, domain: Domain) -> alt.LayerChart:
    observed, predicted = (f"{plain(f'axis.{name}')}: {heading(target)}" for name in ("observed", "predicted"))
    axes: dict[str, Any] = {"x": style.x_axis(predicted, domain), "y": style.y_axis(observed, domain)}
    rows = source("rows").encode(**axes)
    diagonal = source("perfect").transform_calculate(series=repr(plain("perfect"))).mark_line()
    return layer(
        diagonal.encode(**axes, **style.by_series([plain("perfect")], [style.GREY], [style.DASHED])),
        rows.mark_rule(color=style.ORANGE, strokeWidth=1.5).encode(y2="x:Q"),
        rows.mark_point(filled=True, size=30, opacity=0.9, color=style.BLUE).encode(
            tooltip=[style.tip("y", observed), style.tip("x", predicted)]
        ),
        height=HEIGHT,
    )


def draw_squares(total: float, residual: float) -> None:
    """Two squares from one corner, whose areas are the sums of squares."""
    sides = np.sqrt([1, residual / total])
    words = [f"{plain(f'sum.{name}')} = {number(value)}" for name, value in (("total", total), ("residual", residual))]
    draw("squares", squares_chart, squares={"side": sides / max(1.6, *sides), "line": [0.0, 1.0], "text": words})


def squares_chart() -> alt.LayerChart:
    side = "datum.side * min(width, height - 48)"
    squares = source("squares")
    corners = {"x": "0", "x2": side, "y": "height", "y2": f"height - {side}"}
    color = alt.expr(f"datum.line ? '{style.ORANGE}' : '{style.BLUE}'")
    opacity = alt.expr("datum.line ? 0.5 : 0.12")
    dash = alt.expr(f"datum.line ? {style.SOLID} : {style.DASHED}")
    marks = squares.mark_rect(fill=color, fillOpacity=opacity, stroke=color, strokeWidth=2, strokeDash=dash)
    line = "20 * datum.line + 10"
    return layer(
        at(marks, **corners),
        at(marks, x="0", x2="14", y=f"{line} - 7", y2=f"{line} + 7"),
        at(squares.mark_text(align="left", limit=alt.expr("width - 22")), x="22", y=line).encode(text="text:N"),
        height=HEIGHT,
    )


def draw_scores(
    shares: np.ndarray, starts: Sequence[float], threshold: float, labels: Sequence[str], title: str
) -> None:
    """Histograms back to back: the positive class above the axis, the negative below. Errors are solid."""
    x = np.tile(starts, 2)
    positive = np.repeat([False, True], len(starts))
    ends = np.tile([*starts[1:], LAST_END], 2)
    bars = {"x": x, "x2": ends, "y": (shares * [[-1], [1]]).ravel(), "wrong": (x >= threshold) != positive}
    # Where one class is rare, the other crowds into a single bar, which is left to run off the chart.
    limit = 1.3 * float(np.sort(shares, axis=1)[:, -2:].mean(axis=1).max())
    names = {"y": [-0.92 * limit, 0.92 * limit], "text": [plain("observed_as", label=label) for label in labels]}
    draw("scores", scores_chart, title, limit, bars=bars, names=names, present={"x": [threshold]})


def scores_chart(title: str, limit: float) -> alt.LayerChart:
    x = style.x_axis(title, (0, LAST_END))
    y = style.y_axis(plain("share_of_class"), (-limit, limit))
    y = y.axis(labelExpr="format(abs(datum.value), '.0%')", tickCount=5)
    color = alt.expr(f"datum.wrong ? '{style.ORANGE}' : '{style.BLUE}'")
    bars = source("bars").mark_rect(clip=True, fill=color, fillOpacity=alt.expr("datum.wrong ? 1 : 0.4"))
    names = source("names").mark_text(align="right", fontWeight=600, x=alt.expr("width"), limit=alt.expr("width"))
    return layer(
        bars.encode(x=x, x2="x2:Q", y=y, y2=alt.datum(0)),
        present_layer(x),
        names.encode(y=y, text="text:N"),
        height=HEIGHT,
    )


def draw_rates(name: str, rates: Mapping[str, np.ndarray], labels: Sequence[str], low: float = 0) -> None:
    """For each label, a bar of each of `rates`, with its value. One that is undefined shows a dash."""
    values = np.concatenate(list(rates.values()))
    bars = {"name": np.tile(labels, len(rates)), "rate": np.repeat(list(rates), len(labels))}
    bars |= {"x": np.nan_to_num(values), "text": np.array([number(value, ".3f") for value in values])}
    draw(name, rates_chart, list(rates), low, max(HEIGHT, 14 * len(values) + 90), bars=bars)


def rates_chart(rates: Sequence[str], low: float, height: int) -> alt.LayerChart:
    x = style.x_axis(None, (low, 1.2)).axis(values=[-1, -0.5, 0, 0.5, 1])
    bars = source("bars").encode(x=x, y=name_axis(), yOffset=alt.YOffset("rate:N", sort=None))
    legend = alt.Legend(title=None) if len(rates) > 1 else None
    colors = [style.BLUE, style.ORANGE]
    hollow_second = [style.BLUE, f"{style.ORANGE}30"]
    fill = alt.Fill("rate:N", legend=legend).scale(domain=list(rates), range=hollow_second)
    stroke = alt.Stroke("rate:N", legend=legend).scale(domain=list(rates), range=colors)
    words = bars.transform_calculate(x="max(datum.x, 0)").mark_text(align="left", dx=4, fontSize=12)
    return layer(
        bars.mark_bar().encode(fill=fill, stroke=stroke),
        words.encode(text="text:N"),
        height=height,
    )
