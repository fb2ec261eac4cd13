"""The data file that both scripts read: plain numbers, ISO dates and text that no spreadsheet will run."""

import re

import pandas as pd

from mlcore.export.plan import Plan
from mlcore.export.resampling import sides
from mlcore.export.spreadsheet import CELL_START, inert
from mlcore.labels import as_text
from mlcore.schema import as_numbers

DATA_NAME = "data.csv"
GUARD = CELL_START + "'"  # the scripts replace this with its first group, which undoes `guarded`


def guarded(text: str) -> str:
    """Inert text that a script can restore exactly. An empty cell means a missing value, so no text is blank."""
    return inert(re.sub(GUARD, r"\1''", text)) if text.strip() else f"'{text}"


def guarded_columns(plan: Plan) -> list[str]:
    return [name for name, labels in plan.labels.items() if any(guarded(label) != label for label in labels)]


def table(plan: Plan) -> bytes:
    problem = plan.problem

    def written(name: str) -> pd.Series:
        column = problem.frame[name].reset_index(drop=True)
        if name in plan.labels:
            return as_text(column).map({label: guarded(label) for label in plan.labels[name]})
        if name in problem.schema.dates:
            return column.dt.tz_localize(None).astype("str")
        return column if column.dtype.kind in "iu" else pd.Series(as_numbers(column))

    columns = {name: written(name) for name in (problem.target, *problem.predictors)}
    frame = pd.DataFrame(columns).iloc[plan.resampling.rows]
    marks = [*plan.resampling.columns.values(), *(sides(plan.resampling.rows, split) for split in plan.inner)]
    folds = pd.DataFrame(dict(zip([*plan.fold_columns, *plan.inner_columns], marks, strict=True)), frame.index)
    header = [guarded(name) for name in plan.columns]
    return pd.concat([frame, folds], axis=1).to_csv(index=False, header=header, lineterminator="\r\n").encode()
