"""Linear and logistic regression at every penalty, on glmnet's scale. The columns arrive centred."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import expit, softmax

from mlcore.parameters import Settings
from mlcore.solvers.active_set import MOST_ROUNDS
from mlcore.solvers.losses import COLLINEAR, LogLoss, SquaredError
from mlcore.threads import one_blas_thread
from mlcore.training import Training

Array = np.ndarray
HIGHEST_PENALTY = 1e100  # leaves every slope at zero, and cannot overflow
NEWCOMERS = 30  # the least number of idle columns that a wide table tries at a time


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


def without_slopes(data: Training, columns: int) -> Array:
    """The coefficients under an infinite penalty, where every path starts."""
    coefficients = np.zeros((data.classes if data.classes > 2 else 1, 1 + columns))
    if data.classes:
        logs = np.log(np.bincount(data.y))
        coefficients[:, 0] = logs if data.classes > 2 else logs[1] - logs[0]
    else:
        coefficients[:, 0] = data.y.mean()
    return coefficients


def loss_of(data: Training, x: Array, start: Array) -> LogLoss | SquaredError:
    return LogLoss(x, data.y, start) if data.classes else SquaredError(x, data.y, start)


def path(data: Training, x: Array, weights: list[list[float]]) -> Iterator[Array]:
    """The coefficients at each pair of L1 and L2 weights, from the heaviest to the lightest."""
    loss = loss_of(data, x, without_slopes(data, x.shape[1]))
    return (loss.solve(l1, l2) for l1, l2 in weights)


def wide_path(data: Training, x: Array, weights: list[list[float]]) -> Iterator[Array]:
    """The same with more columns than rows, without ever forming the matrix of all columns by all columns."""
    coefficients = without_slopes(data, x.shape[1])
    pull = np.abs(loss_of(data, x[:, :0], coefficients[:, :1]).residuals() @ x).max(axis=0) / len(x)
    scales = np.where(x.any(axis=0), x.std(axis=0), 1)
    noise = 1e-10 * (pull / scales).max() * scales
    for l1, l2 in (pair for pair in weights if pair[0]):
        # Solve for the columns in use and the idle ones that are pulled hardest, until no other wants to enter.
        for _ in range(MOST_ROUNDS):
            chosen = np.count_nonzero(coefficients[:, 1:], axis=0) > 0
            chosen[np.argsort(np.where(chosen, 0, -pull))[: NEWCOMERS + chosen.sum() // 4]] = True
            kept = np.append(True, chosen)
            loss = loss_of(data, x[:, chosen], coefficients[:, kept])
            coefficients[:, kept] = loss.solve(l1, l2)
            pull = np.abs(loss.residuals() @ x).max(axis=0) / len(x)
            if (pull <= l1 + noise)[~chosen].all():
                break
        yield coefficients
    ridge = [[l1, l2] for l1, l2 in weights if l2 and not l1]
    if ridge:
        yield from path_in_span(data, ridge, np.ones(x.shape[1]))
    free = [pair for pair in weights if not any(pair)]
    if free:
        yield from path_in_span(data, free, scales)


def path_in_span(data: Training, weights: list[list[float]], scales: Array) -> Iterator[Array]:
    """With no L1 part the slopes lie in the span of the rows, so they are solved for in a basis of that span."""
    vectors, values, _ = np.linalg.svd((data.x / scales).T, full_matrices=False)
    basis = vectors.T[values > COLLINEAR * values[0]] / scales * data.x.any(axis=0)  # a constant column stays at zero
    for each in path(data, data.x @ basis.T, weights):
        yield np.hstack([each[:, :1], each[:, 1:] @ basis])
