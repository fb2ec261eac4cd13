"""The outcome model: the target's mean as a function of the design's columns. One fit serves any scenario."""

from dataclasses import dataclass, replace

import numpy as np

from mlcore.effects.design import Design
from mlcore.effects.identification import blind_directions
from mlcore.effects.shape import choose_shape, first_scores
from mlcore.effects.smoothing import Fit, fit
from mlcore.effects.terms import straight_basis, training_rows
from mlcore.effects.training import Training
from mlcore.effects.variables import Values, look_up
from mlcore.effects.variance import Noise, clusters_of, measure_noise
from mlcore.notes import InputError
from mlcore.problem import Problem
from mlcore.solvers.families import IDENTITY, LOGIT, Family
from mlcore.threads import one_blas_thread

SAMPLE_ROWS, SAMPLE_CELLS = 16_000, 3_000_000  # the model's shape is chosen on a sample, and then fitted to all rows
FEW_NEGATIVE = 0.01


@dataclass(frozen=True, eq=False)
class Outcome:
    design: Design
    fitted: Fit
    noise: Noise
    blind: np.ndarray  # see `blind_directions`
    center: float  # the target is center + scale · the fitted mean
    scale: float
    units: np.ndarray  # the absorbed column's values, in the order of the fit's levels
    slopes_by_row: np.ndarray  # how fast each row's mean moves with its score, for all of the problem's rows

    def level_of(self, values: Values) -> np.ndarray:
        if self.design.absorbed is None:
            return np.zeros(len(next(iter(values.values()))), dtype=int)
        return look_up(self.units, np.arange(len(self.units)), values[self.design.absorbed])


def learn_outcome(problem: Problem, design: Design, label: int | None) -> Outcome:
    """The model of the target, or of the chance of the class at position `label`."""
    y = problem.y.astype(float) if label is None else (problem.y == label).astype(float)
    families, center, scale = ([LOGIT], 0.0, 1.0) if label is not None else families_for(y)
    data = training_rows(problem, design, (y - center) / scale)
    with one_blas_thread:
        basis = straight_basis(problem, design, data)
        if not len(basis):
            raise InputError("what_if.too_few_rows")
        sample, fitted, known = choose_shape(data.sample(min(SAMPLE_ROWS, SAMPLE_CELLS // len(basis))), basis, families)
        if len(sample) < len(data):
            data = replace(data, autocorrelation=sample.autocorrelation)
            fitted = fit(data, fitted.basis, fitted.family, carried_over(data, fitted), known)
        else:
            data = sample
        noise = measure_noise(data, fitted, clusters_of(problem, design, data))
        blind = blind_directions(fitted.basis, fitted.equations, design)
    slopes = fitted.family.slope(fitted.family.mean(fitted.scores))
    slopes_by_row = np.full(len(problem), slopes.mean(), dtype=np.float32)
    slopes_by_row[data.rows] = slopes
    units = np.unique(data.values[design.absorbed][data.rows]) if design.absorbed else np.zeros(1)
    return Outcome(design, replace(fitted, scores=np.zeros(0)), noise, blind, center, scale, units, slopes_by_row)


def families_for(y: np.ndarray) -> tuple[list[Family], float, float]:
    """The links to try for a number, and the center and scale that make its units irrelevant."""
    mean, spread = float(y.mean()), float(y.std())
    is_amount = (y < 0).mean() <= FEW_NEGATIVE and 1e-3 * mean < spread < 100 * mean
    return ([IDENTITY, Family("log", 1)], 0.0, mean) if is_amount else ([IDENTITY], mean, spread or 1)


def carried_over(data: Training, fitted: Fit) -> np.ndarray:
    """Scores for all rows, from the fit to a sample."""
    if fitted.family.link == "identity":
        return np.zeros(len(data))
    scores = np.concatenate([fitted.slopes @ terms for _, terms in data.chunks(fitted.basis)])
    if data.levels == 1:
        return scores + fitted.levels[0]
    if fitted.family.link == "log":  # the level at which each unit's total is right
        totals = np.maximum(np.bincount(data.level, data.y), 1e-3)
        return scores + np.log(totals / np.bincount(data.level, fitted.family.mean(scores)))[data.level]
    return first_scores(data, fitted.family)
