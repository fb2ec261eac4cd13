"""A forest's two measures of importance, and what copies of a column do to them."""

from dataclasses import dataclass

import pandas as pd

from mlcore.comparison.importance import permutation_importance
from mlcore.metrics import METRICS
from mlcore.parameters import Settings
from mlcore.problem import Problem
from mlcore.splits import Split
from mlui.frame import columns
from mlui.lessons.random_forest.numbers import fit_forest

# By measure: how far a bar may reach once there are copies, as a share of the longest bar without them.
ROOM = {"impurity": (0, 1.2), "permutation": (-0.2, 1.2)}


@dataclass(frozen=True, eq=False)
class Importance:
    problem: Problem
    table: pd.DataFrame  # by predictor: its percent of the `impurity` removed, and its held-out `permutation` loss
    metric: str
    validation: float

    def above(self, column: str) -> pd.Series:
        """By each measure, how many predictors score strictly more than `column`."""
        return (self.table > self.table.loc[column]).sum()

    def room(self, measure: str) -> list[float]:
        """What an axis must hold if it is to stay still while copies are added to this forest's columns."""
        bars = self.table[measure]
        return [bars.min(), *(share * bars.abs().max() for share in ROOM[measure])]


def importance(problem: Problem, settings: Settings, split: Split, seed: int = 0) -> Importance:
    forest = fit_forest(problem, settings, split, seed)
    owners = [term.predictor for term in forest.sweep.encoder.terms]
    shares = pd.Series(forest.sweep.path.importances(), owners).groupby(level=0).sum()
    metric = "auc" if problem.classes else "rmse"  # accuracy moves by whole rows, too coarsely to rank columns
    shuffled = permutation_importance(forest, split.test, metric, seed=seed).set_index("predictor")
    table = pd.DataFrame({"impurity": 100 * shares, "permutation": shuffled["mean"]}).fillna(0)
    held_out = METRICS[metric](problem.y[split.test], forest.sweep.predict_rows(split.test)[0])
    return Importance(problem, table.sort_values("impurity", ascending=False, kind="stable"), metric, float(held_out))


def with_copies(problem: Problem, column: str, count: int) -> Problem:
    """The problem with so many copies of `column` among its predictors."""
    copies = {f"{column} #{number + 2}": problem.frame[column].array for number in range(count)}
    return columns.with_columns(problem, copies)
