"""A table's predictors as two plain arrays: numbers, and codes for categories. Nothing here is learnt from rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import pandas as pd

from mlcore.notes import InputError

Kind = Literal["number", "text", "date"]
DATE_PARTS = ("days", "month", "weekday")
MISSING = -1
MOST_LEVELS = 30
MOST_DUMMY_CELLS = 30_000_000


def kind_of(column: pd.Series) -> Kind:
    if pd.api.types.is_datetime64_any_dtype(column):
        return "date"
    return "number" if pd.api.types.is_any_real_numeric_dtype(column) else "text"


def as_text(column: pd.Series) -> pd.Series:
    """Labels as text, so that a category read as 1, 1.0 or "1" is one level."""
    text = column.astype("str")
    return text.str.removesuffix(".0") if pd.api.types.is_float_dtype(column) else text


def as_numbers(column: pd.Series) -> np.ndarray:
    """Floats, with NaN for what is missing or infinite."""
    if kind_of(column) != "number":
        parsed = pd.to_numeric(column.astype(object), errors="coerce")
        if len(words := column[parsed.isna() & column.notna()]):
            raise InputError("not_a_number", column=column.name, value=str(words.iloc[0]))
        column = parsed
    values = column.to_numpy(dtype=float, na_value=np.nan)
    return np.where(np.isinf(values), np.nan, values)


def date_parts(column: pd.Series) -> list[np.ndarray]:
    """A date as days since 1970 (the trend), its month (the season) and its weekday (Monday is 0)."""
    dates = pd.to_datetime(column, errors="coerce", format="ISO8601").dt.tz_localize(None)
    if len(others := column[dates.isna() & column.notna()]):
        raise InputError("not_a_date", column=column.name, value=str(others.iloc[0]))
    days = (dates - pd.Timestamp(0).as_unit("s")) / pd.Timedelta(days=1)
    return [as_numbers(part) for part in (days, dates.dt.month, dates.dt.weekday)]


@dataclass(frozen=True)
class Cells:
    numbers: np.ndarray  # rows x number columns, then three columns for each date
    codes: np.ndarray  # rows x text columns: a level's position, MISSING, or one past the last level if unseen

    def __getitem__(self, rows: np.ndarray | slice) -> "Cells":
        return Cells(self.numbers[rows], self.codes[rows])


@dataclass(frozen=True)
class Schema:
    numbers: tuple[str, ...]
    dates: tuple[str, ...]
    levels: dict[str, pd.Index]  # each text column's levels, sorted
    most_levels: int  # a column with this many levels or more has its rarest pooled into one

    @classmethod
    def of(cls, frame: pd.DataFrame, predictors: Sequence[str]) -> Self:
        kinds = {name: kind_of(frame[name]) for name in predictors}
        numbers, dates, texts = ([name for name in kinds if kinds[name] == kind] for kind in ("number", "date", "text"))
        levels = {name: pd.Index(as_text(frame[name]).dropna().unique()).sort_values() for name in texts}
        # On a large table, pool harder until the 0/1 columns fit in memory.
        counts = np.array([len(index) for index in levels.values()])
        fitting = (
            m for m in range(MOST_LEVELS, 3, -1) if len(frame) * (counts.clip(max=m) - 1).sum() <= MOST_DUMMY_CELLS
        )
        return cls(tuple(numbers), tuple(dates), levels, next(fitting, 3))

    def read(self, frame: pd.DataFrame) -> Cells:
        """Take the predictors from any frame that has them, by name."""
        if not isinstance(frame, pd.DataFrame):
            raise InputError("not_a_frame", kind=type(frame).__name__)
        frame = frame.rename(columns=str)
        if absent := [name for name in (*self.numbers, *self.dates, *self.levels) if name not in frame.columns]:
            raise InputError("missing_columns", columns=absent)
        numbers = np.empty((len(frame), len(self.numbers) + len(DATE_PARTS) * len(self.dates)))
        for position, name in enumerate(self.numbers):
            numbers[:, position] = as_numbers(frame[name])
        parts = (part for name in self.dates for part in date_parts(frame[name]))
        for position, part in enumerate(parts, len(self.numbers)):
            numbers[:, position] = part
        codes = np.empty((len(frame), len(self.levels)), dtype=np.int32)
        for position, (name, levels) in enumerate(self.levels.items()):
            found, labels = as_text(frame[name]).factorize()
            known = levels.get_indexer(labels)
            codes[:, position] = np.append(np.where(known < 0, len(levels), known), MISSING)[found]
        return Cells(numbers, codes)
