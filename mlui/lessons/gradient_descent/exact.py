"""The script that repeats a descent, step for step."""

from functools import partial

import numpy as np
import pandas as pd

from mlcore.teaching.costs import LOGISTIC
from mlui.frame.scripts import Script
from mlui.lessons.gradient_descent.numbers import CostSurface, Run


def script_of(surface: CostSurface, run: Run, batch: int, seed: int) -> Script:
    """A run that diverged stops where the page's did, and prints its cost alone."""
    a, b = run.walk.points[0].tolist()
    steps = len(run.costs) - 1
    settings = {"a": a, "b": b, "rate": run.rate, "steps": steps}
    then = [] if run.ending == "diverged" else ["ending"]
    if 0 < batch < len(surface.y):
        return Script("batches", partial(with_batches, surface, steps, batch, seed), settings, then)
    if surface.cost == LOGISTIC:
        return Script("logistic", partial(all_rows, surface), settings, then)
    return Script("squared", partial(all_rows, surface), settings | {"weight": surface.weight}, then)


def all_rows(surface: CostSurface) -> pd.DataFrame:
    return pd.DataFrame({"x": surface.x[:, 1], "y": surface.y})


def with_batches(surface: CostSurface, steps: int, batch: int, seed: int) -> pd.DataFrame:
    """The whole table as step 0, and then each step's rows as `descend` draws them, which R's seeds could not."""
    random = np.random.default_rng(seed)
    table = all_rows(surface)
    batches = [random.permutation(len(table))[:batch] for _ in range(steps)]
    drawn = table.iloc[np.concatenate(batches)].assign(step=np.arange(1, steps + 1).repeat(batch))
    return pd.concat([table.assign(step=0), drawn])
