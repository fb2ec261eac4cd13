"""How a category becomes numbers: 0/1 columns or, with too many levels for that, each level's effect."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from mlcore.schema import MISSING

NO_COLUMN = -1
UNSEEN = -2
DRAWS = 60  # most small numbers divide it, so that equally common levels are drawn equally often
PARTS = 5
CLOSE_AGREEMENT = 0.4  # mean (row - other rows)² / mean row², which for pairs is a correlation of 0.8


@dataclass(frozen=True)
class Dummies:
    levels: np.ndarray  # the codes that get a 0/1 column; the code past the last level stands for the pool
    column_of: np.ndarray  # a code's column, NO_COLUMN for the reference level, or UNSEEN; MISSING reads the last
    counts: np.ndarray  # the training rows of each code, with blanks under the commonest

    @classmethod
    def learn(cls, codes: np.ndarray, level_count: int, most_levels: int) -> Self:
        counts = np.bincount(codes[codes != MISSING], minlength=level_count + 1)
        commonest, blanks = counts.argmax(), np.count_nonzero(codes == MISSING)
        counts[commonest] += blanks
        seen = kept = np.flatnonzero(counts)
        column_of = np.full(level_count + 2, UNSEEN)
        if len(seen) >= most_levels:
            frequent = np.sort(seen[np.argsort(counts[seen], kind="stable")[1 - most_levels :]])
            column_of[seen] = most_levels - 2  # the pool's column, which all but the frequent levels keep
            column_of[frequent] = np.arange(len(frequent)) - 1
            kept = np.append(frequent, level_count)
        else:
            column_of[seen] = np.arange(len(seen)) - 1
        if blanks:
            column_of[MISSING] = column_of[commonest]
        return cls(kept[1:], column_of, counts)

    @cached_property
    def shares(self) -> np.ndarray:
        """Each column's mean, which a linear model takes for an unseen level."""
        seen = np.flatnonzero(self.counts)
        return np.bincount(self.column_of[seen] + 1, self.counts[seen])[1:] / self.counts.sum()

    @cached_property
    def draws(self) -> np.ndarray:
        """Codes in the training rows' proportions, over which other models average for an unseen level."""
        ranks = (2 * np.arange(DRAWS) + 1) * self.counts.sum() // (2 * DRAWS)
        return np.searchsorted(self.counts.cumsum(), ranks, side="right")

    def write(self, x: np.ndarray, codes: np.ndarray) -> None:
        """Fill these columns of a matrix of zeros."""
        columns = self.column_of[codes]
        marked = np.flatnonzero(columns >= 0)
        x[marked, columns[marked]] = 1
        if UNSEEN in columns:
            x[columns == UNSEEN] = self.shares


def level_effects(
    codes: np.ndarray, level_count: int, numbers: np.ndarray, targets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """How far each level's rows lie above the rest, once the numbers have explained what they can.

    The numbers' slopes come from within the levels, as with a 0/1 column for each, so that a busy store's high
    price is not mistaken for its size. A training row gets the effect of its level's other rows: with its own
    target in it, a model would trust the column too much. A level's only row has no others, and gets 0. But where
    rows agree closely with their level's others, 0 would be far off and spoil the slopes, so there it keeps its own.

    Args:
        codes: Each training row's level. Blanks count as a level.
        level_count: How many levels the schema has.
        numbers: The rows' numbers, without gaps.
        targets: The target as one column, or a 0/1 column for each class but the first.

    Returns:
        The effects by code, which are 0 for an unseen level, and those for the training rows.
    """
    size = level_count + 2
    level = codes.astype(int) % size  # MISSING becomes the last entry

    def totals(values: np.ndarray, key: np.ndarray, length: int) -> np.ndarray:
        sums = [np.bincount(key, column, length) for column in values.T]
        return np.reshape(sums, (-1, length)).T

    counts = np.bincount(level, minlength=size)[:, None]
    x = numbers - numbers.mean(axis=0)
    x /= np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), np.inf)
    within = x - (totals(x, level, size) / counts.clip(min=1))[level]
    centred = targets - targets.mean(axis=0)
    # A slight ridge gives the slope 0 to a number that never varies within a level.
    slopes = np.linalg.solve(within.T @ within + np.eye(x.shape[1]), within.T @ centred)
    residuals = centred - x @ slopes
    sums = totals(residuals, level, size)
    part = level * PARTS + pd.Series(level).groupby(level).cumcount().to_numpy() % PARTS
    other_sums = sums[level] - totals(residuals, part, size * PARTS)[part]
    other_counts = counts[level] - np.bincount(part)[part, None]
    others = other_sums / other_counts.clip(min=1)
    has_others = other_counts[:, 0] > 0
    disagreement = ((residuals - others)[has_others] ** 2).sum()
    if has_others.mean() > 0.5 and disagreement < CLOSE_AGREEMENT * (residuals[has_others] ** 2).sum():
        others[~has_others] = residuals[~has_others]
    return sums / counts.clip(min=1), others
