"""A line with its residual squares, or an S-curve with each row's miss: dragged by two handles, or as given."""

import altair as alt
import numpy as np
from scipy.special import logit

from mlcore.teaching.costs import outcomes
from mlui.charts import draw, layer, source, style
from mlui.charts.canvas import Canvas
from mlui.charts.fit import Axes, points_data
from mlui.charts.gestures import DRAG, NO_TOOLTIP, PRESS, follow, handle, read_out, sentence, signed, written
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
NEAR_BEST = 1.01  # times the least loss
FINEST, KEY_STEP = 0.001, 0.005  # of an axis: a handle's least move by the pointer, and by a key
RAILS = (0.15, 0.85)  # where the handles run: shares of the width for a line, and probabilities for a curve


def draw_by_hand(canvas: Canvas, best: Line | None) -> None:
    """The visitor's own fit, which the browser works out from the signals that `starts` names.

    Without a `best` to measure it by, the chart writes neither its equation nor any loss.
    """
    rows, grid = places(canvas)
    least = best.loss if best else None
    draw("hand", hand_chart, Axes.of(canvas), least, drag=True, rows=rows, grid=grid, handles={"order": [0, 1]})


def draw_given(canvas: Canvas, line: Line, best: Line) -> None:
    """The same picture of a line that the page chose."""
    rows, grid = (
        data | {"a": np.full(len(data["x"]), line.intercept), "b": np.full(len(data["x"]), line.slope)}
        for data in places(canvas)
    )
    draw("given", given_chart, Axes.of(canvas), best.loss, rows=rows, grid=grid)


def places(canvas: Canvas) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    rows = {"x": canvas.problem.cells.numbers[:, 0], "y": outcomes(canvas.problem)}
    if canvas.problem.classes:
        rows["label"] = points_data(canvas)["label"]
    return rows, {"x": canvas.grid.iloc[:, 0].to_numpy()}


def given_chart(axes: Axes, best: float) -> alt.LayerChart:
    return layer(*fit_layers(axes, best, "datum.a", "datum.b"), height=HEIGHT)


def starts(is_curve: bool) -> dict[str, float]:
    """The two handles' signals and first values: each is a share of the way along the axis on which it moves."""
    return {"handle_1": 0.08, "handle_2": 0.5} if is_curve else {"handle_1": 0.45, "handle_2": 0.55}


def through_handles(canvas: Canvas, first: float, second: float) -> tuple[float, float]:
    """The intercept and the slope, as `hand_chart` works them out in the browser."""
    if canvas.problem.classes:
        x = np.interp((first, second), (0, 1), canvas.x_domain)
        score = logit(RAILS)
    else:
        x = np.interp(RAILS, (0, 1), canvas.x_domain)
        score = np.interp((first, second), (0, 1), canvas.y_domain)
    slope = (score[1] - score[0]) / (x[1] - x[0] or FINEST * np.ptp(canvas.x_domain))
    return float(score[0] - slope * x[0]), float(slope)


def hand_chart(axes: Axes, best: float | None) -> alt.LayerChart:
    """A press takes the handle in its half of the chart. `first` and `second` are the handles' places on the rails."""
    if axes.labels:
        rail = "y", RAILS
        low, high = logit(RAILS).tolist()
        moved, domain, is_first = "x", axes.x_domain, "y() > height / 2"
        share = "x() / width"
        slope = f"{high - low} / (second - first || {FINEST * (domain[1] - domain[0])})"
        intercept = f"{low} - slope * first"
    else:
        left, right = np.interp(RAILS, (0, 1), axes.x_domain).tolist()
        rail = "x", (left, right)
        moved, domain, is_first = "y", axes.y_domain, "x() < width / 2"
        share = "1 - y() / height"
        slope, intercept = f"(second - first) / {right - left}", f"first - slope * ({left})"
    pointed = f"round(clamp({share}, 0, 1) / {FINEST}) / {1 / FINEST}"
    held = f"(event.type == 'pointerdown' ? {is_first} : holds_first)"  # at a press, the parameter is not yet set
    places = {rail[0]: f"datum.order ? {rail[1][1]} : {rail[1][0]}", moved: "datum.order ? second : first"}
    handles = axes.encode(source("handles").transform_calculate(**places)).encode(tooltip=NO_TOOLTIP)
    signals = [
        follow(name, start, DRAG, f"{is_held} ? {pointed} : {name}", bind=keys_for(number))
        for number, (name, start), is_held in zip(
            (1, 2), starts(bool(axes.labels)).items(), (held, f"!{held}"), strict=True
        )
    ]
    return layer(
        *fit_layers(axes, best, "intercept", "slope"),
        handles.mark_circle(size=750, opacity=1, color=style.VERMILION),
        handles.mark_text(text="↔" if axes.labels else "↕", color="white", fontSize=18),
        handle(handles),
        height=HEIGHT,
    ).add_params(
        follow("holds_first", True, PRESS, is_first),
        *signals,
        alt.param(name="first", expr=f"lerp({list(domain)}, handle_1)"),
        alt.param(name="second", expr=f"lerp({list(domain)}, handle_2)"),
        alt.param(name="slope", expr=slope),
        alt.param(name="intercept", expr=intercept),
    )


