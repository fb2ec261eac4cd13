"""Boosting's rounds, AdaBoost's, and a booster over rows with gaps.

The stages' tables have a column for each round, and a slider in the chart picks the one to draw.
"""

from typing import Any

import altair as alt
import numpy as np

from mlcore.splits import Split
from mlui.charts import draw, layer, source, style
from mlui.charts.canvas import Canvas, Domain
from mlui.charts.fit import Axes, fit_data, model_data, model_layer, points_data, points_layer
from mlui.charts.panels import headline, panel_axis, place, shared_axis, stack
from mlui.lessons.boosting.numbers import Ensemble, Gaps, Stages
from mlui.text import plain

HEIGHT = 430
FIRST_STAGE = 2
GAP_WIDTH = 64  # pixels


def by_round(prefix: str, values: Any) -> dict[str, np.ndarray]:
    return {f"{prefix}{number}": column for number, column in enumerate(values)}


def of_round(prefix: str) -> str:
    return f"datum['{prefix}' + stage]"


def draw_stages(canvas: Canvas, stages: Stages, rate: float, first: int = FIRST_STAGE) -> None:
    rounds = range(len(stages.errors))
    limit = 1.1 * float(np.abs(stages.residuals[0]).max()) or 1
    changes = np.diff(stages.next_trees, prepend=np.nan).any(axis=0)
    corners = np.append(np.flatnonzero(changes), -1)  # all that a line of steps needs
    x = canvas.grid.iloc[corners, 0]
    sums = stages.sums[:, corners]
    trees = stages.next_trees[:, corners]
    draw(
        "stages",
        stages_chart,
        Axes.of(canvas),
        (-limit, limit),
        first,
        rounds[-1],
        points={**points_data(canvas), **by_round("residual", stages.residuals)},
        grid={"x": x, **by_round("sum", sums), **by_round("tree", trees)},
        rounds={
            "round": np.array(rounds, dtype=float),
            "now": [plain("stages.now", count=count, error=stages.errors[count]) for count in rounds],
            "next": [plain("stages.next", number=count + 1, rate=rate) for count in rounds],
        },
    )


def stages_chart(axes: Axes, residuals: Domain, first: int, last: int) -> alt.LayerChart:
    x = shared_axis(axes.x_title, axes.x_domain)
    names = [plain("stages.sum"), plain("stages.tree")]
    above = panel_axis(axes.y_title, axes.y_domain, place(0, 2), place(0.52, 2))
    below = panel_axis(plain("axis.residual"), residuals, place(0.58, 2), place(1, 2))

    def line(prefix: str, name: str, y: alt.Y) -> alt.Chart:
        steps = (
            source("grid")
            .transform_calculate(y=of_round(prefix), series=repr(name))
            .mark_line(strokeWidth=3, clip=True, interpolate="step-after")
        )
        return steps.encode(x=x, y=y, **style.by_series(names, (style.VERMILION, style.GREEN), (style.SOLID, [5, 2])))

    left = source("points").transform_calculate(y=of_round("residual"), zero="0").encode(x=x, y=below)
    now = source("rounds").transform_filter("datum.round == stage")
    slider = alt.binding_range(min=0, max=last, step=1, name=f"{plain('round')} ")
    return stack(
        layer(points_layer(axes).encode(y=above), line("sum", names[0], above)),
        layer(
            left.mark_rule(color=style.GREY, opacity=0.5, clip=True).encode(y2="zero:Q"),
            left.mark_point(filled=True, size=axes.point_size / 2, color=style.BLUE, clip=True),
            line("tree", names[1], below),
        ),
        headline(now, "now", 0, fontWeight=700),
        headline(now, "next", 1),
        height=HEIGHT,
    ).add_params(alt.param(name="stage", value=first, bind=slider))


def draw_adaboost(found: Ensemble, number: int) -> None:
    """The round with this `number`, counted from 1: its weights, its stump, and the vote so far."""
    canvas = found.canvas
    now = found.rounds[number - 1]
    rows = len(canvas.problem)
    tree = now.stump.tree_
    ends = np.array([canvas.x_domain, canvas.y_domain]).T
    if tree.node_count > 1:
        ends[:, tree.feature[0]] = tree.threshold[0]
    else:  # the stump asks no question
        ends = ends[:0]
    draw(
        "adaboost",
        adaboost_chart,
        Axes.of(canvas),
        model=model_data(canvas, found.on_grid[number - 1]),
        points={**points_data(canvas), "missed": now.missed, "weight": now.weights * rows},
        cut={"x": ends[:, 0], "y": ends[:, 1]},
        words={
            "stump": [plain("ada.stump", number=number, error=now.error, say=now.say)],
            "vote": [plain("ada.vote", wrong=found.wrong[number - 1], rows=rows)],
        },
    )


def adaboost_chart(axes: Axes, y_is_class: bool = False) -> alt.LayerChart:
    y = panel_axis(axes.y_title, axes.y_domain, place(0, 2), place(1, 2))
    if y_is_class:
        y["axis"].values = [0, 1]
        y["axis"].format = "d"
    area = f"clamp({1.3 * axes.point_size} * datum.weight, 6, 1500)"
    cut = source("cut").mark_line(color=style.INK, strokeWidth=2.5, strokeDash=style.DASHED)
    missed = source("points").transform_filter("datum.missed")
    rings = missed.mark_point(color=style.INK, strokeWidth=1.2, opacity=0.9, size=alt.expr(f"pow(sqrt({area}) + 7, 2)"))
    return layer(
        model_layer(axes).encode(y=y),
        axes.encode(cut).encode(y=y),
        points_layer(axes).transform_calculate(area=area).encode(y=y, size=alt.Size("area:Q", scale=None, legend=None)),
        rings.encode(x=shared_axis(axes.x_title, axes.x_domain), y=y),
        headline(source("words"), "stump", 0),
        headline(source("words"), "vote", 1, fontWeight=700),
        height=HEIGHT,
    )


def draw_gaps(canvas: Canvas, gaps: Gaps, split: Split) -> None:
    data = fit_data(canvas, gaps.outputs, split)
    spread = np.random.default_rng(0).uniform(0.1, 0.9, len(gaps.erased))
    rows = data["points"] | {"spread": spread}
    data["points"] = {field: values[~gaps.erased] for field, values in rows.items()}
    erased = {field: values[gaps.erased] for field, values in rows.items()}
    draw("gaps", gaps_chart, Axes.of(canvas, "validation"), erased=erased, answer={"y": [gaps.for_a_gap]}, **data)


def gaps_chart(axes: Axes) -> alt.LayerChart:
    """Rows without the predictor have no place on its axis, and stand in a strip to the right of it."""

    def strip(share: float | str) -> Any:
        return alt.value(alt.expr(f"width + 14 + {GAP_WIDTH} * {share}"))

    answer = source("answer")
    y = style.y_axis(axes.y_title, axes.y_domain)
    return layer(
        answer.mark_rect(color=style.GREY, opacity=0.15).encode(x=strip(0), x2=strip(1)),
        answer.mark_text(text=plain("missing"), dy=14).encode(x=strip(0.5), y=alt.value("height")),
        points_layer(axes),
        points_layer(axes, "erased").encode(x=strip("datum.spread")),
        model_layer(axes),
        answer.mark_rule(color=style.VERMILION, strokeWidth=4).encode(x=strip(0), x2=strip(1), y=y),
    )
