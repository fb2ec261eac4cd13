"""What-if in reverse: the value of one input that reaches a goal, and the best split of a budget."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.optimize import brentq

from mlcore.analysis.changes import Change, Scale, SetTo, Shift, changed
from mlcore.analysis.effects import means
from mlcore.analysis.measures import PREDICTION, Measure, number_place, repeated
from mlcore.analysis.segments import at_most
from mlcore.fitting import Fitted
from mlcore.notes import InputError
from mlcore.problem import Problem
from mlcore.progress import each

GOAL_POINTS, GOAL_ROWS = 41, 1000
SPLIT_ROWS, SPLIT_STARTS, SPLIT_POINTS, SPLIT_ROUNDS = 100, 300, 21, 4
MOST_SPLIT_COLUMNS = 6


def present_means(problem: Problem, names: Sequence[str], rows: np.ndarray) -> np.ndarray:
    values = problem.cells.numbers[np.ix_(rows, [number_place(problem, name) for name in names])]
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

    def change(self, value: float) -> Change:
        return change_to(value, self.present, self.way)


def change_to(value: float, present: float, way: str) -> Change:
    return SetTo(value) if way == "set" else Shift(value - present) if way == "shift" else Scale(value / present)


def response(model: Fitted, column: str, way: str, rows: np.ndarray, measure: Measure = PREDICTION) -> Response:
    problem, present = model.problem, float(present_means(model.problem, [column], rows)[0])
    (low,), (high,) = ranges(model, [column])
    if way == "scale" and abs(present) <= 1e-9 * (high - low):
        raise InputError("what_if.zero_scaled", column=column)
    values, cells = np.linspace(low, high, GOAL_POINTS), problem.cells[at_most(rows, GOAL_ROWS)]

    def outcome(value: float) -> float:
        return measure.of(model, changed(problem, cells, {column: change_to(value, present, way)})).mean()

    # A sample of the rows gives the curve's shape, and all of them its level.
    level = means(model, {}, rows, measure).before - measure.of(model, cells).mean()
    outcomes = np.array(each(outcome, values.tolist())) + level
    return Response(column, way, present, values, outcomes)


def seek(
    model: Fitted, curve: Response, goal: float, rows: np.ndarray, measure: Measure = PREDICTION
) -> tuple[float, bool]:
    """The input's mean that reaches `goal` with the least move, and True; or the one that comes closest, and False."""

    def gap(value: float) -> float:
        return means(model, {curve.column: curve.change(value)}, rows, measure).after - goal

    values, gaps = curve.values, curve.outcomes - goal
    crossings = np.flatnonzero(np.sign(gaps[:-1]) != np.sign(gaps[1:]))
    distance = np.abs((values[crossings] + values[crossings + 1]) / 2 - curve.present)
    for start in crossings[np.argsort(distance)[:1]]:
        for slack in (0, 2, GOAL_POINTS):  # all the rows may cross a little way from where the sample does
            low, high = values[max(start - slack, 0)], values[min(start + 1 + slack, GOAL_POINTS - 1)]
            if np.sign(gap(low)) != np.sign(gap(high)):
                root = brentq(gap, low, high, xtol=(step := (high - low) * 1e-6))
                # Trees move in jumps: take the side of the jump on which the goal has been passed.
                ahead = root + np.sign(root - curve.present) * 2 * step
                return float(np.clip(ahead, values[0], values[-1])), True
    closest = np.lexsort((np.abs(values - curve.present), np.abs(gaps)))[0]
    return float(values[closest]), bool(gaps[closest] == 0)


@dataclass(frozen=True, eq=False)
class Allocation:
    columns: list[str]
    usual: np.ndarray  # the budget, shared as it is now as far as the ranges allow
    best: np.ndarray
    usual_outcome: float
    at_edge: list[str]  # columns whose best amount is an end of the range seen

    @property
    def changes(self) -> dict[str, Change]:
        return {name: SetTo(amount) for name, amount in zip(self.columns, self.best.tolist(), strict=True)}


def within(shares: np.ndarray, total: float, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The nearest splits (splits, columns) that add up to `total` and stay in range: all columns move alike."""
    least, most = (low - shares).min(axis=1, keepdims=True), (high - shares).max(axis=1, keepdims=True)
    for _ in range(60):
        middle = (least + most) / 2
        short = np.clip(shares + middle, low, high).sum(axis=1, keepdims=True) < total
        least, most = np.where(short, middle, least), np.where(short, most, middle)
    return np.clip(shares + most, low, high)


def allocate(
    model: Fitted,
    columns: Sequence[str],
    total: float,
    rows: np.ndarray,
    measure: Measure = PREDICTION,
    highest: bool = True,
) -> Allocation:
    """The amounts, adding up to `total` in each row, with the highest (or lowest) mean prediction.

    The best of many random splits is improved by trades between two columns at a time. No slope is used,
    because trees have none.
    """
    if not 2 <= len(columns := list(dict.fromkeys(columns))) <= MOST_SPLIT_COLUMNS:
        raise InputError("what_if.budget_columns", most=MOST_SPLIT_COLUMNS)
    problem, present, (low, high) = model.problem, present_means(model.problem, columns, rows), ranges(model, columns)
    if not low.sum() <= total <= high.sum():
        raise InputError("what_if.budget_range", columns=columns, low=low.sum(), high=high.sum(), total=total)
    places, cells = [number_place(problem, name) for name in columns], problem.cells[at_most(rows, SPLIT_ROWS)]

    def best_of(splits: np.ndarray) -> np.ndarray:
        """The first of the best, so that a tie moves nothing."""
        variants = repeated(cells, len(splits))
        variants.numbers[:, places] = np.repeat(splits, len(cells.numbers), axis=0)
        outcomes = measure.of(model, variants).reshape(len(splits), -1).mean(axis=1)
        return splits[np.argmax(outcomes if highest else -outcomes)]

    usual = within(present[None] * (total / present.sum() if present.sum() > 0 else 1), total, low, high)[0]
    starts = within(np.random.default_rng(0).uniform(low, high, (SPLIT_STARTS, len(columns))), total, low, high)
    best = usual
    for some in np.array_split(starts, SPLIT_STARTS // SPLIT_POINTS):
        best = best_of(np.vstack([best, some]))

    def trade(step: tuple[float, tuple[int, int]]) -> None:
        nonlocal best
        reach, (giver, taker) = step
        least = max(best[giver] - high[giver], low[taker] - best[taker])
        most = min(best[giver] - low[giver], high[taker] - best[taker])
        direction = np.eye(len(columns))[taker] - np.eye(len(columns))[giver]
        amounts = np.append(0, reach * np.linspace(least, most, SPLIT_POINTS))
        best = best_of(np.clip(best + np.outer(amounts, direction), low, high))

    reaches = [1.0, *(0.2**round for round in range(SPLIT_ROUNDS - 1))]
    each(trade, [(reach, pair) for reach in reaches for pair in combinations(range(len(columns)), 2)])
    as_now = {name: SetTo(amount) for name, amount in zip(columns, usual.tolist(), strict=True)}
    edge = np.minimum(best - low, high - best) <= 1e-6 * (high - low)
    at_edge = [name for name, is_at in zip(columns, edge, strict=True) if is_at]
    return Allocation(columns, usual, best, means(model, as_now, rows, measure).after, at_edge)
