"""The script behind each view."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from mlcore.problem import Problem
from mlcore.setup import Setup
from mlcore.splits import Split
from mlcore.teaching.polynomial import SLIGHT_RIDGE, polynomial_terms
from mlui.frame.scripts import Script
from mlui.lessons.overfitting.numbers import PARAMETERS, settings
from mlui.server.cache import cached


def script_of(problem: Problem, model: str, level: int, split: Split, notches: Sequence[int] = ()) -> Setup | Script:
    """One fit and its validation score. With `notches`, a tree or k-NN is also scored at each of them."""
    if model != "polynomial":
        metric = "accuracy" if problem.classes else "rmse"
        grid = {PARAMETERS[model]: notches} if notches else {}
        return Setup(problem, model, settings(model, level), [split], [metric], grid)
    if problem.classes:
        ridge = {"penalty": SLIGHT_RIDGE, "mixture": 0, "standardize": False}
        return Setup(cached(on_terms, problem, level, split), "linear", ridge, [split], ["accuracy"])
    distinct = len(np.unique(problem.cells.numbers[split.train]))  # m distinct points fix a degree of m - 1
    return Script("polynomial", partial(split_table, problem, split), {"degree": min(level, distinct - 1)})


def split_table(problem: Problem, split: Split) -> pd.DataFrame:
    rows = np.concatenate([split.train, split.test])
    part = np.repeat(["train", "validation"], [len(split.train), len(split.test)])
    return pd.DataFrame({"x": problem.cells.numbers[rows, 0], "y": problem.y[rows], "part": part})


def on_terms(problem: Problem, degree: int, split: Split) -> Problem:
    """The problem with a polynomial's terms as its predictors."""
    x = problem.cells.numbers
    terms = polynomial_terms(x[split.train], x, degree)[len(split.train) :]
    names = [f"{problem.target}_term_{number}" for number in range(1, terms.shape[1] + 1)]
    frame = pd.DataFrame(terms, problem.frame.index, names).join(problem.frame[problem.target])
    return replace(problem, frame=frame, predictors=names, time=None, group=None)
