"""The exact minimum of a quadratic plus an L1 penalty: the one solver behind every penalised model."""

import numpy as np
from scipy.linalg.lapack import dposv, dpotrs

from mlcore.progress import checkpoint

Array = np.ndarray
DAMPING = 1e-12  # added to the diagonal, as a share of it, so that collinear columns can be solved for
SLACK = 1 + 1e-9  # a coefficient enters when its pull beats the penalty by more than rounding could
AT_ONCE = 1e-50  # a share of a step that is as good as none
MOST_ROUNDS = 200
TINY = 1e-200
FIRM_RIDGE = 1e-4  # as a share of the diagonal
WORTH_CORRECTING = 80  # the size of a system that costs more to factor again than to correct
SLOW_SIZE = 100  # of a system, above which the work can be stopped before each one


class Quadratic:
    """b'Hb / 2, to be minimised with one linear part and penalty after another."""

    def __init__(self, hessian: Array) -> None:
        self.hessian = hessian
        self.damping = DAMPING * hessian.diagonal() + TINY
        self.unpenalised = hessian.diagonal() + self.damping
        self.diagonal = self.unpenalised  # of the systems to solve: with the L2 penalty added
        self.factor: Array | None = None  # the Cholesky factor of the last system given to `solve`, if it had one

    def minimise(self, linear: Array, l1: Array | float, l2: Array | float, start: Array) -> Array:
        """The b that minimises b'Hb / 2 - linear'b + sum(l1 |b|) + sum(l2 b²) / 2.

        Once the signs of b are known, this is a linear system. Each round lets in the coefficients that are pulled
        harder than their penalty, then lets out those whose sign would turn. The objective falls in every round, so
        no set of signs comes twice, and from a nearby `start` one round is usually enough.
        """
        self.diagonal = self.unpenalised + l2
        linear = linear + self.damping * start  # damp towards the start, not towards zero, which would be a ridge
        is_penalised = l1.any() if isinstance(l1, np.ndarray) else l1 > 0
        if not is_penalised:
            return self.solve(with_diagonal(self.hessian.copy(), self.diagonal), linear)
        b = self.settle(linear, l1, start, np.sign(start))
        for _ in range(MOST_ROUNDS):
            pull = linear - self.hessian.dot(b)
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
        active = signs.nonzero()[0]
        block = with_diagonal(self.hessian.take(active, 0).take(active, 1), self.diagonal[active])
        bound = (l1 * signs)[active]
        right = linear[active] - bound
        b = start[active]
        goal = self.solve(block, right)
        staying: Array | bool = True
        while np.count_nonzero(turned := goal * bound < 0):
            b, not_at_zero = step_towards(goal, b, turned, block, right)
            staying = not_at_zero & staying
            goal = self.solve_for(staying, block, right)
        result = np.zeros(len(start))
        result[active] = goal
        return result

    def solve_for(self, staying: Array, system: Array, right: Array) -> Array:
        """Solve the last `system` again, with all but the `staying` coefficients held at zero."""
        if self.factor is not None and len(system) > WORTH_CORRECTING and self.has_ridge():
            return solve_holding(self.factor, right, np.flatnonzero(~staying))
        kept = staying.nonzero()[0]
        answer = np.zeros(len(right))
        answer[kept] = self.solve(system.take(kept, 0).take(kept, 1), right[kept])
        return answer

    def has_ridge(self) -> bool:
        """Whether every coefficient has an L2 penalty that keeps the system far from singular."""
        return (self.diagonal > (1 + FIRM_RIDGE) * self.unpenalised).all()

    def solve(self, system: Array, right: Array) -> Array:
        """By Cholesky's method, straight from LAPACK: on small systems a wrapper's checks cost more than the work."""
        self.factor = None  # freed before the next is made
        if not len(system):
            return right
        if len(system) > SLOW_SIZE:
            checkpoint()
        factor, answer, failed = dposv(system.T, right, True)
        if failed:
            return np.linalg.solve(system, right)
        self.factor = factor
        return answer


def with_diagonal(matrix: Array, diagonal: Array) -> Array:
    matrix.ravel()[:: len(matrix) + 1] = diagonal
    return matrix


def solve_holding(factor: Array, right: Array, held: Array) -> Array:
    """Solve a factored system with the `held` unknowns at zero, by a Lagrange multiplier for each."""
    sides = np.zeros((len(right), 1 + len(held)), order="F")
    sides[:, 0] = right
    sides[held, 1 + np.arange(len(held))] = 1
    solved = dpotrs(factor, sides, True, True)[0]
    free, responses = solved[:, 0], solved[:, 1:]
    multipliers = dposv(responses[held], free[held])[1]
    answer = free - responses.dot(multipliers)
    answer[held] = 0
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
