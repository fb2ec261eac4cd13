"""k nearest neighbours by hand: there is nothing to fit, only rows to remember."""

import numpy as np

from mlcore.models.knn import TIED


def distances(rows: np.ndarray, place: np.ndarray, units: np.ndarray | float = 1, power: int = 2) -> np.ndarray:
    """How far each row x is from the place q: Euclidean for a `power` p of 2, Manhattan for 1.

    >>> distances(np.array([[3, 4]]), np.array([0, 0]))
    array([5.])
    """
    gaps = np.abs((rows - place) / units)  # |x_j - q_j|, each column in its own units
    total = (gaps**power).sum(axis=1)  # Σ |x_j - q_j|^p
    return total ** (1 / power)  # d = (Σ |x_j - q_j|^p)^(1/p)


def units_of(rows: np.ndarray, standardize: bool) -> np.ndarray:
    """The unit of each column. Standardising measures each one in its own standard deviations."""
    if not standardize:
        return np.ones(rows.shape[1])
    spread = rows.std(axis=0)
    return np.where(spread > 0, spread, 1)  # a constant column has no spread to divide by


def ask_neighbors(away: np.ndarray, y: np.ndarray, k: int, is_class: bool) -> float:
    """The mean target `y` of the k rows that are least far `away`, or their commonest class.

    >>> ask_neighbors(np.array([1, 9, 2]), np.array([10, 50, 20]), k=2, is_class=False)
    15.0
    """
    reach = np.sort(away)[k - 1]  # the k-th distance
    nearest = away <= reach * (1 + TIED)  # rows that tie for it all count, rounding aside
    if is_class:
        votes = np.bincount(y[nearest])
        return int(votes.argmax())  # a tied vote goes to the first class
    return float(y[nearest].mean())  # ŷ = Σ y / (number of neighbours)
