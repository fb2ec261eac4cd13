"""The folds as a picture beside one fold's fit, stepped through in the browser; and estimates as piles of dots."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from mlcore.splits import Split
from mlui.charts import draw, layer, source, style
from mlui.charts.canvas import Domain, span
from mlui.charts.fit import Axes, model_data, model_layer, points_data, points_layer
from mlui.charts.gestures import follow
from mlui.charts.pixels import at
from mlui.lessons.cross_validation.numbers import HELD_OUT, UNUSED, FoldResults, roles
from mlui.text import number, plain

# One chart holds both halves, so that they share the chosen fold: side by side, or stacked on a phone.
LAYOUT = {
    "wide": "width >= 600",
    "left": "wide ? 0.55 * width : 0",
    "bars": "left + 0.66 * (width - left)",
    "top": "62",
    "bottom": "wide ? height - 8 : top + max(0.46 * height - top, 12 * min(length(data('folds')), 10))",
}
POINTING = "pointerdown[event.item && event.item.datum.goto], pointermove[event.item && event.item.datum.count]"
PILES = 45


def draw_folds(
    results: FoldResults, splits: Sequence[Split], order: np.ndarray, metric: str | None, sorted_by: str
) -> None:
    """`order` lays the rows out across the picture, and `sorted_by` says how. With no `metric`, no score is written."""
    problem = results.canvas.problem
    count = len(splits)
    table = roles(problem, splits)
    folds = np.arange(1.0, count + 1)
    points = dict(points_data(results.canvas))
    models = [model_data(results.canvas, picture) for picture in results.pictures]
    model = {field: np.concatenate([each[field] for each in models]) for field in models[0]}
    held = np.concatenate([split.test for split in splits])
    sizes = [len(split.test) for split in splits]
    rows = {"x": points["x"][held], "y": points["y"][held], "fold": folds.repeat(sizes)}
    fitted = rows["y"] if problem.classes else np.concatenate(results.outputs)
    longest = np.nanmax([*results.scores, 1 if problem.classes else 2 * results.mean]) or 1
    margin = np.nan_to_num(results.std_err)
    read_out = "fold.read_out" if metric else "fold.unscored"
    draw(
        "folds",
        folds_chart,
        Axes.of(results.canvas, None if problem.classes else "validation"),
        bool(metric),
        model=model | {"fold": folds.repeat([len(each["x"]) for each in models])},
        points=points | {"roles": [(role + ord("0")).tobytes().decode() for role in table.T]},
        held=rows | {"fitted": fitted},
        folds={
            "goto": folds,
            "count": np.full(count, float(count)),
            "bar": np.nan_to_num(results.scores) / longest,
            "score": [number(score) if metric else "" for score in results.scores],
            "text": [
                plain(read_out, fold=fold, count=count, metric=metric, score=score, rows=size)
                for fold, score, size in zip(folds, results.scores, sizes, strict=True)
            ],
        },
        trained=runs(table[:, order] != UNUSED),
        scored=runs(table[:, order] == HELD_OUT),
        whole={"folds": [float(count)], "sorted_by": [sorted_by]},
        summary={
            "mean": [results.mean / longest],
            "margin": [margin / longest],
            "text": [plain("fold.mean", mean=results.mean, error=results.std_err)],
        },
    )


def runs(cells: np.ndarray) -> dict[str, np.ndarray]:
    """Each stretch of true cells in a table of folds by rows, with its ends as shares of the table's width."""
    edges = np.diff(cells.astype(int), prepend=0, append=0)
    folds, rows = cells.shape
    fold, start = np.nonzero(edges > 0)
    end = np.nonzero(edges < 0)[1]
    return {"start": start / rows, "end": end / rows, "above": fold / folds, "below": (fold + 1) / folds}


def folds_chart(axes: Axes, has_scores: bool) -> alt.LayerChart:
    current = "clamp(round(+asked) || 1, 1, length(data('folds')))"
    # A box rather than a slider, whose end would change the spec with the count of folds.
    box = alt.binding(input="number", name=f"{plain('fold.go_to')} ")
    asked = follow("asked", 1, POINTING, "event.item.datum.goto", bind=box)
    layout = LAYOUT if has_scores else LAYOUT | {"bars": "width"}
    parameters = [alt.param(name, expr=value) for name, value in (layout | {"fold": current}).items()]
    chart = layer(*fit_layers(axes), *picture_layers(), *stepper_layers(), height=420).add_params(asked, *parameters)
    return chart.resolve_scale(color="independent", shape="independent")


def fit_layers(axes: Axes) -> list[alt.Chart]:
    """The chosen fold's model, with its held-out rows ringed, or tied to it by their residuals."""
    role = "+substring(datum.roles, fold - 1, fold)"
    part = f"{role} == {HELD_OUT} ? {style.role_name('validation')!r} : {style.role_name('train')!r}"
    points = points_layer(axes).transform_filter(f"{role} != {UNUSED}").transform_calculate(part=part)
    held = source("held").transform_filter("datum.fold == fold")
    if axes.labels:
        held = held.mark_point(size=190, color=style.INK, strokeWidth=1.2, opacity=0.9)
    else:
        held = held.mark_rule(color=style.ORANGE, strokeWidth=2, clip=True).encode(y2="fitted:Q")
        points.mark.size = alt.expr(f"{axes.point_size} * ({role} == {HELD_OUT} ? 2 : 0.8)")
    x = style.x_axis(axes.x_title, axes.x_domain)
    y = style.y_axis(axes.y_title, axes.y_domain)
    x["scale"].range = [0, alt.expr("wide ? left - 30 : width")]
    y["scale"].range = [alt.expr("height"), alt.expr("wide ? 0 : bottom + 14")]
    x["axis"].tickCount, y["axis"].tickCount, x["axis"].grid = 6, 5, False
    model = model_layer(axes).transform_filter("datum.fold == fold")
    if not axes.is_plane:  # a curve that leaves its axis must not run over the folds
        model = model.transform_filter(f"inrange(datum.y, {list(axes.y_domain)})")
    held = held.transform_calculate(fitted=f"clamp(datum.fitted, {axes.y_domain[0]}, {axes.y_domain[1]})")
    return [model, held.encode(x=x, y=y), points]


