"""Horizontal bars by name, and estimates with their intervals."""

from collections.abc import Sequence

import altair as alt
import numpy as np

from mlui.charts import HEIGHT, draw, layer, source, style
from mlui.charts.canvas import Domain, span
from mlui.charts.curves import haloed
from mlui.text import plain

ROW_HEIGHT = 15
TICK_SPACING = 90  # pixels; with less, every other label is dropped, and that may be the one at zero
FRAME_HEIGHT = 85  # the title and the axis


def height_for(rows: int, least: int = HEIGHT) -> int:
    return max(least, FRAME_HEIGHT + ROW_HEIGHT * rows)


def name_axis() -> alt.Y:
    """Names down the side, in the data's order. A long one loses its middle, since many differ only at the end."""
    label = "truncate(datum.label, 25, 'center')"
    axis = alt.Axis(labelExpr=label, labelLimit=190, labelOverlap=False, labelFontSize=12)
    return alt.Y("name:N", title=None, sort=None, axis=axis)


def by_name(dataset: str) -> alt.Chart:
    """A line for each row, in order. Left unsorted, a name that comes with a later frame would go to the bottom."""
    numbered = source(dataset).transform_window(place="row_number()")
    return numbered.encode(y=name_axis().sort(field="place", op="min"))


def value_axis(title: str, domain: Domain, field: str = "x", log: bool = False) -> alt.X:
    x = style.x_axis(title, domain, field, log)
    if not log:
        x["axis"].tickCount = alt.expr(f"ceil(width / {TICK_SPACING})")
    return x


def draw_bars(
    name: str,
    labels: Sequence[str],
    values: np.ndarray,
    title: str,
    *,
    domain: Domain | None = None,
    marked: Sequence[bool] | np.ndarray | None = None,
    height: int = HEIGHT,
) -> None:
    """A bar for each label, in the order given; one of exactly zero shows a 0. `marked` bars are drawn in outline."""
    flags = np.zeros(len(labels), dtype=bool) if marked is None else np.asarray(marked)
    data = {"name": list(labels), "x": np.asarray(values, dtype=float), "marked": flags}
    draw(name, bars_chart, title, domain or span(values, np.zeros(1)), height_for(len(labels), height), bars=data)


def bars_chart(title: str, domain: Domain, height: int) -> alt.LayerChart:
    base = by_name("bars").encode(x=value_axis(title, domain))
    color = alt.expr(f"datum.marked ? '{style.PINK}' : datum.x < 0 ? '{style.ORANGE}' : '{style.BLUE}'")
    bars = base.mark_bar(clip=True, fill=color, stroke=color, fillOpacity=alt.expr("datum.marked ? 0.25 : 1"))
    tips = [alt.Tooltip("name:N", title=plain("axis.name")), style.tip("x", title)]
    zeros = base.transform_filter("datum.x == 0").mark_text(text="0", color=style.GREY, fontSize=12, dx=7)
    return layer(bars.encode(tooltip=tips), zeros, height=height)


def draw_estimates(
    name: str,
    labels: Sequence[str],
    values: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    title: str,
    *,
    reference: float | None = None,
    height: int = HEIGHT,
    domain: Domain | None = None,
    log: bool = False,
) -> None:
    """A point and its interval for each label, with a dashed line at `reference`. A `log` axis needs a `domain`."""
    line = np.array([] if reference is None else [reference], dtype=float)
    data = {"name": list(labels), "x": np.asarray(values), "low": np.asarray(low), "high": np.asarray(high)}
    domain = domain or span(values, low, high, line, margin=0.1)
    height = height_for(len(labels), height)
    draw(name, estimates_chart, title, domain, height, log, estimates=data, reference={"x": line})


def estimates_chart(title: str, domain: Domain, height: int, log: bool = False) -> alt.LayerChart:
    x, low = (value_axis(title, domain, field, log) for field in ("x", "low"))
    base = by_name("estimates")
    tips = [style.tip("x", title), style.tip("low", plain("axis.low")), style.tip("high", plain("axis.high"))]
    return layer(
        source("reference").mark_rule(color=style.GREY, strokeDash=style.DASHED, strokeWidth=1.5).encode(x=x),
        base.mark_rule(color=style.BLUE, strokeWidth=3).encode(x=low, x2="high:Q"),
        base.mark_point(filled=True, size=120, opacity=1, color=style.BLUE).encode(x=x, tooltip=tips),
        *haloed(base.encode(x=x, text=alt.Text("x:Q", format=",.3~r")), dy=-15, fontSize=12),
        height=height,
    )
