"""A table's columns as plain arrays, which are quick to check."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from mlcore import names
from mlcore.dates import local_times
from mlcore.names import Name
from mlcore.notes import InputError
from mlcore.schema import Kind, as_numbers, kind_of

GLANCE = 50  # rows that rule most guesses out before all are read

MOSTLY_DISTINCT = 0.7
FEW_LEVELS = 20


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    values: np.ndarray  # numbers, a date's ticks, or a code for each level of text; NaN where blank
    infinite: int = 0  # how many of the blanks were infinite

    @classmethod
    def of(cls, name: str, series: pd.Series) -> Self:
        is_plain = isinstance(series.dtype, np.dtype) and series.dtype.kind in "iuf"
        kind: Kind = "number" if is_plain else kind_of(series)
        if is_plain:
            values = series.to_numpy()
        elif kind == "text":
            codes = series.array.factorize()[0]
            return cls(name, kind, np.where(codes < 0, np.nan, codes).astype(np.float32))
        elif kind == "date":
            return cls(name, kind, np.where(series.isna(), np.nan, series.array.asi8))
        else:
            values = series.to_numpy(dtype=float, na_value=np.nan)
        infinite = np.count_nonzero(np.isinf(values)) if values.dtype.kind == "f" else 0
        return cls(name, kind, as_numbers(series) if infinite else values, int(infinite))

    def take(self, rows: np.ndarray) -> "Column":
        return Column(self.name, self.kind, self.values[rows], self.infinite)

    @cached_property
    def title(self) -> Name:
        return Name(self.name)

    @cached_property
    def blanks(self) -> int:
        return int(np.count_nonzero(np.isnan(self.values))) if self.values.dtype.kind == "f" else 0

    @property
    def present(self) -> np.ndarray:
        return self.values[~np.isnan(self.values)] if self.blanks else self.values

    @property
    def count(self) -> int:
        return len(self.values) - self.blanks

    @cached_property
    def ends(self) -> tuple[Any, Any]:
        """The lowest and the highest value."""
        return np.fmin.reduce(self.values).item(), np.fmax.reduce(self.values).item()

    @property
    def varies(self) -> bool:
        return self.count > 0 and self.ends[0] < self.ends[1]

    @property
    def size(self) -> float:
        return max(map(abs, self.ends)) if self.kind == "number" and self.count else 0

    @cached_property
    def distinct(self) -> int:
        ordered = np.sort(self.present)  # quicker than hashing where most values differ
        return int(np.count_nonzero(ordered[1:] != ordered[:-1])) + bool(len(ordered))

    @cached_property
    def codes(self) -> np.ndarray:
        """A number from 0 for each value, a blank included."""
        return pd.factorize(self.values, use_na_sentinel=False)[0]

    @cached_property
    def is_whole(self) -> bool:
        if self.kind != "number" or self.values.dtype.kind != "f":
            return self.kind == "number"
        return not any((part != np.floor(part))[~np.isnan(part)].any() for part in (self.values[:GLANCE], self.values))


def frame_of(data: Any) -> pd.DataFrame:
    """The frame of a table, or a DataFrame with text for names and one type in each column. `data` is not changed."""
    frame = data if isinstance(data, pd.DataFrame) else getattr(data, "frame", None)
    if not isinstance(frame, pd.DataFrame):
        raise InputError("not_a_frame", kind=type(data).__name__)
    names = [str(name) for name in frame.columns.tolist()]
    if len(set(names)) < len(names):
        raise InputError("duplicate_names", columns=pd.Index(names)[pd.Index(names).duplicated()].unique().tolist())
    frame = frame.copy(deep=False) if frame.columns.dtype == "str" else frame.set_axis(names, axis=1)
    if isinstance(data, pd.DataFrame):  # a table's types are settled, some of them by its user
        for name, dtype in zip(names, frame.dtypes.tolist(), strict=True):
            typed = retyped(frame[name]) if dtype.kind == "O" else None
            if typed is not None:
                frame[name] = typed
    return frame


def retyped(series: pd.Series) -> pd.Series | None:
    """The numbers or dates that pandas holds as objects or as text, or None where the type is right already."""
    if series.dtype == object:
        holds = pd.api.types.infer_dtype(series)
        if holds in ("integer", "floating", "mixed-integer-float", "integer-na", "decimal", "empty"):
            return pd.to_numeric(series)
        if holds == "boolean":
            return series.astype("boolean")
        text = series.astype("str")
        typed = retyped(text)
        return text if typed is None else typed
    if not isinstance(series.dtype, pd.StringDtype):
        return None
    first = next(filter(pd.notna, series.array), None)
    if first is None:
        return None
    try:
        if first[:4].isdigit() and first[4:5] == first[7:8] == "-":
            dates = local_times(series)
            return dates if dates.count() == series.count() else None
        if first.lstrip("-")[:1].isdigit() and series.str.contains(".", regex=False).any():
            return pd.to_numeric(series)
    except ValueError:
        pass  # some cell is neither, so the column is text
    return None


def columns_of(frame: pd.DataFrame) -> dict[str, Column]:
    return {name: Column.of(name, series) for name, series in frame.items()}


def correlation(first: np.ndarray, second: np.ndarray) -> float:
    """Pearson's r, or 0 where either does not vary."""
    first, second = first - first.mean(dtype=float), second - second.mean(dtype=float)
    spread = np.sqrt(first @ first) * np.sqrt(second @ second)
    return float(first @ second / spread) if spread else 0.0


def is_labelled(column: Column) -> bool:
    return column.title.is_code or column.title.is_only(
        names.NUMBERING, names.SUBJECTS, names.DOCUMENTS, names.CODES_AT_THE_END
    )


def mostly_distinct(column: Column) -> bool:
    if column.distinct == len(column.values):
        return True
    return column.distinct > max(FEW_LEVELS, MOSTLY_DISTINCT * column.count)


def along(column: Column, target: Column) -> np.ndarray:
    """The target's values in the order of a column, where both are known."""
    ordered = target.values[np.argsort(column.values, kind="stable")[: column.count]].astype(float)
    return ordered[~np.isnan(ordered)]
