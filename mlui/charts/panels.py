"""Panels one above the other on a shared horizontal axis, and read-outs above them.

They are layers of one chart, because Streamlit cannot fit stacked layered charts to the page's width.
"""

from typing import Any

import altair as alt

from mlui.charts import layer, style
from mlui.charts.canvas import Domain
from mlui.charts.gestures import LINE_HEIGHT, read_out


def place(share: float, lines: int) -> str:
    """The pixel that lies `share` of the way down the room under `lines` lines of read-out, as an expression."""
    top = lines * LINE_HEIGHT + 8
    return f"({top} + {share} * (height - {top}))"


def shared_axis(title: str, domain: Domain) -> alt.X:
    """Without a grid, whose lines would span only the first panel's height."""
    x = style.x_axis(title, domain)
    x["axis"].grid = False
    return x


def panel_axis(title: str | None, domain: Domain, top: str, bottom: str, field: str = "y") -> alt.Y:
    scale = alt.Scale(domain=list(domain), range=[alt.expr(bottom), alt.expr(top)], nice=False, zero=False)
    axis = style.axis(domain, log=False)
    axis.orient, axis.tickCount, axis.grid, axis.minExtent = "left", 4, True, 36
    return alt.Y(f"{field}:Q", title=title, scale=scale, axis=axis)


def stack(*panels: Any, **properties: Any) -> alt.LayerChart:
    return layer(*panels, **properties).resolve_scale(y="independent")


def headline(row: alt.Chart, field: str, line: int, **look: Any) -> alt.Chart:
    """A field of the one row of `row`, on one of the lines that `place` leaves free. A phone gets smaller letters."""
    return read_out(row, f"datum.{field}", -line, dy=6, fontSize=alt.expr("width < 420 ? 12 : 14"), **look)
