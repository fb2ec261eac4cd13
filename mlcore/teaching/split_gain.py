"""How a tree chooses a question: try every cut, and keep the one that lowers the impurity most."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from mlcore.labels import as_text
from mlcore.models.tree import impurity as class_impurity
from mlcore.notes import InputError
from mlcore.problem import Problem

MOST_LEVELS = 20


def impurity(y: np.ndarray, kind: str) -> float:
    """How mixed the target is in one group of rows. Classes are numbered from 0.

    >>> impurity(np.array([0, 0, 1, 1]), "gini")
    0.5
    """
    if kind == "squared_error":
        return float(np.mean((y - y.mean()) ** 2))  # Σ (y - ȳ)² / n
    shares = np.bincount(y) / len(y)  # p, for each class
    return float(class_impurity(shares, kind)) + 0.0  # Gini 1 - Σ p², or entropy -Σ p log₂ p


def split_gain(y: np.ndarray, goes_left: np.ndarray, kind: str) -> dict[str, float]:
    """gain = I(all rows) - (n_left I(left) + n_right I(right)) / n"""
    left, right = y[goes_left], y[~goes_left]
    before = impurity(y, kind)
    on_left = impurity(left, kind)
    on_right = impurity(right, kind)
    after = (len(left) * on_left + len(right) * on_right) / len(y)  # each side weighs as much as it has rows
    return {
        "left_rows": len(left),
        "right_rows": len(right),
        "left": on_left,
        "right": on_right,
        "before": before,
        "after": after,
        "gain": max(before - after, 0.0),  # rounding alone can take it below zero
    }


def try_every_cut(x: np.ndarray, y: np.ndarray, kind: str) -> pd.DataFrame:
    """A row for each question "x ≤ cut?". Only cuts between two neighbouring values differ, so we try those."""
    values = np.unique(x)
    rows = []
    for below, above in pairwise(values):
        cut = (below + above) / 2
        rows.append({"cut": cut} | split_gain(y, x <= below, kind))
    return pd.DataFrame(rows)


@dataclass(frozen=True, eq=False)
class LevelSplits:
    means: pd.Series  # each level's mean target, or share of the positive class, from least to greatest
    in_order: np.ndarray  # the gain of sending the first 1, 2, ... levels left, in percent of the impurity
    alone: pd.Series  # the gain of setting each level against all the others
    levels: int  # how many the column has, of which only the commonest are used
    rows: pd.DataFrame  # those used: each one's `level`, as a number, and its target `y`


def split_levels(problem: Problem, column: str) -> LevelSplits:
    """For a number or two classes, the best of all groupings of the levels is a cut in the order of their means."""
    labels = as_text(problem.frame[column]).reset_index(drop=True)
    commonest = labels.value_counts().index[:MOST_LEVELS]
    kept = labels.isin(commonest).to_numpy()
    level = labels[kept].reset_index(drop=True)
    if level.nunique() < 2:
        raise InputError("one_level", column=column)
    y = problem.y[kept]
    kind = "squared_error"
    if problem.classes:
        y = (y == problem.positive_index).astype(int)
        kind = "gini"
    means = pd.Series(y).groupby(level).mean().sort_values(kind="stable")

    def gain(left: pd.Index | list[str]) -> float:
        found = split_gain(y, level.isin(left).to_numpy(), kind)
        return 100 * found["gain"] / (found["before"] or 1)

    in_order = np.array([gain(means.index[:count]) for count in range(1, len(means))])
    alone = pd.Series({name: gain([name]) for name in means.index})
    rows = pd.DataFrame({"level": pd.factorize(level, sort=True)[0], "y": y})
    return LevelSplits(means, in_order, alone, labels.nunique(), rows)
