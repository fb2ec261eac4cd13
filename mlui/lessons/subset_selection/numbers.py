"""A subset search on a table: what it chooses, how many columns to keep, and how far to trust the choice."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from mlcore.encoding import Encoder
from mlcore.fitting import Sweep, sweep
from mlcore.metrics import mean_and_error, rmse
from mlcore.notes import InputError, Note
from mlcore.problem import Problem
from mlcore.progress import each
from mlcore.splits import Split, units
from mlcore.teaching.subsets import METHODS, NOTHING, gram_matrix, independent
from mlcore.threads import one_blas_thread
from mlui.frame.columns import with_columns

RESAMPLES = 15
LASSO_STEPS = np.geomspace(1.001, 0.0005, 120)  # shares of the penalty at which the first column enters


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
        n, size, tss = self.rows, np.array(self.sizes), self.rss[0]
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
        return int(np.argmin(self.criteria[criterion] * (-1 if criterion == "adj_r2" else 1)))


def by_entry(chosen: np.ndarray) -> np.ndarray:
    """The terms of a table of sizes x terms, in the order in which they are first chosen."""
    return np.argsort(-np.logical_or.accumulate(chosen).sum(axis=0), kind="stable")


def select(problem: Problem, method: str, rows: np.ndarray | slice = slice(None)) -> Selection:
    """Encode these rows, search them, and fit least squares to the columns chosen at each size."""
    (encoder, x), y = Encoder.learn(problem.schema, problem.cells[rows], "standardize"), problem.y[rows]
    with one_blas_thread:
        gram = gram_matrix(x, y)
        usable = independent(gram)
        is_wide = len(usable) >= len(y) - 1 or x.shape[1] >= len(y)
        if is_wide and method == "backward":
            raise InputError("too_wide_for_backward", columns=x.shape[1], rows=len(y))
        search = METHODS[method](gram, max(0, min(len(usable), len(y) - 2)))
        slopes, chosen = np.zeros((len(search.sets), x.shape[1])), np.zeros((len(search.sets), x.shape[1]), bool)
        for size, columns in enumerate(search.sets):
            slopes[size, columns] = np.linalg.solve(gram[np.ix_(columns, columns)], gram[columns, -1])
            chosen[size, columns] = True
    rss = (1 - slopes @ gram[:-1, -1]).clip(0) * len(y) * y.var()
    redundant = [term.name for column, term in enumerate(encoder.terms) if column not in usable]
    return Selection(encoder, y.mean(), slopes * y.std(), chosen, rss, len(y), search.tried, redundant, is_wide)


def select_all_rows(problem: Problem, method: str) -> Selection:
    selection = select(problem, method)
    if len(selection.sizes) < 2 or not selection.rss[0]:
        raise InputError("nothing_to_select")
    return selection


def on_terms(problem: Problem, found: Selection, size: int) -> Problem:
    """The problem with the terms chosen at `size` as its predictors. A level may be in without its category."""
    chosen, values = found.chosen[size], found.encoder.fill(problem.cells, np.float64)
    bare = replace(problem, frame=problem.frame[[problem.target]], predictors=[], group=None, time=None, left_out={})
    return with_columns(bare, dict(zip(found.names[chosen].tolist(), values.T[chosen], strict=True)))


def cross_validate(problem: Problem, method: str, splits: Sequence[Split], largest: int) -> np.ndarray:
    """RMSE (sizes x folds). Each fold searches afresh, so its held-out rows have no say in the choice of columns."""

    def score(split: Split) -> np.ndarray:
        found = select(problem, method, split.train)
        predicted = found.intercept + found.slopes @ found.encoder.transform(problem.cells[split.test]).T
        # A fold that has too few rows or levels to reach a size stays with its largest model.
        return rmse(problem.y[split.test], predicted).take(range(largest + 1), mode="clip")

    return np.column_stack(each(score, splits))


def lasso_by_size(problem: Problem, rows: np.ndarray, largest: int) -> tuple[Sweep, np.ndarray]:
    """LASSO's path, and for each size its last step before it first uses more columns than that."""
    x, y = Encoder.learn(problem.schema, problem.cells[rows], "standardize")[1], problem.y[rows]
    first = np.abs((y - y.mean()) @ x).max(initial=0) / len(y) or 1
    path = sweep(problem, "linear", (first * LASSO_STEPS).tolist(), rows=rows, mixture=1)
    most_so_far = np.maximum.accumulate(np.count_nonzero(path.slopes()[:, :, 0], axis=1))
    return path, np.searchsorted(most_so_far, range(largest + 1), side="right") - 1


@dataclass(frozen=True)
class LassoComparison:
    """A search against LASSO: the cross-validated RMSE of each, size by size."""

    subset: np.ndarray
    lasso: np.ndarray
    gap: np.ndarray  # LASSO's minus the search's
    gap_error: np.ndarray  # its standard error, from the differences fold by fold
    lasso_slopes: np.ndarray  # sizes x terms, on all rows


def against_lasso(problem: Problem, splits: Sequence[Split], subset_scores: np.ndarray) -> LassoComparison:
    largest = len(subset_scores) - 1

    def score(split: Split) -> np.ndarray:
        path, steps = lasso_by_size(problem, split.train, largest)
        return rmse(problem.y[split.test], path.predict_rows(split.test)[steps])

    scores = np.column_stack(each(score, splits))
    path, steps = lasso_by_size(problem, np.arange(len(problem)), largest)
    gap = mean_and_error(scores - subset_scores)
    return LassoComparison(subset_scores.mean(axis=1), scores.mean(axis=1), *gap, path.slopes()[steps, :, 0])


def compare_methods(problem: Problem) -> tuple[dict[str, int], pd.DataFrame]:
    """For each method that can run: the models that it tries, and by size, its RSS above the least, in percent."""
    found = {}
    for method in METHODS:
        with suppress(InputError):
            found[method] = select_all_rows(problem, method)
    rss = pd.DataFrame({method: one.criteria["rss"].clip(NOTHING * one.rss[0]) for method, one in found.items()})
    excess = 100 * (rss.div(rss.min(axis=1), axis=0) - 1)
    return {method: one.tried for method, one in found.items()}, excess.round(4)


def resampled_choices(problem: Problem, method: str, seed: int) -> np.ndarray:
    """What the search chooses (samples x sizes x terms) in random halves of the rows."""
    random, unit_of, whole = np.random.default_rng(seed), units(problem), select(problem, method)
    count = unit_of.max() + 1

    def choices(_: int) -> np.ndarray:
        found = select(problem, method, np.flatnonzero(random.permutation(count)[unit_of] < count / 2))
        same_term = found.names[:, None] == whole.names  # a sample may lack a level of a category
        return (found.chosen @ same_term).take(whole.sizes, axis=0, mode="clip")

    return np.array(each(choices, range(RESAMPLES)))


def agreement(choices: np.ndarray, whole: Selection, size: int) -> tuple[int, int]:
    """How many different sets the samples chose at this size, and how many chose the whole table's."""
    return len(np.unique(choices[:, size], axis=0)), int((choices[:, size] == whole.chosen[size]).all(axis=1).sum())
