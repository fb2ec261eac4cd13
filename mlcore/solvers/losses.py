"""Squared error and log loss, each minimised at one penalty after another, starting from the last answer.

Coefficients are (outputs, 1 + columns), the intercept first. The columns arrive centred.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import lstsq
from scipy.linalg.blas import dgemm

from mlcore.notes import InputError
from mlcore.progress import checkpoint
from mlcore.solvers import class_pairs
from mlcore.solvers.active_set import Quadratic
from mlcore.solvers.quasi_newton import HeldSigns
from mlcore.training import Training

Array = np.ndarray
CELLS_AT_A_TIME = 500_000
MOST_STEPS = 200
MOST_COEFFICIENTS = 3000  # with many classes; their Hessian then takes 72 MB
WORTH_REUSING = 100  # the size of a Cholesky factor that costs more than the bookkeeping to reuse it
CONVERGED = 1e-14  # the fall in the mean loss that is not worth another step
LEAST_WEIGHT = 1e-15  # keeps some curvature where classes are separated
COLLINEAR = 1e-11  # a singular value this small, next to the largest, counts as zero


def blocks(rows: int, width: int) -> Iterator[slice]:
    """Stretches of rows, so that no step needs a second copy of a large table."""
    size = max(CELLS_AT_A_TIME // width, 2 * width)
    for start in range(0, rows, size):
        if start:
            checkpoint()
        yield slice(start, start + size)


def least_squares(x: Array, y: Array) -> Array:
    """Slopes by QR, which keeps the digits that x'x would lose. Collinear columns share their effect."""
    width = x.shape[1] + 1
    system = np.empty((0, width))
    for rows in blocks(len(x), width):
        system = np.vstack([system, np.column_stack([x[rows], y[rows]])])
        if len(system) > 2 * width:  # its triangle has the same answer, in fewer rows
            system = np.asarray(np.linalg.qr(system, mode="r"))
    norms = np.linalg.norm(system[:, :-1], axis=0)
    norms[norms == 0] = np.inf
    # Pivoting finds the same shortest answer as an SVD, in a third of the time.
    return lstsq(system[:, :-1] / norms, system[:, -1], COLLINEAR, lapack_driver="gelsy")[0] / norms


class SquaredError:
    """RSS / 2n, which is a quadratic in the slopes."""

    def __init__(self, x: Array, y: Array, start: Array) -> None:
        self.x = x
        self.y = y - start[0, 0]
        self.coefficients = start.copy()
        self.gram = x.T @ x / len(x)
        self.linear = self.y @ x / len(x)
        self.quadratic = Quadratic(self.gram)

    def widen(self, columns: Array, start: Array) -> None:
        """Take more columns, and a `start` for all. Only their part of the Gram matrix is new work."""
        self.coefficients = start
        if not columns.size:
            return
        known = len(self.gram)
        self.x = np.concatenate([self.x.T, columns.T]).T
        gram = np.empty((self.x.shape[1], self.x.shape[1]))
        gram[:known, :known] = self.gram
        gram[known:] = columns.T @ self.x / len(self.x)
        gram[:known, known:] = gram[known:, :known].T
        self.gram = gram
        self.quadratic = Quadratic(gram)
        self.linear = np.concatenate([self.linear, self.y @ columns / len(self.x)])

    def solve(self, l1: float, l2: float) -> Array:
        slopes = self.coefficients[0, 1:]
        slopes[:] = self.quadratic.minimise(self.linear, l1, l2, slopes) if l1 or l2 else least_squares(self.x, self.y)
        return self.coefficients

    def residuals(self) -> Array:
        return self.y - self.coefficients[:, 1:] @ self.x.T


