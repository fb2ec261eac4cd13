"""A rule over five markets, each medium's curve, and a table's rows by their part."""

import math
from collections.abc import Mapping
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from mlui.charts import draw, layer, source, style
from mlui.charts.canvas import Domain, span
from mlui.charts.curves import OTHER_COLORS, haloed, present_layer
from mlui.lessons.introduction import numbers
from mlui.lessons.introduction.numbers import BASE_SALES, BUDGETS, MEDIA, PARTS
from mlui.text import plain

RULE_BUDGETS = (0, 55)
RULE_SALES = (0, 230)
MARKS_ACROSS = 20


def draw_rule(slope: float) -> None:
    ends = np.array(RULE_BUDGETS, dtype=float)
    markets = numbers.predictions(slope)
    draw(
        "rule",
        rule_chart,
        markets={"x": markets["budget"].to_numpy(float), "y": markets["sales"].to_numpy(float)},
        misses={
            "x": markets["budget"].to_numpy(float),
            "y": markets["sales"].to_numpy(float),
            "y2": markets["predicted"].to_numpy(float),
        },
        model={"x": ends, "y": BASE_SALES + slope * ends},
    )


def rule_chart() -> alt.LayerChart:
    place: dict[str, Any] = {
        "x": style.x_axis(plain("market.budget"), RULE_BUDGETS),
        "y": style.y_axis(plain("market.sales"), RULE_SALES),
    }
    markets = source("markets").encode(**place)
    return layer(
        source("misses").mark_rule(color=style.GREY, strokeWidth=2).encode(y2="y2:Q", **place),
        source("model").mark_line(color=style.VERMILION, strokeWidth=3).encode(**place),
        markets.mark_circle(size=130, color=style.BLUE, opacity=1),
        *haloed(markets.encode(text="y:Q"), clip=True, dy=-16),
        height=320,
    )


def draw_gains(fitted: pd.DataFrame, truth: pd.DataFrame, budget: int) -> None:
    def lines(gains: pd.DataFrame) -> dict[str, np.ndarray]:
        return {
            "x": np.tile(np.array(BUDGETS, dtype=float), len(MEDIA)),
            "y": gains[MEDIA].to_numpy().T.ravel(),
            "series": np.repeat([plain(f"medium.{medium}") for medium in MEDIA], len(BUDGETS)),
        }

    draw(
        "gains",
        gains_chart,
        span(fitted, truth),
        model=lines(fitted),
        truth=lines(truth),
        present={"x": [float(budget)]},
    )


def gain_channels(y_domain: Domain) -> tuple[alt.X, alt.Y, alt.Color]:
    x = style.x_axis(plain("control.budget"), (BUDGETS[0], BUDGETS[-1]))
    y = style.y_axis(plain("axis.gain"), y_domain)
    color = style.by_series([plain(f"medium.{medium}") for medium in MEDIA], OTHER_COLORS)["color"].legend(None)
    return x, y, color


def gains_chart(y_domain: Domain) -> alt.LayerChart:
    x, y, color = gain_channels(y_domain)
    model = source("model").encode(x=x, y=y)
    names = model.transform_filter(f"datum.x == {BUDGETS[-3]}").encode(text="series:N")
    return layer(
        source("truth").mark_line(strokeDash=style.DASHED, strokeWidth=2).encode(x=x, y=y, color=color),
        model.mark_line(strokeWidth=3.5).encode(color=color),
        present_layer(x),
        *haloed(names, dy=-14, fontWeight=600),
    )


def draw_parts(parts: Mapping[str, np.ndarray]) -> None:
    """A mark for each row, in the table's order, as words run on a page."""
    rows = np.concatenate(list(parts.values()))
    names = np.repeat([style.role_name(part) for part in parts], [len(each) for each in parts.values()])
    down, across = np.divmod(rows, MARKS_ACROSS)
    lines = math.ceil(len(rows) / MARKS_ACROSS)
    draw("parts", parts_chart, lines, rows={"x": across.astype(float), "y": down.astype(float), "part": names})


def parts_chart(lines: int) -> alt.LayerChart:
    names = [style.role_name(part) for part in PARTS]
    looks = style.by_class(names, None, [style.ROLES[part][0] for part in PARTS], "part")
    x = style.x_axis(None, (-0.5, MARKS_ACROSS - 0.5)).axis(None)
    y = style.y_axis(None, (lines - 0.5, -0.5)).axis(None)
    return layer(source("rows").mark_point(filled=True, size=120, opacity=1).encode(x=x, y=y, **looks))
