"""Whether a penalty pays: each method's error as noise columns are added, and its gain over no penalty."""

import altair as alt
import pandas as pd

from mlcore.comparison.assessment import margin
from mlui import text
from mlui.charts import draw, layer, source, style
from mlui.charts.bars import draw_estimates
from mlui.charts.canvas import Domain, span
from mlui.charts.curves import OTHER_COLORS, haloed, present_layer
from mlui.text import plain

OFFSETS = {"plain": 0.0, "ridge": -11.0, "lasso": 11.0}  # in pixels, so that equal errors do not hide each other


def draw_errors(curve: pd.DataFrame, table: pd.DataFrame, noise: int, title: str) -> None:
    """The `curve` with no penalty along the noise columns, and the `table`'s three methods at the present count.

    The axis leaves out the curve's one peak, which would flatten the rest, and a label gives its height.
    """
    top = 1.25 * curve["mean"].nlargest(2).min() or 1
    peak = curve["mean"][curve["mean"] > top]
    methods = [plain(f"method.{method}") for method in table.index]
    draw(
        "contest",
        errors_chart,
        methods,
        title,
        span(curve.index.to_numpy(), margin=0.06),
        top,
        lines={"x": curve.index.to_numpy(float), "y": curve["mean"].to_numpy()},
        present={"x": [float(noise)]},
        methods={
            "x": [float(noise)] * len(table),
            "y": table["mean"].to_numpy(),
            "std_err": table["std_err"].to_numpy(),
            "label": methods,
            "offset": [OFFSETS[method] for method in table.index],
        },
        peak={"x": peak.index.to_numpy(float), "text": [f"↑ {text.number(height)}" for height in peak]},
    )


def errors_chart(methods: list[str], title: str, x_domain: Domain, top: float) -> alt.LayerChart:
    x = style.x_axis(plain("control.noise_columns"), x_domain)
    y, low = (style.y_axis(title, (0, top), field) for field in ("y", "low"))
    looks = style.by_class(methods, colors=OTHER_COLORS)
    offset = alt.expr("datum.offset")
    here = source("methods").transform_calculate(low="datum.y - datum.std_err", high="datum.y + datum.std_err")
    bars = here.mark_rule(clip=True, strokeWidth=2, xOffset=offset)
    points = here.mark_point(clip=True, filled=True, size=130, opacity=1, xOffset=offset)
    tips = [alt.Tooltip("label:N", title=plain("axis.series")), style.tip("y", title)]
    return layer(
        present_layer(x),
        source("lines").mark_line(clip=True, strokeWidth=2.5, color=OTHER_COLORS[0]).encode(x=x, y=y),
        bars.encode(x=x, y=low, y2="high:Q", color=looks["color"]),
        points.encode(x=x, y=y, tooltip=tips, **looks),
        *haloed(source("peak").encode(x=x, text="text:N"), y=12, fontWeight=600, color=OTHER_COLORS[0]),
    )


def draw_gains(table: pd.DataFrame, folds: int, title: str) -> None:
    gains = table.drop("plain")
    half_width = margin(gains["gain_std_err"], folds)
    low = (gains["gain"] - half_width).clip(lower=-100)  # no gain can pass the whole of the larger error
    high = (gains["gain"] + half_width).clip(upper=100)
    names = [plain(f"method.{method}") for method in gains.index]
    draw_estimates("gain", names, gains["gain"], low, high, title, reference=0, domain=(-115, 115))
