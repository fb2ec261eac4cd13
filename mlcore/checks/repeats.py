"""Rows that must stay on one side of a split: copies of one record, and members of one group."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from mlcore.columns import Column

MANY_REPEATS = 0.1  # of the rows; fewer are kept together whatever their cause, which costs nothing
ABOVE_CHANCE = 5  # columns that depend on each other match somewhat more often than independent ones
MANY_COPIES = 20
MANY_GROUPS = 10


def first_copies(columns: Sequence[Column]) -> np.ndarray:
    """For each row, the position of the first row with the same values in these columns."""
    first = np.arange(len(columns[0].values))
    rows, key = first.copy(), np.zeros(len(first), dtype=int)
    # Only rows that still have a twin meet the next column, so a table without repeats needs few columns.
    for column in sorted(columns, key=lambda column: column.kind == "text"):
        codes, levels = pd.factorize(column.values[rows])
        key = pd.factorize(key * (len(levels) + 1) + codes + 1)[0]
        twinned = np.bincount(key)[key] > 1
        rows, key = rows[twinned], key[twinned]
        if not len(rows):
            return first
    _, starts, inverse = np.unique(key, return_index=True, return_inverse=True)
    first[rows] = rows[starts][inverse]
    return first


def arise_by_chance(columns: Sequence[Column], first: np.ndarray) -> bool:
    """Whether the columns have so few values that different cases are bound to look alike."""
    rows, copies = len(first), np.bincount(first)
    distinct = np.count_nonzero(copies)
    if distinct > MANY_COPIES and np.gcd.reduce(copies) > 1:  # the whole table was pasted more than once
        return False
    tallies = [np.bincount(pd.factorize(column.values)[0] + 1) for column in columns]
    expected = rows * (rows - 1) * np.prod([((tally / rows) ** 2).sum() for tally in tallies])
    if copies @ (copies - 1) <= ABOVE_CHANCE * expected:
        return True
    return bool(rows >= MANY_COPIES * distinct and 2 * max(map(np.count_nonzero, tallies)) <= distinct)


def joined(first: np.ndarray, group: Column) -> np.ndarray:
    """Units in which a row meets both its copies and its group. A row with a blank group stands alone."""
    rows = np.arange(len(first))
    leader = np.where(np.isnan(group.values), rows, first_copies([group]))
    links = coo_array((np.ones(2 * len(rows)), (np.tile(rows, 2), np.append(first, leader))), shape=(len(rows),) * 2)
    return connected_components(links, directed=False)[1]


def chain_groups(first: np.ndarray, group: Column) -> bool:
    """Whether rows that look alike would tie many groups, and most rows, into one. Then they are no copies."""
    units = joined(first, group)
    largest = group.take(units == np.bincount(units).argmax())
    return 2 * len(largest.values) > len(first) and largest.distinct > MANY_GROUPS
