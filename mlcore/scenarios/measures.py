"""What is read from a model for each row: its number, one class's probability, or either in money."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlcore.checks.defining import listed
from mlcore.effects.values import read_column
from mlcore.encoding import median
from mlcore.fitting import Fitted
from mlcore.notes import InputError
from mlcore.problem import Problem
from mlcore.scenarios.changes import checked_number, locate
from mlcore.scenarios.revenue import unit_revenue
from mlcore.schema import Cells


@dataclass(frozen=True)
class Measure:
    """What `what_if` reports: prediction × (`amount` × `column` − `unit_cost` − `cost_column`) − `spending`.

    Revenue from those who stay is `Measure("no", column="price")`.

    Args:
        label: The class whose probability is the prediction. By default, the positive one.
        amount: What one unit of the prediction is worth.
        column: A number predictor to multiply by, which a scenario may change as well.
        unit_cost: What each unit of the prediction costs.
        cost_column: A number predictor that holds such a cost for each row.
        spending: Number predictors that are money spent in each row, such as advertising.
        lost: `amount` × `column` is money lost, as with each customer who leaves, so that less of it is a gain.
        per: Where the target is revenue, the number predictor that is its price. The unit costs are then paid on
            the units sold: revenue / price, allowing for any discount or tax in the table's formula for the target.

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
    unit_cost: float = 0.0
    cost_column: str | None = None
    spending: tuple[str, ...] = ()
    lost: bool = False
    per: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "spending", tuple(listed(self.spending)))

    @property
    def columns(self) -> list[str]:
        """Those that the money depends on."""
        return [name for name in (self.column, self.cost_column, self.per, *self.spending) if name is not None]

    def inputs(self, problem: Problem) -> list[str]:
        """`columns`, and any others that the revenue of one unit is made from."""
        return [*self.columns, *(unit_revenue(problem, self.per).inputs if self.per else ())]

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
        worth = (-self.amount if self.lost else self.amount) - self.unit_cost
        if self.columns or not (problem.classes or problem.y.min() >= 0) or not worth:
            return -np.inf, np.inf
        end = worth * (1 if problem.classes else np.inf)
        return min(0, end), max(0, end)

    def observed(self, problem: Problem, rows: np.ndarray) -> np.ndarray:
        """Each row's target, or whether it is of the class."""
        return (problem.y[rows] == self.position(problem)).astype(float) if problem.classes else problem.y[rows]

    def weights(self, problem: Problem, values: Mapping[str, np.ndarray]) -> np.ndarray:
        """What one unit is worth in each row, less its cost."""
        worth = np.full(len(next(iter(values.values()))), float(-self.amount if self.lost else self.amount))
        if self.column is not None:
            worth *= amounts(problem, values, self.column)
        cost = self.unit_cost + (0 if self.cost_column is None else amounts(problem, values, self.cost_column))
        return worth - (cost if self.per is None else cost / revenue_of_one(problem, values, self.per))

    def spent(self, problem: Problem, values: Mapping[str, np.ndarray]) -> np.ndarray:
        nothing = np.zeros(len(next(iter(values.values()))))
        return sum((amounts(problem, values, name) for name in self.spending), nothing)

    def check(self, problem: Problem) -> None:
        self.position(problem)
        checked_number(problem.target, self.amount)
        checked_number(problem.target, self.unit_cost)
        for name in self.columns:
            number_place(problem, name)

    def of(self, model: Fitted, cells: Cells) -> np.ndarray:
        """A fitted model's number for each row, or the class's probability."""
        outputs = model.sweep.predict_cells(cells)[0]
        return outputs[:, self.position(model.problem)] if model.problem.classes else outputs


PREDICTION = Measure()


def amounts(problem: Problem, values: Mapping[str, np.ndarray], name: str) -> np.ndarray:
    """A column as money, in which a blank counts as the median."""
    blank = np.isnan(values[name])
    if not blank.any():
        return values[name]
    return np.where(blank, median(problem.cells.numbers[:, number_place(problem, name)]), values[name])


def revenue_of_one(problem: Problem, values: Mapping[str, np.ndarray], price: str) -> np.ndarray:
    """What a unit sells for in each row. Where that is blank or not positive, it counts as the median."""
    formula = unit_revenue(problem, price)
    found = formula(values)
    if (found > 0).all():
        return found
    seen = formula({name: read_column(problem, name)[1] for name in formula.inputs})
    if not (seen > 0).any():
        raise InputError("what_if.zero_scaled", column=price)
    return np.where(found > 0, found, np.median(seen[seen > 0]))


def number_place(problem: Problem, name: str) -> int:
    kind, place = locate(problem, name)
    if kind != "number":
        raise InputError("what_if.needs_numbers", column=name)
    return place


def repeated(cells: Cells, times: int) -> Cells:
    """`times` copies of the rows, one after another, so that many variants take one call of the model."""
    return Cells(np.tile(cells.numbers, (times, 1)), np.tile(cells.codes, (times, 1)))
