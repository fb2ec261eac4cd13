"""How the model did, where a scored file also says what happened."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlcore.labels import as_text, match_labels
from mlcore.metrics import rmse, two_class_auc
from mlcore.notes import InputError, Note
from mlcore.problem import Problem
from mlcore.scenarios.scoring import Scored
from mlcore.scenarios.second_file import match_names
from mlcore.schema import as_numbers


@dataclass(frozen=True)
class Performance:
    """On the rows whose outcome is known. What does not apply, or is undefined, is NaN."""

    rows: int
    predicted: float  # their total, or their expected count of the class
    observed: float
    rmse: float = np.nan
    baseline_rmse: float = np.nan  # of the mean of the model's own table
    coverage: float = np.nan  # the share inside their 90% intervals
    accuracy: float = np.nan
    auc: float = np.nan
    flagged: int = 0
    hits: int = 0  # the flagged rows that were of the class


def own_name(name: str | None, frame: pd.DataFrame) -> str | None:
    """A column of the model's table as the file spells it, if the file has it."""
    try:
        return None if name is None else match_names([name], frame.columns)[name]
    except InputError:
        return None


def read_outcomes(problem: Problem, frame: pd.DataFrame) -> tuple[np.ndarray, list[Note]]:
    """Each row's target, as `Problem.y` has it, or NaN where it is not known. A note counts what was unreadable."""
    name = own_name(problem.target, frame)
    if name is None:
        return np.full(len(frame), np.nan), []
    column = frame[name]
    if problem.classes:
        codes, labels = as_text(column).factorize()
        found = match_labels(labels, pd.Index(as_text(pd.Series(problem.classes))))
        y = np.append(np.where(found < 0, np.nan, found), np.nan)[codes]
    else:
        y = as_numbers(pd.to_numeric(column.astype(object), errors="coerce").astype(float))
    unread = int(np.count_nonzero(np.isnan(y) & column.notna().to_numpy()))
    return y, [Note("calls.unread_outcomes", column=name, count=unread)] if unread else []


def performance(scored: Scored, outcomes: np.ndarray, position: int) -> Performance | None:
    """Of a number, or of the class at `position`. None where no outcome is known."""
    is_known = ~np.isnan(outcomes)
    if not is_known.any():
        return None
    y, outputs = outcomes[is_known], scored.outputs[is_known]
    if not scored.problem.classes:
        assert scored.bounds is not None
        low, high = scored.bounds[:, is_known]
        return Performance(
            len(y),
            float(outputs.sum()),
            float(y.sum()),
            rmse=float(rmse(y, outputs)),
            baseline_rmse=float(rmse(y, scored.problem.y.mean())),
            coverage=float(np.mean((low <= y) & (y <= high))),
        )
    called, is_event = scored.called[is_known], y == position
    return Performance(
        len(y),
        float(outputs[:, position].sum()),
        int(is_event.sum()),
        accuracy=float(np.mean(called == y)),
        auc=float(two_class_auc(is_event, outputs[:, position])),
        flagged=int(np.sum(called == position)),
        hits=int(np.sum(is_event & (called == position))),
    )


def gains(ranked: np.ndarray) -> np.ndarray:
    """The share of the total in the first 0, 1, 2... rows. Rows that are NaN add nothing."""
    running = np.r_[0, np.nancumsum(ranked)]
    return running / running[-1] if running[-1] > 0 else np.full(len(running), np.nan)


def lift(ranked: np.ndarray, rows: int) -> float:
    """The mean of the first rows over the mean of all, without those that are NaN."""
    if np.isnan(ranked[:rows]).all() or not np.nanmean(ranked) > 0:
        return np.nan
    return float(np.nanmean(ranked[:rows]) / np.nanmean(ranked))
