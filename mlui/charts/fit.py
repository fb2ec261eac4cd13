"""A model drawn over its data: a curve over one predictor, or shaded regions over two."""

from dataclasses import dataclass
from typing import Any, Self

import altair as alt
import numpy as np

from mlcore.splits import Split
from mlui.charts import Dataset, draw, layer, source, style
from mlui.charts.canvas import Canvas, Domain, span
from mlui.charts.shading import SHADES, image_address, shade_classes, shade_numbers
from mlui.text import Event, plain


@dataclass(frozen=True)
class Axes:
    """All that holds still in a picture of a fit."""

    x_title: str
    y_title: str
    x_domain: Domain
    y_domain: Domain
    target: str
    labels: tuple[str, ...]  # the classes; empty in regression
    is_plane: bool
    target_domain: Domain
    held_out: str | None  # the role of the rows that are drawn apart, where there is a split
    point_size: int

    @classmethod
    def of(cls, canvas: Canvas, held_out: str | None = None) -> Self:
        problem = canvas.problem
        if canvas.is_plane:
            y_title = problem.predictors[1]
        elif len(problem.classes) == 2:
            y_title = plain("axis.probability_of", event=Event(problem.target, problem.positive))
        else:
            y_title = plain("axis.probability") if problem.classes else problem.target
        return cls(
            problem.predictors[0],
            y_title,
            canvas.x_domain,
            canvas.y_domain,
            problem.target,
            tuple(map(str, problem.classes)),
            canvas.is_plane,
            span(problem.y, margin=0),
            held_out,
            60 if len(problem) <= 100 else 40 if len(problem) <= 500 else 16,
        )

    def encode(self, marks: alt.Chart) -> alt.Chart:
        """Put a layer's `x` and `y` fields on these axes."""
        return marks.encode(x=style.x_axis(self.x_title, self.x_domain), y=style.y_axis(self.y_title, self.y_domain))


def draw_fit(
    name: str,
    canvas: Canvas,
    outputs: np.ndarray,
    split: Split | None = None,
    truth: np.ndarray | None = None,
    rows: np.ndarray | None = None,
) -> None:
    """The problem's rows, or just `rows`, under the model's `outputs` at the canvas's grid. `truth` is dashed."""
    data = fit_data(canvas, outputs, split)
    if rows is not None:
        data["points"] = {field: values[rows] for field, values in data["points"].items()}
    has_truth = truth is not None and not canvas.is_plane
    if has_truth:
        data["truth"] = {"x": canvas.grid.iloc[:, 0].to_numpy(), "y": truth}
    draw(name, fit_chart, Axes.of(canvas, "validation" if split else None), has_truth, **data)


def fit_data(canvas: Canvas, outputs: np.ndarray, split: Split | None = None) -> dict[str, Any]:
    """The datasets of `model_layer` and `points_layer`, for charts that add layers of their own."""
    return {"model": model_data(canvas, outputs), "points": points_data(canvas, split)}


def fit_chart(axes: Axes, has_truth: bool = False) -> alt.LayerChart:
    layers = [model_layer(axes), points_layer(axes)] if axes.is_plane else [points_layer(axes), model_layer(axes)]
    if has_truth:
        truth = axes.encode(source("truth").mark_line(clip=True, color=style.GREY, strokeWidth=2))
        dash = alt.StrokeDash("name:N", title=None, scale=alt.Scale(range=[style.DASHED]))
        layers.insert(0, truth.transform_calculate(name=repr(style.role_name("truth"))).encode(strokeDash=dash))
    return layer(*layers).resolve_scale(color="independent", shape="independent")


def points_data(canvas: Canvas, split: Split | None = None) -> Dataset:
    problem = canvas.problem
    numbers, y = problem.cells.numbers, problem.y
    if canvas.is_plane:
        height = numbers[:, 1]
    elif len(problem.classes) > 2:
        height = -0.04 - 0.03 * (y / len(problem.classes) - 0.5)  # a rug under the curves
    else:
        height = (y == problem.positive_index).astype(float) if problem.classes else y
    data = {"x": numbers[:, 0], "y": height}
    data["label"] = np.array(list(map(str, problem.classes)))[y] if problem.classes else y
    if split:
        is_held = np.isin(np.arange(len(problem)), split.test)
        data["part"] = np.where(is_held, style.role_name("validation"), style.role_name("train"))
    return data


