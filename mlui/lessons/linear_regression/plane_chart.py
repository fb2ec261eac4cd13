"""A plane through rows in three dimensions, which a drag turns. The browser does the projection."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from mlcore.problem import Problem
from mlui.charts import draw, layer, source, style
from mlui.charts.canvas import span
from mlui.charts.curves import haloed
from mlui.charts.gestures import DRAG_MOVE, PRESS, follow, handle, read_out, sentence
from mlui.charts.pixels import at
from mlui.text import number, plain

# Inside, every axis runs from -1 to 1: u and v for the predictors, and w for the target.
EDGE = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])
ACROSS, UP = 1.8, 1.75  # how far the picture reaches from its middle
DEGREES_A_PIXEL = 0.5


def draw_plane(problem: Problem, corners: pd.DataFrame, predicted: np.ndarray) -> None:
    titles = *problem.predictors, problem.target
    numbers = problem.cells.numbers
    y = problem.y
    ranges = [span(values, margin=0) for values in (numbers[:, 0], numbers[:, 1], [*y, *corners["height"]])]
    u, v, w, fit, heights = (
        np.interp(values, ranges[axis], (-1, 1))
        for values, axis in ((numbers[:, 0], 0), (numbers[:, 1], 1), (y, 2), (predicted, 2), (corners["height"], 2))
    )
    names = [
        plain(f"plane.{kind}", name=name, low=low, high=high)
        for kind, name, (low, high) in zip(("axis", "axis", "height"), titles, ranges, strict=True)
    ]
    ring = {"u": EDGE[:, 0], "v": EDGE[:, 1], "order": np.arange(4)}
    draw(
        "plane",
        plane_chart,
        titles,
        drag=True,
        rows={"u": u, "v": v, "w": w, "w2": fit, "first": numbers[:, 0], "second": numbers[:, 1], "target": y},
        plane=ring | {"w": heights, "w2": np.full(4, -1.0), "label": [str(number(h)) for h in corners["height"]]},
        floor=ring | {"w": np.full(4, -1.0)},
        names={"u": [0, 1.25, 0], "v": [-1.25, 0, 0], "w": [-1.2, -1.2, 1.65], "label": names},
    )


def projected(name: str) -> alt.Chart:
    """A dataset's (u, v, w) as seen from the present angles, on axes that keep the box's shape at any width."""
    depth = "(datum.u * sin(spin) + datum.v * cos(spin)) * sin(lean)"
    seen = source(name).transform_calculate(
        x="(datum.u * cos(spin) - datum.v * sin(spin)) * min(1, 1.6 * height / width)",
        y=f"datum.w * cos(lean) + {depth}",
        y2=f"datum.w2 * cos(lean) + {depth}",
    )
    return seen.encode(x=style.x_axis(None, (-ACROSS, ACROSS)).axis(None), y=style.y_axis(None, (-UP, UP)).axis(None))


def plane_chart(titles: tuple[str, str, str]) -> alt.LayerChart:
    rows, plane = projected("rows"), projected("plane")
    tips = [style.tip(field, title) for field, title in zip(("first", "second", "target"), titles, strict=True)]
    side = alt.expr("datum.w >= datum.w2 ? 'triangle-up' : 'triangle-down'")
    color = alt.expr(f"datum.w >= datum.w2 ? '{style.BLUE}' : '{style.ORANGE}'")
    sheet: dict[str, Any] = {"interpolate": "linear-closed", "strokeWidth": 1.5, "fillOpacity": 0.15}
    # A corner's label points outwards, if it has room.
    to_left = f"(datum.x < 0) == (width / 2 * (1 - abs(datum.x) / {ACROSS}) > 9 + 7 * length(datum.label))"
    align = alt.expr(f"{to_left} ? 'right' : 'left'")
    outwards = alt.expr(f"{to_left} ? -9 : 9")
    heights = haloed(plane.encode(text="label:N"), color=style.VERMILION, clip=True, align=align, dx=outwards, dy=-10)
    # An axis's name stays whole inside the chart, at about 7 pixels a letter.
    names = projected("names").encode(text="label:N")
    half = "min(120, 3.5 * indexof(datum.label, '\\n'))"
    inwards = alt.expr(f"clamp(scale('x', datum.x), {half}, width - {half}) - scale('x', datum.x)")
    angles = sentence("plane.angles", turn="round((turn % 360 + 360) % 360)", tilt="round(tilt)")
    knob = at(source("floor").transform_filter("datum.order == 0"), x="width - 30", y="20")
    return layer(
        projected("floor").mark_line(stroke=style.GREY, fill=style.GREY, **sheet).encode(order="order:Q"),
        plane.mark_rule(color=style.GREY, strokeDash=style.DOTTED).encode(y2="y2:Q"),
        plane.mark_line(stroke=style.VERMILION, fill=style.VERMILION, **sheet).encode(order="order:Q"),
        rows.mark_rule(color=style.GREY).encode(y2="y2:Q"),
        rows.mark_point(shape=side, fill=color, strokeWidth=0, size=70, opacity=0.9).encode(tooltip=tips),
        *heights,
        *haloed(names, fontWeight=600, limit=240, clip=True, lineBreak="\n", dx=inwards),
        read_out(source("floor").transform_filter("datum.order == 0"), angles, 1),
        knob.mark_circle(size=1300, opacity=1, color=style.VERMILION),
        knob.mark_text(text="↻", color="white", fontSize=22),
        handle(knob),
        height=420,
    ).add_params(
        follow("grip", {}, PRESS, "{x: x(), y: y(), turn: turn, tilt: tilt}"),
        follow("turn", -30, DRAG_MOVE, f"grip.turn + (x() - grip.x) * {DEGREES_A_PIXEL}"),
        follow("tilt", 20, DRAG_MOVE, f"clamp(grip.tilt + (y() - grip.y) * {DEGREES_A_PIXEL}, -90, 90)"),
        alt.param(name="spin", expr="turn * PI / 180"),
        alt.param(name="lean", expr="tilt * PI / 180"),
    )
