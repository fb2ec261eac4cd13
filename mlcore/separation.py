"""Classes that a flat boundary tells apart without exception, so that no finite coefficients fit them best."""

from itertools import combinations

import numpy as np

CERTAIN = 15  # log-odds that only separated classes, or a far-out row, reach
NEGLIGIBLE = 1e-6


def separated_pairs(x: np.ndarray, y: np.ndarray, coefficients: np.ndarray) -> dict[tuple[int, int], np.ndarray]:
    """Each separated pair of classes, with the columns of `x` that its boundary uses.

    Args:
        x: The training rows.
        y: Their classes, numbered from 0.
        coefficients: Of a logistic fit without a penalty: the intercept and slopes (rows) of each output (columns).
    """
    if coefficients.shape[1] == 1:
        coefficients = np.hstack([np.zeros_like(coefficients), coefficients])
    found = {}
    for first, second in combinations(range(coefficients.shape[1]), 2):
        rows = (y == first) | (y == second)
        # A row times its sign, so that a positive margin is the right side of the boundary.
        signed = np.column_stack([np.ones(rows.sum()), x[rows]]) * np.where(y[rows] == second, 1, -1)[:, None]
        columns = boundary_columns(signed, coefficients[:, second] - coefficients[:, first])
        if len(columns):
            found[first, second] = columns
    return found


def boundary_columns(signed: np.ndarray, direction: np.ndarray) -> np.ndarray:
    """The columns of a boundary with no row on its wrong side, sought from the fit's own; none if there is none."""
    margins = signed @ direction
    if margins.max() < CERTAIN:
        return np.arange(0)
    if margins.min() <= 0:
        # Some rows overlap. What grows without end is then the part of the fit that leaves their margins alone.
        doubtful = signed[margins < CERTAIN]
        direction = direction - np.linalg.lstsq(doubtful, doubtful @ direction, rcond=NEGLIGIBLE)[0]
        margins = signed @ direction
        if margins.max() < 1 or margins.min() < -NEGLIGIBLE * margins.max():
            return np.arange(0)
    reach = np.abs(direction[1:]) * np.ptp(signed[:, 1:] * signed[:, :1], axis=0)
    return np.flatnonzero(reach > NEGLIGIBLE * reach.max())
