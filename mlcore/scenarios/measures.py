"""What is read from a model for each row: its number, one class's probability, or either in money."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlcore.encoding import median
from mlcore.fitting import Fitted
from mlcore.notes import InputError
from mlcore.problem import Problem
from mlcore.scenarios.changes import checked_number, locate
from mlcore.schema import Cells


@dataclass(frozen=True)
class Measure:
    """What `what_if` reports: prediction × `amount` × `column`.

    Revenue from those who stay is `Measure("no", column="price")`.

    Args:
        label: The class whose probability is the prediction. By default, the positive one.
        amount: What one unit of the prediction is worth.
        column: A number predictor to multiply by, which a scenario may change as well.

    >>> import mlcore, pandas as pd
    >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
    >>> problem = mlcore.define(frame, "sales", ["price"])
    >>> effect = mlcore.what_if(problem, {"price": mlcore.Shift(-1)}, measure=Measure(amount=10))
    >>> round(effect.difference, 3)
    20.0
    """

    label: Any = None
    amount: float = 1.0
    column: str | None = None

    def position(self, problem: Problem) -> int:
        if self.label is None:
            return problem.positive_index
        if not problem.classes:
            raise InputError("no_probabilities", target=problem.target)
        if str(self.label) not in (labels := [str(label) for label in problem.classes]):
            raise InputError("what_if.unseen_level", column=problem.target, value=str(self.label), levels=labels)
        return labels.index(str(self.label))

    def limits(self, problem: Problem) -> tuple[float, float]:
        """What its mean can be: a share is from 0 to 1, and a target that is never negative stays so."""
        if self.column is not None or not (problem.classes or problem.y.min() >= 0) or not self.amount:
            return -np.inf, np.inf
        end = checked_number(problem.target, self.amount) * (1 if problem.classes else np.inf)
        return min(0, end), max(0, end)

    def observed(self, problem: Problem, rows: np.ndarray) -> np.ndarray:
        """Each row's target, or whether it is of the class."""
        return (problem.y[rows] == self.position(problem)).astype(float) if problem.classes else problem.y[rows]

    def weights(self, problem: Problem, values: Mapping[str, np.ndarray]) -> np.ndarray:
        """What one unit is worth in each row. A blank counts as its column's median."""
        amount = checked_number(problem.target, self.amount)
        if self.column is None:
            return np.full(len(next(iter(values.values()))), amount)
        whole = problem.cells.numbers[:, number_place(problem, self.column)]
        blank = np.isnan(values[self.column])
        return amount * (np.where(blank, median(whole), values[self.column]) if blank.any() else values[self.column])

    def check(self, problem: Problem) -> None:
        self.position(problem)
        checked_number(problem.target, self.amount)
        if self.column is not None:
            number_place(problem, self.column)

    def of(self, model: Fitted, cells: Cells) -> np.ndarray:
        """A fitted model's number for each row, or the class's probability."""
        outputs = model.sweep.predict_cells(cells)[0]
        return outputs[:, self.position(model.problem)] if model.problem.classes else outputs


PREDICTION = Measure()


def number_place(problem: Problem, name: str) -> int:
    kind, place = locate(problem, name)
    if kind != "number":
        raise InputError("what_if.needs_numbers", column=name)
    return place


def repeated(cells: Cells, times: int) -> Cells:
    """`times` copies of the rows, one after another, so that many variants take one call of the model."""
    return Cells(np.tile(cells.numbers, (times, 1)), np.tile(cells.codes, (times, 1)))
