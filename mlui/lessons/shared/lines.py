"""A line over one predictor, its loss, and round values of that predictor for a slider."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from mlcore.problem import Problem
from mlcore.teaching.costs import cost_of, outcomes
from mlcore.teaching.inference import estimate
from mlui.charts.canvas import span

MOST_NOTCHES = 80


@dataclass(frozen=True)
class Line:
    intercept: float
    slope: float
    loss: float  # the sum of squared residuals, or for classes the mean log loss


def line(problem: Problem, intercept: float, slope: float) -> Line:
    """Any line over the problem's one predictor, with its loss."""
    losses = cost_of(problem).of_rows(outcomes(problem), intercept + slope * problem.cells.numbers[:, 0])
    return Line(intercept, slope, float(losses.mean() if problem.classes else losses.sum()))


def flat_and_best(problem: Problem) -> tuple[Line, Line]:
    """The best line that ignores the predictor, and the best of all."""
    mean = outcomes(problem).mean()
    flat = line(problem, float(logit(mean) if problem.classes else mean), 0.0)
    return flat, line(problem, *estimate(problem).in_units()[0].tolist())


def between(problem: Problem, start: Line, end: Line, share: float) -> Line:
    """The line that is a `share` of the way from `start` (0) to `end` (1)."""
    intercept = (1 - share) * start.intercept + share * end.intercept
    slope = (1 - share) * start.slope + share * end.slope
    return line(problem, intercept, slope)


@dataclass(frozen=True)
class Ruler:
    """Round values of a predictor, for a slider."""

    notches: list[float]
    middle: float
    spec: str  # a format that tells the notches apart
    seen: tuple[float, float]  # the least and the greatest value in the table


def ruler(problem: Problem, margin: float = 0.0) -> Ruler:
    """For the first number column, reaching a `margin` past the data; but not below zero if the data never are."""
    x = problem.cells.numbers[:, 0]
    low, high = span(x, margin=margin)
    low = max(low, 0) if x.min() >= 0 else low
    power = math.floor(math.log10((high - low) / MOST_NOTCHES))
    step = next(size * 10.0**power for size in (1, 2, 5, 10) if size * 10.0**power * MOST_NOTCHES >= high - low)
    notches = [round(count * step, -power) for count in range(math.ceil(low / step), math.floor(high / step) + 1)]
    decimals = max(0, -math.floor(math.log10(step) + 1e-9))
    return Ruler(notches, float(np.median(x)), f",.{decimals}f", (float(x.min()), float(x.max())))
