"""The value of one input, such as a price, that earns most within the range seen."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.interpolate import CubicSpline

from mlcore.memo import once
from mlcore.notes import InputError
from mlcore.problem import Problem
from mlcore.scenarios.actions import range_seen
from mlcore.scenarios.changes import CHANGES, Change
from mlcore.scenarios.curves import Curve, digits_for, landing, reach, round_steps, unless_undefined
from mlcore.scenarios.effects import Question, means
from mlcore.scenarios.estimator import Estimate, Estimator
from mlcore.scenarios.goal_seek import present_means, within_range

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
    gain: float  # over today, for each row

    @property
    def is_at_edge(self) -> bool:
        return self.best in (self.curve.values[0], self.curve.values[-1])

    @property
    def may_be_beyond(self) -> bool:
        return self.interval[0] <= self.curve.values[0] or self.interval[1] >= self.curve.values[-1]


def sensible_ways(problem: Problem, column: str) -> list[str]:
    """A move from each row's own value and, unless stores or products have levels of their own, one value for all."""
    seen = once(range_seen, problem, column)
    moved = "scale" if seen.low.min() > 0 else "shift"
    return [moved] if seen.owner else ["set", moved]


def optimise(question: Question, way: str) -> Optimum:
    """The best value of the question's one lever. How far the question itself changes it makes no difference."""
    question = within_range(question)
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
    gain = means(estimator, changes_at(best), rows).difference
    figures = (present, *landing(estimator, changes_at(best), rows), gain)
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
