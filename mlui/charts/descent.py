"""A walk downhill in several panels, which one slider in the browser steps through.

The panels are layers of one chart, since only one chart's parts can share a parameter.
"""

from dataclasses import dataclass
from typing import Any

import altair as alt
import numpy as np

from mlcore.teaching.canvas import Domain, span
from mlcore.teaching.costs import LOGISTIC
from mlcore.teaching.descent import bumpy
from mlcore.teaching.landscape import BANDS, Escape, Ground, Run
from mlui.charts import draw, layer, source, style
from mlui.charts.fit import image_address
from mlui.charts.gestures import read_out, sentence, written
from mlui.text import plain

NARROW = "width < 560"
GUTTER, UNDER = 62, 52  # pixels for a vertical and for a horizontal axis
DOTTED_STEPS = 100
BUMPS, BUMP_HEIGHTS = (-7.0, 7.0), (-0.3, 9.0)
Box = tuple[float, float, float, float]  # left, right, top and bottom, as shares of the chart


@dataclass(frozen=True)
class Panel:
    titles: tuple[str, str]
    x_domain: Domain
    y_domain: Domain
    wide: Box
    narrow: Box  # on a phone

    def edge(self, side: int) -> str:
        """The pixel of one side of the box, leaving room for the axes of its neighbours."""
        size, room = ("width", (GUTTER, 0)) if side < 2 else ("height", (0, -UNDER))
        narrow, wide = (
            f"{box[side]} * {size} + {room[side % 2] if 0 < box[side] < 1 else 0}" for box in (self.narrow, self.wide)
        )
        return f"({NARROW} ? {narrow} : {wide})"

    def place(self, marks: alt.Chart, x: str, y: str) -> alt.Chart:
        """Put two fields on this panel's axes. What would leave the panel stays on its edge."""
        left, right, top, bottom = (alt.expr(self.edge(side)) for side in range(4))
        across, up = style.axis(self.x_domain, log=False), style.axis(self.y_domain, log=False)
        across.orient, across.offset = "bottom", alt.expr(f"{self.edge(3)} - height")
        up.orient, up.offset = "left", alt.expr(f"-{self.edge(0)}")
        for axis in (across, up):
            axis.grid, axis.tickCount, axis.domain, axis.domainColor, axis.titleLimit = False, 4, True, style.GREY, 190
        held: dict[str, Any] = {"nice": False, "zero": False, "clamp": True}
        return marks.encode(
            x=alt.X(f"{x}:Q", title=self.titles[0], axis=across).scale(
                domain=self.x_domain, range=[left, right], **held
            ),
            y=alt.Y(f"{y}:Q", title=self.titles[1], axis=up).scale(domain=self.y_domain, range=[bottom, top], **held),
        )


def stepping(steps: int, first: int, *panels: Any) -> alt.LayerChart:
    slider = alt.binding_range(min=0, max=steps, step=1, name=f"{plain('step')} ")
    chart = layer(*panels, height=450).resolve_scale(x="independent", y="independent")
    return chart.add_params(alt.param(name="step", value=first, bind=slider))


def at_step(name: str) -> alt.Chart:
    """The row of the slider's step, or the last of a walk that was stopped before it."""
    rows = source(name).transform_joinaggregate(last="max(step)")
    return rows.transform_filter("datum.step == min(step, datum.last)")


