"""The expected error as bias squared, plus variance, plus noise."""

import streamlit as st

from mlcore.parameters import evenly
from mlcore.teaching.bias_variance import GRID, LEVELS, SAMPLES, TRUTHS, decompose, fits_of
from mlui.charts.live import live
from mlui.frame import challenge, controls, page
from mlui.lessons.bias_variance import numbers
from mlui.lessons.bias_variance.charts import draw_darts, draw_fan, draw_stack
from mlui.server.cache import heavy
from mlui.text import plain, t

# Each model's control: its URL key, its label and where it starts.
CONTROLS = {
    "polynomial": ("degree", "control.degree", 2),
    "knn": ("neighbors", "parameter.neighbors", 1),
    "tree": ("tree_depth", "parameter.tree_depth", 6),
    "forest": ("tree_depth", "parameter.tree_depth", 6),
}

page.start("bias_variance")
at_one_place = page.views("tradeoff", "place") == "place"
place = controls.slider("place", GRID[3::5].tolist(), 2.0, main=True) if at_one_place else None
model = controls.model(list(LEVELS))
key, label, default = CONTROLS[model]
level = controls.slider(key, LEVELS[model], default, main=not at_one_place, label=t(label), help=t(f"{label}.help"))
truth = controls.choice("truth", list(TRUTHS))
rows = controls.slider("rows", (20, 30, 40, 60, 100, 200, 400), 40)
noise = controls.slider("noise", evenly(0, 3, 0.1), 1.0)

result = heavy(decompose, model, truth, rows, noise, controls.seed())
left, right = st.columns(2)


@live(key, *(["place"] if at_one_place else []))
def show(level: int, place: float | None = None) -> None:
    index = LEVELS[model].index(level)
    with left:
        draw_fan(result, index, place)
    with right:
        if place is None:
            draw_stack(result, LEVELS[model], level, plain(f"dial.{model}"))
        else:
            draw_darts(result, index, GRID.tolist().index(place))
    bias_squared, variance, floor, _ = numbers.error_parts(result, index, place)
    page.figures({t("part.bias_squared"): bias_squared, t("part.variance"): variance, t("part.noise"): floor})


bias_squared, variance, floor, simulated = numbers.error_parts(result, LEVELS[model].index(level), place)
total = bias_squared + variance + floor
larger = numbers.larger_part(bias_squared, variance)
page.reading(
    t("reading.place", place=place) if at_one_place else "",
    t(
        "reading.sum",
        bias=bias_squared,
        variance=variance,
        noise=floor,
        total=total,
        simulated=simulated,
        samples=SAMPLES,
    ),
    t(f"reading.{larger}"),
)

challenge.check("floor", not at_one_place and truth == "wave" and noise >= 1 and total <= 1.1 * floor)
page.code(decompose, fits_of)
