"""The value of one input, such as a price, that earns most within the range seen."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.interpolate import CubicSpline

from mlcore.effects.values import read_column
from mlcore.memo import once
from mlcore.notes import InputError
from mlcore.problem import Problem
from mlcore.scenarios.actions import range_seen
from mlcore.scenarios.changes import CHANGES, Change, changed_columns
from mlcore.scenarios.curves import Curve, digits_for, round_steps, unless_undefined
from mlcore.scenarios.effects import Question, means
from mlcore.scenarios.estimator import Estimate, Estimator
from mlcore.scenarios.goal_seek import present_means

POINTS, FINE_POINTS = 21, 2001


@dataclass(frozen=True, eq=False)
class Optimum:
    """Values are those of the change: a factor to scale by, an amount to add, or the one value for all rows."""

    question: Question  # the scenario of the best value
    way: str
    curve: Curve
    best: float
    interval: tuple[float, float]  # the 90% range of the best value
    present: float  # the input's mean now
    mean: float  # and at the best value
    stopped: float  # the share of the rows that it would take past their range, and so moves less

    @property
    def is_at_edge(self) -> bool:
        return self.best in (self.curve.values[0], self.curve.values[-1])

    @property
    def may_be_beyond(self) -> bool:
        return self.interval[0] <= self.curve.values[0] or self.interval[1] >= self.curve.values[-1]


def usual_way(problem: Problem, column: str) -> str:
    """One value for all rows, unless stores or products have levels of their own, from which each row then moves."""
    seen = once(range_seen, problem, column)
    if seen.owner is None and problem.unit is None:
        return "set"
    return "scale" if seen.low.min() > 0 else "shift"


def reach(problem: Problem, column: str, rows: np.ndarray, way: str) -> tuple[float, float]:
    """The changes at which half of the rows have come to their lowest value seen, and to their highest."""
    seen, values = once(range_seen, problem, column), read_column(problem, column)[1][rows]
    ends = np.array([seen.low[rows], seen.high[rows]])
    if way == "scale":
        if not (values > 0).any():
            raise InputError("what_if.zero_scaled", column=column)
        ends = ends[:, values > 0] / values[values > 0]
    elif way == "shift":
        ends = ends - values
    low, high = np.nanmedian(ends, axis=1).tolist()
    if way != "set" and low < high:
        digits = digits_for((high - low) / POINTS)
        return round(low, digits), round(high, digits)
    return low, high


def optimise(question: Question, way: str) -> Optimum:
    """The best value of the question's one lever. How far the question itself changes it makes no difference."""
    question = replace(question, action=replace(question.action, in_range=True))
    problem, rows, (column,) = question.problem, question.rows, question.changes
    present = float(present_means(problem, [column], rows)[0])
    estimator = question.estimator()

    def changes_at(value: float) -> dict[str, Change]:
        return {column: CHANGES[way](value)}

    curve, estimates = Curve.trace(estimator, rows, changes_at, round_steps(*reach(problem, column, rows, way), POINTS))
    if len(curve.values) < 3:
        raise InputError("what_if.no_room", column=column)
    top = int(curve.after.argmax())
    best, low, high = peak(estimator, curve, estimates, top)
    digits = digits_for(np.diff(curve.values).min())
    best = float(np.clip(round(best, digits), curve.values[0], curve.values[-1]))
    between = unless_undefined(lambda: means(estimator, changes_at(best), rows))
    if between is None or between.after < curve.after[top]:  # as where the curve jumps
        best = float(curve.values[top])
    ends = np.array([np.floor(low * 10.0**digits), np.ceil(high * 10.0**digits)]) / 10.0**digits
    low, high = ends.clip(curve.values[0], curve.values[-1]).tolist()
    before, after = estimator.sides(changes_at(best), rows)
    stopped = np.abs(after[column] - changed_columns(problem, before, changes_at(best))[column]) > 0
    figures = (present, float(np.nanmean(after[column])), float(stopped.mean()))
    interval = (min(low, best), max(high, best))
    return Optimum(replace(question, changes=changes_at(best)), way, curve, best, interval, *figures)


def peak(estimator: Estimator, curve: Curve, estimates: list[Estimate], top: int) -> tuple[float, float, float]:
    """Where the slope is 0 beside the highest point, and the ends of the 90% range of that place.

    The range holds each value at which the slope could be 0 (Fieller, 1954), unless it clearly earns less than the top.
    """
    values, widths = curve.values, np.diff(curve.values)
    middles, fine = values[:-1] + widths / 2, np.linspace(values[0], values[-1], FINE_POINTS)
    margins = np.array([estimator.contrast(*pair)[1] for pair in pairwise(estimates)])
    spline = CubicSpline(values, curve.after)
    slope, margin = spline(fine, 1), np.interp(fine, middles, margins / widths)
    is_near = (values[max(top - 1, 0)] <= fine) & (fine <= values[min(top + 1, len(values) - 1)])
    best = int(np.where(is_near, spline(fine), -np.inf).argmax())

    could_be_top = np.abs(slope) <= margin
    could_be_top[0] |= slope[0] < 0
    could_be_top[-1] |= slope[-1] > 0
    most_gained = [sum(estimator.contrast(estimates[top], other)) for other in estimates]
    could_be_top &= is_near | (np.interp(fine, values, most_gained) >= 0)
    could_be_top[best] = True
    return float(fine[best]), float(fine[could_be_top].min()), float(fine[could_be_top].max())
