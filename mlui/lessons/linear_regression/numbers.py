"""Least squares: intervals along a line, a plane's corners, and how a fit does on new rows."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlcore.fitting import fit
from mlcore.metrics import r2, rmse
from mlcore.notes import InputError
from mlcore.problem import Problem
from mlcore.splits import Split, holdout
from mlcore.teaching.correlation import caused, confounded
from mlcore.teaching.inference import Estimates, coefficient_table, estimate, intervals

MOST_DOTS = 400


def clouds(r: float, curved: bool, seed: int) -> pd.DataFrame:
    """Both simulated clouds, side by side."""
    first = caused(r, curved, seed)[["x", "y"]]
    second = confounded(r, seed)[["x", "y", "season"]]
    return first.join(second.set_axis(["ice_cream", "visits", "weather"], axis=1))


def along(problem: Problem, values: list[float], level: float) -> pd.DataFrame:
    """The prediction and its intervals at each value of the one predictor, indexed by those values."""
    return intervals(estimate(problem), pd.DataFrame({problem.predictors[0]: values}), level).set_axis(values)


def corners(problem: Problem) -> pd.DataFrame:
    """The fitted plane's `height` above the four corners (`x`, `y`) of the data, in order around the edge."""
    fitted = estimate(problem)
    if len(fitted.terms) < 2:
        raise InputError("collinear_pair", columns=problem.predictors)
    left, near = problem.cells.numbers.min(axis=0)
    right, far = problem.cells.numbers.max(axis=0)
    table = pd.DataFrame({"x": [left, right, right, left], "y": [near, near, far, far]})
    return table.assign(height=intervals(fitted, table.set_axis(problem.predictors, axis=1))["score"])


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Least squares, judged on the test rows or, where there are none, on its own."""

    estimates: Estimates
    split: Split | None
    train_r2: float
    r2: float
    rmse: float
    predicted: np.ndarray  # of the judged rows, thinned to as many as can be drawn
    residuals: np.ndarray


def evaluate(problem: Problem, test_share: float = 0.0, seed: int = 0) -> Evaluation:
    """Fit without a `test_share` of the rows, and score on those; with a share of 0, fit and score on all."""
    train = judged = everyone = np.arange(len(problem))
    split = None
    if test_share:
        split = holdout(problem, test_share, seed=seed)
        train, judged = split.train, split.test
    estimates = estimate(problem, train)
    y = problem.y
    predicted = fit(problem, "linear", rows=train).sweep.predict_rows(everyone)[0]
    drawn = judged[:: math.ceil(len(judged) / MOST_DOTS)]
    return Evaluation(
        estimates,
        split,
        train_r2=float(r2(y[train], predicted[train])),
        r2=float(r2(y[judged], predicted[judged])),
        rmse=float(rmse(y[judged], predicted[judged])),
        predicted=predicted[drawn],
        residuals=(y - predicted)[drawn],
    )


def without(problem: Problem, names: list[str]) -> Problem:
    return problem.using([name for name in problem.predictors if name not in names])


def per_spread(fit: Estimates, level: float) -> pd.DataFrame:
    """The slopes and their intervals for one standard deviation of each term, so that they can be compared."""
    return coefficient_table(fit, level).iloc[1:][["estimate", "low", "high"]].mul(fit.spreads, axis=0)


def count_unsure(slopes: pd.DataFrame) -> int:
    """How many of the intervals from `per_spread` hold zero."""
    holds_zero = (slopes["low"] <= 0) & (slopes["high"] >= 0)
    return int(holds_zero.sum())
