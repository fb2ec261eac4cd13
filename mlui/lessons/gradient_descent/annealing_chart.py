"""Descent and annealing on a cost with many valleys, step by step."""

import altair as alt
import numpy as np

from mlcore.teaching.descent import bumpy
from mlui.charts import draw, source, style
from mlui.charts.gestures import read_out, sentence
from mlui.lessons.gradient_descent.numbers import Annealing
from mlui.lessons.gradient_descent.stepping import Panel, stepping
from mlui.text import plain

BUMPS, BUMP_HEIGHTS = (-7.0, 7.0), (-0.3, 9.0)
NOW = "datum.step == step"


def draw_annealing(runs: Annealing) -> None:
    names = [plain("walker.descent"), plain("walker.annealing")]
    steps = np.arange(len(runs.descent), dtype=float)
    x = np.concatenate([runs.descent, runs.annealing])
    grid = np.linspace(*BUMPS, 240)
    walkers = {"step": np.tile(steps, 2), "x": x, "y": bumpy(x), "label": np.repeat(names, len(steps))}
    heat = {"step": steps, "y": runs.temperatures}
    draw(
        "escape",
        annealing_chart,
        names,
        len(steps) - 1,
        walkers=walkers,
        heat=heat,
        ground={"x": grid, "y": bumpy(grid)},
    )


def annealing_chart(names: list[str], steps: int) -> alt.LayerChart:
    surface = Panel(("x", plain("height")), BUMPS, BUMP_HEIGHTS, (0, 0.5, 0, 1), (0, 1, 0, 0.62))
    history = Panel((plain("step"), plain("height")), (0, steps), BUMP_HEIGHTS, (0.5, 1, 0, 1), (0, 1, 0.62, 1))
    colors = style.BLUE, style.VERMILION
    now = source("walkers").transform_filter(NOW)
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
        "at_stride",
        steps,
        steps,
        surface.holding(curve, trail, dots),
        history.holding(lines, heat, dots, x="step"),
        *texts,
        read_out(source("heat").transform_filter(NOW), sentence("walker.temperature", value=decimals.format("y")), 1),
    )
