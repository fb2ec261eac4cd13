"""What a model leaves unexplained, as a bent line in each predictor.

Trees, neighbours and a penalty all flatten effects, and every refit flattens them alike, so the refits' spread
cannot show it. The missing part remains in the errors on left-out rows, where least squares finds it.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mlcore.encoding import Encoder
from mlcore.problem import Problem
from mlcore.scenarios.measures import Measure
from mlcore.schema import Cells
from mlcore.splits import units

DRAWS = 100
BENDS = (0.05, 0.2, 0.5, 0.8, 0.95)  # quantiles; flattening is worst near the ends of a range
ROWS_PER_TERM = 10
RIDGE = 0.01  # against a standardised column's sum of squares: it only keeps repeated columns from dividing by zero


def design(x: np.ndarray, bent: np.ndarray, knots: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(x)), x, *(np.maximum(x[:, bent] - knot, 0) for knot in knots)])


@dataclass(frozen=True, eq=False)
class Leftover:
    problem: Problem
    encoder: Encoder
    bent: np.ndarray  # the columns whose lines bend
    knots: np.ndarray  # (bends, bent columns)
    slopes: np.ndarray  # (1 + DRAWS, terms, outputs): the line, and then as chance might have drawn it

    @classmethod
    def learn(cls, problem: Problem, rows: np.ndarray, predicted: np.ndarray) -> Self:
        """From predictions (rows, outputs) by fits that left those rows out."""
        y = problem.y[rows, None]
        errors = (y == np.arange(len(problem.classes)) if problem.classes else y) - predicted
        encoder, x = Encoder.learn(problem.schema, problem.cells[rows], "standardize")
        # Where the rows cannot afford bends in every number column, those that the model leans on most get them.
        pull = np.abs(x[:, : problem.cells.numbers.shape[1]].T @ predicted).max(axis=1)
        bent = np.argsort(-pull)[: max(0, (len(x) // ROWS_PER_TERM - x.shape[1]) // len(BENDS))]
        x = design(x, bent, knots := np.quantile(x[:, bent], BENDS, axis=0))
        is_tall = len(x) >= x.shape[1]  # a wide matrix gives the same slopes through the smaller inverse
        inverse = np.linalg.inv((x.T @ x if is_tall else x @ x.T) + RIDGE * np.eye(min(x.shape)))

        def slopes(y: np.ndarray) -> np.ndarray:
            return inverse @ (x.T @ y) if is_tall else x.T @ (inverse @ y)

        # The wild bootstrap: each unit's errors keep their size, and take a random sign.
        unit_of, random = np.unique(units(problem)[rows], return_inverse=True)[1], np.random.default_rng(0)
        signs = (random.choice([-1.0, 1.0], unit_of.max() + 1)[unit_of, None] for _ in range(DRAWS))
        chance = [0 * (line := slopes(errors)), *(slopes(errors * sign) for sign in signs)]
        return cls(problem, encoder, bent, knots, line + np.array(chance))

    def of(self, cells: Cells, measure: Measure) -> np.ndarray:
        """What the line, and then each of its draws, adds to the mean measure of these rows."""
        x = design(self.encoder.transform(cells), self.bent, self.knots)
        output = measure.position(self.problem) if self.problem.classes else 0
        return self.slopes[:, :, output] @ (x.T * measure.weights(self.problem, cells)).mean(axis=1)
