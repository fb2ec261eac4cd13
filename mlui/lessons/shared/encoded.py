"""A problem as a table of numbers, for a script that is written by hand."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from mlcore.problem import Problem
from mlcore.splits import Split


def encoded_table(problem: Problem, splits: Mapping[str, Split]) -> pd.DataFrame:
    """The target `y`, the terms `x_1`, `x_2`, ... and, under each split's name, each row's role in it."""
    encoder, _ = problem.encode(scaling="standardize")
    terms = encoder.fill(problem.cells, np.float64).T
    table = {"y": problem.y} | {f"x_{number}": term for number, term in enumerate(terms, 1)}
    for name, split in splits.items():
        role = np.full(len(problem), "unused", dtype=object)
        role[split.train] = "train"
        role[split.test] = "validation"
        table[name] = role
    return pd.DataFrame(table)
