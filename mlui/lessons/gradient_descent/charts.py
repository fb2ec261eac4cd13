"""A walk downhill: its path on the contours, its line, its cost, and each step's arithmetic."""

import altair as alt
import numpy as np

from mlcore.teaching.costs import LOGISTIC
from mlui.charts import draw, source, style
from mlui.charts.canvas import Domain, span
from mlui.charts.gestures import read_out, sentence, written
from mlui.charts.hiding import shows
from mlui.charts.shading import image_address
from mlui.lessons.gradient_descent.numbers import BANDS, CostSurface, Run
from mlui.lessons.gradient_descent.stepping import NARROW, Panel, stepping
from mlui.text import plain

FIRST_STEP = 1
DOTTED_STEPS = 50
MOST_SEGMENTS = 100  # of the path that follows the dotted steps
NOW = "datum.step == min(step, length(data('walk')) - 1)"  # a walk that was stopped stays at its last step


def draw_descent(
    surface: CostSurface, run: Run, steps: int, window: tuple[Domain, Domain, str], titles: tuple[str, str, str]
) -> None:
    """`titles` name the predictor, the target and the cost; `window` is the contours' two ranges and their picture."""
    across, up, picture = window
    x = surface.x[:, 1]
    is_curve = surface.cost == LOGISTIC
    heights = (-0.08, 1.08) if is_curve else span(surface.y, [0], margin=0.15)
    costs = span([0, 1.8 * run.costs[0]], margin=0)
    panels = (
        Panel((plain("intercept"), plain("slope")), across, up, (0, 0.3, 0, 1), (0, 1, 0, 0.66)),
        Panel(titles[:2], span(x), heights, (0.3, 0.66, 0, 1), (0, 0.39, 0.66, 1)),
        Panel((plain("step"), titles[2]), (0, steps), costs, (0.66, 1, 0, 1), (0.39, 1, 0.66, 1)),
    )
    a, b = seven_digits(run.walk.points).T
    pull_a, pull_b = seven_digits(run.walk.mean_products).T
    grid = np.linspace(*span(x), 80)
    walk = {"step": np.arange(len(a), dtype=float), "cost": seven_digits(run.costs), "a": a, "b": b}
    drawn = drawn_steps(len(a) - 1)
    beyond = run.costs > costs[1]
    path = walk | {"cost": np.where(beyond & np.roll(beyond, 1), np.nan, walk["cost"])}  # not drawn along the top edge
    draw(
        "descent",
        descent_chart,
        panels,
        steps,
        is_curve,
        surface.cost.factor * surface.weight if shows("arithmetic") else None,
        walk=walk | {"pull_a": pull_a, "pull_b": pull_b},
        path={field: values[drawn] for field, values in path.items()},
        contours={"x": [across[0]], "x2": [across[1]], "y": [up[0]], "y2": [up[1]], "url": [picture]},
        best={"x": surface.best[:1], "y": surface.best[1:]},
        floor={"step": [0], "end": [steps], "cost": [surface.least], "rate": [run.rate]},
        rows={"x": x, "y": surface.y},
        exact={"x": grid, "y": surface.cost.predict(surface.best[0] + surface.best[1] * grid)},
    )


def seven_digits(values: np.ndarray) -> np.ndarray:
    """The chart writes five, and fewer digits pack smaller. A plain float32 would overflow in a walk that diverges."""
    fraction, exponent = np.frexp(values)
    return np.ldexp(fraction.astype(np.float32).astype(float), exponent)


def drawn_steps(last: int) -> np.ndarray:
    """Each of the first steps, and then some: an odd number apart, so that a zigzag stays one."""
    stride = last // MOST_SEGMENTS | 1
    return np.unique([*range(min(last, DOTTED_STEPS)), *range(DOTTED_STEPS, last, stride), last])


def in_sight(rows: alt.Chart, surface: Panel) -> alt.Chart:
    """Gives `x` and `y` from a and b. A point beyond the panel is at its edge, in its true direction."""
    ranges = [surface.x_domain, surface.y_domain]
    x, y = np.mean(ranges, axis=1)
    wide, high = np.ptp(ranges, axis=1) / 2
    across, up = f"(datum.a - ({x}))", f"(datum.b - ({y}))"
    excess = f"max(1, abs({across}) / {wide}, abs({up}) / {high})"
    return rows.transform_calculate(x=f"{x} + {across} / {excess}", y=f"{y} + {up} / {excess}")


