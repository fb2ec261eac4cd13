"""A problem's columns as the arrays that the estimator reads."""

import numpy as np
import pandas as pd

from mlcore.dates import as_days
from mlcore.memo import once
from mlcore.problem import Problem
from mlcore.schema import Kind, as_numbers, kind_of
from mlcore.splits import moments

MOMENT = "\0moment"  # stands for each row's rank in time, where time is not a date


def read_column(problem: Problem, name: str) -> tuple[Kind, np.ndarray]:
    """The column's kind, and its numbers, its days since 1970, or its levels' codes with -1 for a blank."""
    if name == MOMENT:
        return "number", once(moments, problem).astype(float)
    if name in problem.predictors:
        kind, place = problem.schema.locate(name)
        return kind, (problem.cells.codes if kind == "text" else problem.cells.numbers)[:, place]
    column = problem.frame[name]
    kind = kind_of(column)
    if kind == "text":
        return kind, pd.factorize(column, sort=True)[0]
    return kind, as_days(column) if kind == "date" else as_numbers(column)


def codes_of(values: np.ndarray) -> np.ndarray:
    """Each row's group, numbered from 0 in the order of the values. Blanks make a group."""
    return pd.factorize(values, sort=True, use_na_sentinel=False)[0]


def within(x: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """`x` less the mean of its group."""
    return x - (np.bincount(groups, x) / np.maximum(np.bincount(groups), 1))[groups]
