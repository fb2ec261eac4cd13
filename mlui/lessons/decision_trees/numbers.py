"""A tree's scores as it grows and is pruned, and every cut of one predictor."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mlcore.fitting import fit, sweep
from mlcore.parameters import Settings
from mlcore.problem import Problem
from mlcore.splits import Split
from mlcore.sweeps import Sweep
from mlcore.teaching.split_gain import try_every_cut
from mlui.lessons.decision_trees.nodes import Node, nodes_of
from mlui.lessons.shared.scores import score


@dataclass(frozen=True, eq=False)
class Cuts:
    table: pd.DataFrame  # `try_every_cut`, with `low` and `high` around each cut and, for a number, each side's mean
    best: pd.Series  # its row of greatest gain


def cuts_of(problem: Problem, kind: str) -> Cuts:
    """Every cut of a problem's one predictor, which has no gaps."""
    x, y = problem.cells.numbers[:, 0], problem.y
    values = np.unique(x)
    table = try_every_cut(x, y, kind).assign(low=values[:-1], high=values[1:])
    if not problem.classes:
        sums = y[np.argsort(x)].cumsum()[table["left_rows"] - 1]
        table = table.assign(left_mean=sums / table["left_rows"], right_mean=(y.sum() - sums) / table["right_rows"])
    return Cuts(table, table.loc[table["gain"].idxmax()])


def baseline_score(problem: Problem, split: Split) -> float:
    """The held-out score of always answering with the mean, or the commonest class."""
    baseline = fit(problem, "baseline", rows=split.train).sweep
    return float(score(problem, split.test, baseline.predict_rows(split.test))[0])


@dataclass(frozen=True, eq=False)
class Grown:
    fitted: Sweep
    root: Node
    train: float
    validation: float


def grow(problem: Problem, settings: Settings, split: Split, seed: int = 0) -> Grown:
    """One tree on a split's training rows, scored on both sides."""
    fitted = fit(problem, "tree", rows=split.train, seed=seed, **settings).sweep
    train, validation = (
        float(score(problem, rows, fitted.predict_rows(rows)[0])) for rows in (split.train, split.test)
    )
    return Grown(fitted, nodes_of(fitted), train, validation)


def prunings(problem: Problem, complexities: Sequence[float], settings: Settings, seed: int = 0) -> tuple[Sweep, Any]:
    """One tree on all rows at every cost complexity, and its score on those same rows at each."""
    fitted = sweep(problem, "tree", complexities, seed=seed, **settings)
    rows = np.arange(len(problem))
    return fitted, score(problem, rows, fitted.predict_rows(rows))
