"""What is read from a model for each row: its number, one class's probability, or either in money."""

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
    >>> model = mlcore.fit(problem, "linear")
    >>> effect = mlcore.what_if(model, {"price": mlcore.Shift(-1)}, measure=Measure(amount=10))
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

    def is_share(self, problem: Problem) -> bool:
        return bool(problem.classes) and self == Measure(self.label)

    def weights(self, problem: Problem, cells: Cells) -> np.ndarray | float:
        amount = checked_number(problem.target, self.amount)
        if self.column is None:
            return amount
        values = cells.numbers[:, place := number_place(problem, self.column)]
        if (blank := np.isnan(values)).any():
            values = np.where(blank, median(problem.cells.numbers[:, place]), values)
        return amount * values

    def of(self, model: Fitted, cells: Cells) -> np.ndarray:
        problem, outputs = model.problem, model.sweep.predict_cells(cells)[0]
        position = self.position(problem)
        return (outputs[:, position] if problem.classes else outputs) * self.weights(problem, cells)


PREDICTION = Measure()


def number_place(problem: Problem, name: str) -> int:
    kind, place = locate(problem, name)
    if kind != "number":
        raise InputError("what_if.needs_numbers", column=name)
    return place


def repeated(cells: Cells, times: int) -> Cells:
    """`times` copies of the rows, one after another, so that many variants take one call of the model."""
    return Cells(np.tile(cells.numbers, (times, 1)), np.tile(cells.codes, (times, 1)))
