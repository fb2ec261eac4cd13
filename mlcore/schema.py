"""A table's predictors as two plain arrays: numbers, and codes for categories. Nothing here is learnt from rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from mlcore.notes import InputError

Kind = Literal["number", "text", "date"]
DATE_PARTS = ("days", "month", "weekday")
MISSING = -1
MOST_LEVELS = 30
MOST_DUMMY_CELLS = 30_000_000
LARGEST = 1e38  # trees work in 32 bits, which hold little more


def kind_of(column: pd.Series) -> Kind:
    return kind_of_type(column.dtype)


def kind_of_type(dtype: Any) -> Kind:
    if pd.api.types.is_any_real_numeric_dtype(dtype):
        return "number"
    return "date" if pd.api.types.is_datetime64_any_dtype(dtype) else "text"


def as_text(column: pd.Series) -> pd.Series:
    """Labels as text, so that a category read as 1, 1.0 or "1" is one level."""
    text = column.astype("str")
    return text.str.removesuffix(".0") if pd.api.types.is_float_dtype(column) else text


def as_numbers(column: pd.Series) -> np.ndarray:
    """Floats, with NaN for what is missing or infinite."""
    if kind_of(column) != "number":
        parsed = pd.to_numeric(column.astype(object), errors="coerce")
        words = column[parsed.isna() & column.notna()]
        if len(words):
            raise InputError("not_a_number", column=column.name, value=str(words.iloc[0]))
        column = parsed
    values = column.to_numpy(dtype=float, na_value=np.nan)
    return np.where(np.isinf(values), np.nan, values)


def as_matrix(frame: pd.DataFrame) -> np.ndarray:
    """`as_numbers` of every column, in one step where they are numbers already."""
    if any(kind_of_type(dtype) != "number" for dtype in set(frame.dtypes)):
        values = np.column_stack([as_numbers(column) for _, column in frame.items()])
    else:
        values = frame.to_numpy(dtype=float, na_value=np.nan)
    beyond = (values > LARGEST) | (values < -LARGEST)
    if beyond.any():
        finite = beyond & np.isfinite(values)
        if finite.any():
            raise InputError("number_too_large", column=str(frame.columns[finite.any(axis=0).argmax()]))
        return np.where(beyond, np.nan, values)
    return values


def date_parts(column: pd.Series) -> list[np.ndarray]:
    """A date as days since 1970 (the trend), its month (the season) and its weekday (Monday is 0)."""
    dates = pd.to_datetime(column, errors="coerce", format="ISO8601").dt.tz_localize(None)
    others = column[dates.isna() & column.notna()]
    if len(others):
        raise InputError("not_a_date", column=column.name, value=str(others.iloc[0]))
    days = (dates - pd.Timestamp(0).as_unit("s")) / pd.Timedelta(days=1)
    return [as_numbers(part) for part in (days, dates.dt.month, dates.dt.day_of_week)]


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
        types = dict(zip(frame.columns.tolist(), frame.dtypes, strict=True))
        kinds = {name: kind_of_type(types[name]) for name in predictors}
        numbers = [name for name in kinds if kinds[name] == "number"]
        dates = [name for name in kinds if kinds[name] == "date"]
        texts = [name for name in kinds if kinds[name] == "text"]
        levels = {name: as_text(frame[name]).factorize(sort=True)[1] for name in texts}
        # On a large table, pool harder until the 0/1 columns fit in memory.
        counts = np.array([len(index) for index in levels.values()])
        fitting = (
            m for m in range(MOST_LEVELS, 3, -1) if len(frame) * (counts.clip(max=m) - 1).sum() <= MOST_DUMMY_CELLS
        )
        return cls(tuple(numbers), tuple(dates), levels, next(fitting, 3))

    def locate(self, name: str) -> tuple[Kind, int]:
        """A predictor's kind, and the column of its own values: in `Cells.codes` for text, else in `Cells.numbers`.

        A date's values there are days since 1970.
        """
        if name in self.levels:
            return "text", list(self.levels).index(name)
        if name in self.dates:
            return "date", len(self.numbers) + len(DATE_PARTS) * self.dates.index(name)
        return "number", self.numbers.index(name)

    def read(self, frame: pd.DataFrame) -> Cells:
        """Take the predictors from any frame that has them, by name."""
        if not isinstance(frame, pd.DataFrame):
            raise InputError("not_a_frame", kind=type(frame).__name__)
        names = [str(name) for name in frame.columns.tolist()]
        place = {name: position for position, name in enumerate(names)}
        counts = Counter(names)
        wanted = (*self.numbers, *self.dates, *self.levels)
        absent = [name for name in wanted if not counts[name]]
        if absent:
            raise InputError("missing_columns", columns=absent)
        repeated = [name for name in wanted if counts[name] > 1]
        if repeated:
            raise InputError("ambiguous_columns", columns=repeated)
        numbers = np.empty((len(frame), len(self.numbers) + len(DATE_PARTS) * len(self.dates)))
        numbers[:, : len(self.numbers)] = as_matrix(frame.take([place[name] for name in self.numbers], axis=1))
        parts = (part for name in self.dates for part in date_parts(frame.iloc[:, place[name]]))
        for position, part in enumerate(parts, len(self.numbers)):
            numbers[:, position] = part
        codes = np.empty((len(frame), len(self.levels)), dtype=np.int32)
        for position, (name, levels) in enumerate(self.levels.items()):
            found, labels = as_text(frame.iloc[:, place[name]]).factorize()
            known = levels.get_indexer(labels)
            codes[:, position] = np.append(np.where(known < 0, len(levels), known), MISSING)[found]
        return Cells(numbers, codes)
