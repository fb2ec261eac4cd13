"""Answers computed in R. Each file's `how` gives the call, the encoding and the tolerance."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

import mlcore

HERE = Path(__file__).parent
SAMPLES = HERE.parents[1] / "sample_data"


def read(name):
    return json.loads((HERE / f"{name}.json").read_text(encoding="utf-8"))


def cases(name, **wanted):
    """The cases of a file, or those with the wanted values: `cases("glmnet", kind="cv")`."""
    return [case for case in read(name)["cases"] if wanted.items() <= case.items()]


def course():
    """The textbook examples: `results` by name, and the `hitters_setup` that three of them share."""
    return read("course")


def problem_of(case):
    """The rows, target and predictors that R was given."""
    target, predictors = case["target"], case["predictors"]
    frame = pd.read_csv(SAMPLES / case["dataset"])[[*predictors, target]]
    if case["row_filter"] != "all rows":
        frame = frame.dropna().reset_index(drop=True)
    if case["target_transform"] == "natural log":
        frame[target] = np.log(frame[target])
    task = "regression" if pd.api.types.is_numeric_dtype(frame[target]) else "classification"
    problem = mlcore.define(frame, target, predictors=predictors, task=task, positive=case.get("positive_class"))
    assert len(problem) == case["n"]
    return problem
