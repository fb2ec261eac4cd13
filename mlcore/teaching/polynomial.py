"""Polynomials of every degree, without ever raising x to a high power."""

import numpy as np
from numpy.polynomial.legendre import legvander

from mlcore.solvers.elastic_net import LinearPath
from mlcore.training import Training

SLIGHT_RIDGE = 1e-6  # keeps the coefficients finite once a boundary separates the classes perfectly


def polynomial_fits(x: np.ndarray, y: np.ndarray, new_x: np.ndarray, highest: int) -> np.ndarray:
    """Least-squares predictions at `new_x`: a row for each degree from 0 to `highest`.

    The columns 1, x, x², ... are so alike that rounding ruins a fit on them. So each new column is x times the
    last one, minus all that the earlier ones already explain. With such orthogonal columns q, each degree just
    adds one term to the last:  fit_d = fit_(d-1) + q_d * (q_d . y).
    """
    rows = len(x)
    both = np.concatenate([x, new_x]) - x.mean()  # the training rows, then the new ones
    reachable = min(highest, len(np.unique(x)) - 1)  # m distinct points fix a degree of m - 1
    columns = np.zeros((highest + 1, len(both)))
    columns[0] = 1 / np.sqrt(rows)  # q_0, a constant
    for degree in range(1, reachable + 1):
        column = both * columns[degree - 1]  # v = x q_(d-1)
        for _ in range(2):  # the second pass removes what rounding left of the first
            overlaps = columns[:, :rows] @ column[:rows]  # q_j . v
            column -= overlaps @ columns  # v ← v - Σ (q_j . v) q_j
        columns[degree] = column / np.linalg.norm(column[:rows])  # q_d = v / |v|
    weights = columns[:, :rows] @ y  # q_d . y
    terms = weights[:, None] * columns[:, rows:]  # q_d (q_d . y), at the new rows
    return np.cumsum(terms, axis=0)


def polynomial_terms(x: np.ndarray, new_x: np.ndarray, degree: int) -> np.ndarray:
    """All products of one or two columns up to `degree`, in Legendre's stable basis: for `x`, then for `new_x`."""
    low = x.min(axis=0)
    width = np.ptp(x, axis=0)
    width = np.where(width > 0, width, 1)
    scaled = 2 * (np.vstack([x, new_x]) - low) / width - 1  # the training rows run from -1 to 1
    powers = legvander(scaled, degree)  # P_0(x), ..., P_degree(x), for each column
    if x.shape[1] == 1:
        terms = powers[:, 0, 1:]
    else:
        total_degree = np.add.outer(range(degree + 1), range(degree + 1))  # i + j
        first, second = np.nonzero(total_degree <= degree)
        products = powers[:, 0, first] * powers[:, 1, second]  # P_i(x1) P_j(x2)
        terms = products[:, 1:]  # the first is the constant
    return terms - terms[: len(x)].mean(axis=0)


def polynomial_probabilities(x: np.ndarray, y: np.ndarray, new_x: np.ndarray, degree: int, classes: int) -> np.ndarray:
    """Logistic regression on the `polynomial_terms`."""
    terms = polynomial_terms(x, new_x, degree)
    present, y = np.unique(y, return_inverse=True)
    probability = np.zeros((len(new_x), classes))
    probability[:, present] = 1
    if len(present) > 1:
        path = LinearPath(Training(terms[: len(x)], y, len(present)), {"mixture": 0}, [SLIGHT_RIDGE])
        probability[:, present] = path.predict(terms[len(x) :])[0]
    return probability