def points_layer(axes: Axes, name: str = "points") -> alt.Chart:
    """Classes differ in colour and shape, and held-out rows are faint. Otherwise colour and shape mark the split."""
    tips = [style.tip("x", axes.x_title), *([style.tip("y", axes.y_title)] if axes.is_plane else [])]
    tips.append(alt.Tooltip("label:N", title=axes.target) if axes.labels else style.tip("label", axes.target))
    look: dict[str, Any] = {"opacity": 0.8}
    if axes.is_plane or (axes.labels and axes.held_out):  # the outline shows a faint point on any shade, in any theme
        is_held = f"datum.part == {style.role_name(axes.held_out or 'validation')!r}"
        look |= {"stroke": style.INK, "strokeWidth": alt.expr(f"{is_held} ? 1.5 : 0.5")}
    marks = source(name).mark_point(filled=True, size=axes.point_size, color=style.BLUE, **look)
    points = axes.encode(marks).encode(tooltip=tips)
    parts = [style.role_name(role) for role in ("train", axes.held_out or "validation")]
    if axes.labels:
        points = points.encode(**style.by_class(axes.labels, axes.target))
    elif axes.is_plane:
        scale = alt.Scale(domain=np.linspace(*axes.target_domain, len(SHADES)).tolist(), range=list(SHADES))
        legend = alt.Legend(title=axes.target, gradientLength=140, gradientThickness=10, format="~s")
        points = points.encode(color=alt.Color("label:Q", scale=scale, legend=legend))
    elif axes.held_out:
        return points.encode(**style.by_class(parts, None, (style.BLUE, style.ROLES[axes.held_out][0]), "part"))
    if axes.held_out:
        legend = alt.Legend(title=None, orient="bottom", symbolFillColor=style.GREY, symbolStrokeWidth=0.5)
        points = points.encode(opacity=alt.Opacity("part:O", legend=legend).scale(domain=parts, range=[1, 0.45]))
    return points


def model_data(canvas: Canvas, outputs: np.ndarray) -> Dataset:
    problem = canvas.problem
    if canvas.is_plane:
        pixels = shade_classes(outputs) if problem.classes else shade_numbers(outputs, span(problem.y, margin=0))
        corners = zip(("x", "x2", "y", "y2"), (*canvas.x_domain, *canvas.y_domain), strict=True)
        return {field: [value] for field, value in corners} | {"url": [image_address(pixels)]}
    x = canvas.grid.iloc[:, 0].to_numpy()
    if len(problem.classes) > 2:
        labels = np.repeat(list(map(str, problem.classes)), len(x))
        return {"x": np.tile(x, len(problem.classes)), "y": outputs.T.ravel(), "label": labels}
    low, high = canvas.y_domain
    height = outputs[:, problem.positive_index] if outputs.ndim == 2 else outputs
    height = height.clip(low - 10 * (high - low), high + 10 * (high - low))
    moves = np.diff(height, prepend=np.nan, append=np.nan) != 0
    needed = moves[:-1] | moves[1:]  # a level stretch needs only its ends
    return {"x": x[needed], "y": height[needed]}


def model_layer(axes: Axes) -> alt.Chart:
    if axes.is_plane:  # one image repaints far sooner than thousands of rectangles
        images = source("model").mark_image(aspect=False)
        return axes.encode(images).encode(x2="x2:Q", y2="y2:Q", url="url:N", key="url:N")
    line = axes.encode(source("model").mark_line(clip=True, color=style.VERMILION, strokeWidth=3))
    if len(axes.labels) <= 2:
        return line
    channels = style.by_series(axes.labels, field="label")
    return line.encode(color=channels["color"].legend(None), strokeDash=channels["strokeDash"].legend(None))
