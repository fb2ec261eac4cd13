"""A search against LASSO, against the other searches, and against itself on other rows."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlcore.fitting import sweep
from mlcore.metrics import mean_and_error, rmse
from mlcore.notes import InputError
from mlcore.problem import Problem
from mlcore.progress import each
from mlcore.splits import Split, units
from mlcore.sweeps import Sweep
from mlcore.teaching.subsets import METHODS, NOTHING
from mlui.lessons.subset_selection.numbers import Selection, select, select_all_rows

RESAMPLES = 15

LASSO_STEPS = np.geomspace(1.001, 0.0005, 120)  # shares of the penalty at which the first column enters


def lasso_by_size(problem: Problem, rows: np.ndarray, largest: int) -> tuple[Sweep, np.ndarray]:
    """LASSO's path, and for each size its last step before it first uses more columns than that."""
    _, x = problem.encode(rows, "standardize")
    y = problem.y[rows]
    first = np.abs((y - y.mean()) @ x).max(initial=0) / len(y) or 1  # the penalty at which a column enters
    path = sweep(problem, "linear", (first * LASSO_STEPS).tolist(), rows=rows, mixture=1)
    in_use = np.count_nonzero(path.slopes()[:, :, 0], axis=1)
    most_so_far = np.maximum.accumulate(in_use)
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
    gap, gap_error = mean_and_error(scores - subset_scores)
    return LassoComparison(subset_scores.mean(axis=1), scores.mean(axis=1), gap, gap_error, path.slopes()[steps, :, 0])


def compare_methods(problem: Problem) -> tuple[dict[str, int], pd.DataFrame]:
    """For each method that can run: the models that it tries, and by size, its RSS above the least, in percent."""
    found = {}
    for method in METHODS:
        with suppress(InputError):
            found[method] = select_all_rows(problem, method)
    rss = pd.DataFrame({method: one.criteria["rss"].clip(NOTHING * one.rss[0]) for method, one in found.items()})
    excess = 100 * (rss.div(rss.min(axis=1), axis=0) - 1)
    return {method: one.tried for method, one in found.items()}, excess.round(4)


def random_halves(problem: Problem, seed: int) -> list[Split]:
    """Splits that each train on half of the rows. Repeats of a row go together."""
    random = np.random.default_rng(seed)
    unit_of = units(problem)
    count = unit_of.max() + 1
    drawn = [(random.permutation(count) < count / 2)[unit_of] for _ in range(RESAMPLES)]
    return [Split(np.flatnonzero(is_drawn), np.flatnonzero(~is_drawn)) for is_drawn in drawn]


def resampled_choices(problem: Problem, method: str, seed: int) -> np.ndarray:
    """What the search chooses (samples x sizes x terms) in random halves of the rows."""
    whole = select(problem, method)

    def choices(half: Split) -> np.ndarray:
        found = select(problem, method, half.train)
        same_term = found.names[:, None] == whole.names  # a sample may lack a level of a category
        return (found.chosen @ same_term).take(whole.sizes, axis=0, mode="clip")

    return np.array(each(choices, random_halves(problem, seed)))


def agreement(choices: np.ndarray, whole: Selection, size: int) -> tuple[int, int]:
    """How many different sets the samples chose at this size, and how many chose the whole table's."""
    chosen = choices[:, size]
    distinct = np.unique(chosen, axis=0)
    agrees = (chosen == whole.chosen[size]).all(axis=1)
    return len(distinct), int(agrees.sum())
