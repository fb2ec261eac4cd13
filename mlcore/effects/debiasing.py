"""An effect from the outcome model: its own answer, plus a correction for what its penalties shrank.

The penalties that predict best flatten a modest lever, and drop a bend that matters little to the target and much to
the lever. So the answer takes one Newton step towards a fit with lighter penalties (debiased machine learning;
Chernozhukov, Newey and Singh). With M the derivative of the effect by the slopes, and G the Gram matrix:

    α = (G + lighter penalties)⁻¹ M
    effect = mean(after - before) + α · (gradient - lighter penalties · slopes)
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from mlcore.effects.design import Design
from mlcore.effects.outcome import Outcome
from mlcore.effects.smoothing import Fit, inverse_root
from mlcore.effects.variables import Category, Values
from mlcore.effects.variance import NORMAL_POINT

# The heaviest penalties of the correction, as shares of what the rows tell of a term.
ON_OTHERS = 0.01
ON_LEVER_BENDS = 2
ON_SLOPES_BY_CATEGORY = 0.2
ON_LEVER_PRODUCTS = 2
ON_LEVER_CURVED_PRODUCTS = 50
ON_UNIT_SLOPES = 5


@dataclass(frozen=True, eq=False)
class Reading:
    """The corrected means of some rows, and the derivatives of their weighted sum."""

    means: np.ndarray
    by_slopes: np.ndarray
    by_levels: np.ndarray


def lighter_penalties(fitted: Fit, levers: Sequence[str], design: Design) -> np.ndarray:
    basis, equations = fitted.basis, fitted.equations
    own = basis.involving(levers)
    shares = np.full(len(basis), ON_OTHERS + (fitted.degrees / max(equations.rows, 1)) ** 2)
    shares[own] = ON_LEVER_BENDS
    # A slope often differs by category. Given as much room in every other way, one case's answer would be noise.
    categories = [each.column for each in basis.variables if isinstance(each, Category) and each.read is np.asarray]
    shares[own & basis.of_kind("product")] = ON_LEVER_PRODUCTS
    shares[own & basis.of_kind("product") & basis.involving(categories)] = ON_SLOPES_BY_CATEGORY
    shares[own & basis.of_kind("curved product")] = ON_LEVER_CURVED_PRODUCTS
    shares[own & basis.involving([design.absorbed or ""])] = ON_UNIT_SLOPES
    shares[own] /= basis.prior[own]
    shares[own & basis.of_kind("levels", "jump")] = 0
    penalties = np.minimum(fitted.penalties, shares * equations.gram.diagonal())
    return np.where(
        basis.of_kind("line", "noise"),
        fitted.penalties,
        np.maximum(penalties, fitted.no_penalty),
    )


@dataclass(frozen=True, eq=False)
class Debiased:
    """The outcome model, corrected for changes of some columns."""

    outcome: Outcome
    penalties: np.ndarray
    root: np.ndarray  # root' root is the inverse of the Gram matrix plus the penalties
    step: np.ndarray  # the Newton step of the slopes

    @classmethod
    def of(cls, outcome: Outcome, levers: Sequence[str]) -> Self:
        fitted = outcome.fitted
        penalties = lighter_penalties(fitted, levers, outcome.design)
        root = inverse_root(fitted.equations.gram, penalties)
        step = root.T @ (root @ (outcome.noise.gradient - penalties * fitted.slopes))
        return cls(outcome, penalties, root, step)

    def evaluate(self, values: Values, weights: np.ndarray | float = 0) -> Reading:
        fitted = self.outcome.fitted
        terms = fitted.basis(values)
        level = self.outcome.level_of(values)
        means = fitted.family.mean(fitted.slopes @ terms + fitted.levels[level])
        slopes = fitted.family.slope(means)
        # The units' levels follow the slopes, so that each unit's mean stays right.
        corrected = means + slopes * (self.step @ terms - (self.step @ fitted.equations.means)[level])
        by_levels = np.bincount(level, weights * slopes, len(fitted.levels))
        by_slopes = terms @ (weights * slopes) - fitted.equations.means @ by_levels
        return Reading(self.outcome.center + self.outcome.scale * corrected, by_slopes, by_levels)

    def moves(self, before: Values, after: Values, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's move in the target's mean, and the derivative of their weighted sum by the slopes and levels."""
        old = self.evaluate(before, weights)
        new = self.evaluate(after, weights)
        return new.means - old.means, np.append(new.by_slopes - old.by_slopes, new.by_levels - old.by_levels)

    def margin(self, derivative: np.ndarray) -> float:
        """Half the 90% range of the sum that has this derivative."""
        outcome, fitted = self.outcome, self.outcome.fitted
        by_slopes, by_levels = np.split(derivative, [len(fitted.slopes)])
        alpha = self.root.T @ (self.root @ by_slopes)
        # Besides the noise: the units' levels are estimates too, and what is still shrunk may be as large as its prior.
        of_levels = (by_levels**2 / fitted.equations.weights).sum()
        is_noise = fitted.basis.of_kind("noise")
        of_shrinkage = ((self.penalties * alpha) ** 2 / fitted.penalties)[~is_noise].sum()
        plain = max(alpha @ fitted.equations.gram @ alpha, 0)
        margin = outcome.noise.margin(alpha, fitted.dispersion * plain, fitted.dispersion * (of_levels + of_shrinkage))
        return outcome.scale * margin

    def interval(self, values: Values) -> np.ndarray:
        """The 90% range of one row's mean, which is symmetric on the scale of the link."""
        outcome, fitted = self.outcome, self.outcome.fitted
        terms = fitted.basis(values)[:, 0]
        level = outcome.level_of(values)[0]
        root = inverse_root(fitted.equations.gram, fitted.penalties)
        leverage = ((root @ (terms - fitted.equations.means[:, level])) ** 2).sum()
        spread = np.sqrt(fitted.dispersion * (leverage + 1 / fitted.equations.weights[level]))
        ends = fitted.slopes @ terms + fitted.levels[level] + np.array([-NORMAL_POINT, NORMAL_POINT]) * spread
        return outcome.center + outcome.scale * fitted.family.mean(ends)
