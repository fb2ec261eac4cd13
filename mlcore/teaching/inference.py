"""How sure a linear or logistic fit is: standard errors, p-values and intervals, as R's lm and glm give them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from mlcore.encoding import INTERCEPT, Encoder, Term
from mlcore.metrics import ratio
from mlcore.notes import InputError, Note
from mlcore.problem import Problem
from mlcore.separation import CERTAIN
from mlcore.teaching.costs import outcomes
from mlcore.teaching.solvers import collinear_columns, least_squares, maximum_likelihood, separating_columns


@dataclass(frozen=True, eq=False)
class Estimates:
    """A fit on standardised columns, which keeps its digits whatever the table's units."""

    encoder: Encoder
    columns: list[int]  # the encoder's columns that have a coefficient
    standardised: np.ndarray  # the intercept, then the slopes
    covariance: np.ndarray
    variance: float  # σ², of a row around the line; 0 for classes
    freedom: float  # rows - coefficients; infinite for classes, which makes Student's t the normal curve
    notes: tuple[Note, ...]

    @property
    def terms(self) -> list[Term]:
        return [self.encoder.terms[column] for column in self.columns]

    @property
    def spreads(self) -> np.ndarray:
        """Each term's standard deviation."""
        return np.asarray(self.encoder.scale)[self.columns]

    def in_units(self) -> tuple[np.ndarray, np.ndarray]:
        """The coefficients and their standard errors in the table's own units."""
        change = np.diag([1, *1 / self.spreads])
        change[0, 1:] = -np.asarray(self.encoder.center)[self.columns] / self.spreads
        return change @ self.standardised, np.sqrt(np.diag(change @ self.covariance @ change.T))


def coefficient_table(fit: Estimates, level: float = 0.95) -> pd.DataFrame:
    """A row per coefficient. The p-value is the chance of a statistic this far from 0 if the true coefficient is 0."""
    value, std_error = fit.in_units()
    statistic = ratio(value, std_error)  # t = b / SE
    p_value = 2 * stats.t.sf(np.abs(statistic), fit.freedom)  # P(|T| ≥ |t|)
    margin = stats.t.ppf((1 + level) / 2, fit.freedom) * std_error  # t* × SE
    table = {
        "estimate": value,
        "std_error": std_error,
        "statistic": statistic,
        "p_value": p_value,
        "low": value - margin,
        "high": value + margin,
    }
    return pd.DataFrame(table, [INTERCEPT, *(term.name for term in fit.terms)])


def intervals(fit: Estimates, frame: pd.DataFrame, level: float = 0.95) -> pd.DataFrame:
    """Each row's `score` (its prediction, or its log-odds), and where the mean and a new row may lie.

    The line at x is uncertain by x' Cov(b) x. A new row also scatters around the line, which adds σ².
    """
    encoded = fit.encoder.transform(fit.encoder.schema.read(frame))
    x = with_ones(encoded[:, fit.columns])
    score = x @ fit.standardised  # x' b
    line_variance = ((x @ fit.covariance) * x).sum(axis=1)  # x' Cov(b) x
    critical = stats.t.ppf((1 + level) / 2, fit.freedom)  # t*
    mean = critical * np.sqrt(line_variance)  # t* √(x' Cov(b) x)
    new = critical * np.sqrt(line_variance + fit.variance)  # t* √(x' Cov(b) x + σ²)
    return pd.DataFrame(
        {
            "score": score,
            "mean_low": score - mean,
            "mean_high": score + mean,
            "new_low": score - new,
            "new_high": score + new,
        }
    )


def with_ones(x: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(x)), x])


def estimate(problem: Problem, rows: np.ndarray | None = None) -> Estimates:
    """Fit on all rows, or on the positions `rows`. Of exactly collinear columns the last is left out, with a note."""
    chosen = slice(None) if rows is None else rows
    y = outcomes(problem)[chosen]
    encoder, encoded = problem.encode(chosen, "standardize")
    columns, notes = independent_columns(problem, encoder, encoded)
    x = with_ones(encoded[:, columns])
    if not problem.classes:
        coefficients, covariance, variance = least_squares(x, y)
        if variance == 0:
            notes.append(Note("perfect_fit"))
        return Estimates(encoder, columns, coefficients, covariance, variance, len(x) - x.shape[1], tuple(notes))
    if y.min() == y.max():
        label = str(problem.classes[problem.y[chosen][0]])
        raise InputError("one_class_left", columns=problem.predictors, label=label)
    coefficients, covariance = maximum_likelihood(x, y)
    # Where the rows that stay in doubt are enough to pin down every coefficient, none can be growing without end.
    doubtful = x[np.abs(x @ coefficients) < CERTAIN]
    is_pinned = len(doubtful) > x.shape[1] and np.linalg.matrix_rank(doubtful, rtol=1e-6) == x.shape[1]
    separating = [] if is_pinned else separating_columns(x, y)
    if separating:
        raise InputError("separated", terms=[encoder.terms[columns[column - 1]].name for column in separating])
    return Estimates(encoder, columns, coefficients, covariance, 0.0, np.inf, tuple(notes))


def independent_columns(problem: Problem, encoder: Encoder, x: np.ndarray) -> tuple[list[int], list[Note]]:
    """The columns that can have a coefficient, in the predictors' order, and a note for each that cannot."""
    if len(x) <= x.shape[1] + 1:
        raise InputError("too_few_rows_to_estimate", terms=x.shape[1] + 1, rows=len(x))
    order = sorted(range(x.shape[1]), key=lambda column: problem.predictors.index(encoder.terms[column].predictor))
    names = [encoder.terms[column].name for column in order]
    collinear = collinear_columns(x[:, order]) if order else {}
    if len(collinear) == len(order):
        raise InputError("nothing_varies", columns=problem.predictors)
    notes = [
        Note("collinear_term", term=names[place], others=[names[other] for other in others])
        if others
        else Note("constant_term", term=names[place])
        for place, others in collinear.items()
    ]
    return [column for place, column in enumerate(order) if place not in collinear], notes
