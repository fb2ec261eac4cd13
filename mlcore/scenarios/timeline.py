"""A scored file along its dates, after the past that the model learnt from."""

import numpy as np
import pandas as pd

from mlcore.dates import local_times
from mlcore.problem import Problem
from mlcore.scenarios.outcomes import own_name
from mlcore.schema import kind_of

MOST_POINTS = 200
STEPS = ("h", "D", "W", "M", "Q", "Y")


def timeline(
    problem: Problem, frame: pd.DataFrame, past: np.ndarray, predicted: np.ndarray, observed: np.ndarray
) -> tuple[str, pd.DataFrame] | None:
    """The file's date column, and each `date`'s mean of `past`, `predicted` and `observed`. None without dates.

    `past` belongs to the rows of `problem`, and is used only along its time column. A mean, unlike a total,
    can be compared between a table and a file with other numbers of rows.
    """
    dates = [name for name in frame.columns if kind_of(frame[name]) == "date" and frame[name].notna().any()]
    time = own_name(problem.time, frame)
    if not dates:
        return None
    name = time if time and time in dates else dates[0]
    rows = pd.DataFrame({"date": local_times(frame[name]).to_numpy(), "predicted": predicted, "observed": observed})
    if name == time and kind_of(problem.frame[problem.time]) == "date":
        earlier = pd.DataFrame({"date": local_times(problem.frame[problem.time]).to_numpy(), "past": past})
        rows = pd.concat([earlier, rows])
    moments = pd.DatetimeIndex(rows["date"].dropna().unique())
    if len(moments) < 2:
        return None
    if len(moments) > MOST_POINTS:
        step = next((step for step in STEPS if moments.to_period(step).nunique() <= MOST_POINTS), STEPS[-1])
        rows["date"] = rows["date"].dt.to_period(step).dt.start_time
    return name, rows.groupby("date").mean().reindex(columns=["past", "predicted", "observed"]).reset_index()
