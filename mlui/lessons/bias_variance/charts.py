"""Fits that fan out around their mean, the parts of the error stacked, and the predictions at one place."""

from collections.abc import Sequence

import altair as alt
import numpy as np

from mlcore.teaching.bias_variance import GRID, Decomposition, Samples
from mlui.charts import draw, layer, source, style
from mlui.charts.canvas import Domain, span
from mlui.charts.curves import haloed, present_layer
from mlui.text import plain

FITS_DRAWN = 15
PARTS = {"noise": style.GREY, "bias_squared": style.GREEN, "variance": style.PINK}


def height_domain(result: Decomposition) -> Domain:
    margin = 1 + 2 * float(np.sqrt(result.noise.max()))
    return float(result.truth.min()) - margin, float(result.truth.max()) + margin


def draw_fan(result: Decomposition, index: int, place: float | None = None) -> None:
    fits = result.fits[:, index]
    names = [plain("line.mean"), style.role_name("truth")]
    draw(
        "fan",
        fan_chart,
        height_domain(result),
        fits={
            "x": np.tile(GRID[::2], FITS_DRAWN),
            "y": fits[:FITS_DRAWN, ::2].ravel(),
            "fit": np.arange(FITS_DRAWN, dtype=np.int8).repeat(len(GRID[::2])),
        },
        centres={
            "x": np.tile(GRID, 2),
            "y": np.append(fits.mean(0), result.truth),
            "series": np.repeat(names, len(GRID)),
        },
        present={"x": np.array([] if place is None else [place], dtype=float)},
    )


def fan_chart(y_domain: Domain) -> alt.LayerChart:
    x = style.x_axis("x", (0, 10))
    y = style.y_axis("y", y_domain)
    fits = source("fits").mark_line(clip=True, color=style.PINK, opacity=0.5, strokeWidth=1)
    lines = style.by_series([plain("line.mean"), style.role_name("truth")], (style.GREEN, style.GREY))
    centres = source("centres").mark_line(clip=True, strokeWidth=3).encode(x=x, y=y, **lines)
    return layer(fits.encode(x=x, y=y, detail="fit:N"), centres, present_layer(x))


def draw_one_by_one(result: Decomposition, samples: Samples, index: int, count: int, place: float) -> None:
    """The latest sample and its fit, over the fits to the samples before it."""
    latest = count - 1
    names = [plain("line.latest"), style.role_name("truth")]
    draw(
        "one_by_one",
        one_by_one_chart,
        height_domain(result),
        fits={
            "x": np.tile(GRID[::2], latest),
            "y": result.fits[:latest, index, ::2].ravel().astype(np.float32),
            "fit": np.arange(latest, dtype=np.int8).repeat(len(GRID[::2])),
        },
        points={"x": samples.x[latest], "y": samples.y[latest]},
        lines={
            "x": np.tile(GRID, 2),
            "y": np.append(result.fits[latest, index], result.truth),
            "series": np.repeat(names, len(GRID)),
        },
        present={"x": [place]},
    )


def one_by_one_chart(y_domain: Domain) -> alt.LayerChart:
    x = style.x_axis("x", (0, 10))
    y = style.y_axis("y", y_domain)
    looks = style.by_series([plain("line.latest"), style.role_name("truth")], (style.VERMILION, style.GREY))
    return layer(
        source("points").mark_point(clip=True, filled=True, color=style.BLUE, size=35).encode(x=x, y=y),
        source("fits").mark_line(clip=True, color=style.PINK, strokeWidth=1.2).encode(x=x, y=y, detail="fit:N"),
        source("lines").mark_line(clip=True, strokeWidth=3).encode(x=x, y=y, **looks),
        present_layer(x),
    )


def draw_stack(result: Decomposition, levels: Sequence[int], level: int, title: str) -> None:
    parts = np.array([getattr(result, part).mean(axis=1) for part in PARTS])
    tops = parts.cumsum(axis=0)
    x = np.array(levels, dtype=float)
    names = [plain(f"part.{part}") for part in PARTS]
    thickest = parts[:, 1:-1].argmax(axis=1) + 1
    ceiling = 1.1 * float(min(tops.max(), max(4 * tops[-1].min(), tops[-1, 0]))) or 1
    draw(
        "stack",
        stack_chart,
        title,
        span(x, margin=0.02),
        (0, ceiling),
        bands={
            "x": np.tile(x, len(PARTS)),
            "y": tops.ravel(),
            "y2": (tops - parts).ravel(),
            "series": np.repeat(names, len(x)),
        },
        names={  # each band is named where it is thickest
            "x": x[thickest],
            "y": (tops.clip(max=ceiling) + tops - parts)[range(len(PARTS)), thickest] / 2,
            "name": np.where(parts.max(axis=1) > ceiling / 20, names, ""),
        },
        simulated={"x": x, "y": result.simulated.mean(axis=1)},
        present={"x": [float(level)]},
    )


def stack_chart(title: str, x_domain: Domain, y_domain: Domain) -> alt.LayerChart:
    x = style.x_axis(title, x_domain).axis(tickMinStep=1)
    y = style.y_axis(plain("squared_error"), y_domain)
    color = alt.Color("series:N", title=None).scale(
        domain=[plain(f"part.{part}") for part in PARTS], range=[*PARTS.values()]
    )
    bands = source("bands").mark_area(clip=True, opacity=0.55).encode(x=x, y=y, y2="y2:Q", color=color)
    dots = source("simulated").mark_point(clip=True, filled=True, color=style.INK, opacity=1, size=40)
    align = alt.expr("scale('x', datum.x) < width / 2 ? 'left' : 'right'")
    return layer(
        bands,
        dots.encode(x=x, y=y, tooltip=[style.tip("x", title), style.tip("y", plain("simulated"))]),
        present_layer(x),
        *haloed(source("names").encode(x=x, y=y, text="name:N"), fontWeight=600, align=align),
    )


def draw_darts(result: Decomposition, index: int, place: int) -> None:
    predictions = result.fits[:, index, place]
    draw(
        "darts",
        darts_chart,
        height_domain(result),
        darts={"x": np.arange(1.0, len(predictions) + 1), "y": predictions},
        centres={
            "y": [predictions.mean(), result.truth[place]],
            "series": [plain("line.mean"), style.role_name("truth")],
        },
    )


def darts_chart(y_domain: Domain) -> alt.LayerChart:
    y = style.y_axis(plain("axis.predicted"), y_domain)
    darts = source("darts").mark_point(clip=True, filled=True, color=style.PINK, size=40)
    lines = style.by_series([plain("line.mean"), style.role_name("truth")], (style.GREEN, style.GREY))
    return layer(
        darts.encode(
            x=alt.X("x:Q", title=plain("sample_number")), y=y, tooltip=[style.tip("y", plain("axis.predicted"))]
        ),
        source("centres").mark_rule(clip=True, strokeWidth=3).encode(y=y, **lines),
    )
