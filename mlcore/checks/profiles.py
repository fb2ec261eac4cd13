"""A look at a table's columns: each alone, and each against the target."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlcore.checks.leaks import adjusted_r_squared
from mlcore.columns import Column, columns_of
from mlcore.labels import as_text
from mlcore.problem import Problem

BARS = 16
BANDS = 6
MOST_LEVELS = 7
MOST_CLASSES = 8
MOST_POINTS = 500
BLANK, OTHER = -1, -2


@dataclass(frozen=True)
class Profile:
    """One column, over all of its rows."""

    name: str
    missing: int
    bars: list[int]  # a histogram, or the counts of the commonest levels
    ends: tuple[float, float] | tuple[pd.Timestamp, pd.Timestamp] | None = None
    mean: float | None = None
    levels: int = 0
    commonest: tuple[str, ...] = ()


def profiles(frame: pd.DataFrame) -> list[Profile]:
    return [profile(str(name), series) for name, series in frame.items()]


def profile(name: str, series: pd.Series) -> Profile:
    column = Column.of(name, series)
    if not column.count:
        return Profile(name, column.blanks, [])
    if column.kind == "text":
        counts = series.value_counts()
        commonest = tuple(map(str, counts.index[:3]))
        return Profile(name, column.blanks, counts.iloc[:BARS].tolist(), levels=len(counts), commonest=commonest)
    # Scaled to [-1, 1], so that no sum or difference overflows.
    size = float(max(map(abs, column.ends))) or 1
    values, (low, high) = column.present / size, column.ends
    count = int(min(BARS, high - low + 1)) if column.is_whole else BARS
    places = (values - values.min()) / (np.ptp(values) or 1) * count
    bars = np.bincount(places.astype(int).clip(max=count - 1), minlength=count).tolist()
    if column.kind == "date":
        return Profile(name, column.blanks, bars, (series.min(), series.max()))
    return Profile(name, column.blanks, bars, (low, high), float(values.mean() * size))


def bands(column: Column) -> np.ndarray:
    """Each row's band, from 0: a stretch of about equal count, one of a few values, or one of the commonest levels."""
    band, known = np.full(len(column.values), BLANK), ~np.isnan(column.values)
    levels, codes, counts = np.unique(column.values[known], return_inverse=True, return_counts=True)
    if column.kind == "text":
        place = np.argsort(np.argsort(-counts, kind="stable"))
        band[known] = np.where(place < MOST_LEVELS + (len(levels) == MOST_LEVELS + 1), place, OTHER)[codes]
    elif len(levels) <= MOST_LEVELS:
        band[known] = codes
    else:
        band[known] = ((counts.cumsum() - counts / 2) * BANDS // counts.sum()).astype(int)[codes]
    return band


def most_related(problem: Problem) -> list[str]:
    """The columns worth drawing against the target, by the share of its variance that their bands explain."""
    outcomes = [problem.y]
    if problem.classes:
        outcomes = [(problem.y == label) * 1.0 for label in np.argsort(-np.bincount(problem.y))[:3]]
    merit = {}
    for name, column in columns_of(problem.frame).items():
        is_hopeless = problem.left_out.get(name) in ("identifier", "too_large", "odd_type")
        if name != problem.target and column.varies and not is_hopeless:
            codes = bands(column) - OTHER
            merit[name] = max(adjusted_r_squared(codes, outcome) for outcome in outcomes)
    return sorted(merit, key=merit.__getitem__, reverse=True)


def by_band(problem: Problem, name: str) -> pd.DataFrame:
    """A row for each band of a column: its `first` and `last` value and its `rows`.

    Then, for a number, the target's `low` quartile, `mean` and `high` quartile; for classes, the share of each
    of `shown_classes` under its position, and of all others under OTHER.
    """
    series = problem.frame[name].reset_index(drop=True)
    column = Column.of(name, series)
    band, y = bands(column), pd.Series(problem.y)
    values = (as_text(series) if column.kind == "text" else series).groupby(band)
    table = pd.DataFrame({"first": values.min(), "last": values.max(), "rows": values.size()})
    if problem.classes:
        table = table.join(pd.crosstab(band, y.where(y.isin(shown_classes(problem)), OTHER), normalize="index"))
    else:
        targets = y.groupby(band)
        table = table.assign(low=targets.quantile(0.25), mean=targets.mean(), high=targets.quantile(0.75))
    return table.loc[sorted(table.index, key=lambda band: (band < 0, band))]


def shown_classes(problem: Problem) -> list[int]:
    """The positions of as many of the commonest classes as colours can tell apart."""
    room = MOST_CLASSES - (len(problem.classes) > MOST_CLASSES)
    return sorted(np.argsort(-np.bincount(problem.y), kind="stable")[:room].tolist())


def scatter(problem: Problem, name: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Some rows as points `x`, `y`, and the mean of both in each band."""
    series = problem.frame[name].reset_index(drop=True)
    band = bands(Column.of(name, series))
    points = pd.DataFrame({"x": series, "y": problem.y})[band != BLANK]
    means = points.groupby(band[band != BLANK]).mean()
    return points.sample(min(len(points), MOST_POINTS), random_state=0), means
