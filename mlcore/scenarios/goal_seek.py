"""What-if in reverse: the value of one input that reaches a goal."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import brentq

from mlcore.effects.values import read_column
from mlcore.notes import InputError
from mlcore.problem import Problem
from mlcore.progress import each
from mlcore.sampling import sample_rows
from mlcore.scenarios.changes import Change, Scale, SetTo, Shift
from mlcore.scenarios.curves import landing, reach, unless_undefined
from mlcore.scenarios.effects import Question, means
from mlcore.scenarios.measures import number_place

GOAL_POINTS = 41
CURVE_ROWS, ANCHORS = 400, 4
PRECISION = 1e-6  # of the gap between two points


def present_means(problem: Problem, names: Sequence[str], rows: np.ndarray) -> np.ndarray:
    places = np.array([number_place(problem, name) for name in names])
    values = problem.cells.numbers[rows[:, None], places]
    is_empty = np.isnan(values).all(axis=0)
    if is_empty.any():
        raise InputError("what_if.all_blank", column=names[is_empty.argmax()])
    return np.nanmean(values, axis=0)


def ranges(problem: Problem, names: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each column's lowest value, and its highest."""
    values = [read_column(problem, name)[1] for name in names]
    return np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)


@dataclass(frozen=True, eq=False)
class Response:
    """The mean outcome of some rows as one input moves, with each row stopping at the range seen."""

    column: str
    way: str
    present: float  # the input's mean now
    before: float  # the outcome's mean now
    values: np.ndarray  # the input's mean, if no row stopped
    means: np.ndarray  # and as it really is
    outcomes: np.ndarray

    def proposed_goal(self, higher: bool) -> float:
        """A round outcome within reach: a third of the way to the curve's top, or to its bottom."""
        move = ((self.outcomes.max() if higher else self.outcomes.min()) - self.before) / 3
        return round(float(self.before + move), -int(np.floor(np.log10(abs(move))))) if move else self.before

    def change(self, value: float) -> Change:
        return change_to(value, self.present, self.way)


def change_to(value: float, present: float, way: str) -> Change:
    if way == "set":
        return SetTo(value)
    return Shift(value - present) if way == "shift" else Scale(value / present)


def within_range(question: Question) -> Question:
    return replace(question, action=replace(question.action, in_range=True))


def response(question: Question, way: str) -> Response:
    """The curve for the question's one lever. How far the question itself changes it makes no difference."""
    problem, rows, (column,) = question.problem, question.rows, question.changes
    present = float(present_means(problem, [column], rows)[0])
    (low,), (high,) = ranges(problem, [column])
    if way == "scale" and abs(present) <= 1e-9 * (high - low):
        raise InputError("what_if.zero_scaled", column=column)
    estimator = within_range(question).estimator()
    before = estimator.observed(rows)
    some = sample_rows(rows, CURVE_ROWS)

    def move(value: float, rows: np.ndarray = some) -> float:
        return estimator.estimate({column: change_to(value, present, way)}, rows).difference

    def has_answer(value: float) -> bool:
        return unless_undefined(lambda: estimator.sides({column: change_to(value, present, way)}, rows)) is not None

    ends = np.array(reach(problem, column, rows, way))
    ends = {"set": ends, "shift": present + ends, "scale": present * ends}[way]
    values = np.unique(np.linspace(ends[0], ends[1], GOAL_POINTS))
    if estimator.roles.steps:
        values = np.unique([*filter(has_answer, values.tolist())])
    if len(values) < 2:
        raise InputError("what_if.no_room", column=column)
    outcomes = before + np.array(each(move, values.tolist()))
    if len(some) < len(rows):  # a sample of the rows gives the curve's shape, and all of them place it
        anchors = np.sort(np.append(values[np.linspace(0, len(values) - 1, ANCHORS).astype(int)], present))
        outcomes += np.interp(values, anchors, [move(value, rows) - move(value) for value in anchors.tolist()])
    real = [landing(estimator, {column: change_to(value, present, way)}, rows)[0] for value in values.tolist()]
    return Response(column, way, present, before, values, np.array(real), outcomes.clip(*estimator.limits))


def seek(question: Question, curve: Response, goal: float) -> tuple[float, bool]:
    """The curve's value that reaches `goal` with the least move, and True; or the one that comes closest, and False."""
    estimator = within_range(question).estimator()

    def gap(value: float) -> float:
        return means(estimator, {curve.column: curve.change(value)}, question.rows).after - goal

    values = curve.values
    gaps = curve.outcomes - goal
    crossings = np.flatnonzero(np.sign(gaps[:-1]) != np.sign(gaps[1:]))
    distance = np.abs((values[crossings] + values[crossings + 1]) / 2 - curve.present)
    step = (values[1] - values[0]) * PRECISION
    for start in crossings[np.argsort(distance)[:1]]:
        for slack in (0, 2, GOAL_POINTS):  # all the rows may cross a little way from where the sample does
            low = values[max(start - slack, 0)]
            high = values[min(start + 1 + slack, len(values) - 1)]
            if np.sign(gap(low)) != np.sign(gap(high)):
                # Where the outcome jumps over the goal, take the side on which it has been passed.
                root = brentq(gap, low, high, xtol=step)
                return float(np.clip(root + np.sign(root - curve.present) * step, values[0], values[-1])), True
    closest = np.lexsort((np.abs(values - curve.present), np.abs(gaps)))[0]
    return float(values[closest]), bool(gaps[closest] == 0)
