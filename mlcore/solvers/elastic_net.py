"""Linear and logistic regression at every penalty, on glmnet's scale. The columns arrive centred."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.linalg import qr
from scipy.special import expit, softmax

from mlcore.parameters import Settings
from mlcore.solvers.losses import COLLINEAR, loss_of, without_slopes
from mlcore.solvers.wide import sparse_path
from mlcore.threads import one_blas_thread
from mlcore.training import Training

Array = np.ndarray
HIGHEST_PENALTY = 1e100  # leaves every slope at zero, and cannot overflow


def to_probabilities(scores: Array) -> Array:
    """Class probabilities from (..., 1) log-odds of the second class, or from (..., classes) scores."""
    if scores.shape[-1] > 1:
        return softmax(scores, axis=-1)
    return expit(np.concatenate([-scores, scores], axis=-1))


class LinearPath:
    """`slopes` is (penalties, terms, outputs) and `intercepts` (penalties, outputs).

    There is one output for a number or for two classes, and one a class beyond that.
    """

    def __init__(self, data: Training, settings: Settings, penalties: Sequence[float]) -> None:
        self.classes, mixture = data.classes, settings["mixture"]
        distinct, position = np.unique(np.minimum(penalties, HIGHEST_PENALTY), return_inverse=True)
        # glmnet standardises a numeric target as well, which leaves its ridge part divided by the target's spread.
        spread = 1 if data.classes else data.y.std() or 1
        weights = np.outer(distinct[::-1], [mixture, (1 - mixture) / spread]).tolist()
        follow = wide_path if data.x.shape[1] > len(data.x) else path
        with one_blas_thread:
            heaviest_first = [each.copy() for each in follow(data, data.x, weights)]
        coefficients = np.array(heaviest_first)[::-1][position]
        if data.classes > 2:
            # Adding one number to every class changes no probability. Where the penalty leaves that open, centre.
            free = np.array(penalties) == 0
            coefficients[:, :, 0] -= coefficients[:, :, 0].mean(axis=1, keepdims=True)
            coefficients[free] -= coefficients[free].mean(axis=1, keepdims=True)
            if mixture == 1:
                coefficients[~free, :, 1:] -= np.median(coefficients[~free, :, 1:], axis=1, keepdims=True)
        self.intercepts = coefficients[:, :, 0]
        self.slopes = coefficients[:, :, 1:].transpose(0, 2, 1)

    def predict(self, x: Array) -> Array:
        scores = np.tensordot(self.slopes, x, (1, 1)).transpose(0, 2, 1)
        scores += self.intercepts[:, None]
        return to_probabilities(scores) if self.classes else scores[..., 0]


def path(data: Training, x: Array, weights: list[list[float]]) -> Iterator[Array]:
    """The coefficients at each pair of L1 and L2 weights, from the heaviest to the lightest."""
    loss = loss_of(data, x, without_slopes(data, x.shape[1]))
    return (loss.solve(l1, l2) for l1, l2 in weights)


def wide_path(data: Training, x: Array, weights: list[list[float]]) -> Iterator[Array]:
    """The same with more columns than rows."""
    spreads = np.sqrt(np.einsum("ij,ij->j", x, x) / len(x))
    scales = np.where(spreads > 0, spreads, 1)
    yield from sparse_path(data, [pair for pair in weights if pair[0]], scales)
    ridge = [[l1, l2] for l1, l2 in weights if l2 and not l1]
    if ridge:
        yield from path_in_span(data, ridge, np.ones(x.shape[1]))
    free = [pair for pair in weights if not any(pair)]
    if free:
        yield from path_in_span(data, free, scales)


def path_in_span(data: Training, weights: list[list[float]], scales: Array) -> Iterator[Array]:
    """With no L1 part the slopes lie in the span of the rows, so they are solved for in a basis of that span."""
    vectors, triangle, _ = qr((data.x / scales).T, mode="economic", pivoting=True, overwrite_a=True)
    sizes = np.abs(triangle.diagonal())  # from the largest down
    basis = vectors.T[sizes > COLLINEAR * sizes[0]] / scales * data.x.any(axis=0)  # a constant column stays at zero
    solved = np.array([each.copy() for each in path(data, data.x @ basis.T, weights)])
    yield from np.concatenate([solved[..., :1], np.tensordot(solved[..., 1:], basis, 1)], axis=-1)