def draw_descent(
    ground: Ground, run: Run, steps: int, window: tuple[Domain, Domain, str], titles: tuple[str, str, str]
) -> None:
    """`titles` name the predictor, the target and the cost; `window` is the contours' two ranges and their picture."""
    (across, up, picture), x, is_curve = window, ground.x[:, 1], ground.cost == LOGISTIC
    heights = (-0.08, 1.08) if is_curve else span(ground.y, [0], margin=0.15)
    panels = (
        Panel((plain("intercept"), plain("slope")), across, up, (0, 0.3, 0, 1), (0, 1, 0, 0.62)),
        Panel(titles[:2], span(x), heights, (0.3, 0.66, 0, 1), (0, 0.4, 0.62, 1)),
        Panel(
            (plain("step"), titles[2]),
            (0, steps),
            span([0, 1.8 * run.costs[0]], margin=0),
            (0.66, 1, 0, 1),
            (0.4, 1, 0.62, 1),
        ),
    )
    walk = {
        "step": np.arange(len(run.costs), dtype=float),
        "cost": run.costs,
        "rate": np.full(len(run.costs), run.rate),
    }
    for name, pairs in {"": run.walk.points, "pull_": run.walk.pulls, "gradient_": run.gradients}.items():
        walk |= {f"{name}a": pairs[:, 0], f"{name}b": pairs[:, 1]}
    walk |= in_sight(run, ground.best, panels[0], panels[2])
    grid = np.linspace(*span(x), 80)
    draw(
        "descent",
        descent_chart,
        panels,
        steps,
        is_curve,
        ground.cost.factor * ground.weight,
        walk=walk,
        contours={"a": [across[0]], "a2": [across[1]], "b": [up[0]], "b2": [up[1]], "url": [picture]},
        best={"a": ground.best[:1], "b": ground.best[1:], "cost": [ground.least], "step": [0], "end": [steps]},
        rows={"x": x, "y": ground.y},
        exact={"x": grid, "y": ground.cost.predict(ground.best[0] + ground.best[1] * grid)},
    )


def in_sight(run: Run, centre: np.ndarray, ground: Panel, costs: Panel) -> dict[str, np.ndarray]:
    """Where to draw a walk that leaves its panels: points at the edge in their true direction, costs not at all."""
    away = run.walk.points - centre
    excess = np.abs(2 * away / np.ptp([ground.x_domain, ground.y_domain], axis=1)).max(axis=1, keepdims=True)
    a, b = (centre + away / excess.clip(1)).T
    beyond = run.costs > costs.y_domain[1]
    return {"seen_a": a, "seen_b": b, "seen_cost": np.where(beyond & np.roll(beyond, 1), np.nan, run.costs)}


def shaded(bands: np.ndarray) -> str:
    """Bands of equal cost as a picture: the lower, the stronger."""
    strength = 165 - bands / BANDS * 150 - 14 * (bands % 2)
    return image_address(np.column_stack([np.tile([86, 160, 220], (len(bands), 1)), strength.clip(0)]))


def descent_chart(panels: tuple[Panel, Panel, Panel], steps: int, is_curve: bool, factor: float) -> alt.LayerChart:
    (ground, fit, costs), now, walk = panels, at_step("walk"), source("walk")
    dot = now.mark_circle(size=170, color=style.VERMILION, opacity=1, stroke=style.INK, strokeWidth=1.5)
    ahead = walk.mark_line(color=style.INK, strokeWidth=1, opacity=0.55).encode(order="step:Q")
    behind = walk.transform_filter("datum.step <= step").mark_line(color=style.VERMILION, strokeWidth=3)
    dots = walk.transform_filter(f"datum.step <= {DOTTED_STEPS}").mark_circle(size=22, color=style.INK, opacity=0.7)
    trail = (ahead, dots, behind.encode(order="step:Q"), dot)
    star = source("best").mark_text(text="★", fontSize=20, color=style.INK)
    picture = source("contours").mark_image(aspect=False).encode(x2="a2:Q", y2="b2:Q", url="url:N")
    floor = source("best").mark_rule(color=style.GREY, strokeDash=style.DASHED, strokeWidth=2).encode(x2="end:Q")
    score, (left, right) = "(datum.a + datum.b * datum.x)", fit.x_domain
    moving = now.transform_calculate(share="sequence(0, 121)").transform_flatten(["share"])
    moving = moving.transform_calculate(
        x=f"{left} + datum.share * {(right - left) / 120}", y=f"1 / (1 + exp(-{score}))" if is_curve else score
    )
    inside = f"inrange(datum.y, {list(fit.y_domain)})"
    fits = (
        source("rows").mark_circle(size=30, color=style.BLUE, opacity=0.7),
        source("exact").transform_filter(inside).mark_line(color=style.GREY, strokeDash=style.DASHED, strokeWidth=2),
        moving.transform_filter(inside).mark_line(color=style.VERMILION, strokeWidth=3),
    )
    return stepping(
        steps,
        1,
        layer(
            *(ground.place(marks, "a", "b") for marks in (picture, star)),
            *(ground.place(marks, "seen_a", "seen_b") for marks in trail),
        ),
        layer(*(fit.place(marks, "x", "y") for marks in fits)),
        layer(costs.place(floor, "step", "cost"), *(costs.place(marks, "step", "seen_cost") for marks in trail)),
        *chain_rule(now, factor),
    )


