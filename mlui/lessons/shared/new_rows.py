"""Many new rows from a simulation, so that a validation score owes little to luck."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mlcore.problem import Problem
from mlcore.splits import Split
from mlcore.teaching.simulate import SIMULATIONS

NEW_ROWS = 5000  # an RMSE on so many varies by about 1%
BEYOND_ALL_SEEDS = 2**32


def with_new_rows(problem: Problem, split: Split, table: str, noise: float, seed: int) -> tuple[Problem, Split]:
    """The problem with new rows at its end, all held out. A `table` that is not simulated gets none."""
    if table not in SIMULATIONS:
        return problem, split
    new = SIMULATIONS[table].draw(NEW_ROWS, noise, seed + BEYOND_ALL_SEEDS)
    frame = pd.concat([problem.frame, new[problem.frame.columns]], ignore_index=True)
    held_out = np.concatenate([split.test, np.arange(len(problem), len(frame))])
    return replace(problem, frame=frame), Split(split.train, held_out)
