"""The expected error as bias squared, plus variance, plus noise."""

from functools import partial

import streamlit as st

import mlui.frame.shell  # noqa: F401  # first, or visits that wake the server together would import in clashing orders
from mlcore.parameters import evenly
from mlcore.teaching.bias_variance import GRID, LEVELS, SAMPLES, TRUTHS, Decomposition, decompose, draw_samples, fits_of
from mlui.charts.live import live
from mlui.frame import challenge, controls, page
from mlui.frame.scripts import Script
from mlui.lessons.bias_variance import numbers
from mlui.lessons.bias_variance.charts import draw_darts, draw_fan, draw_one_by_one, draw_stack
from mlui.server.cache import cached, heavy
from mlui.text import plain, t

# Each model's control: its URL key, its label and where it starts.
CONTROLS = {
    "polynomial": ("degree", "control.degree", 2),
    "knn": ("neighbors", "parameter.neighbors", 1),
    "tree": ("tree_depth", "parameter.tree_depth", 6),
    "forest": ("tree_depth", "parameter.tree_depth", 6),
}


def one_by_one(result: Decomposition, index: int, count: int, place: float) -> None:
    samples = cached(draw_samples, truth, rows, noise, seed)

    @live()
    def show(count: int) -> None:
        draw_one_by_one(result, samples, index, count, place)
        so_far = numbers.at_place(result, index, count, place)
        page.figures({t(f"figure.{name}"): so_far[name] for name in ("latest", "mean", "true")})

    so_far = numbers.at_place(result, index, count, place)
    page.reading(t("reading.samples" if count > 1 else "reading.one_sample", count=count, place=place, **so_far))
    first, second, third = result.fits[:3, index, GRID.tolist().index(place)]
    page.facts(first=first, second=second, third=third, **so_far)


def all_samples(result: Decomposition, level: int, place: float | None) -> None:
    left, right = st.columns(2)

    @live(key, *([] if place is None else ["place"]))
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
        shown_bias = bias_squared or "≈ 0"  # it was rounded, and a simulation cannot show that it is exactly zero
        page.figures({t("part.bias_squared"): shown_bias, t("part.variance"): variance, t("part.noise"): floor})

    bias_squared, variance, floor, simulated = numbers.error_parts(result, LEVELS[model].index(level), place)
    total = bias_squared + variance + floor
    parts = {"bias": bias_squared, "variance": variance, "noise": floor, "total": total}
    page.reading(
        t("reading.everywhere") if place is None else t("reading.place", place=place),
        t("reading.sum", simulated=simulated, samples=SAMPLES, **parts),
        t(f"reading.{numbers.larger_part(bias_squared, variance)}"),
    )
    totals = (result.bias_squared + result.variance + result.noise).mean(axis=1)
    limit = 1.05 * totals.min()
    page.facts(best=LEVELS[model][totals.argmin()], limit=limit, **parts)
    challenge.check("on_target", place is not None and bias_squared < 0.05, by=["degree"])
    challenge.check("balance", place is None and total <= limit, by=["degree"])
    challenge.check("floor", place is None and total <= 1.1 * floor, by=[key, "rows"], free=["model"])


page.start("bias_variance")
view = page.views("tradeoff", "place", "samples")
count = controls.slider("samples", range(1, 31), 3, main=True) if view == "samples" else SAMPLES
place = controls.slider("place", GRID[3::5].tolist(), 2.0, main=view == "place") if view != "tradeoff" else None
model = controls.model(list(LEVELS))
key, label, default = CONTROLS[model]
level = controls.slider(key, LEVELS[model], default, main=view == "tradeoff", label=t(label), help=t(f"{label}.help"))
truth = controls.choice("truth", list(TRUTHS))
rows = controls.slider("rows", (20, 30, 40, 60, 100, 200, 400), 40)
noise = controls.slider("noise", evenly(0, 3, 0.1), 1.0)
seed = controls.seed()

decomposition = heavy(decompose, model, truth, rows, noise, seed)
if view == "samples" and place is not None:
    one_by_one(decomposition, LEVELS[model].index(level), count, place)
else:
    all_samples(decomposition, level, place)
table = partial(numbers.samples_table, model, truth, rows, noise, seed, count, place)
page.code(decompose, draw_samples, fits_of, Script("decompose", table, {"model": f'"{model}"', "level": level}))
