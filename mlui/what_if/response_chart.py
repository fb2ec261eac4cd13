"""The outcome along one column, with its 90% range."""

import altair as alt
import numpy as np

from mlcore.scenarios.curves import Curve
from mlui.charts import layer, source, style
from mlui.charts.canvas import Domain, span
from mlui.charts.curves import haloed, marks_layers
from mlui.text import plain
from mlui.what_if.charts import Figure

TALL, SHORT = 340, 240


def response_figure(
    name: str,
    curve: Curve,
    factor: float,
    titles: tuple[str, str],
    mark: tuple[float, float, str],
    shaded: Domain | None,
    today: float | None = None,
    y_domain: Domain | None = None,
) -> Figure:
    """`mark` is a ring with its label, `shaded` a stretch of the column, and `today` a level to compare with."""
    x, y, label = mark
    level = np.array([] if today is None else [today * factor])
    low, high = curve.low * factor, curve.high * factor
    datasets = {
        "response": {"x": curve.values, "y": curve.after * factor, "low": low, "high": high},
        "marks": {"x": [float(x)], "y": [y * factor], "label": [label], "order": [0.0]},
        "shaded": {"x": np.array(shaded[:1] if shaded else []), "end": np.array(shaded[1:] if shaded else [])},
        "today": {"y": level},
    }
    domains = (span(curve.values, margin=0.02), y_domain or span(low, high, level, margin=0.15))
    return Figure(name, response_chart, (titles, *domains, SHORT if today is None else TALL), datasets)


def response_chart(titles: tuple[str, str], x_domain: Domain, y_domain: Domain, height: int) -> alt.LayerChart:
    x, y = style.x_axis(titles[0], x_domain), style.y_axis(titles[1], y_domain)
    tips = [style.tip("x", titles[0]), style.tip("y", titles[1])]
    tips += [style.tip("low", plain("axis.low")), style.tip("high", plain("axis.high"))]
    curve, today = source("response").encode(x=x), source("today").encode(y=y)
    return layer(
        source("shaded").mark_rect(color=style.GREEN, opacity=0.15, clip=True).encode(x=x, x2="end:Q"),
        curve.mark_area(color=style.BLUE, opacity=0.2).encode(y=style.y_axis(titles[1], y_domain, "low"), y2="high:Q"),
        today.mark_rule(color=style.GREY, strokeDash=style.DASHED, strokeWidth=1.5),
        *haloed(today.encode(x=alt.value(4), text=alt.value(plain("now"))), align="left", dy=-10),
        curve.mark_line(color=style.BLUE, strokeWidth=2.5).encode(y=y),
        curve.mark_point(size=200, opacity=0).encode(y=y, tooltip=tips),
        *marks_layers(x, y),
        height=height,
    )
