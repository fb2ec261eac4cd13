"""A table's predictors as two plain arrays: numbers, and codes for categories. Nothing here reads the target."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from mlcore.dates import DatePart, as_days, part_codes, telling_parts
from mlcore.labels import as_text, match_labels
from mlcore.notes import InputError
from mlcore.rescaling import FINEST_PREDICTOR, Rescaling

Kind = Literal["number", "text", "date"]
MISSING = -1
MOST_LEVELS = 30  # of a category, the pool included, unless more of them have enough rows
ENOUGH_ROWS = 10
MOST_DUMMIES = 100  # for one category
MOST_DUMMY_CELLS = 30_000_000
CELLS_AT_A_TIME = 1_000_000  # so that reading a large table needs no second copy of it
LARGEST = 1e38  # trees work in 32 bits, which hold little more


def kind_of(column: pd.Series) -> Kind:
    return kind_of_type(column.dtype)


def kind_of_type(dtype: Any) -> Kind:
    if pd.api.types.is_any_real_numeric_dtype(dtype):
        return "number"
    return "date" if pd.api.types.is_datetime64_any_dtype(dtype) else "text"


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


@dataclass(frozen=True)
class Cells:
    numbers: np.ndarray  # rows x number columns, then each date as days since 1970
    codes: np.ndarray  # rows x `Schema.categories`: a level's position, MISSING, or one past the last level if unseen

    def __getitem__(self, rows: np.ndarray | slice) -> "Cells":
        if isinstance(rows, np.ndarray) and rows.dtype.kind == "i":  # `take` copies short rows several times faster
            return Cells(self.numbers.take(rows, axis=0), self.codes.take(rows, axis=0))
        return Cells(self.numbers[rows], self.codes[rows])


@dataclass(frozen=True)
class Category:
    """A column of text, or the month, weekday or hour of a date."""

    name: str
    predictor: str
    levels: pd.Index  # sorted
    most_levels: int  # rows that have this many levels or more get their rarest pooled into one
    part: DatePart | None = None
    is_crowded: bool = False  # too many levels for a 0/1 column each, so one column holds their effects

    @classmethod
    def of_text(cls, name: str, column: pd.Series, is_unit: bool) -> Self:
        codes, levels = as_text(column).factorize(sort=True)
        kept = len(levels) if is_unit else np.count_nonzero(np.bincount(codes[codes != MISSING]) >= ENOUGH_ROWS)
        return cls(name, name, levels, max(MOST_LEVELS, int(kept) + 1))

    @classmethod
    def of_date(cls, name: str, part: DatePart) -> Self:
        return cls(f"{name}_{part.name}", name, pd.Index(part.labels), MOST_LEVELS, part)

    @property
    def pools(self) -> bool:
        return not self.is_crowded and len(self.levels) >= self.most_levels

    @property
    def dummies(self) -> int:
        """How many 0/1 columns it would take, at most."""
        return min(len(self.levels), self.most_levels) - 1


def with_crowding(categories: list[Category], rows: int, outputs: int) -> tuple[Category, ...]:
    """Mark as crowded the texts with too many levels, and then the widest, until the 0/1 columns fit in memory."""
    columns = sum(category.dummies for category in categories)
    crowded = set()
    for category in sorted(categories, key=lambda category: -category.dummies):
        is_too_wide = category.dummies >= MOST_DUMMIES or rows * columns > MOST_DUMMY_CELLS
        if is_too_wide and not category.part and category.dummies > outputs + 1:
            crowded.add(category.name)
            columns -= category.dummies - outputs
    return tuple(replace(each, is_crowded=each.name in crowded and not each.part) for each in categories)


@dataclass(frozen=True)
class Schema:
    numbers: tuple[str, ...]
    dates: tuple[str, ...]
    categories: tuple[Category, ...]  # the columns of text, and then the parts of dates
    rescalings: dict[int, Rescaling]  # by column of `Cells.numbers`, for those that trees cannot take as they are
    classes: int  # of the target; 0 for a number

    @classmethod
    def of(
        cls,
        frame: pd.DataFrame,
        predictors: Sequence[str],
        unit: str | None = None,
        time: str | None = None,
        classes: int = 0,
    ) -> Self:
        types = dict(zip(frame.columns.tolist(), frame.dtypes, strict=True))
        kinds_of_types = {dtype: kind_of_type(dtype) for dtype in set(types.values())}
        kinds = {name: kinds_of_types[types[name]] for name in predictors}
        numbers = [name for name in kinds if kinds[name] == "number"]
        days = {name: as_days(frame[name]) for name in kinds if kinds[name] == "date"}
        categories = [Category.of_text(name, frame[name], name == unit) for name in kinds if kinds[name] == "text"]
        for name in days:
            # A series has seasons however short it is. Any other date must have the rows to pay for its columns.
            parts = telling_parts(days[name], 1 if name == time else ENOUGH_ROWS)
            categories += [Category.of_date(name, part) for part in parts]
        rescalings = Rescaling.of_columns(as_matrix(frame[numbers]), FINEST_PREDICTOR)
        rescalings += [Rescaling.of(column, FINEST_PREDICTOR) for column in days.values()]
        needed = {place: rescaling for place, rescaling in enumerate(rescalings) if rescaling}
        marked = with_crowding(categories, len(frame), max(1, classes - 1))
        return cls(tuple(numbers), tuple(days), marked, needed, classes)

    @cached_property
    def levels(self) -> dict[str, pd.Index]:
        """Each text column's levels, in the order of the first columns of `Cells.codes`."""
        return {category.name: category.levels for category in self.categories if not category.part}

    @property
    def outputs(self) -> int:
        """How many columns hold the effects of a crowded category."""
        return max(1, self.classes - 1)

    @property
    def owners(self) -> tuple[list[str], list[str]]:
        """The predictor behind each column of `Cells.numbers`, and behind each of `Cells.codes`."""
        return [*self.numbers, *self.dates], [category.predictor for category in self.categories]

    @property
    def trends(self) -> tuple[int, ...]:
        """The columns of `Cells.numbers`, and of a model's matrix, that hold a date's days."""
        return tuple(self.locate(name)[1] for name in self.dates)

    def locate(self, name: str) -> tuple[Kind, int]:
        """A predictor's kind, and the column of its own values: in `Cells.codes` for text, else in `Cells.numbers`.

        A date's values there are days since 1970.
        """
        if name in self.levels:
            return "text", list(self.levels).index(name)
        if name in self.dates:
            return "date", len(self.numbers) + self.dates.index(name)
        return "number", self.numbers.index(name)

    def write_date(self, cells: Cells, name: str, days: np.ndarray) -> None:
        """Put a date into `cells`, with its month, weekday and hour."""
        cells.numbers[:, self.locate(name)[1]] = days
        for place, category in enumerate(self.categories):
            if category.part and category.predictor == name:
                cells.codes[:, place] = part_codes(days, category.part)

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
        numbers = np.empty((len(frame), len(self.numbers) + len(self.dates)))
        step = max(1, CELLS_AT_A_TIME // max(len(frame), 1))
        for start in range(0, len(self.numbers), step):
            places = [place[name] for name in self.numbers[start : start + step]]
            numbers[:, start : start + len(places)] = as_matrix(frame.take(places, axis=1))
        cells = Cells(numbers, np.empty((len(frame), len(self.categories)), dtype=np.int32))
        for name in self.dates:
            self.write_date(cells, name, as_days(frame.iloc[:, place[name]]))
        for position, (name, levels) in enumerate(self.levels.items()):
            found, labels = as_text(frame.iloc[:, place[name]]).factorize()
            known = match_labels(labels, levels)
            cells.codes[:, position] = np.append(np.where(known < 0, len(levels), known), MISSING)[found]
        return cells
