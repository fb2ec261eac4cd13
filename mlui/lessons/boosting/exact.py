"""The scripts behind the views whose boosting is written by hand."""

from functools import partial

import pandas as pd

from mlcore.problem import Problem
from mlui.frame.scripts import Script


def stages_script(problem: Problem, rounds: int, rate: float, depth: int) -> Script:
    table = {"x": problem.cells.numbers[:, 0], "y": problem.y}
    return Script("stages", partial(pd.DataFrame, table), {"rounds": rounds, "rate": rate, "depth": depth})


def adaboost_script(problem: Problem, rounds: int) -> Script:
    table = {f"x{number}": column for number, column in enumerate(problem.cells.numbers.T, 1)} | {"y": problem.y}
    return Script("adaboost", partial(pd.DataFrame, table), {"rounds": rounds})
