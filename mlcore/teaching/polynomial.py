"""Polynomials of every degree, without ever raising x to a high power."""

import numpy as np
from numpy.polynomial.legendre import legvander

from mlcore.paths import Training
from mlcore.paths.linear import LinearPath

SLIGHT_RIDGE = 1e-6  # keeps the coefficients finite once a boundary separates the classes perfectly


def polynomial_fits(x: np.ndarray, y: np.ndarray, new_x: np.ndarray, highest: int) -> np.ndarray:
    """Least-squares predictions at `new_x`: a row for each degree from 0 to `highest`.

    The columns 1, x, x², ... are so alike that rounding ruins a fit on them. So each new column is x times the
    last one, minus all that the earlier ones already explain. With such orthogonal columns q, each degree just
    adds one term to the last:  fit_d = fit_(d-1) + q_d * (q_d . y).
    """
    rows, both = len(x), np.concatenate([x, new_x]) - x.mean()
    columns = np.zeros((highest + 1, len(both)))
    columns[0] = 1 / np.sqrt(rows)
    for degree in range(1, min(highest, len(np.unique(x)) - 1) + 1):  # m distinct points fix a degree of m - 1
        column = both * columns[degree - 1]
        for _ in range(2):  # the second pass removes what rounding left of the first
            column -= (columns[:, :rows] @ column[:rows]) @ columns
        columns[degree] = column / np.linalg.norm(column[:rows])
    weights = columns[:, :rows] @ y
    return np.cumsum(weights[:, None] * columns[:, rows:], axis=0)


def polynomial_probabilities(x: np.ndarray, y: np.ndarray, new_x: np.ndarray, degree: int, classes: int) -> np.ndarray:
    """Logistic regression on all products of one or two columns up to `degree`, in Legendre's stable basis."""
    low, width = x.min(axis=0), np.ptp(x, axis=0)
    powers = legvander(2 * (np.vstack([x, new_x]) - low) / np.where(width > 0, width, 1) - 1, degree)
    if x.shape[1] == 1:
        terms = powers[:, 0, 1:]
    else:
        first, second = np.nonzero(np.add.outer(range(degree + 1), range(degree + 1)) <= degree)
        terms = (powers[:, 0, first] * powers[:, 1, second])[:, 1:]
    terms = terms - terms[: len(x)].mean(axis=0)
    present, y = np.unique(y, return_inverse=True)
    probability = np.zeros((len(new_x), classes))
    probability[:, present] = 1
    if len(present) > 1:
        path = LinearPath(Training(terms[: len(x)], y, len(present)), {"mixture": 0}, [SLIGHT_RIDGE])
        probability[:, present] = path.predict(terms[len(x) :])[0]
    return probability
