"""A line over one predictor, a plane over two, and how a fit on many does on new rows."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import logit

from mlcore.fitting import fit
from mlcore.metrics import r2, rmse
from mlcore.notes import InputError
from mlcore.problem import Problem
from mlcore.splits import Split, holdout
from mlcore.teaching.costs import cost_of, outcomes
from mlcore.teaching.inference import Estimates, estimate, intervals
from mlui.charts.canvas import span

MOST_NOTCHES = 80
MOST_DOTS = 400


@dataclass(frozen=True)
class Line:
    intercept: float
    slope: float
    loss: float  # the sum of squared residuals, or for classes the mean log loss


def line(problem: Problem, intercept: float, slope: float) -> Line:
    """Any line over the problem's one predictor, with its loss."""
    losses = cost_of(problem).of_rows(outcomes(problem), intercept + slope * problem.cells.numbers[:, 0])
    return Line(intercept, slope, float(losses.mean() if problem.classes else losses.sum()))


def turned(problem: Problem, share: float) -> Line:
    """The line that is a `share` of the way from the best flat one (0) to the best of all (1)."""
    best, mean = estimate(problem).in_units()[0], outcomes(problem).mean()
    flat = np.array([logit(mean) if problem.classes else mean, 0])
    return line(problem, *(flat + share * (best - flat)).tolist())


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


def along(problem: Problem, values: list[float], level: float) -> pd.DataFrame:
    """The prediction and its intervals at each value of the one predictor, indexed by those values."""
    return intervals(estimate(problem), pd.DataFrame({problem.predictors[0]: values}), level).set_axis(values)


def corners(problem: Problem) -> pd.DataFrame:
    """The fitted plane's `height` above the four corners (`x`, `y`) of the data, in order around the edge."""
    fitted = estimate(problem)
    if len(fitted.terms) < 2:
        raise InputError("collinear_pair", columns=problem.predictors)
    (left, near), (right, far) = problem.cells.numbers.min(axis=0), problem.cells.numbers.max(axis=0)
    table = pd.DataFrame({"x": [left, right, right, left], "y": [near, near, far, far]})
    return table.assign(height=intervals(fitted, table.set_axis(problem.predictors, axis=1))["score"])


@dataclass(frozen=True, eq=False)
class Trial:
    """Least squares, judged on the test rows or, where there are none, on its own."""

    estimates: Estimates
    split: Split | None
    train_r2: float
    r2: float
    rmse: float
    predicted: np.ndarray  # of the judged rows, thinned to as many as can be drawn
    residuals: np.ndarray


def trial(problem: Problem, test_share: float = 0.0, seed: int = 0) -> Trial:
    split, everyone = holdout(problem, test_share, seed=seed) if test_share else None, np.arange(len(problem))
    train, judged = (split.train, split.test) if split else (everyone, everyone)
    estimates, y = estimate(problem, train), problem.y
    predicted = fit(problem, "linear", rows=train).sweep.predict_rows(everyone)[0]
    scores = r2(y[train], predicted[train]), r2(y[judged], predicted[judged]), rmse(y[judged], predicted[judged])
    drawn = judged[:: math.ceil(len(judged) / MOST_DOTS)]
    train_r2, judged_r2, error = map(float, scores)
    return Trial(estimates, split, train_r2, judged_r2, error, predicted[drawn], (y - predicted)[drawn])


def without(problem: Problem, names: list[str]) -> Problem:
    return problem.using([name for name in problem.predictors if name not in names])
