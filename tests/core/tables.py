"""Small made-up problems for the engine's tests."""

import numpy as np
import pandas as pd

from mlcore.problem import Problem

KINDS = {"regression": 0, "binary": 2, "multiclass": 3}


def question(frame, **roles):
    """Predict `y` from every column without a role, with none of the checks of `define`."""
    classes = () if pd.api.types.is_numeric_dtype(frame.y) else tuple(sorted(frame.y.unique()))
    predictors = [name for name in frame if name not in ("y", roles.get("group"), roles.get("time"))]
    return Problem(frame, "y", "classification" if classes else "regression", predictors, classes, **roles)


def mixed(kind="regression", rows=90, seed=0):
    """Numbers on three scales and a category, with gaps in both."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 3))
    frame = pd.DataFrame(x * [1, 50, 0.1] + [0, 100, 5], columns=["a", "b", "c"])
    frame["shade"] = random.choice(["blue", "green", "red"], rows)
    y = x @ [2, -1, 0] + (frame.shade == "red") + random.normal(size=rows)
    frame.loc[::11, "b"] = frame.loc[::13, "shade"] = np.nan
    count = KINDS[kind]
    return question(frame.assign(y=pd.qcut(y, count, list("pqr"[:count])).astype(str) if count else y))
