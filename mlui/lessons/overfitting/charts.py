"""Training and validation error, side by side."""

import numpy as np

from mlcore.problem import Problem
from mlui.charts.curves import draw_curves
from mlui.charts.hiding import shows
from mlui.lessons.overfitting.numbers import Fits
from mlui.lessons.shared.figures import show_scores
from mlui.text import plain


def error_name(problem: Problem) -> str:
    return plain("error_rate" if problem.classes else "metric.rmse")


def show_errors(problem: Problem, **by_role: float) -> None:
    show_scores("error_rate" if problem.classes else "rmse", **by_role)


def draw_errors(
    name: str, problem: Problem, fits: Fits, x: range | list[int], title: str, present: int, floor: float | None
) -> None:
    """`floor` is the noise's standard deviation, where it is known."""
    series = {"train": fits.train, "validation": fits.validation}
    if floor is not None and shows("floor"):
        series["floor"] = np.full(len(x), floor)
    best = int(fits.validation.argmin())
    # A wild polynomial may leave the chart; an axis that held it would flatten all the rest.
    top = min(fits.validation.max(), 3 * fits.validation[best])
    draw_curves(
        name,
        x,
        series,
        (title, error_name(problem)),
        present=present,
        marks={plain("mark.best"): (x[best], fits.validation[best])} if name == "errors" else None,
        log=name == "learning",
        y_domain=(0, 1.1 * float(max(top, fits.train.max())) or 1),
    )
