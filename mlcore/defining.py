"""From a table and a target to a `Problem`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from mlcore.notes import InputError, Note
from mlcore.problem import TASKS, Problem, Task
from mlcore.schema import as_numbers, kind_of


def define(
    data: Any,
    target: str,
    predictors: Sequence[str] | None = None,
    task: Task | None = None,
    positive: Any = None,
    group: str | None = None,
    time: str | None = None,
) -> Problem:
    """Say what to predict from a table or a DataFrame."""
    frame = (data if isinstance(data, pd.DataFrame) else data.frame).rename(columns=str)
    named = [name for name in (target, group, time, *(predictors or ())) if name is not None]
    if absent := [name for name in named if name not in frame.columns]:
        raise InputError("missing_columns", columns=absent)
    if task is None:
        is_quantity = kind_of(frame[target]) == "number" and frame[target].nunique() > 5
        task = "regression" if is_quantity else "classification"
    if task not in TASKS:
        raise InputError("unknown_choice", name="task", value=task, choices=TASKS)
    notes = []
    known = ~np.isnan(as_numbers(frame[target])) if task == "regression" else frame[target].notna().to_numpy()
    if not known.all():
        notes.append(Note("missing_target", rows=int((~known).sum()), target=target))
        frame = frame[known]
    classes = tuple(sorted(frame[target].unique().tolist())) if task == "classification" else ()
    if len(classes) == 2 and positive is None:
        positive = frame[target].value_counts().idxmin()
    if predictors is None:
        predictors = [name for name in frame.columns if name not in (target, group)]
    units = frame.groupby([group] if group else list(frame.columns), dropna=False, sort=False).ngroup().to_numpy()
    return Problem(frame, target, task, list(predictors), classes, positive, group, time, units, known, tuple(notes))
