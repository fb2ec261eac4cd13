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


def thin_curves(fits: np.ndarray) -> dict[str, np.ndarray]:
    """Many fits, each at every other point of the grid, to keep a frame small."""
    x = GRID[::2]
    return {
        "x": np.tile(x, len(fits)),
        "y": fits[:, ::2].ravel().astype(np.float32),
        "fit": np.arange(len(fits), dtype=np.int8).repeat(len(x)),
    }


def beside_truth(result: Decomposition, curve: np.ndarray, name: str) -> dict[str, np.ndarray]:
    names = [name, style.role_name("truth")]
    return {"x": np.tile(GRID, 2), "y": np.append(curve, result.truth), "series": np.repeat(names, len(GRID))}


def draw_fan(result: Decomposition, index: int, place: float | None = None) -> None:
    fits = result.fits[:, index]
    draw(
        "fan",
        fan_chart,
        height_domain(result),
        fits=thin_curves(fits[:FITS_DRAWN]),
        centres=beside_truth(result, fits.mean(0), plain("line.mean")),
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
    draw(
        "one_by_one",
        one_by_one_chart,
        height_domain(result),
        fits=thin_curves(result.fits[:latest, index]),
        points={"x": samples.x[latest], "y": samples.y[latest]},
        lines=beside_truth(result, result.fits[latest, index], plain("line.latest")),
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
    totals = tops[-1]
    worth_showing = max(4 * totals.min(), totals[0])  # a variance that explodes would flatten all the rest
    ceiling = 1.1 * float(min(tops.max(), worth_showing)) or 1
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
