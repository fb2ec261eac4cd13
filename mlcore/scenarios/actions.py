"""How a change is carried out: who takes it up, what it costs, and whether it stops at the range seen."""

from dataclasses import dataclass, replace

import numpy as np

from mlcore.effects.values import codes_of, read_column, within
from mlcore.notes import InputError
from mlcore.problem import Problem
from mlcore.scenarios.changes import checked_number

OWN_LEVEL = 0.5  # of a column's variance: a category that explains more gives each of its levels a range of its own


@dataclass(frozen=True)
class Action:
    """How the changes of `what_if` are carried out. A row that they leave as it was costs nothing.

    Args:
        take_up: The share of the rows that accept the change, taken to be like those that do not.
        cost: What is paid for each row that takes it up, in the measure's money.
        offer_cost: What is paid for each row that is offered it.
        in_range: Stop each changed number at the lowest or highest value seen. Where stores or products have
            levels of their own, that is the range of the row's own store or product.

    >>> import mlcore, pandas as pd
    >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
    >>> problem = mlcore.define(frame, "sales", ["price"])
    >>> offer = Action(take_up=0.5, cost=4, offer_cost=1)
    >>> effect = mlcore.what_if(problem, {"price": mlcore.Shift(-1)}, measure=mlcore.Measure(amount=10), action=offer)
    >>> round(effect.difference, 3)
    7.0
    """

    take_up: float = 1.0
    cost: float = 0.0
    offer_cost: float = 0.0
    in_range: bool = False

    @property
    def cost_per_offer(self) -> float:
        return self.offer_cost + self.take_up * self.cost

    def without_costs(self) -> "Action":
        """For an answer that is not in money."""
        return replace(self, cost=0.0, offer_cost=0.0)

    def check(self) -> None:
        checked_number("cost", self.cost)
        checked_number("offer_cost", self.offer_cost)
        if not 0 <= checked_number("take_up", self.take_up) <= 1:
            raise InputError("what_if.take_up", value=self.take_up)


PLAIN = Action()


@dataclass(frozen=True, eq=False)
class RangeSeen:
    owner: str | None  # the category whose levels have ranges of their own
    low: np.ndarray  # for each of the problem's rows
    high: np.ndarray


def range_seen(problem: Problem, name: str) -> RangeSeen:
    """A number's lowest and highest value: in the table, or in the row's own store or product."""
    values = read_column(problem, name)[1]
    is_known = ~np.isnan(values)
    known = values[is_known]
    if not len(known):
        raise InputError("what_if.all_blank", column=name)

    def explained(category: str) -> float:
        """The adjusted R², so that many small levels explain nothing by chance."""
        levels = codes_of(read_column(problem, category)[1][is_known])
        free = len(known) - levels.max() - 1
        return 1 - (within(known, levels) ** 2).sum() / free / known.var() if free and known.var() else 0

    shares = {category: explained(category) for category in problem.schema.levels if category != problem.time}
    owner = max((category for category in shares if shares[category] > OWN_LEVEL), key=shares.__getitem__, default=None)
    level = codes_of(read_column(problem, owner)[1]) if owner else np.zeros(len(values), dtype=int)
    low, high = np.full((2, level.max() + 1), np.nan)
    np.fmin.at(low, level, values)
    np.fmax.at(high, level, values)
    return RangeSeen(owner, np.nan_to_num(low, nan=known.min())[level], np.nan_to_num(high, nan=known.max())[level])
