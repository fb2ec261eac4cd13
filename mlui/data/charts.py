"""A table's cells and columns at a glance, and each column against the target."""

from typing import Any

import altair as alt
import pandas as pd
import pyarrow as pa
import streamlit as st

from mlcore.checks import profiles
from mlcore.checks.profiles import BLANK, OTHER, Profile
from mlcore.problem import Problem
from mlcore.schema import kind_of
from mlcore.tables import COLUMN_TYPES
from mlui import text
from mlui.charts import draw, layer, source, style
from mlui.server.cache import cached
from mlui.server.upload import Reading
from mlui.text import plain

HEIGHT = 250
FIRST_ROWS, LAST_ROWS = 20, 3
LONGEST_CELL = 200
FEW_ROWS = 10


def written(value: Any, spec: str = "") -> str:
    """A cell in the visitor's format. Dates have the year first, which nobody misreads."""
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, int) and (spec or abs(value) < 10_000):  # a year has no thousands mark
        return str(value)
    return str(text.number(value, spec)) if isinstance(value, int | float) else str(value)[:LONGEST_CELL]


def preview(reading: Reading, language: str) -> pd.DataFrame:
    """The first and the last rows, with all of their digits, numbered from 1. The language keys the cache."""
    frame = reading.table.frame
    rows = sorted({*range(min(FIRST_ROWS, len(frame))), *range(max(0, len(frame) - LAST_ROWS), len(frame))})
    cells = [
        [None if pd.isna(cell) else written(cell, ".15g") for cell in row]
        for row in frame.iloc[rows].astype(object).to_numpy()
    ]
    return pd.DataFrame(cells, [row + 1 for row in rows], frame.columns, dtype=object)


def summary(profile: Profile) -> str:
    if profile.levels:
        return plain("summary.text", levels=profile.levels, commonest=", ".join(map(written, profile.commonest)))
    if profile.ends is None:
        return ""
    low, high = map(written, profile.ends)
    return plain("summary.date" if profile.mean is None else "summary.number", low=low, high=high, mean=profile.mean)


def column_table(reading: Reading, kinds: list[str], uses: list[str], language: str) -> pa.Table:
    """A row for each column of the file. The language keys the cache."""
    columns = reading.profiles
    return pa.table(
        {
            "name": [column.name for column in columns],
            "bars": pa.array([column.bars for column in columns], pa.list_(pa.int32())),
            "missing": [column.missing for column in columns],
            "type": [plain(f"control.type.{COLUMN_TYPES.index(kind)}") for kind in kinds],
            "role": [plain(f"use.{use}") for use in uses],
            "values": [summary(column) for column in columns],
        }
    )


def draw_column_table(table: pa.Table) -> None:
    config: dict[str, Any] = {name: plain(f"heading.{name}") for name in table.column_names}
    config["bars"] = st.column_config.BarChartColumn(config["bars"], width=130, y_min=0, color=style.BLUE)
    st.dataframe(table, column_config=config, hide_index=True, height="content" if len(table) <= 12 else 460)


def draw_against(problem: Problem, name: str) -> None:
    kind = kind_of(problem.frame[name])
    if not problem.classes and kind != "text":
        points, means = cached(profiles.scatter, problem, name)
        draw("scatter", scatter_chart, name, problem.target, kind == "date", points=points, means=means)
        return
    table = cached(profiles.by_band, problem, name)
    names = list(map(band_name, table.index, table["first"].tolist(), table["last"].tolist(), table["rows"]))
    # Names that rounding made equal would share a bar; spaces keep them apart.
    bands = table.assign(name=[each + " " * names[:place].count(each) for place, each in enumerate(names)])
    if not problem.classes:
        draw("means", means_chart, name, problem.target, bands=bands[["name", "rows", "low", "mean", "high"]])
        return
    labels = {position: str(problem.classes[position]) for position in profiles.shown_classes(problem)}
    labels |= {OTHER: plain("band.other")} if OTHER in table.columns else {}
    shares = bands.melt(["name", "rows"], list(labels), "position", "share")
    shares = shares.assign(label=shares.pop("position").map(labels))
    draw("shares", shares_chart, name, problem.target, tuple(labels.values()), bands=shares)


def band_name(band: int, first: Any, last: Any, rows: int) -> str:
    if band in (BLANK, OTHER):
        name = plain("band.blank" if band == BLANK else "band.other")
    else:
        name = written(first) if first == last else f"{written(first)} – {written(last)}"
    return f"{name} (n={rows})" if rows < FEW_ROWS else name


def band_axis(title: str) -> alt.Y:
    return alt.Y("name:N", title=title, sort=None).axis(labelLimit=150, labelOverlap=False, labelFontSize=12)


def scatter_chart(name: str, target: str, is_date: bool) -> alt.TopLevelMixin:
    free, axis = alt.Scale(zero=False, nice=False, padding=8), alt.Axis(tickCount=4, labelOverlap="greedy")
    x = alt.X("x:Q", title=name, scale=free, axis=axis)
    if is_date:
        x = alt.X("x:T", title=name, scale=alt.Scale(type="utc", padding=8)).axis(format="%Y-%m-%d", tickCount=3)
    y = alt.Y("y:Q", title=target, scale=free, axis=axis)
    return layer(
        source("points").mark_circle(size=22, opacity=0.45, color=style.BLUE).encode(x=x, y=y),
        source("means").mark_line(color=style.VERMILION, strokeWidth=2.5).encode(x=x, y=y),
        height=HEIGHT,
    )


def means_chart(name: str, target: str) -> alt.TopLevelMixin:
    tips = [alt.Tooltip("name:N", title=name), style.tip("mean", plain("mean")), style.tip("rows", plain("rows"))]
    base = source("bands").encode(y=band_axis(name), tooltip=tips)

    def x(field: str) -> alt.X:
        return alt.X(f"{field}:Q", title=target).scale(zero=False, padding=8).axis(tickCount=4)

    return layer(
        base.mark_rule(color=style.BLUE, strokeWidth=7, opacity=0.55).encode(x=x("low"), x2="high:Q"),
        base.mark_point(color=style.VERMILION, filled=True, size=90, opacity=1).encode(x=x("mean")),
        height=HEIGHT,
    )


def shares_chart(name: str, target: str, labels: tuple[str, ...]) -> alt.Chart:
    tips = [
        alt.Tooltip("name:N", title=name),
        alt.Tooltip("label:N", title=target),
        style.tip("share", plain("share_of_rows"), ".0%"),
        style.tip("rows", plain("rows")),
    ]
    legend = alt.Legend(title=None, columns=3, labelLimit=70)
    color = alt.Color("label:N", legend=legend).scale(domain=labels, range=style.repeated(style.PALETTE, len(labels)))
    x = alt.X("share:Q", title=target, stack="normalize").axis(format=".0%", tickCount=2)
    bars = source("bands").mark_bar().encode(x=x, y=band_axis(name), color=color, tooltip=tips)
    return bars.properties(height=HEIGHT + 30)
