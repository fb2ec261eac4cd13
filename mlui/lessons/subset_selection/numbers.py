"""A subset search on a table: what it chooses, and how many columns to keep."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from mlcore.encoding import Encoder
from mlcore.metrics import rmse
from mlcore.notes import InputError, Note
from mlcore.problem import Problem
from mlcore.progress import each
from mlcore.splits import Split
from mlcore.teaching.subsets import METHODS, NOTHING, gram_matrix, independent
from mlcore.threads import one_blas_thread
from mlui.frame.columns import with_columns


@dataclass(frozen=True, eq=False)
class Selection:
    """One model of each size, from 0 columns up."""

    encoder: Encoder
    intercept: float
    slopes: np.ndarray  # sizes x terms, per standard deviation
    chosen: np.ndarray  # sizes x terms
    rss: np.ndarray
    rows: int
    tried: int
    redundant: list[str]  # terms that are combinations of earlier ones
    is_wide: bool  # the rows are too few for a fit on all the terms

    @property
    def names(self) -> np.ndarray:
        return np.array([term.name for term in self.encoder.terms])

    @property
    def sizes(self) -> range:
        return range(len(self.rss))

    @property
    def notes(self) -> list[Note]:
        if self.is_wide:
            return [Note("too_wide_to_select", columns=len(self.names), rows=self.rows, largest=self.sizes[-1])]
        return [Note("redundant_terms", columns=self.redundant, largest=self.sizes[-1])] if self.redundant else []

    def change(self, size: int) -> tuple[list[str], list[str]]:
        """The terms that enter at this size, and those that leave."""
        before, now = self.chosen[size - 1 : size + 1]
        return self.names[now & ~before].tolist(), self.names[before & ~now].tolist()

    @cached_property
    def criteria(self) -> pd.DataFrame:
        """A row per size, as R's leaps gives them. Cp needs the noise that the full model leaves."""
        n = self.rows
        size = np.array(self.sizes)
        tss = self.rss[0]
        rss = self.rss.clip(NOTHING * tss)  # a perfect fit would divide by zero
        noise = np.nan if self.is_wide else rss[-1] / (n - size[-1] - 1)
        return pd.DataFrame(
            {
                "rss": self.rss,
                "rmse": np.sqrt(self.rss / n),
                "adj_r2": 1 - (rss / (n - size - 1)) / (tss / (n - 1)),
                "cp": rss / noise - n + 2 * (size + 1),
                "bic": n * np.log(rss / tss) + (size + 1) * np.log(n),
            }
        )

    def best_size(self, criterion: str) -> int:
        if criterion == "adj_r2":
            return int(np.argmax(self.criteria[criterion]))
        return int(np.argmin(self.criteria[criterion]))


def by_entry(chosen: np.ndarray) -> np.ndarray:
    """The terms of a table of sizes x terms, in the order in which they are first chosen."""
    return np.argsort(-np.logical_or.accumulate(chosen).sum(axis=0), kind="stable")


def select(problem: Problem, method: str, rows: np.ndarray | slice = slice(None)) -> Selection:
    """Encode these rows, search them, and fit least squares to the columns chosen at each size."""
    encoder, x = problem.encode(rows, "standardize")
    y = problem.y[rows]
    with one_blas_thread:
        gram = gram_matrix(x, y)
        usable = independent(gram)
        is_wide = len(usable) >= len(y) - 1 or x.shape[1] >= len(y)
        if is_wide and method == "backward":
            raise InputError("too_wide_for_backward", columns=x.shape[1], rows=len(y))
        largest = max(0, min(len(usable), len(y) - 2))
        search = METHODS[method](gram, largest)
        slopes = np.zeros((len(search.sets), x.shape[1]))
        chosen = np.zeros((len(search.sets), x.shape[1]), bool)
        for size, columns in enumerate(search.sets):
            slopes[size, columns] = np.linalg.solve(gram[np.ix_(columns, columns)], gram[columns, -1])  # G b = G[:, y]
            chosen[size, columns] = True
    unexplained = (1 - slopes @ gram[:-1, -1]).clip(0)  # RSS / TSS = 1 - b' G[:, y]
    rss = unexplained * len(y) * y.var()
    redundant = [term.name for column, term in enumerate(encoder.terms) if column not in usable]
    return Selection(encoder, y.mean(), slopes * y.std(), chosen, rss, len(y), search.tried, redundant, is_wide)


def select_all_rows(problem: Problem, method: str) -> Selection:
    selection = select(problem, method)
    if len(selection.sizes) < 2 or not selection.rss[0]:
        raise InputError("nothing_to_select")
    return selection


def least_squares_rss(problem: Problem) -> float:
    """The RSS with all of the problem's predictors."""
    _, x = problem.encode(scaling="standardize")
    centred = problem.y - problem.y.mean()
    return float(np.sum((centred - x @ np.linalg.lstsq(x, centred)[0]) ** 2))


def every_model(problem: Problem) -> dict[tuple[str, ...], float]:
    """The RSS of each subset of a few predictors, the smallest subsets first."""
    rss: dict[tuple[str, ...], float] = {(): float(len(problem) * problem.y.var())}
    for size in range(1, len(problem.predictors) + 1):
        for subset in combinations(problem.predictors, size):
            rss[subset] = least_squares_rss(problem.using(subset))
    return rss


def on_terms(problem: Problem, found: Selection, size: int) -> Problem:
    """The problem with the terms chosen at `size` as its predictors. A level may be in without its category."""
    chosen = found.chosen[size]
    values = found.encoder.fill(problem.cells, np.float64)
    bare = replace(problem, frame=problem.frame[[problem.target]], predictors=[], group=None, time=None, left_out={})
    return with_columns(bare, dict(zip(found.names[chosen].tolist(), values.T[chosen], strict=True)))


def cross_validate(problem: Problem, method: str, splits: Sequence[Split], largest: int) -> np.ndarray:
    """RMSE (sizes x folds). Each fold searches afresh, so its held-out rows have no say in the choice of columns."""

    def score(split: Split) -> np.ndarray:
        found = select(problem, method, split.train)
        x = found.encoder.transform(problem.cells[split.test])
        predicted = found.intercept + found.slopes @ x.T  # ŷ = a + b·x, for each size
        errors = rmse(problem.y[split.test], predicted)
        # A fold that has too few rows or levels to reach a size stays with its largest model.
        return errors.take(range(largest + 1), mode="clip")

    return np.column_stack(each(score, splits))
