"""A random sample of rows, for work that need not see them all."""

import numpy as np
import pandas as pd


def sample_rows(
    rows: np.ndarray, most: int, seed: int = 0, labels: np.ndarray | None = None, fewest: int = 1
) -> np.ndarray:
    """All of `rows` if there are at most `most`, or else that many of them at random, in the order given.

    `labels` has the class of every row of the table. Each class then keeps `fewest` rows, where there is room.

    >>> 42 in sample_rows(np.arange(100), 3, labels=np.arange(100) == 42)
    True
    """
    if len(rows) <= most:
        return rows
    # A stream of its own: with the bare seed, a table simulated from that seed would be sampled by its values.
    priority = np.random.default_rng([seed, 2]).random(len(rows))
    if labels is not None:
        by_class = pd.Series(priority).groupby(labels[rows])
        is_reserved = by_class.rank().to_numpy() <= min(fewest, most // by_class.ngroups)
        priority = priority - is_reserved
    return rows[np.sort(np.argpartition(priority, most)[:most])]


def shuffled_rows(count: int, most: int) -> np.ndarray:
    """At most `most` of `count` positions, in a random order that is always the same. It never reads them all."""
    return np.random.default_rng([0, 3]).choice(count, min(count, most), replace=False)