def shaded(bands: np.ndarray) -> str:
    """Bands of equal cost as a picture: the lower, the stronger."""
    strength = 165 - bands / BANDS * 150 - 14 * (bands % 2)
    return image_address(np.column_stack([np.tile([86, 160, 220], (len(bands), 1)), strength.clip(0)]))


def descent_chart(
    panels: tuple[Panel, Panel, Panel], steps: int, is_curve: bool, factor: float | None
) -> alt.LayerChart:
    """Without the gradient's `factor`, the step's arithmetic is left out."""
    surface, fit, costs = panels
    now = source("walk").transform_filter(NOW)
    path = in_sight(source("path"), surface)
    trail = (
        path.mark_line(color=style.INK, strokeWidth=1, opacity=0.55, order=False),
        path.transform_filter(f"datum.step <= {DOTTED_STEPS}").mark_circle(size=22, color=style.INK, opacity=0.7),
        path.transform_filter("datum.step <= step").mark_line(color=style.VERMILION, strokeWidth=3, order=False),
        in_sight(now, surface).mark_circle(size=170, color=style.VERMILION, opacity=1, stroke=style.INK),
    )
    floor = source("floor").mark_rule(color=style.GREY, strokeDash=style.DASHED, strokeWidth=2).encode(x2="end:Q")
    arithmetic = chain_rule(now.transform_calculate(rate="data('floor')[0].rate"), factor) if factor else []
    return stepping(
        "at_step",
        steps,
        FIRST_STEP,
        surface.holding(*contour_layers(), *trail),
        fit.holding(*line_layers(now, fit, is_curve)),
        costs.holding(floor, *trail, x="step", y="cost"),
        *arithmetic,
    )


def contour_layers() -> tuple[alt.Chart, ...]:
    """The bands of equal cost, with a star at the bottom."""
    star = source("best").mark_text(text="★", fontSize=20, color=style.INK)
    picture = source("contours").mark_image(aspect=False).encode(x2="x2:Q", y2="y2:Q", url="url:N")
    return picture, star


def line_layers(now: alt.Chart, fit: Panel, is_curve: bool) -> tuple[alt.Chart, ...]:
    """The rows, their best line, and the line of the one point in `now`."""
    score = "(datum.a + datum.b * datum.x)"
    left, right = fit.x_domain
    moving = now.transform_calculate(share="sequence(0, 121)").transform_flatten(["share"])
    moving = moving.transform_calculate(
        x=f"{left} + datum.share * {(right - left) / 120}", y=f"1 / (1 + exp(-{score}))" if is_curve else score
    )
    inside = f"inrange(datum.y, {list(fit.y_domain)})"
    return (
        source("rows").mark_circle(size=30, color=style.BLUE, opacity=0.7),
        source("exact").transform_filter(inside).mark_line(color=style.GREY, strokeDash=style.DASHED, strokeWidth=2),
        moving.transform_filter(inside).mark_line(color=style.VERMILION, strokeWidth=3),
    )


def chain_rule(now: alt.Chart, factor: float) -> list[alt.Chart]:
    """This step's arithmetic: for each coefficient its gradient and its update, side by side where there is room."""
    heading = sentence("chain.step", step="format(datum.step, ',')", cost=written("datum.cost"))
    layers = [read_out(now, heading, 3, fontWeight=700, dy=alt.expr(f"{NARROW} ? -42 : -6"))]
    for line, name in ((2, "a"), (1, "b")):
        value = f"datum.{name}"
        pull = f"datum.pull_{name}"
        gradient = f"({factor} * datum.pull_{name})"
        slope = sentence(f"chain.{name}", factor=short(str(factor)), pull=bracketed(pull), gradient=short(gradient))
        update = f"'{name} ← ' + {short(value)} + ' − ' + {short('datum.rate')} + ' × ' + {bracketed(gradient)}"
        update += f" + ' = ' + {short(f'{value} - datum.rate * {gradient}')}"
        size = alt.expr(f"{NARROW} ? 11 : 13")
        shift = f"{NARROW} ? {12 - 18 * line} : -6"
        layers += [
            read_out(now, slope, line, fontSize=size, dy=alt.expr(f"({shift}) - ({NARROW} ? 18 : 0)")),
            read_out(now, update, line, fontSize=size, dy=alt.expr(shift), dx=alt.expr(f"{NARROW} ? 0 : 0.55 * width")),
        ]
    return layers


def short(value: str) -> str:
    """Four of these must fit across a phone."""
    return written(value, digits=9)


def bracketed(value: str) -> str:
    return f"({value} < 0 ? '(' + {short(value)} + ')' : {short(value)})"