def chain_rule(now: alt.Chart, factor: float) -> list[alt.Chart]:
    """This step's arithmetic: for each coefficient its gradient and its update, side by side where there is room."""
    heading = sentence("chain.step", step="format(datum.step, ',')", cost=written("datum.cost"))
    layers = [read_out(now, heading, 3, fontWeight=700, dy=alt.expr(f"{NARROW} ? -42 : -6"))]
    for line, name in ((2, "a"), (1, "b")):
        pull, gradient, value = (f"datum.{field}{name}" for field in ("pull_", "gradient_", ""))
        slope = sentence(f"chain.{name}", factor=written(str(factor)), pull=bracketed(pull), gradient=written(gradient))
        update = f"'{name} ← ' + {written(value)} + ' − ' + {written('datum.rate')} + ' × ' + {bracketed(gradient)}"
        update += f" + ' = ' + {written(f'{value} - datum.rate * {gradient}')}"
        size, shift = alt.expr(f"{NARROW} ? 11 : 13"), f"{NARROW} ? {12 - 18 * line} : -6"
        layers += [
            read_out(now, slope, line, fontSize=size, dy=alt.expr(f"({shift}) - ({NARROW} ? 18 : 0)")),
            read_out(now, update, line, fontSize=size, dy=alt.expr(shift), dx=alt.expr(f"{NARROW} ? 0 : 0.55 * width")),
        ]
    return layers


def bracketed(value: str) -> str:
    return f"({value} < 0 ? '(' + {written(value)} + ')' : {written(value)})"


def draw_escape(escape: Escape) -> None:
    names, steps = [plain("walker.descent"), plain("walker.annealing")], np.arange(len(escape.descent), dtype=float)
    x, grid = np.concatenate([escape.descent, escape.annealing]), np.linspace(*BUMPS, 240)
    walkers = {"step": np.tile(steps, 2), "x": x, "y": bumpy(x), "label": np.repeat(names, len(steps))}
    heat = {"step": steps, "y": escape.temperatures}
    draw(
        "escape", escape_chart, names, len(steps) - 1, walkers=walkers, heat=heat, ground={"x": grid, "y": bumpy(grid)}
    )


def escape_chart(names: list[str], steps: int) -> alt.LayerChart:
    ground = Panel(("x", plain("height")), BUMPS, BUMP_HEIGHTS, (0, 0.5, 0, 1), (0, 1, 0, 0.62))
    history = Panel((plain("step"), plain("height")), (0, steps), BUMP_HEIGHTS, (0.5, 1, 0, 1), (0, 1, 0.62, 1))
    colors, now = (style.BLUE, style.VERMILION), at_step("walkers")
    by_walker = {key: channel.legend(None) for key, channel in style.by_class(names, colors=colors).items()}
    color = by_walker["color"]
    dots = now.mark_point(filled=True, size=240, opacity=1, stroke=style.INK, strokeWidth=1).encode(**by_walker)
    recent = source("walkers").transform_filter("datum.step <= step && datum.step > step - 60")
    trail = recent.mark_point(filled=True, size=40, opacity=0.35).encode(**by_walker)
    curve = source("ground").mark_line(color=style.GREY, strokeWidth=2)
    lines = source("walkers").mark_line(strokeWidth=1.5).encode(color=color)
    heat = source("heat").mark_line(color=style.INK, strokeDash=style.DOTTED)
    decimals = "format(datum.{}, '.2f')"
    texts = [
        read_out(
            now.transform_filter(alt.FieldEqualPredicate(field="label", equal=name)),
            sentence("walker.at", name=f"'{sign} ' + datum.label", x=decimals.format("x"), cost=decimals.format("y")),
            line,
            color=shade,
            fontWeight=600,
        )
        for line, name, sign, shade in zip((3, 2), names, "●▲", colors, strict=True)
    ]
    return stepping(
        steps,
        steps,
        layer(*(ground.place(marks, "x", "y") for marks in (curve, trail, dots))),
        layer(*(history.place(marks, "step", "y") for marks in (lines, heat, dots))),
        *texts,
        read_out(at_step("heat"), sentence("walker.temperature", value=decimals.format("y")), 1),
    )
