"""The script that compares the penalties."""

from functools import partial

import pandas as pd

from mlcore.problem import Problem
from mlcore.setup import Setup, separation_notes
from mlcore.splits import folds_inside, make_folds
from mlui.frame.scripts import Script
from mlui.lessons.regularization.numbers import INNER_FOLDS, contest_penalties
from mlui.lessons.shared.encoded import encoded_table


def is_ever_separated(problem: Problem, folds: int, seed: int) -> bool:
    """Some fold has no best fit without a penalty, so each solver would stop at other coefficients."""
    splits = make_folds(problem, folds, seed=seed) if problem.classes else []
    return any(separation_notes(Setup(problem, "linear", {}, [split])) for split in splits)


def contest_script(problem: Problem, metric: str, folds: int, seed: int, is_separated: bool) -> Script:
    grids = {f"{name}_penalties": f'"{" ".join(map(str, grid))}"' for name, grid in contest_penalties(problem).items()}
    methods = "ridge lasso" if is_separated else "no_penalty ridge lasso"
    settings: dict[str, float | str] = {"methods": f'"{methods}"', "metric": f'"{metric}"', "folds": folds, **grids}
    name = "class_contest" if problem.classes else "contest"
    return Script(name, partial(nested_table, problem, folds, seed), settings, then=["nested"])


def nested_table(problem: Problem, folds: int, seed: int) -> pd.DataFrame:
    """The encoded table, with each row's role in each outer fold and in the folds inside its training set."""
    splits = {}
    for number, outer in enumerate(make_folds(problem, folds, seed=seed), 1):
        splits[f"outer_{number}"] = outer
        for part, inner in enumerate(folds_inside(problem, outer, INNER_FOLDS, seed), 1):
            splits[f"inner_{number}_{part}"] = inner
    table = encoded_table(problem, splits)
    sources = [term.predictor for term in problem.terms]
    for number, source in enumerate(sources, 1):
        if sources.count(source) == 1:  # a fold's median fills it as the app does, also for two levels
            table[f"x_{number}"] = table[f"x_{number}"].mask(problem.frame[source].isna().to_numpy())
    return table
