"""A line with its residual squares, or an S-curve with each row's miss: dragged by two handles, or as given."""

import altair as alt
import numpy as np

from mlcore.teaching.costs import outcomes
from mlui.charts import draw, layer, source, style
from mlui.charts.canvas import Canvas
from mlui.charts.fit import Axes
from mlui.charts.gestures import DRAG, PRESS, follow, pointer, read_out, sentence, signed, written
from mlui.lessons.shared.lines import Line
from mlui.text import plain

# In the browser, as in mlcore.teaching.costs: the prediction from the score, a row's loss, and how rows add up.
SQUARED = ("datum.score", "pow(datum.y - datum.score, 2)", "sum")
LOGISTIC = (
    "1 / (1 + exp(-datum.score))",
    "max(0, (1 - 2 * datum.y) * datum.score) + log(1 + exp(-abs(datum.score)))",
    "mean",
)
SIDE = "abs(scale('y', datum.y) - scale('y', datum.fit))"  # of a residual's square, in pixels
HEIGHT = 420
RAILS = (0.15, 0.85)  # where the handles run: shares of the width for a line, and probabilities for a curve


def draw_by_hand(canvas: Canvas, best: Line) -> None:
    """The visitor's own fit. It never leaves the browser."""
    rows, grid = places(canvas)
    draw("hand", hand_chart, Axes.of(canvas), best.loss, drag=True, rows=rows, grid=grid, handles={"order": [0, 1]})


def draw_given(canvas: Canvas, line: Line, best: Line) -> None:
    """The same picture of a line that the page chose."""
    rows, grid = (
        data | {"a": np.full(len(data["x"]), line.intercept), "b": np.full(len(data["x"]), line.slope)}
        for data in places(canvas)
    )
    draw("given", given_chart, Axes.of(canvas), best.loss, rows=rows, grid=grid)


def places(canvas: Canvas) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    rows = {"x": canvas.problem.cells.numbers[:, 0], "y": outcomes(canvas.problem)}
    return rows, {"x": canvas.grid.iloc[:, 0].to_numpy()}


def given_chart(axes: Axes, best: float) -> alt.LayerChart:
    return layer(*fit_layers(axes, best, "datum.a", "datum.b"), height=HEIGHT)


def hand_chart(axes: Axes, best: float) -> alt.LayerChart:
    """A press takes the handle in its half of the chart. `first` and `second` are the handles' places on the rails."""
    if axes.labels:
        rail = "y", RAILS
        low, high = (float(np.log(p / (1 - p))) for p in RAILS)
        starts = np.interp((0.08, 0.5), (0, 1), axes.x_domain).tolist()
        moved, is_first = "x", "y() > height / 2"
        slope = f"{high - low} / (second - first || {(starts[1] - starts[0]) / 1000})"
        intercept = f"{low} - slope * first"
    else:
        left, right = np.interp(RAILS, (0, 1), axes.x_domain).tolist()
        rail = "x", (left, right)
        starts = np.interp((0.45, 0.55), (0, 1), axes.y_domain).tolist()
        moved, is_first = "y", "x() < width / 2"
        slope, intercept = f"(second - first) / {right - left}", f"first - slope * ({left})"
    held = f"(event.type == '{PRESS}' ? {is_first} : holds_first)"  # at a press, the parameter is not yet set
    places = {rail[0]: f"datum.order ? {rail[1][1]} : {rail[1][0]}", moved: "datum.order ? second : first"}
    handles = axes.encode(source("handles").transform_calculate(**places))
    return layer(
        *fit_layers(axes, best, "intercept", "slope"),
        handles.mark_circle(size=750, opacity=1, color=style.VERMILION, cursor="grab"),
        handles.mark_text(text="↔" if axes.labels else "↕", color="white", fontSize=18, cursor="grab"),
        height=HEIGHT,
    ).add_params(
        follow("holds_first", True, PRESS, is_first),
        follow("first", starts[0], DRAG, f"{held} ? {pointer(moved)} : first"),
        follow("second", starts[1], DRAG, f"{held} ? second : {pointer(moved)}"),
        alt.param(name="slope", expr=slope),
        alt.param(name="intercept", expr=intercept),
    )


def fit_layers(axes: Axes, best: float, intercept: str, slope: str) -> list[alt.Chart]:
    """The rows, their losses, the fit and its read-outs, for a line given by two expressions."""
    predict, loss, total = LOGISTIC if axes.labels else SQUARED
    steps = {"level": intercept, "tilt": slope, "score": "datum.level + datum.tilt * datum.x", "fit": predict}
    rows = source("rows").transform_calculate(**steps, loss=loss)
    misses = axes.encode(rows).encode(y2="fit:Q")
    if axes.labels:
        width = alt.expr("0.5 + 1.5 * min(datum.loss, 4)")
        misses = misses.mark_rule(color=style.ORANGE, opacity=0.55, strokeWidth=width)
    else:  # squares open towards the middle, so that few run off the edge
        far_side = f"scale('x', datum.x) + (scale('x', datum.x) < width / 2 ? 1 : -1) * {SIDE}"
        misses = misses.mark_rect(clip=True, fill=style.ORANGE, fillOpacity=0.14, stroke=style.ORANGE, strokeWidth=0.7)
        misses = misses.encode(x2=alt.value(alt.expr(far_side)))
    tips = [style.tip("x", axes.x_title), style.tip("y", axes.target), style.tip("loss", plain("hand.row_loss"))]
    points = axes.encode(rows.mark_circle(size=axes.point_size, color=style.BLUE, opacity=0.85)).encode(tooltip=tips)
    curve = source("grid").transform_calculate(**steps, y="datum.fit")
    summary = rows.transform_aggregate(loss=f"{total}(loss)", a="max(level)", b="max(tilt)")
    return [
        misses,
        axes.encode(curve.mark_line(clip=True, color=style.VERMILION, strokeWidth=3)),
        points,
        read_out(summary, sentence("hand.equation", a=written("datum.a"), b=signed("datum.b")), 3),
        read_out(summary, sentence("hand.loss", loss=written("datum.loss")), 2, fontWeight=700),
        read_out(summary, verdict(best), 1),
    ]


def verdict(best: float) -> str:
    """How far the loss is from the least possible. A perfect fit has no share to be measured by."""
    above = sentence("hand.above", share=f"format(datum.loss / {best} - 1, ',.0%')")
    return f"datum.loss <= {1.01 * best} ? {sentence('hand.best')} : datum.loss < {1e6 * best} ? {above} : ''"
