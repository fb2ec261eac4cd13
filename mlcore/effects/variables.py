"""Each column as the outcome model reads it: a line with bends, or a 0/1 term for each level."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from mlcore.encoding import median
from mlcore.schema import Kind
from mlcore.solvers.splines import Spline

Values = Mapping[str, np.ndarray]  # by column: numbers, days since 1970, or codes of levels
Reader = Callable[[np.ndarray], np.ndarray]  # what is taken from a column, such as a date's month
MOST_LEVELS, MOST_PERIODS = 100, 160
YEAR = 365.25
ROWS_TO_PLACE_KNOTS = 5000


@dataclass(frozen=True, eq=False)
class Number:
    column: str
    read: Reader
    fill: float  # for blanks
    center: float
    scale: float
    spline: Spline | None = None
    is_control: bool = False  # it only holds something fixed: it neither bends nor enters a product

    @classmethod
    def learn(cls, column: str, values: np.ndarray, read: Reader = np.asarray, is_control: bool = False) -> Self | None:
        x = read(values).astype(float)
        blank = np.isnan(x)
        fill = median(x) if blank.any() else float(x.mean())
        x[blank] = fill
        if x.min() == x.max():
            return None
        return cls(column, read, fill, float(x.mean()), float(x.std()), None, is_control)

    def logged(self, values: Values) -> Self:
        """The same as its logarithm, if it is positive and that leaves it about as symmetric."""
        x = values[self.column][~np.isnan(values[self.column])]
        if self.is_control or not len(x) or x.min() <= 0 or x.max() < 1.05 * x.min():
            return self
        if abs(skewness(np.log(x))) > abs(skewness(x)) + 0.5:
            return self
        return self.learn(self.column, values[self.column], partial(logarithm, x.min() / 2)) or self

    def bent(self, values: Values, bends: int) -> Self:
        """The same with a spline."""
        line = self.line(values)
        return replace(self, spline=Spline.learn(line[:: 1 + len(line) // ROWS_TO_PLACE_KNOTS], bends))

    def __len__(self) -> int:
        return 1 + len(self.spline or ())

    def line(self, values: Values) -> np.ndarray:
        x = self.read(values[self.column])
        return (np.where(np.isnan(x), self.fill, x) - self.center) / self.scale

    def write(self, values: Values, terms: np.ndarray) -> None:
        """Fill `terms` (terms, rows) with the standardised line, and then its bends."""
        terms[0] = self.line(values)
        if self.spline:
            terms[1:] = self.spline(terms[0])


@dataclass(frozen=True, eq=False)
class Category:
    column: str
    read: Reader
    levels: np.ndarray  # those that have a term: one of two, all of a few, or the commonest of many
    shares: np.ndarray
    is_control: bool = False
    is_noise: bool = False  # its levels are the independent cases, and their effects count as noise

    @classmethod
    def learn(cls, column: str, values: np.ndarray, read: Reader = np.asarray, is_control: bool = False) -> Self | None:
        levels, counts = np.unique(read(values), return_counts=True)
        if len(levels) < 2:
            return None
        kept = np.argsort(-counts, kind="stable")[: 1 if len(levels) == 2 else MOST_LEVELS]
        return cls(column, read, levels[kept], counts[kept] / len(values), is_control)

    def __len__(self) -> int:
        return len(self.levels)

    def write(self, values: Values, terms: np.ndarray) -> None:
        """Fill `terms` (terms, rows) with the centred 0/1 terms."""
        np.subtract(self.read(values[self.column]) == self.levels[:, None], self.shares[:, None], out=terms)


Variable = Number | Category


def skewness(x: np.ndarray) -> float:
    z = (x - x.mean()) / x.std()
    return float(np.mean(z * z * z))


def logarithm(floor: float, x: np.ndarray) -> np.ndarray:
    """Below `floor` it goes on straight, so that any change has an answer."""
    return np.log(np.maximum(x, floor)) + np.minimum(x - floor, 0) / floor


def month(days: np.ndarray) -> np.ndarray:
    return np.nan_to_num(np.floor(days)).astype("datetime64[D]").astype("datetime64[M]").astype(int) % 12


def weekday(days: np.ndarray) -> np.ndarray:
    return np.nan_to_num(np.floor(days)) % 7


def hour(days: np.ndarray) -> np.ndarray:
    return np.round(np.nan_to_num(days) * 86_400) // 3600 % 24


def season(phase: float, days: np.ndarray) -> np.ndarray:
    """A yearly wave. Two of them, a quarter apart, follow a smooth season that the months' steps would miss."""
    return np.sin(2 * np.pi * (days / YEAR + phase))


def look_up(starts: np.ndarray, entries: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """For each key, the entry of the last start that is not above it."""
    return entries[np.maximum(np.searchsorted(starts, keys, side="right") - 1, 0)]


def variables_of(column: str, kind: Kind, values: np.ndarray) -> Iterator[Variable | None]:
    """A column's variables, with None for one that does not vary. A blank category is a level like any other."""
    if kind == "text":
        yield Category.learn(column, values)
        return
    yield Number.learn(column, values)
    yield Category.learn(column, values, np.isnan, is_control=True)
    if kind == "date":
        yield from (Category.learn(column, values, part) for part in (month, weekday, hour))
        if np.nanmax(values, initial=-np.inf) - np.nanmin(values, initial=np.inf) > 1.5 * YEAR:
            yield from (Number.learn(column, values, partial(season, phase), is_control=True) for phase in (0, 0.25))


def periods(column: str, moments: np.ndarray, is_noise: bool) -> Category | None:
    """A level for each date or unit, or for each run of dates where there are many."""
    distinct = np.unique(moments)
    starts = distinct[:: -(-len(distinct) // MOST_PERIODS)]
    read = partial(look_up, starts, np.arange(len(starts)))
    shares = np.bincount(read(moments)) / len(moments)
    return Category(column, read, np.arange(len(starts)), shares, True, is_noise) if len(starts) > 1 else None


def group_mean(column: str, groups: np.ndarray, x: np.ndarray) -> Number | None:
    """The mean of `x` in each group. Beside x's line it does the work of a level for every group (Mundlak, 1978)."""
    keys, group_of = np.unique(groups, return_inverse=True)
    means = np.bincount(group_of, x) / np.bincount(group_of)
    if means.std() < 1e-9:
        return None
    return Number.learn(column, groups, partial(look_up, keys, means), is_control=True)


def variable_terms(variables: tuple[Variable, ...], values: Values, terms: np.ndarray) -> None:
    """Fill the first rows of `terms` with each variable's terms in turn."""
    start = 0
    for variable in variables:
        variable.write(values, terms[start : start + len(variable)])
        start += len(variable)