def keys_for(number: int) -> alt.BindRange:
    """A slider for a handle, which shows only while the keyboard is on it."""
    return alt.binding_range(min=0, max=1, step=KEY_STEP, name=f"{plain('hand.handle', number=number)} ")


def fit_layers(axes: Axes, best: float | None, intercept: str, slope: str) -> list[alt.Chart]:
    """The rows, their losses, the fit and its read-outs, for a line given by two expressions."""
    predict, loss, total = LOGISTIC if axes.labels else SQUARED
    steps = {"level": intercept, "tilt": slope, "score": "datum.level + datum.tilt * datum.x", "fit": predict}
    rows = source("rows").transform_calculate(**steps, loss=loss)
    misses = axes.encode(rows).encode(y2="fit:Q")
    if axes.labels:
        width = alt.expr("0.5 + 1.5 * min(datum.loss, 4)")
        misses = misses.mark_rule(color=style.GREY, opacity=0.55, strokeWidth=width)
    else:  # squares open towards the middle, so that few run off the edge
        far_side = f"scale('x', datum.x) + (scale('x', datum.x) < width / 2 ? 1 : -1) * {SIDE}"
        misses = misses.mark_rect(clip=True, fill=style.ORANGE, fillOpacity=0.14, stroke=style.ORANGE, strokeWidth=0.7)
        misses = misses.encode(x2=alt.value(alt.expr(far_side)))
    tips = [style.tip("x", axes.x_title), style.tip("y", axes.target)]
    if best is not None:
        tips.append(style.tip("loss", plain("hand.row_loss")))
    points = rows.mark_point(filled=True, size=axes.point_size, color=style.BLUE, opacity=0.85).encode(tooltip=tips)
    if axes.labels:  # the read-outs have the legend's place
        points = points.encode(**{key: channel.legend(None) for key, channel in style.by_class(axes.labels).items()})
    curve = source("grid").transform_calculate(**steps, y="datum.fit")
    picture = [
        misses.encode(tooltip=NO_TOOLTIP),
        axes.encode(curve.mark_line(clip=True, color=style.VERMILION, strokeWidth=3)).encode(tooltip=NO_TOOLTIP),
        axes.encode(points),
    ]
    if best is None:
        return picture
    summary = rows.transform_aggregate(loss=f"{total}(loss)", a="max(level)", b="max(tilt)")
    return [
        *picture,
        read_out(summary, sentence("hand.equation", a=written("datum.a"), b=signed("datum.b")), 3),
        read_out(summary, sentence("hand.loss", loss=written("datum.loss")), 2, fontWeight=700),
        read_out(summary, verdict(best), 1),
    ]


def verdict(best: float) -> str:
    """How far the loss is from the least possible. A perfect fit has no share to be measured by."""
    above = sentence("hand.above", share=f"format(datum.loss / {best} - 1, ',.0%')")
    return f"datum.loss <= {NEAR_BEST * best} ? {sentence('hand.best')} : datum.loss < {1e6 * best} ? {above} : ''"
