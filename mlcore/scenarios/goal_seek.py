"""What-if in reverse: the value of one input that reaches a goal."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.optimize import brentq

from mlcore.fitting import Fitted
from mlcore.notes import InputError
from mlcore.problem import Problem
from mlcore.progress import each
from mlcore.scenarios.changes import Change, Scale, SetTo, Shift, changed
from mlcore.scenarios.effects import mean, quick_rows, repeated_rows
from mlcore.scenarios.measures import PREDICTION, Measure, number_place

GOAL_POINTS = 41
LINE_PRECISION, STEP_PRECISION = 1e-6, 0.02  # of the gap between two points; a jump is found only by halving


def present_means(problem: Problem, names: Sequence[str], rows: np.ndarray) -> np.ndarray:
    values = problem.cells.numbers[:, [number_place(problem, name) for name in names]][rows]
    if (empty := np.isnan(values).all(axis=0)).any():
        raise InputError("what_if.all_blank", column=names[empty.argmax()])
    return np.nanmean(values, axis=0)


def ranges(model: Fitted, names: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    values = model.problem.cells.numbers[:, [number_place(model.problem, name) for name in names]]
    seen = values if model.sweep.rows is None else values[model.sweep.rows]
    return np.fmin.reduce(seen), np.fmax.reduce(seen)


@dataclass(frozen=True, eq=False)
class Response:
    """The mean prediction of some rows as one input's mean moves over the range seen."""

    column: str
    way: str
    present: float  # the input's mean now
    values: np.ndarray
    outcomes: np.ndarray

    def proposed_goal(self, now: float, higher: bool) -> float:
        """A round outcome within reach: a third of the way to the curve's top, or to its bottom."""
        move = ((self.outcomes.max() if higher else self.outcomes.min()) - now) / 3
        return round(float(now + move), -int(np.floor(np.log10(abs(move))))) if move else now

    def change(self, value: float) -> Change:
        return change_to(value, self.present, self.way)


def change_to(value: float, present: float, way: str) -> Change:
    return SetTo(value) if way == "set" else Shift(value - present) if way == "shift" else Scale(value / present)


def response(model: Fitted, column: str, way: str, rows: np.ndarray, measure: Measure = PREDICTION) -> Response:
    problem, present = model.problem, float(present_means(model.problem, [column], rows)[0])
    (low,), (high,) = ranges(model, [column])
    if way == "scale" and abs(present) <= 1e-9 * (high - low):
        raise InputError("what_if.zero_scaled", column=column)
    values, cells = np.linspace(low, high, GOAL_POINTS), problem.cells[repeated_rows(model.name, rows)]

    def outcome(value: float) -> float:
        return measure.of(model, changed(problem, cells, {column: change_to(value, present, way)})).mean()

    # A sample of the rows gives the curve's shape, and all of them its level.
    level = mean(model, {}, quick_rows(model.name, rows), measure) - measure.of(model, cells).mean()
    outcomes = np.array(each(outcome, values.tolist())) + level
    return Response(column, way, present, values, outcomes)


def seek(
    model: Fitted, curve: Response, goal: float, rows: np.ndarray, measure: Measure = PREDICTION
) -> tuple[float, bool]:
    """The input's mean that reaches `goal` with the least move, and True; or the one that comes closest, and False."""
    rows, precision = quick_rows(model.name, rows), LINE_PRECISION if model.name == "linear" else STEP_PRECISION

    @cache
    def gap(value: float) -> float:
        return mean(model, {curve.column: curve.change(value)}, rows, measure) - goal

    values, gaps = curve.values, curve.outcomes - goal
    crossings = np.flatnonzero(np.sign(gaps[:-1]) != np.sign(gaps[1:]))
    distance = np.abs((values[crossings] + values[crossings + 1]) / 2 - curve.present)
    for start in crossings[np.argsort(distance)[:1]]:
        for slack in (0, 2, GOAL_POINTS):  # all the rows may cross a little way from where the sample does
            low, high = values[max(start - slack, 0)], values[min(start + 1 + slack, GOAL_POINTS - 1)]
            if np.sign(gap(low)) != np.sign(gap(high)):
                root = brentq(gap, low, high, xtol=(step := (values[1] - values[0]) * precision))
                if np.sign(gap(root)) != np.sign(gap(low if root > curve.present else high)):
                    return float(root), True
                # Trees move in jumps: take the side of the jump on which the goal has been passed.
                ahead = root + np.sign(root - curve.present) * step
                return float(np.clip(ahead, values[0], values[-1])), True
    closest = np.lexsort((np.abs(values - curve.present), np.abs(gaps)))[0]
    return float(values[closest]), bool(gaps[closest] == 0)
