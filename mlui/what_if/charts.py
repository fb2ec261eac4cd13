"""Charts of the what-if page. Those that also go in the report are `Figure`s."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import ArrayLike

from mlcore.schema import Kind
from mlui import charts, state
from mlui.charts import layer, source, style
from mlui.charts.bars import by_name, estimates_chart, name_axis
from mlui.charts.canvas import Domain, span
from mlui.charts.naming import named_data
from mlui.server.cache import cached
from mlui.text import label, plain

FRAME, PAIR, ROW, SMALL = 100, 62, 36, 190
BAR_LABEL_ROOM = 0.4  # of the bars' span


@dataclass(frozen=True, eq=False)
class Figure:
    name: str
    builder: Callable[..., Any]
    arguments: tuple[Any, ...]
    datasets: dict[str, Any]

    def draw(self) -> None:
        charts.draw(self.name, self.builder, *self.arguments, **self.datasets)

    def spec(self) -> dict[str, Any]:
        """With its data inside, for drawing without a browser."""
        run = state.run()
        spec = cached(charts.build, run.page, run.language, run.named_tables, self.name, self.builder, self.arguments)
        datasets = {name: pd.DataFrame(named_data(data)).to_dict("records") for name, data in self.datasets.items()}
        return spec | {"datasets": datasets, "description": plain(f"chart.{self.name}.alt")}


def draw_side_by_side(figures: Sequence[Figure], columns: int = 2) -> None:
    for place, figure in zip(st.columns(columns), figures, strict=False):
        with place:
            figure.draw()


def round_up(value: float) -> float:
    """To 1, 1.5, 2, 3, 5 or 7 times a power of ten, so that an axis holds still through small edits."""
    if not value:
        return 0.0
    steps = np.array([1, 1.5, 2, 3, 5, 7, 10]) * 10 ** np.floor(np.log10(abs(value)))
    return float(np.sign(value) * steps[steps >= abs(value)].min(initial=steps[-1]))


def from_zero(values: ArrayLike, room: float) -> Domain:
    low, high = span(values, [0], margin=0)
    pad = room * (high - low)
    return round_up(low - pad * (low < 0)), round_up(high + pad * (high > 0))


def pairs_figure(name: str, groups: Sequence[str], values: ArrayLike, labels: Sequence[str], title: str) -> Figure:
    """For each group, a bar for how things are and one for how they would be, each with its label."""
    flat = np.ravel(values).astype(float)
    data = {"name": np.repeat(groups, 2), "x": flat, "after": np.tile([0.0, 1.0], len(groups)), "text": list(labels)}
    domain = from_zero([*flat, BAR_LABEL_ROOM * np.abs(flat).max()], BAR_LABEL_ROOM)
    return Figure(name, pairs_chart, (title, domain, FRAME + PAIR * len(groups) + 10), {"pairs": data})


def pairs_chart(title: str, domain: Domain, height: int) -> alt.LayerChart:
    base = source("pairs").encode(y=name_axis(), yOffset="after:O")
    bars = base.mark_bar(fill=alt.expr(f"datum.after ? '{style.BLUE}' : '{style.GREY}'"))
    labels = base.transform_calculate(end="max(datum.x, 0)").mark_text(align="left", dx=6, fontWeight=600)
    return layer(
        bars.encode(x=style.x_axis(title, domain).stack(None)),
        labels.encode(x=style.x_axis(title, domain, "end"), text="text:N"),
        height=height,
    )


def difference_figure(labels: Sequence[str], values: np.ndarray, title: str, name: str = "difference") -> Figure:
    """`values` has a row for each label: the estimate, and its interval's two ends."""
    data = {"name": list(labels), "x": values[:, 0], "low": values[:, 1], "high": values[:, 2]}
    low, high = from_zero(values, 0.1)
    margin = 0.04 * (high - low)
    arguments = (title, (low - margin, high + margin), FRAME + ROW * max(2, len(labels)))
    return Figure(name, estimates_chart, arguments, {"estimates": data, "reference": {"x": [0.0]}})


