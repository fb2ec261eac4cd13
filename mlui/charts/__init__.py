"""Drawing. A chart is a spec that is built once, and data that is sent on each run.

The browser repaints in place only while the spec stays the same. So a builder's arguments are what holds
still (titles, axis ranges, class labels), and all that a slider moves goes in the datasets. Fields have short
safe names of our own; the table's names appear only as titles and values.
"""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import altair as alt
import pandas as pd
import pyarrow as pa
import streamlit as st
from altair.utils.schemapi import disable_debug_mode

from mlui import state
from mlui.charts import hiding, preloading
from mlui.charts.layers import Layers, Source
from mlui.charts.naming import named_data, named_spec
from mlui.server.cache import cached
from mlui.text import has, plain

disable_debug_mode()  # Altair would check every part of a spec as it is made; the tests check whole specs instead

Dataset: TypeAlias = pd.DataFrame | Mapping[str, Any]
HEIGHT = 380
LOCALES = {
    "en": {"number": {"decimal": ".", "thousands": ",", "grouping": [3], "currency": ["$", ""]}},
    "pt": {"number": {"decimal": ",", "thousands": ".", "grouping": [3], "currency": ["R$", ""]}},
}
CONFIG = {
    "axis": {"labelFontSize": 13, "titleFontSize": 13, "labelColor": "currentColor", "titleColor": "currentColor"},
    "axisX": {"titlePadding": 6, "labelPadding": 6, "labelFlush": True, "labelSeparation": 10},
    "axisY": {"titlePadding": 8, "labelPadding": 6, "labelFlush": False},
    "legend": {
        "orient": "top",
        "labelFontSize": 13,
        "titleFontSize": 13,
        "labelColor": "currentColor",
        "titleColor": "currentColor",
        "titleOrient": "left",
        "titleAnchor": "start",
        "labelLimit": 220,
        "padding": 0,
        "offset": 6,
        "symbolOpacity": 1,
    },
    "title": {"fontSize": 15, "offset": 6},
    "text": {"fontSize": 13, "color": "currentColor"},
    "mark": {"aria": False},  # the chart has one description; one for each point would only slow it
}
# Vega-Lite pastes titles into tooltip expressions, where a backslash or a line break would blank the chart.
SAFE_IN_TITLES = str.maketrans({"\\": "⧵", **dict.fromkeys("\n\r\t\u2028\u2029", " ")})


def source(name: str) -> alt.Chart:
    """A layer that reads the dataset `name`. Write each field's type, as in `"x:Q"`."""
    return Source(alt.NamedData(name))


def layer(*layers: Any, **properties: Any) -> alt.LayerChart:
    """The layers on top of each other, the first at the back."""
    return Layers(layer=list(layers), **properties)


def draw(name: str, builder: Callable[..., Any], /, *arguments: Any, drag: bool = False, **datasets: Dataset) -> None:
    """Show `builder(*arguments)` with these datasets: frames, or dictionaries of equally long columns.

    The title is the text `chart.<name>.title`, and the description for screen readers `chart.<name>.alt`.
    With `drag`, the chart has a `gestures.handle`, and pressing on it selects no text.
    """
    run = state.run()
    if not hiding.shows_chart(name):
        return
    datasets = hiding.visible_data(name, datasets)
    datasets = {key: named_data(data) for key, data in datasets.items()}
    if run.frame:
        run.frame.charts[name] = datasets
        return
    spec = cached(build, run.page, run.language, run.named_tables, name, builder, arguments)
    if run.is_live and run.animations:
        spec = reading_also(spec, "stamp")
        datasets["stamp"] = {
            "chart": [name] * len(run.animations),
            "slider": [each.slider for each in run.animations],
            "key": [each.key for each in run.animations],
            "place": [float(each.present) for each in run.animations],
        }
    tables = {key: data if isinstance(data, pd.DataFrame) else pa.table(dict(data)) for key, data in datasets.items()}
    preloading.end()
    where = st.container(key=f"drag_{name}") if drag else st
    if run.caption:
        spec = {key: part for key, part in spec.items() if key != "title"}
    where.vega_lite_chart({**spec, "datasets": tables}, width="stretch", alt=run.caption or plain(f"chart.{name}.alt"))


def reading_also(spec: Any, name: str) -> Any:
    """The spec with a dataset for the scripts in browser/. Vega-Lite would leave it out if no layer read it."""
    unseen = {"data": {"name": name}, "transform": [{"filter": "false"}], "mark": "text"}
    return spec | {"layer": [*spec["layer"], unseen], "usermeta": {"embedOptions": {"renderer": "svg"}}}


def build(page: str, language: str, tables: Any, name: str, builder: Callable[..., Any], arguments: Any) -> Any:
    """The spec. It holds the page's text and the tables' names, so they and the language are in the cache key."""
    spec = named_spec(builder(*arguments).to_dict(validate=False))
    if "vconcat" not in spec:
        spec.setdefault("height", HEIGHT)
    spec["config"] = CONFIG | {"locale": LOCALES[language]}
    title = f"chart.{name}.title"
    if has(title):
        spec["title"] = plain(title)
    return with_safe_titles(spec)


def with_safe_titles(part: Any, key: str = "") -> Any:
    if isinstance(part, dict):
        return {name: with_safe_titles(value, name) for name, value in part.items()}
    if isinstance(part, list):
        return [with_safe_titles(value, key) for value in part]
    return part.translate(SAFE_IN_TITLES) if key == "title" and isinstance(part, str) else part
