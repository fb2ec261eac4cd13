"""The answers of a row of scenarios that differ in one value."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np

from mlcore.notes import InputError
from mlcore.progress import each
from mlcore.scenarios.changes import Changes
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


def digits_for(step: float) -> int:
    """The decimal places that show a tenth of `step`."""
    return 1 - int(np.floor(np.log10(step)))


def round_steps(low: float, high: float, count: int) -> np.ndarray:
    """Values from `low` to `high` that are short enough to type. Over a wide range, they are closer at its low end."""
    if low >= high:
        return np.array([low])
    values = np.geomspace(low, high, count) if 0 < 5 * low < high < 1000 * low else np.linspace(low, high, count)
    return np.unique(np.r_[low, values[1:-1].round(digits_for(values[1] - values[0])), high].clip(low, high))
