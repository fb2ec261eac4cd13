"""The exact minimum of a quadratic plus an L1 penalty: the one solver behind every penalised model."""

import numpy as np
from scipy.linalg.lapack import dposv

from mlcore.progress import checkpoint

Array = np.ndarray
DAMPING = 1e-12  # added to the diagonal, as a share of it, so that collinear columns can be solved for
SLACK = 1 + 1e-9  # a coefficient enters when its pull beats the penalty by more than rounding could
AT_ONCE = 1e-50  # a share of a step that is as good as none
MOST_ROUNDS = 200
TINY = 1e-200
SLOW_SIZE = 100  # of a system, above which the work can be stopped before each one


class Quadratic:
    """b'Hb / 2, to be minimised with one linear part and penalty after another."""

    def __init__(self, hessian: Array) -> None:
        self.system = hessian.copy()
        self.diagonal = self.system.ravel()[:: len(hessian) + 1]
        self.damping = DAMPING * self.diagonal + TINY
        self.unpenalised = self.diagonal + self.damping
        self.factor: Array | None = None  # the Cholesky factor of the last system, if it had one

    def minimise(self, linear: Array, l1: Array | float, l2: Array | float, start: Array) -> Array:
        """The b that minimises b'Hb / 2 - linear'b + sum(l1 |b|) + sum(l2 b²) / 2.

        Once the signs of b are known, this is a linear system. Each round lets in the coefficients that are pulled
        harder than their penalty, then lets out those whose sign would turn. The objective falls in every round, so
        no set of signs comes twice, and from a nearby `start` one round is usually enough.
        """
        np.add(self.unpenalised, l2, out=self.diagonal)
        linear = linear + self.damping * start  # damp towards the start, not towards zero, which would be a ridge
        is_penalised = l1.any() if isinstance(l1, np.ndarray) else l1 > 0
        if not is_penalised and len(start):
            return self.solve(self.system, linear)
        b = self.settle(linear, l1, start, np.sign(start))
        for _ in range(MOST_ROUNDS):
            pull = linear - self.system.dot(b)
            pull[b.nonzero()] = 0
            entering = (np.abs(pull) > l1 * SLACK).nonzero()[0]
            if not len(entering):
                break
            signs = np.sign(b)
            signs[entering] = np.sign(pull[entering])
            previous = b
            b = self.settle(linear, l1, b, signs)
            if not np.count_nonzero(b[entering]) and np.count_nonzero(b) == np.count_nonzero(previous):
                break  # the pull was rounding noise
        return b

    def settle(self, linear: Array, l1: Array | float, start: Array, signs: Array) -> Array:
        """Descend from `start` to the minimum over some of the coefficients, each keeping its sign."""
        active, result = signs.nonzero()[0], np.zeros(len(start))
        bounds, b = l1 * signs, start[active]
        while len(active):
            block, bound = self.system.take(active, 0).take(active, 1), bounds[active]
            right = linear[active] - bound
            goal = self.solve(block, right)
            turned = goal * bound < 0
            if not np.count_nonzero(turned):
                result[active] = goal
                break
            b, staying = step_towards(goal, b, turned, block, right)
            active, b = active[staying], b[staying]
        return result

    def solve(self, system: Array, right: Array) -> Array:
        """By Cholesky's method, straight from LAPACK: on small systems a wrapper's checks cost more than the work."""
        if len(system) > SLOW_SIZE:
            checkpoint()
        self.factor = None  # freed before the next is made
        factor, answer, failed = dposv(system.T, right, True)
        if failed:
            return np.linalg.solve(system, right)
        self.factor = factor
        return answer


def step_towards(goal: Array, b: Array, turned: Array, block: Array, right: Array) -> tuple[Array, Array]:
    """A lower point on the way to `goal`, with one or more of the `turned` coefficients at zero; and which stay."""
    reach = np.full(len(b), np.inf)  # the share of the way at which each comes to zero
    reach[turned] = b[turned] / (b[turned] - goal[turned])
    first = reach.min()
    if first < AT_ONCE:
        return b, reach >= AT_ONCE
    # Stopping at the first zero is always safe. Going further drops many at once, and is taken if it is lower.
    length, slope = 1.0, block.dot(b) - right
    while length > first and length > 0.01:
        step = np.where(reach > length, length * (goal - b), -b)
        if step.dot(slope + block.dot(step) / 2) < 0:
            return b + step, reach > length
        length /= 4
    return b + first * (goal - b), reach > first
