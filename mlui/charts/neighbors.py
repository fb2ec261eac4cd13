"""Point at a place and see its neighbours. The distances, the ranking and the vote are worked out in the browser."""

from typing import Any

import altair as alt
import numpy as np

from mlcore.teaching.canvas import Canvas, Domain
from mlcore.teaching.neighbors import units_of
from mlui.charts import draw, layer, source, style
from mlui.charts.fit import Axes, fit_data, model_layer, points_layer
from mlui.charts.gestures import read_out
from mlui.text import plain

DISTANCES_LISTED = 5


def draw_neighbors(canvas: Canvas, outputs: np.ndarray, k: int, power: int, standardize: bool) -> None:
    data: dict[str, Any] = fit_data(canvas, outputs)
    problem, units = canvas.problem, units_of(canvas.problem.cells.numbers, standardize)
    # Over one predictor the height is the target, which takes no part in the distance.
    rule = {"k": k, "power": power, "per_x": 1 / units[0], "per_y": 1 / units[1] if canvas.is_plane else 0}
    data["rows"] = data["points"] | {"target": problem.y.astype(float), "row": np.arange(len(problem))}
    data["rows"] |= {name: np.full(len(problem), float(value)) for name, value in rule.items()}
    draw("neighbors", neighbors_chart, Axes.of(canvas), drag=True, **data)


def neighbors_chart(axes: Axes) -> alt.LayerChart:
    steps = (f"pow(abs(datum.{axis} - place_{axis}) * datum.per_{axis}, datum.power)" for axis in "xy")
    nearest = (
        source("rows")
        .transform_calculate(away=f"pow({' + '.join(steps)}, 1 / datum.power)")
        .transform_window(rank="row_number()", sort=[alt.SortField("away"), alt.SortField("row")])
        .transform_filter("datum.rank <= datum.k")
        .transform_joinaggregate(mean="mean(target)")
        .transform_calculate(x2="place_x", y2="place_y" if axes.labels else "datum.mean")
    )
    place = nearest.transform_filter("datum.rank == 1").transform_calculate(x="datum.x2", y="datum.y2")
    chart = layer(
        model_layer(axes),
        axes.encode(nearest.mark_rule(color=style.INK, opacity=0.6)).encode(x2="x2:Q", y2="y2:Q"),
        points_layer(axes),
        axes.encode(nearest.mark_point(color=style.INK, size=150, strokeWidth=1.5, opacity=1)),
        axes.encode(place.mark_point(shape="cross", filled=True, color=style.INK, size=220, opacity=1)),
        *read_outs(nearest, axes),
        height=420,
    ).resolve_scale(color="independent", shape="independent")
    chart.params = [follow_pointer("x", axes.x_domain), follow_pointer("y", axes.y_domain)]
    return chart


class Pointer(alt.VariableParameter):
    """A parameter with event handlers. Vega-Lite hands `on` to Vega, although its own schema does not list it."""

    _schema = {"type": "object"}  # noqa: RUF012


def follow_pointer(axis: str, domain: Domain) -> Pointer:
    update = f"clamp(invert('{axis}', {axis}()), {domain[0]}, {domain[1]})"
    return Pointer(
        f"place_{axis}", value=sum(domain) / 2, on=[{"events": "pointerdown, pointermove", "update": update}]
    )


def read_outs(nearest: alt.Chart, axes: Axes) -> list[alt.Chart]:
    """Two lines of text under the axis: the answer, and the first distances."""

    def line(rows: alt.Chart, words: str, number: int) -> alt.Chart:
        return read_out(rows, words, -number, dy=alt.expr("height + 58"), fontWeight=700 - 300 * number)

    if axes.labels:
        answer = (
            nearest.transform_aggregate(votes="count()", groupby=["label", "target"])
            .transform_window(
                place="row_number()", sort=[alt.SortField("votes", "descending"), alt.SortField("target")]
            )
            .transform_calculate(tally="truncate(datum.label, 12) + ' × ' + datum.votes")
            .transform_window(runner_up="lead(votes)", sort=[alt.SortField("place")])
            .transform_window(tallies="values(tally)", frame=[0, 2], sort=[alt.SortField("place")])
            .transform_filter("datum.place == 1")
        )
        verdict = f"(datum.votes == datum.runner_up ? {plain('tie')!r} : {plain('vote')!r})"
        words = f"{verdict} + ' ' + datum.label + ' (' + join(pluck(datum.tallies, 'tally'), ', ') + ')'"
    else:
        answer = nearest.transform_filter("datum.rank == 1")
        words = f"{plain('mean')!r} + ' ' + format(datum.mean, '{style.NUMBER}')"
    listed = (
        nearest.transform_calculate(shown="format(datum.away, ',.3~r')")
        .transform_window(first="values(shown)", frame=[0, DISTANCES_LISTED - 1], sort=[alt.SortField("rank")])
        .transform_filter("datum.rank == 1")
    )
    more = f"(datum.k > {DISTANCES_LISTED} ? ' …' : '')"
    return [
        line(answer, words, 0),
        line(listed, f"{plain('distances')!r} + ' ' + join(pluck(datum.first, 'shown'), ' · ') + {more}", 1),
    ]
