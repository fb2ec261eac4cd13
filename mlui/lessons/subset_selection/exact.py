"""The script behind each view."""

from collections.abc import Sequence
from functools import partial

from mlcore.problem import Problem
from mlcore.setup import Setup
from mlcore.splits import Split
from mlui.frame.scripts import Script
from mlui.lessons.shared.encoded import encoded_table
from mlui.lessons.subset_selection.numbers import Selection, on_terms


def least_squares(problem: Problem, found: Selection, size: int) -> Setup:
    return Setup(on_terms(problem, found, size), "linear", {}, metrics=["rmse"])


def search_script(parts: Sequence[str], problem: Problem, splits: Sequence[Split], size: int, **words: str) -> Script:
    """The searches written out, and then the `parts` that use them. `words` are the settings that are text."""
    settings = {"size": size} | {name: f'"{word}"' for name, word in words.items()}
    named = {f"split_{number}": split for number, split in enumerate(splits, 1)}
    return Script("search", partial(encoded_table, problem, named), settings, parts)