def picture_layers() -> list[alt.Chart]:
    """A band for each fold, which shows its rows and its score, and can be pointed at."""
    summary = source("summary")
    folds = source("folds")
    band = "(bottom - top) / datum.count"

    def down(start: float, end: float) -> dict[str, str]:
        return {name: f"top + (datum.goto - 1 + {share}) * {band}" for name, share in (("y", start), ("y2", end))}

    def along(start: str, end: str) -> dict[str, str]:
        ends = (("x", start), ("x2", end))
        return {name: f"bars + 10 + clamp({share}, 0, 1) * (width - bars - 58)" for name, share in ends}

    tall = {"y": "top", "y2": "bottom"}
    margin = along("datum.mean - datum.margin", "datum.mean + datum.margin")
    cells = {name: f"lerp([left, bars], datum.{end})" for name, end in (("x", "start"), ("x2", "end"))}
    cells |= {name: f"lerp([top, bottom], datum.{end})" for name, end in (("y", "above"), ("y2", "below"))}
    scores = folds.transform_filter(f"{band} >= 11.5").mark_text(align="right", fontSize=12)
    order = source("whole").mark_text(align="left", fontSize=12, limit=alt.expr("width - left - 150"))
    mean_words = summary.mark_text(align="right", fontSize=12, fontWeight=600)
    outline = alt.expr("datum.goto == fold ? 2 : datum.count > 20 ? 0 : 0.15")
    bands = folds.mark_rect(fill="transparent", stroke=style.INK, strokeWidth=outline, cursor="pointer")
    return [
        at(source("trained").mark_rect(color=style.BLUE, opacity=0.28), **cells),
        at(source("scored").mark_rect(color=style.ORANGE), **cells),
        at(summary.mark_rect(color=style.GREY, opacity=0.3), **margin, **tall),
        at(folds.mark_rect(color=style.ORANGE), **along("0", "datum.bar"), **down(0.3, 0.7)),
        at(summary.mark_rule(color=style.INK, strokeDash=style.DASHED), **along("datum.mean", "datum.mean"), **tall),
        at(scores, x="width - 3", y=down(0.5, 0.5)["y"]).encode(text="score:N"),
        at(order, x="left", y="top - 11").encode(text="sorted_by:N"),
        at(mean_words, x="width", y="top - 11").encode(text="text:N"),
        at(bands, x="left", x2="width", **down(0, 1)).properties(name="bands"),
    ]


def stepper_layers() -> list[alt.Chart]:
    """Buttons to the fold before and the fold after, and the present one's read-out."""
    steps = source("whole").transform_calculate(step="[-1, 1]").transform_flatten(["step"])
    steps = steps.transform_calculate(goto="(fold - 1 + datum.step + datum.folds) % datum.folds + 1")
    look: dict[str, Any] = {"filled": True, "opacity": 1, "cursor": "pointer"}
    buttons = steps.mark_point(size=1200, color=style.BLUE, **look).properties(name="buttons")
    arrows = steps.mark_point(shape="triangle-up", size=200, color="white", angle=alt.expr("90 * datum.step"), **look)
    words = source("folds").transform_filter("datum.goto == fold")
    words = words.mark_text(align="left", fontWeight=600, lineBreak="\n", fontSize=alt.expr("wide ? 14 : 12"))
    return [
        *(at(marks, x="left + 39 + 21 * datum.step", y="18") for marks in (buttons, arrows)),
        at(words, x="left + 88", y="10").encode(text="text:N"),
    ]


def draw_spread(estimates: pd.DataFrame, shown: int, title: str) -> None:
    """A dot for each of the first `shown` rows, piled up on a line for each column."""
    domain = span(estimates.to_numpy())
    first = estimates.iloc[:shown]
    pile = np.digitize(first, np.linspace(*domain, PILES))
    level = np.tril(pile.T[:, :, None] == pile.T[:, None, :], -1).sum(axis=2)  # earlier dots in the same pile
    names = [plain(f"estimate.{name}") for name in first.columns]
    dots = {"x": first.to_numpy().T.ravel(), "level": level.ravel().astype(float), "label": np.repeat(names, shown)}
    draw("spread", spread_chart, title, domain, names, dots=dots | {"line": np.arange(2.0).repeat(shown)})


def spread_chart(title: str, domain: Domain, names: Sequence[str]) -> alt.LayerChart:
    dots = source("dots").transform_joinaggregate(most="max(level)", groupby=["line"])
    height = "(datum.line + 1) * height / 2 - 10 - datum.level * min(11, (height / 2 - 20) / max(datum.most, 1))"
    marks = at(dots.mark_point(filled=True, size=110, opacity=0.85), y=height)
    return layer(
        at(source("dots").transform_sample(1).mark_rule(color=style.GREY), y="height / 2"),
        marks.encode(
            x=style.x_axis(title, domain),
            tooltip=[style.tip("x", title)],
            **style.by_class(names, colors=(style.PINK, style.ORANGE)),
        ),
    )