class LogLoss:
    """The mean log loss, by Newton's method: each step minimises a penalised quadratic that matches it."""

    def __init__(self, x: Array, y: Array, start: Array) -> None:
        if len(start) > 1 and start.size > MOST_COEFFICIENTS:
            raise InputError("too_many_coefficients", classes=len(start), most=MOST_COEFFICIENTS)
        self.x, self.shape = x, start.shape
        classes = np.arange(len(start)) if len(start) > 1 else np.array([1])
        self.observed = (y == classes[:, None]).astype(float)
        self.penalised = np.tile(np.arange(start.shape[1]) > 0, len(start))
        self.move_to(start.flatten())
        self.hessian = self.curvature()

    def move_to(self, point: Array) -> None:
        """Take the loss at `point`, and its `pull`: minus the gradient."""
        coefficients = point.reshape(self.shape)
        scores = coefficients[:, 1:].dot(self.x.T)
        scores += coefficients[:, :1]
        if len(scores) == 1:  # the first of two classes has a score of zero
            log_total = np.maximum(scores, 0) + np.log(1 + np.exp(-np.abs(scores)))
        else:
            scores -= scores.max(axis=0)
            log_total = np.log(np.exp(scores).sum(axis=0))
        self.point = point
        self.loss = (log_total.sum() - np.vdot(self.observed, scores)) / len(self.x)
        scores -= log_total
        self.probability = np.exp(scores, out=scores)
        residuals = self.residuals()
        self.pull = np.hstack([residuals.sum(axis=1, keepdims=True), residuals.dot(self.x)]).ravel() / len(self.x)

    def residuals(self) -> Array:
        return self.observed - self.probability

    def curvature(self) -> Array:
        """The Hessian. Its block for classes j and k is the mean of p_j (1[j = k] - p_k) z z', with z = (1, x)."""
        outputs, width = self.shape
        if outputs in class_pairs.SIZES and width in class_pairs.SIZES:
            return self.curvature_by_pairs()
        between = np.zeros((outputs * width, outputs * width))
        within = np.zeros((outputs, width, width))
        for rows in blocks(len(self.x), outputs * width):
            p = self.probability[:, None, rows]
            z = np.vstack([np.ones(p.shape[-1]), self.x[rows].T])
            weighted = z * np.sqrt(p * (1 - p) + LEAST_WEIGHT)
            within += weighted @ weighted.transpose(0, 2, 1)
            if outputs > 1:
                weighted = np.multiply(z, p, out=weighted).reshape(outputs * width, -1)
                between -= weighted @ weighted.T
        between.reshape(outputs, width, outputs, width)[range(outputs), :, range(outputs)] = within
        return between / len(self.x)

    def curvature_by_pairs(self) -> Array:
        outputs, width = self.shape
        sums = gram = np.zeros(1)
        for rows in blocks(len(self.x), outputs * width):
            p = self.probability[:, rows]
            z = np.vstack([np.ones(p.shape[-1]), self.x[rows].T])
            sums = sums + class_pairs.pair_sums(p, z)
            gram = gram + z @ z.T
        return class_pairs.hessian_of(sums / len(self.x), outputs, width, LEAST_WEIGHT * gram / len(self.x))

    def newton_goal(self, l1s: Array, l2s: Array) -> tuple[Array, HeldSigns | None]:
        """The minimum of the penalised quadratic and, where it was dear to find, the means to find the next cheaply."""
        quadratic = Quadratic(self.hessian)
        goal = quadratic.minimise(self.pull + self.hessian.dot(self.point), l1s, l2s, self.point)
        if quadratic.factor is None or len(quadratic.factor) < WORTH_REUSING:
            return goal, None
        return goal, HeldSigns(quadratic.factor, goal, l1s, l2s)

    def solve(self, l1: float, l2: float) -> Array:
        l1s = l1 * self.penalised
        l2s = l2 * self.penalised
        last_gain = np.inf
        held: HeldSigns | None = None

        def penalty(point: Array) -> float:
            return l1s.dot(np.abs(point)) + l2s.dot(point * point) / 2

        for _ in range(MOST_STEPS):
            start = self.point
            pull = self.pull
            objective = self.loss + penalty(self.point)
            goal = held.goal(start, pull, self.hessian) if held else None
            if goal is None:
                goal, held = self.newton_goal(l1s, l2s)
            step = goal - start
            expected = self.hessian.dot(step)
            gain = step.dot(expected + l2s * step)
            if gain < CONVERGED:
                break
            self.move_to(goal)
            length = 1.0
            while self.loss + penalty(self.point) > objective + CONVERGED and length > CONVERGED:
                length /= 4
                self.move_to(start + length * step)
            # The Hessian is the dear part. It is taken afresh only when progress slows, and else corrected (BFGS).
            change = pull - self.pull
            seen = change.dot(step)
            foreseen = expected.dot(step)
            if length < 1 or gain > last_gain / 30:
                self.hessian = self.curvature()
                gain = np.inf
                held = None
            elif seen > 0 and foreseen > 0:
                pair = np.array([change, expected]).T
                self.hessian = dgemm(1, pair, pair / [seen, -foreseen], 1, self.hessian.T, 0, 1, overwrite_c=True).T
                if held:
                    held.learn(step, change)
            last_gain = gain
        else:
            goal = self.point
        return goal.reshape(self.shape)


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
