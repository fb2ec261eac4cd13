"""The script that compares the penalties, for a numeric target."""

from functools import partial

import pandas as pd

from mlcore.problem import Problem
from mlcore.splits import Split, make_folds
from mlui.frame.scripts import Script
from mlui.lessons.regularization.numbers import INNER_FOLDS, contest_penalties
from mlui.lessons.shared.encoded import encoded_table


def contest_script(problem: Problem, folds: int, seed: int) -> Script:
    grids = {f"{name}_penalties": f'"{" ".join(map(str, grid))}"' for name, grid in contest_penalties(problem).items()}
    return Script("contest", partial(nested_table, problem, folds, seed), {"folds": folds} | grids)


def nested_table(problem: Problem, folds: int, seed: int) -> pd.DataFrame:
    """The encoded table, with each row's role in each outer fold and in the folds inside its training set."""
    splits = {}
    for number, outer in enumerate(make_folds(problem, folds, seed=seed), 1):
        splits[f"outer_{number}"] = outer
        for part, inner in enumerate(make_folds(problem.take(outer.train), INNER_FOLDS, seed=seed), 1):
            splits[f"inner_{number}_{part}"] = Split(outer.train[inner.train], outer.train[inner.test])
    return encoded_table(problem, splits)
