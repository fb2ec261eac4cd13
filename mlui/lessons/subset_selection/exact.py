"""The script behind each view."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from mlcore.problem import Problem
from mlcore.setup import Setup
from mlcore.splits import Split
from mlui.frame.scripts import Script
from mlui.lessons.subset_selection.numbers import Selection, on_terms


def least_squares(problem: Problem, found: Selection, size: int) -> Setup:
    return Setup(on_terms(problem, found, size), "linear", {}, metrics=["rmse"])


def search_script(
    parts: Sequence[str], problem: Problem, found: Selection, splits: Sequence[Split], size: int, **words: str
) -> Script:
    """The searches written out, and then the `parts` that use them. `words` are the settings that are text."""
    settings = {"size": size} | {name: f'"{word}"' for name, word in words.items()}
    return Script("search", partial(encoded_table, problem, found, splits), settings, parts)


def encoded_table(problem: Problem, found: Selection, splits: Sequence[Split]) -> pd.DataFrame:
    """The target, a column for each term, and each row's role in each split."""
    terms = found.encoder.fill(problem.cells, np.float64).T
    table = {"y": problem.y} | {f"x_{number}": term for number, term in enumerate(terms, 1)}
    for number, split in enumerate(splits, 1):
        role = np.full(len(problem), "unused", dtype=object)
        role[split.train] = "train"
        role[split.test] = "validation"
        table[f"split_{number}"] = role
    return pd.DataFrame(table)
