"""A logistic fit read three ways (probability, odds and log-odds), row by row, by category, and as a boundary."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from mlcore.fitting import fit
from mlcore.levels import NO_COLUMN
from mlcore.metrics import log_loss as mean_log_loss
from mlcore.problem import Problem
from mlcore.teaching.costs import log_loss, outcomes
from mlcore.teaching.inference import Estimates, coefficient_table, estimate, intervals
from mlui.charts.canvas import Canvas

LARGEST_EXPONENT = 700  # exp of more than this overflows
MOST_CURVES = 6


def to_odds(log_odds: np.ndarray) -> np.ndarray:
    return np.exp(np.clip(log_odds, -LARGEST_EXPONENT, LARGEST_EXPONENT))


def three_scales(problem: Problem, values: list[float]) -> pd.DataFrame:
    """The fit's probability, odds and log-odds at each value of the one predictor."""
    places = pd.DataFrame({problem.predictors[0]: values})
    log_odds = intervals(estimate(problem), places)["score"].to_numpy()  # a + b·x
    odds = to_odds(log_odds)  # exp(a + b·x)
    probability = expit(log_odds)  # odds / (1 + odds)
    return pd.DataFrame({"probability": probability, "odds": odds, "log_odds": log_odds}, values)


def row_losses(problem: Problem) -> pd.DataFrame:
    """The rows from the best predicted to the worst: x, y, p, the probability `given` to what happened, the loss."""
    score = intervals(estimate(problem), problem.frame)["score"].to_numpy()
    y = outcomes(problem)
    loss = log_loss(y, score)
    table = {"x": problem.cells.numbers[:, 0], "y": y, "p": expit(score), "given": np.exp(-loss), "loss": loss}
    return pd.DataFrame(table | {"share": loss / loss.sum()}).sort_values("loss", kind="stable", ignore_index=True)


def painted(problem: Problem) -> np.ndarray:
    """The probabilities over the problem's canvas. Separated classes give a sheer step."""
    return fit(problem, "linear").outputs(Canvas.of(problem).grid)


def training_loss(problem: Problem) -> float:
    return float(mean_log_loss(problem.y, fit(problem, "linear").outputs(problem.frame)))


def script_table(problem: Problem) -> pd.DataFrame:
    """The number predictors as x1, x2, and y as 1 for the positive class."""
    table = pd.DataFrame(problem.cells.numbers).rename(columns=lambda index: f"x{index + 1}")
    return table.assign(y=outcomes(problem).astype(int))


def odds_ratios(fitted: Estimates, level: float = 0.95) -> pd.DataFrame:
    """exp(b × step) and its interval. The `step` is 1 for a category's level, and a round amount for a number."""
    is_level = np.array([term.level is not None for term in fitted.terms])
    round_amounts = 10 ** np.floor(np.log10(fitted.spreads))  # the power of ten below each spread
    steps = np.where(is_level, 1, round_amounts)
    slopes = coefficient_table(fitted, level).iloc[1:]
    ratios = {name: to_odds(slopes[name].to_numpy() * steps) for name in ("estimate", "low", "high")}
    return pd.DataFrame(ratios | {"step": steps, "is_level": is_level}, slopes.index)


def contrast(fitted: Estimates, category: str | None) -> dict[str, str | float]:
    """The first `level` of a category that has a coefficient, the `reference` level, and their odds `ratio`."""
    for term, ratio in zip(fitted.terms, odds_ratios(fitted)["estimate"], strict=True):
        if term.predictor == category and term.level is not None:
            levels = fitted.encoder.schema.levels
            dummies = fitted.encoder.dummies[list(levels).index(category)]
            reference = levels[category][np.flatnonzero(dummies.column_of == NO_COLUMN)[0]]
            return {"level": term.level, "reference": reference, "ratio": ratio}
    return {}


def curves_by_level(problem: Problem, column: str, category: str | None, values: list[float]) -> pd.DataFrame:
    """The probability at each of `values` (rows) for the commonest levels of `category` (columns).

    Other predictors are left blank, which the model fills with their median or their commonest level.
    """
    model = fit(problem, "linear")
    levels = [""]
    if category:
        codes = problem.cells.codes[:, list(problem.schema.levels).index(category)]
        commonest = np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")[:MOST_CURVES]
        levels = problem.schema.levels[category][np.sort(commonest)].tolist()
    blank = pd.DataFrame(np.nan, range(len(values)), problem.predictors)
    blank[column] = values
    curves = {}
    for level in levels:
        if category:
            blank[category] = level
        curves[level] = model.outputs(blank)[:, problem.positive_index]
    return pd.DataFrame(curves, values)


@dataclass(frozen=True, eq=False)
class Boundary:
    ends: np.ndarray  # two points (x1, x2) where it leaves the picture; none where it misses the picture
    flagged: int  # rows on the positive side
    accuracy: float


def boundary(problem: Problem, fitted: Estimates, threshold: float) -> Boundary:
    """Where the probability is `threshold`: the straight line a + b1·x1 + b2·x2 = log(threshold / (1 - threshold))."""
    canvas = Canvas.of(problem, pixels=1)
    left, right = canvas.x_domain
    bottom, top = canvas.y_domain
    corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top], [left, bottom]])
    cutoff = logit(threshold)  # log(threshold / (1 - threshold))
    at_corners = intervals(fitted, pd.DataFrame(corners, columns=problem.predictors))["score"].to_numpy()
    excess = at_corners - cutoff
    # The score is linear along each side of the picture, so the crossing is found by proportion.
    sides = np.flatnonzero(np.diff(excess > 0))  # those whose two corners disagree
    shares = excess[sides] / (excess[sides] - excess[sides + 1])
    ends = corners[sides] + shares[:, None] * (corners[sides + 1] - corners[sides])
    scores = intervals(fitted, problem.frame)["score"].to_numpy()  # a + b1·x1 + b2·x2
    flagged = scores >= cutoff
    is_right = flagged == outcomes(problem)
    return Boundary(ends, int(flagged.sum()), float(is_right.mean()))
