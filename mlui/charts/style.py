"""One look for the whole app. Colours are Okabe and Ito's, and each comes with a dash or a shape."""

from collections.abc import Sequence
from itertools import accumulate, cycle, islice
from typing import Any

import altair as alt

from mlui import text
from mlui.charts.canvas import Domain
from mlui.text import plain

BLUE, ORANGE, GREEN, PINK, VERMILION, SKY, GREY = (
    "#1F83C4",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#D55E00",
    "#56B4E9",
    "#8A8F98",
)
INK = "currentColor"  # the theme's text colour, light or dark
SOLID = [1, 0]
DASHED = [7, 4]
DOTTED = [2, 3]
DASH_DOT = [8, 3, 2, 3]

# A role's words are `role.<name>` in the text files.
ROLES = {
    "train": (BLUE, DASHED),
    "validation": (ORANGE, SOLID),
    "cv": (ORANGE, SOLID),
    "test": (GREEN, DASH_DOT),
    "oob": (PINK, DASH_DOT),
    "baseline": (GREY, DOTTED),
    "floor": (GREY, DOTTED),
    "model": (VERMILION, SOLID),
    "truth": (GREY, DASHED),
}
PALETTE = (BLUE, ORANGE, GREEN, PINK, VERMILION, SKY, "#B8A900", GREY)
SHAPES = ("circle", "triangle-up", "square", "diamond", "cross", "triangle-down", "triangle-left", "triangle-right")
DASHES = (SOLID, DASHED, DOTTED, DASH_DOT)
NUMBER = ",.4~r"  # four significant digits, for tooltips


def repeated(styles: Sequence[Any], count: int) -> list[Any]:
    return list(islice(cycle(styles), count))


def scale(domain: Domain, log: bool = False) -> alt.Scale:
    return alt.Scale(domain=list(domain), nice=False, **({"type": "log"} if log else {"zero": False}))


def axis(domain: Domain, log: bool) -> alt.Axis:
    if log:
        return alt.Axis(format=",~r", tickCount=5, grid=False, labelOverlap="greedy")
    largest = max(map(abs, domain))
    if largest >= 1e9:  # few readers know that G means a billion
        return alt.Axis(format="~s", labelExpr=f"replace(datum.label, 'G', ' {plain('axis.billion')}')")
    return alt.Axis(format="~s") if largest >= 1e5 else alt.Axis()


def x_axis(title: str | None, domain: Domain, field: str = "x", log: bool = False) -> alt.X:
    """A horizontal axis that holds still."""
    return alt.X(f"{field}:Q", title=title, scale=scale(domain, log), axis=axis(domain, log))


def y_axis(title: str | None, domain: Domain, field: str = "y") -> alt.Y:
    return alt.Y(f"{field}:Q", title=title, scale=scale(domain, log=False), axis=axis(domain, log=False))


def tip(field: str, title: str, spec: str = NUMBER) -> alt.Tooltip:
    return alt.Tooltip(f"{field}:Q", title=title, format=spec)


def fitting(labels: Sequence[str], symbol_width: int, title: str | None = None) -> Any:
    """As many legend columns as the chart's width has room for, at about 7 pixels a letter."""
    widths = sorted((symbol_width + 7 * min(len(text.label(each)), 30) for each in labels), reverse=True)
    needed = [7 * len(text.heading(title or "")) + total for total in accumulate(widths)]
    return alt.expr(" + ".join(["1", *(f"(width + 30 > {room})" for room in needed[1:12])]))


def by_series(
    labels: Sequence[str], colors: Sequence[str] = PALETTE, dashes: Sequence[Any] = DASHES, field: str = "series"
) -> dict[str, Any]:
    """Colour and dash channels for lines, under one legend."""
    labels = list(labels)
    legend = alt.Legend(
        title=None, symbolType="stroke", symbolStrokeWidth=2.5, symbolSize=400, columns=fitting(labels, 36)
    )
    return {
        "color": alt.Color(f"{field}:N", legend=legend).scale(domain=labels, range=repeated(colors, len(labels))),
        "strokeDash": alt.StrokeDash(f"{field}:N", legend=legend).scale(
            domain=labels, range=repeated(dashes, len(labels))
        ),
    }


def role_name(role: str) -> str:
    return plain(f"role.{role}")


def by_role(roles: Sequence[str]) -> dict[str, Any]:
    """The same for a `series` field that holds `role_name`s."""
    colors, dashes = zip(*(ROLES[role] for role in roles), strict=True)
    return by_series([role_name(role) for role in roles], colors, dashes)


def by_class(
    labels: Sequence[str],
    title: str | None = None,
    colors: Sequence[str] = PALETTE,
    field: str = "label",
    shapes: Sequence[str] = SHAPES,
) -> dict[str, Any]:
    """Colour and shape channels for points, under one legend."""
    labels, legend = (
        list(labels),
        alt.Legend(
            title=title, columns=fitting(labels, 26, title), symbolLimit=12, labelLimit=150, symbolStrokeWidth=0.5
        ),
    )
    return {
        "color": alt.Color(f"{field}:N", legend=legend).scale(domain=labels, range=repeated(colors, len(labels))),
        "shape": alt.Shape(f"{field}:N", legend=legend).scale(domain=labels, range=repeated(shapes, len(labels))),
    }
