"""The answers of a row of scenarios that differ in one value."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np

from mlcore.effects.values import read_column
from mlcore.memo import once
from mlcore.notes import InputError
from mlcore.problem import Problem
from mlcore.progress import each
from mlcore.scenarios.actions import range_seen
from mlcore.scenarios.changes import Changes, changed_columns
from mlcore.scenarios.effects import as_means
from mlcore.scenarios.estimator import Estimate, Estimator

Result = TypeVar("Result")


def unless_undefined(function: Callable[[], Result]) -> Result | None:
    """None where a formula has no value, as with the logarithm of 0 at the far end of a search."""
    try:
        return function()
    except InputError as error:
        if error.id != "roles.no_value":
            raise
        return None


@dataclass(frozen=True, eq=False)
class Curve:
    """Each point is exactly the answer of its scenario: the mean after it, and the ends of its 90% range."""

    values: np.ndarray
    after: np.ndarray
    low: np.ndarray
    high: np.ndarray

    @classmethod
    def trace(
        cls, estimator: Estimator, rows: np.ndarray, changes_at: Callable[[float], Changes], values: np.ndarray
    ) -> tuple[Self, list[Estimate]]:
        """The curve through those of `values` that have an answer, and the estimates behind it."""

        def estimate(value: float) -> Estimate | None:
            return unless_undefined(lambda: estimator.estimate(changes_at(value), rows))

        found = dict(zip(values.tolist(), each(estimate, values.tolist()), strict=True))
        known = {value: one for value, one in found.items() if one is not None}
        before = estimator.observed(rows)
        answers = [as_means(estimator, before, one, len(rows)) for one in known.values()]
        points = before + np.array([[one.difference, *one.interval] for one in answers]).reshape(-1, 3)
        return cls(np.array(list(known)), *points.T), list(known.values())


def reach(problem: Problem, column: str, rows: np.ndarray, way: str) -> tuple[float, float]:
    """The changes at which half of the rows have come to one end of the range seen, and to the other."""
    seen, values = once(range_seen, problem, column), read_column(problem, column)[1][rows]
    ends = np.array([seen.low[rows], seen.high[rows]])
    if way == "scale":
        if not (moves := np.abs(values) > 0).any():
            raise InputError("what_if.zero_scaled", column=column)
        ends = np.sort(ends[:, moves] / values[moves], axis=0)
    elif way == "shift":
        ends = ends - values
    low, high = np.nanmedian(ends, axis=1).tolist()
    if way != "set" and low < high:
        digits = digits_for((high - low) / 20)
        return round(low, digits), round(high, digits)
    return low, high


def landing(estimator: Estimator, changes: Changes, rows: np.ndarray) -> tuple[float, float]:
    """The one changed column's mean afterwards, and the share of the rows that stopped short at the range seen."""
    (column,) = changes
    before, after = estimator.sides(changes, rows)
    stopped = np.abs(after[column] - changed_columns(estimator.problem, before, changes)[column]) > 0
    return float(np.nanmean(after[column])), float(stopped.mean())


def digits_for(step: float) -> int:
    """The decimal places that show a tenth of `step`."""
    return 1 - int(np.floor(np.log10(step)))


def round_steps(low: float, high: float, count: int) -> np.ndarray:
    """Values from `low` to `high` that are short enough to type. Over a wide range, they are closer at its low end."""
    if low >= high:
        return np.array([low])
    values = np.geomspace(low, high, count) if 0 < 5 * low < high < 1000 * low else np.linspace(low, high, count)
    return np.unique(np.r_[low, values[1:-1].round(digits_for(values[1] - values[0])), high].clip(low, high))
