"""Newton steps that reuse one Cholesky factor, for as long as no coefficient changes its sign.

With many classes a factor costs ten times as much as the gradient. What the steps reveal of the curvature since it
was taken is kept beside it, and applied by the two loops of L-BFGS.
"""

import numpy as np
from scipy.linalg.blas import dtrsv

from mlcore.solvers.active_set import SLACK

Array = np.ndarray


class HeldSigns:
    def __init__(self, factor: Array, point: Array, l1: Array, l2: Array) -> None:
        """`factor` is the lower Cholesky factor of the penalised Hessian, on the coefficients in use at `point`."""
        self.factor = factor
        self.l1 = l1
        self.l2 = l2
        self.bounds = l1 * np.sign(point)
        self.idle = (point == 0) & (l1 > 0)
        self.active = np.flatnonzero(~self.idle)
        self.secants: list[tuple[Array, Array]] = []

    def learn(self, step: Array, change: Array) -> None:
        """Take note that `step` lowered the loss's pull by `change`."""
        if not step[self.idle].any():
            self.secants.append((step[self.active], (change + self.l2 * step)[self.active]))

    def goal(self, start: Array, pull: Array, hessian: Array) -> Array | None:
        """The minimum of the penalised quadratic, or None where it has other signs."""
        if len(self.active) != len(self.factor):
            return None
        step = np.zeros(len(start))
        step[self.active] = self.solve((pull - self.bounds - self.l2 * start)[self.active])
        if ((start + step) * self.bounds < 0).any():
            return None
        if self.idle.any() and (np.abs(pull - hessian.dot(step)) > self.l1 * SLACK)[self.idle].any():
            return None
        return start + step

    def solve(self, right: Array) -> Array:
        shares = []
        for step, change in reversed(self.secants):
            shares.append(step.dot(right) / step.dot(change))
            right = right - shares[-1] * change
        answer = dtrsv(self.factor, dtrsv(self.factor, right, lower=True), lower=True, trans=True)
        for (step, change), share in zip(self.secants, reversed(shares), strict=True):
            answer += (share - change.dot(answer) / step.dot(change)) * step
        return answer
