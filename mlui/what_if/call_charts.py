"""Charts of a call list. A spec is cached for all visitors, so all that comes from the file is in the datasets."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from mlcore.scenarios.call_list import CallList
from mlcore.scenarios.outcomes import gains
from mlui.charts import layer, source, style
from mlui.text import plain
from mlui.what_if.charts import Figure
from mlui.what_if.words import Outcome

HEIGHT, POINTS = 300, 200
LOOKS = {
    "past": (style.GREY, style.SOLID),
    "random": (style.GREY, style.DOTTED),
    "predicted": (style.BLUE, style.DASHED),
    "observed": (style.ORANGE, style.SOLID),
}


def series_name(key: str) -> str:
    return plain(f"calls.series.{key}")


def by_key(keys: Sequence[str]) -> dict[str, alt.Color]:
    colors, dashes = zip(*(LOOKS[key] for key in keys), strict=True)
    return style.by_series([series_name(key) for key in keys], colors, dashes)


def gains_figure(calls: CallList, top: int) -> Figure:
    """The share of the total that the first rows hold, against the share that as many random rows would."""
    rows = len(calls.predicted)
    places = np.unique(np.linspace(0, rows, POINTS).round().astype(int))
    shares = {key: gains(calls.ranked(getattr(calls, key)))[places] for key in ("predicted", "observed")}
    shares = {key: values for key, values in shares.items() if np.isfinite(values).all()} | {"random": places / rows}
    lines = {
        "x": np.tile(places, len(shares)).astype(float),
        "y": np.concatenate(list(shares.values())),
        "series": np.repeat([series_name(key) for key in shares], len(places)),
    }
    return Figure("gains", gains_chart, (tuple(shares),), {"gains": lines, "top": {"x": [float(min(top, rows))]}})


def gains_chart(keys: Sequence[str]) -> alt.LayerChart:
    titles = plain("calls.axis.rows"), plain("calls.axis.share")
    x = alt.X("x:Q", title=titles[0], scale=alt.Scale(nice=False), axis=alt.Axis(tickMinStep=1))
    y = alt.Y("y:Q", title=titles[1], axis=alt.Axis(format=".0%"))
    tips = [style.tip("x", titles[0], ",.0f"), style.tip("y", titles[1], ".1%")]
    lines = source("gains").mark_line(strokeWidth=2.5).encode(x=x, y=y, tooltip=tips, **by_key(keys))
    return layer(lines, source("top").mark_rule(color=style.INK).encode(x=x), height=HEIGHT)


def timeline_figure(table: pd.DataFrame, outcome: Outcome) -> Figure:
    long = table.melt("date", var_name="key", value_name="y").dropna()
    data = {
        "x": ((long["date"] - pd.Timestamp(0)) / pd.Timedelta(milliseconds=1)).to_numpy(),
        "y": long["y"].to_numpy() * outcome.factor,
        "series": long["key"].map(series_name).to_numpy(dtype=str),
    }
    title = plain(f"calls.axis.{outcome.kind}", target=outcome.target, label=outcome.label)
    return Figure("timeline", timeline_chart, (tuple(long["key"].unique()), title), {"timeline": data})


def timeline_chart(keys: Sequence[str], title: str) -> alt.LayerChart:
    written = plain("date_written")
    axis = alt.Axis(format=written, tickCount=5, labelOverlap="greedy")
    x = alt.X("x:T", title=None, scale=alt.Scale(type="utc", padding=8), axis=axis)
    y = alt.Y("y:Q", title=title, scale=alt.Scale(zero=False))
    day = alt.Tooltip("x:T", title=plain("calls.axis.date"), timeUnit="utcyearmonthdate", format=written)
    channels, base = by_key(keys), source("timeline").encode(x=x, y=y)
    dots = base.mark_circle(size=24, opacity=1).encode(color=channels["color"], tooltip=[day, style.tip("y", title)])
    return layer(base.mark_line(strokeWidth=2).encode(**channels), dots, height=HEIGHT)