def draw_steps(labels: Sequence[str], base: float, steps: Sequence[float], title: str) -> None:
    """A waterfall from the average prediction to this case's."""
    ends = base + np.cumsum([0, *steps])
    data = {
        "name": [plain("case.average"), *labels, plain("case.this")],
        "start": np.array([base, *ends]),
        "x": np.array([*ends, ends[-1]]),
        "step": np.array([base, *steps, ends[-1]]),
        "is_level": np.array([True, *[False] * len(steps), True]),
    }
    low, high = span(ends, margin=0.08)
    domain = (low, high + 0.3 * (high - low))
    charts.draw("steps", steps_chart, title, domain, FRAME + 30 * (len(steps) + 2), steps=data)


def steps_chart(title: str, domain: Domain, height: int) -> alt.LayerChart:
    base = by_name("steps")
    x = style.x_axis(title, domain)
    color = alt.expr(f"datum.step < 0 ? '{style.ORANGE}' : '{style.BLUE}'")
    written = "format(datum.step, (datum.is_level ? '' : '+') + (abs(datum.step) < 1000 ? ',.3~r' : ',.0f'))"
    labels = base.transform_calculate(end="max(datum.x, datum.start)", label=written).mark_text(align="left", dx=8)
    return layer(
        base.transform_filter("!datum.is_level").mark_bar(fill=color).encode(x=x, x2="start:Q"),
        base.transform_filter("datum.is_level")
        .mark_point(filled=True, size=110, opacity=1, color=style.INK)
        .encode(x=x),
        labels.encode(x=style.x_axis(title, domain, "end"), text="label:N"),
        height=height,
    )


def draw_curve(curve: pd.DataFrame, column: str, kind: Kind, title: str, domain: Domain) -> None:
    if kind == "text":
        curve = curve.assign(x=curve["x"].map(label))
    charts.draw("curve", curve_chart, column, kind, title, domain, curve=curve)


def curve_chart(column: str, kind: Kind, title: str, domain: Domain) -> alt.LayerChart:
    """The prediction along one input, with a ring on the case."""
    x = {
        "number": alt.X("x:Q", title=column, scale=alt.Scale(zero=False, nice=False, padding=8)),
        "date": alt.X("x:T", title=column, scale=alt.Scale(type="utc", padding=8), axis=alt.Axis(format="%m/%y")),
        "text": alt.X(
            "x:N", title=column, axis=alt.Axis(labelAngle=-45, labelLimit=60, labelFontSize=11, labelOverlap=False)
        ),
    }[kind]
    tips = [alt.Tooltip("x:N", title=column) if kind != "number" else style.tip("x", column), style.tip("y", title)]
    base = source("curve").encode(x=x, y=style.y_axis(None, domain), tooltip=tips)
    dots = base.mark_point(filled=True, size=60, opacity=1, color=style.BLUE)
    ring = base.transform_filter("datum.present").mark_point(size=130, strokeWidth=2, opacity=1, color=style.INK)
    return layer(dots if kind == "text" else base.mark_line(color=style.BLUE, strokeWidth=2.5), ring, height=SMALL)


def draw_spread(edges: np.ndarray, shares: Mapping[str, np.ndarray], title: str) -> None:
    data = {
        "x": np.tile(edges, len(shares)),
        "y": np.concatenate([[*each, each[-1]] for each in shares.values()]),
        "series": np.repeat(list(shares), len(edges)),
    }
    charts.draw("spread", spread_chart, title, span(edges, margin=0), tuple(shares), spread=data)


def spread_chart(title: str, domain: Domain, names: Sequence[str]) -> alt.LayerChart:
    y = alt.Y("y:Q", title=plain("score.share"), axis=alt.Axis(format=".0%"))
    lines = source("spread").mark_line(interpolate="step-after", strokeWidth=2.5)
    return layer(lines.encode(x=style.x_axis(title, domain), y=y, **style.by_series(names)), height=280)
