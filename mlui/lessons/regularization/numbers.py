"""What a penalty does to coefficients: their paths, the geometry of a budget, and whether it pays."""

import numpy as np
import pandas as pd

from mlcore.fitting import sweep
from mlcore.metrics import mean_and_error
from mlcore.models.linear import penalties
from mlcore.notes import InputError
from mlcore.problem import Problem
from mlcore.progress import each
from mlcore.splits import make_folds
from mlcore.teaching import budget
from mlcore.tuning import nested_scores, tune
from mlui.frame.columns import with_noise

INNER_FOLDS = 3


def coefficient_paths(problem: Problem, mixture: float, standardize: bool = True, output: int = 0) -> pd.DataFrame:
    """A row per penalty and a column per term: the change in the prediction for one standard deviation of it.

    With more than two classes, `output` is the position of the class whose score is meant.
    """
    fitted = sweep(problem, "linear", penalties(problem), mixture=mixture, standardize=standardize)
    spread = fitted.encoder.transform(problem.cells).std(axis=0)
    names = [term.name for term in fitted.encoder.terms]
    return pd.DataFrame(fitted.slopes()[:, :, output] * spread, fitted.values, names)


def by_importance(paths: pd.DataFrame) -> np.ndarray:
    """The positions of the terms, starting with the one whose coefficient ranks highest over all penalties."""
    ranks = paths.abs().rank(axis=1).sum().to_numpy()
    return np.argsort(-ranks, kind="stable")


def largest_at(paths: pd.DataFrame, penalty: float, most: int, marked: str = "") -> pd.Series:
    """The `most` largest coefficients at one penalty, and the `marked` one, in the order of the `paths`."""
    values = paths.loc[penalty]
    is_large = values.abs().rank(method="first", ascending=False) <= most
    return values[is_large | (values.index == marked)]


def within_budget(problem: Problem, share: float, power: int) -> budget.Budget:
    """`budget.within_budget` on a problem's two predictors, which must not be collinear."""
    _, x = problem.encode(scaling="standardize")
    if np.linalg.det(x.T @ x / len(x)) < 1e-8:
        raise InputError("collinear_pair", columns=problem.predictors)
    return budget.within_budget(x, problem.y, share, power)


def contest_penalties(problem: Problem) -> dict[str, list[float]]:
    """LASSO's smallest penalties are least squares over again, at great cost, and its largest are all alike."""
    grid = penalties(problem)
    return {"ridge": grid[12::3], "lasso": grid[15:-12:2]}


def unpenalised_errors(problem: Problem, metric: str, folds: int, seed: int) -> np.ndarray:
    """The error in each fold with no penalty."""
    return tune(problem, "linear", {}, folds, metric, seed=seed).scores[0]


def compare_penalties(problem: Problem, metric: str, folds: int, seed: int) -> pd.DataFrame:
    """No penalty, ridge and LASSO on the same folds, each penalty chosen inside the training rows of each fold.

    `gain` is the mean, over folds, of the unpenalised error minus the method's, in percent of the larger of the two.
    Pairing by fold takes out what is due to some folds being harder than others.
    """
    splits = make_folds(problem, folds, seed=seed)
    tried = contest_penalties(problem)
    grids = [{"penalty": tried["ridge"], "mixture": 0}, {"penalty": tried["lasso"], "mixture": 1}]
    tuned = each(lambda grid: nested_scores(problem, "linear", grid, splits, metric, INNER_FOLDS, seed)["score"], grids)
    unpenalised = unpenalised_errors(problem, metric, folds, seed)
    scores = np.array([unpenalised, *tuned])  # methods x folds
    larger = np.maximum(unpenalised, scores).clip(min=1e-300)
    gains = 100 * (unpenalised - scores) / larger  # fold by fold
    mean, std_err = mean_and_error(scores)
    gain, gain_std_err = mean_and_error(gains)
    table = {"mean": mean, "std_err": std_err, "gain": gain, "gain_std_err": gain_std_err}
    return pd.DataFrame(table, index=["plain", "ridge", "lasso"])


def noise_counts(problem: Problem, folds: int) -> list[int]:
    """Counts of noise columns, up to and past the one at which a fit with no penalty matches every training row."""
    rows = len(problem) * (folds - 1) // folds
    # Classes can be told apart perfectly long before there is a column for each row.
    shares = (0.05, 0.1, 0.2, 0.3) if problem.classes else (0.2, 0.4, 0.6, 0.8, 1, 1.3)
    own = 0 if problem.classes else len(problem.terms) + 1
    return sorted({0, *(max(1, round(share * rows) - own) for share in shares)})


def unpenalised_curve(problem: Problem, metric: str, folds: int, seed: int) -> pd.DataFrame:
    """A row for each of the `noise_counts`: the `mean` and `std_err` of the error with no penalty."""
    counts = noise_counts(problem, folds)
    errors = each(lambda count: unpenalised_errors(with_noise(problem, count, seed), metric, folds, seed), counts)
    mean, std_err = mean_and_error(np.array(errors))
    return pd.DataFrame({"mean": mean, "std_err": std_err}, index=counts)


def compare_with_noise(problem: Problem, count: int, metric: str, folds: int, seed: int) -> pd.DataFrame:
    """`compare_penalties` with so many noise columns."""
    return compare_penalties(with_noise(problem, count, seed), metric, folds, seed)
