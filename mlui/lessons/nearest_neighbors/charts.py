"""Point at a place and see its neighbours. The distances, the ranking and the vote are worked out in the browser."""

from typing import Any

import altair as alt
import numpy as np

from mlcore.models.knn import TIED
from mlcore.teaching.neighbors import units_of
from mlui.charts import draw, layer, source, style
from mlui.charts.canvas import Canvas
from mlui.charts.fit import Axes, model_data, model_layer, points_data, points_layer
from mlui.charts.gestures import HOVER, follow, handle, pointer, read_out, sentence

DISTANCES_LISTED = 5
RULE = "data('rule')[0]"  # a dataset of its own, so that a change of k leaves the rows as they are
MEAN = f"format(datum.mean, '{style.NUMBER}')"


def draw_neighbors(canvas: Canvas, outputs: np.ndarray, k: int, power: int, standardize: bool) -> None:
    """`outputs` are the model's on the canvas, for each k from 1."""
    problem = canvas.problem
    units = units_of(canvas.problem.cells.numbers, standardize)
    # Over one predictor the height is the target, which takes no part in the distance.
    rule = {"k": k, "power": power, "per_x": 1 / units[0], "per_y": 1 / units[1] if canvas.is_plane else 0}
    draw(
        "neighbors",
        neighbors_chart,
        Axes.of(canvas),
        drag=True,
        model=model_data(canvas, outputs[k - 1]),
        rows={**points_data(canvas), "target": problem.y.astype(float), "row": np.arange(len(problem), dtype=float)},
        rule={name: [float(value)] for name, value in rule.items()},
    )


def neighbors_chart(axes: Axes, predicts: bool = True) -> alt.LayerChart:
    """Unless it `predicts`, the place stays at the foot of the chart, and the neighbours' answer is not written."""
    steps = (f"pow(abs(datum.{axis} - place_{axis}) * {RULE}.per_{axis}, {RULE}.power)" for axis in "xy")
    if axes.labels:
        height = "place_y"
    elif predicts:
        height = "datum.mean"
    else:
        height = str(axes.y_domain[0])
    nearest = (
        source("rows")
        .transform_calculate(away=f"pow({' + '.join(steps)}, 1 / {RULE}.power)")
        .transform_window(rank="row_number()", sort=[alt.SortField("away"), alt.SortField("row")])
        .transform_calculate(within=f"datum.rank <= {RULE}.k ? datum.away : 0")
        .transform_joinaggregate(reach="max(within)")
        .transform_filter(f"datum.away <= datum.reach * (1 + {TIED})")
        .transform_joinaggregate(mean="mean(target)", voters="count()")
        .transform_calculate(x2="place_x", y2=height)
    )
    place = nearest.transform_filter("datum.rank == 1").transform_calculate(x="datum.x2", y="datum.y2")
    answer = vote(nearest) if axes.labels else (place, sentence("mean", mean=MEAN))
    chart = layer(
        source("rule").mark_text(text=""),  # Vega-Lite leaves out a dataset that no layer reads
        model_layer(axes),
        axes.encode(nearest.mark_rule(color=style.INK, opacity=0.6)).encode(x2="x2:Q", y2="y2:Q"),
        points_layer(axes, "rows"),
        axes.encode(nearest.mark_point(color=style.INK, size=150, strokeWidth=1.5, opacity=1)),
        axes.encode(place.mark_point(shape="cross", filled=True, color=style.INK, size=220, opacity=1)),
        handle(axes.encode(place.transform_aggregate(x="max(x)", y="max(y)"))),  # one row, which outlasts the drag
        *([under_axis(*answer, 0, fontWeight=700)] if predicts else []),
        under_axis(*first_distances(nearest), int(predicts)),
        height=420,
    ).resolve_scale(color="independent", shape="independent")
    return chart.add_params(
        follow("place_x", sum(axes.x_domain) / 2, HOVER, pointer("x")),
        follow("place_y", sum(axes.y_domain) / 2, HOVER, pointer("y")),
    )


def under_axis(row: alt.Chart, words: str, line: int, **look: Any) -> alt.Chart:
    return read_out(row, words, -line, dy=alt.expr("height + 58"), **look)


def vote(nearest: alt.Chart) -> tuple[alt.Chart, str]:
    """The winning class's row, and the words for it."""
    winner = (
        nearest.transform_aggregate(votes="count()", groupby=["label", "target", "voters"])
        .transform_window(place="row_number()", sort=[alt.SortField("votes", "descending"), alt.SortField("target")])
        .transform_window(runner_up="lead(votes)", rival="lead(label)", sort=[alt.SortField("place")])
        .transform_filter("datum.place == 1")
    )
    parts = {"label": "truncate(datum.label, 14)", "votes": "datum.votes", "k": "datum.voters"}
    tie = sentence("tie", rival="truncate(datum.rival, 10)", **parts)
    return winner, f"datum.votes == datum.runner_up ? {tie} : {sentence('vote', **parts)}"


def first_distances(nearest: alt.Chart) -> tuple[alt.Chart, str]:
    listed = (
        nearest.transform_calculate(shown="format(datum.away, ',.3~r')")
        .transform_window(first="values(shown)", frame=[0, DISTANCES_LISTED - 1], sort=[alt.SortField("rank")])
        .transform_filter("datum.rank == 1")
    )
    shown = f"join(pluck(datum.first, 'shown'), ' · ') + ({RULE}.k > {DISTANCES_LISTED} ? ' …' : '')"
    return listed, sentence("distances", distances=shown)
