"""Drive the app without a browser, and read what it shows."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from streamlit import config
from streamlit.testing.v1 import AppTest

import mlcore
from mlui.frame import course
from mlui.frame.controls import encode
from mlui.server.upload import Upload
from mlui.text import catalogue
from tests.pages.refusals import refusal_of

APP = str(Path(__file__).parents[2] / "app.py")
WORDED = ("title", "subheader", "markdown", "caption", "info", "warning", "success", "error")


def open_page(name, upload=None, **query):
    """The page as a link with this query opens it. `upload` is a problem that the visitor has loaded."""
    config.set_option("client.showErrorDetails", "full")
    app = AppTest.from_file(APP, default_timeout=180)
    if upload is not None:
        app.session_state["upload"] = Upload("mine.csv", upload)
    if name != "home":
        app.switch_page(course.script(name))
    app.query_params.update({key: encode(value) for key, value in query.items()})
    app.run()
    assert not app.exception, f"{name}?{query}: {app.exception[0].message}\n" + "\n".join(app.exception[0].stack_trace)
    return app


def views_of(name):
    """The page's screens; one empty name where it has none."""
    return [key.split(".")[1] for key in catalogue(name) if re.fullmatch(r"view\.\w+", key)] or [""]


def screens(pages):
    return [(name, view) for name in pages for view in views_of(name)]


def control(app, name):
    """The widget whose URL key is `name`."""
    return next(node for node in app._tree if (getattr(node, "key", None) or "").startswith(f"{name}@"))


def text_of(app):
    sentences = [element.value for kind in WORDED for element in getattr(app, kind)]
    return "\n".join([*sentences, *(f"{metric.label} {metric.value}" for metric in app.metric)])


def parcels(app):
    """The packed frames that were sent for the page's sliders."""
    return [each.proto.bytes for each in app.get("bidi_component") if each.proto.bytes]


def charts(app, without=("stamp",)):
    """Each chart's spec and datasets, in the page's order, without those that only the browser's scripts read."""
    return [
        (
            json.loads(chart.proto.spec),
            {
                data.name: pa.ipc.open_stream(data.data.data).read_pandas()
                for data in chart.proto.datasets
                if data.name not in without
            },
        )
        for chart in app.get("vega_lite_chart")
    ]


def dataset(app, name):
    """The first dataset of that name."""
    return next(datasets[name] for _, datasets in charts(app) if name in datasets)


def labelled(app, words):
    """A table's own words as the page shows them."""
    names = app.session_state["run"].names
    return {names[word].label if names.get(word) else word for word in words}


def goals_met(app):
    """The goals that the page grants, had the student set its link's controls by hand."""
    app.session_state["settings"].moved.update(app.session_state["run"].link)
    return done(app.run(), "goal")


def done(app, kind):
    """The names of the page's goals or steps that are marked as done."""
    prefix = f"{kind}.{app.session_state['run'].page}."
    items = app.session_state["storage"].unsent
    return {name.removeprefix(prefix) for name, value in items.items() if name.startswith(prefix) and value}


def assert_sound(app, context="", refusal=None):
    """The page draws something, or stops with the message whose key is `refusal`, and shows no meaningless number."""
    assert not app.exception, f"{context}: {app.exception[0].message}"
    assert refusal_of(app) == refusal, f"{context}: stopped with {refusal_of(app)}, and not {refusal}"
    drawn = charts(app)
    assert drawn or refusal, f"{context}: no chart, and {[warning.value for warning in app.warning]}"
    for spec, datasets in drawn:
        assert any(len(frame.dropna(how="all")) for frame in datasets.values()), (
            f"{context}: {spec.get('title')} is empty"
        )
        assert not re.search(r"NaN|Infinity", json.dumps(spec).replace("isNaN", "")), f"{context}: {spec.get('title')}"
        for frame in datasets.values():
            assert not np.isinf(frame.select_dtypes("number").to_numpy(dtype=float)).any(), context
    assert not re.search(r"\b(nan|inf)\b", text_of(app)), f"{context}: {text_of(app)}"


AWKWARD = ("![x](http://a.invalid/x.png)", "it's a.b[0]", 'say "hi" \\ <b>now</b>', "`$x$` **y** :red[z]")


def awkward_problem(classes=0, rows=90):
    """A visitor's table with gaps, a date, and Markdown, HTML, quotes, dots and brackets in its names and cells."""
    random = np.random.default_rng(0)
    first, second, kind, target = AWKWARD
    labels = np.array(["<i>a</i>", "=1+[b](c)", 'it\'s "c" \\'])
    frame = pd.DataFrame({first: random.normal(5, 2, rows), second: random.uniform(0, 900, rows)})
    frame[kind] = random.choice(labels, rows)
    frame["when"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 400, rows), "D")
    signal = frame[first] + frame[second] / 300 + random.normal(0, 1, rows)
    frame[target] = labels[pd.qcut(signal, classes, labels=False)] if classes else signal
    frame.loc[::17, second] = np.nan
    return mlcore.define(frame, target)
