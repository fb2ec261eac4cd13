"""Boosting round by round: the stages by hand, AdaBoost's votes, XGBoost's losses, and missing values."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlcore.fitting import fit, sweep
from mlcore.metrics import choose_metric, rmse
from mlcore.notes import InputError
from mlcore.parameters import Settings
from mlcore.problem import Problem
from mlcore.progress import each
from mlcore.splits import Split
from mlcore.teaching.boosting import Round, adaboost, boost, votes
from mlui.charts.canvas import Canvas

MECHANISMS = ("high", "low", "random")
GAP_SETTINGS = {"trees": 60, "tree_depth": 2, "learn_rate": 0.1}


@dataclass(frozen=True, eq=False)
class Stages:
    """Each has a row for 0 rounds, for 1 round, and so on."""

    sums: np.ndarray  # on the canvas's grid
    next_trees: np.ndarray  # on the grid, before the rate shrinks them
    residuals: np.ndarray  # of the rows
    errors: np.ndarray  # their RMSE


def stages(problem: Problem, rounds: int, rates: Sequence[float], depth: int) -> dict[float, Stages]:
    """Boosting on a problem's one predictor, at each rate."""
    x, y = problem.cells.numbers, problem.y
    places = np.vstack([x, Canvas.of(problem).grid.to_numpy()])

    def at(rate: float) -> Stages:
        steps = np.array([tree.predict(places) for tree in boost(x, y, rounds + 1, rate, depth)])
        sums = y.mean() + rate * (steps.cumsum(axis=0) - steps)
        fitted = sums[:, : len(y)]
        return Stages(sums[:, len(y) :], steps[:, len(y) :], y - fitted, rmse(y, fitted))

    return dict(zip(rates, each(at, rates), strict=True))


@dataclass(frozen=True, eq=False)
class Ensemble:
    canvas: Canvas
    rounds: list[Round]
    on_grid: np.ndarray  # `votes`
    wrong: np.ndarray  # after each round, how many rows the vote gets wrong


def ensemble(problem: Problem, most_rounds: int) -> Ensemble:
    x = problem.cells.numbers
    y = problem.y
    classes = len(problem.classes)
    canvas = Canvas.of(problem)
    if len(np.unique(y)) < 2:
        raise InputError("one_class_to_train", label=str(problem.classes[y[0]]))
    rounds = adaboost(x, y, most_rounds)
    if not rounds:
        raise InputError("no_better_than_guess", columns=problem.predictors)
    on_grid = votes(rounds, canvas.grid.to_numpy(), classes).astype(np.float32)
    return Ensemble(canvas, rounds, on_grid, (votes(rounds, x, classes).argmax(axis=2) != y).sum(axis=1))


def losses(problem: Problem, settings: Settings, most: int, split: Split, seed: int = 0) -> dict[str, np.ndarray]:
    """The `train` and `validation` RMSE or log loss after each round, from one booster of `most` rounds."""
    fitted = sweep(problem, "boosting", range(1, most + 1), rows=split.train, seed=seed, **settings)
    outputs = fitted.predict_rows(np.arange(len(problem)))
    metric = choose_metric(problem)
    parts = {"train": split.train, "validation": split.test}
    return {role: metric(problem.y[rows], outputs[:, rows]) for role, rows in parts.items()}


@dataclass(frozen=True, eq=False)
class Gaps:
    """A booster on one predictor, some of whose values were erased. With classes, values are the positive's chance."""

    problem: Problem
    erased: np.ndarray
    outputs: np.ndarray  # on the intact problem's canvas
    for_a_gap: float  # its answer for a row without the value
    at_median: float  # and for a row that has the median
    observed: float  # the mean target of the rows without the value
    validation: float


def with_gaps(problem: Problem, shares: Sequence[float], mechanism: str, split: Split, seed: int = 0) -> list[Gaps]:
    """Erase each share of the one predictor: its highest values, its lowest, or any."""
    column = problem.predictors[0]
    x = problem.cells.numbers[:, 0]
    grid = Canvas.of(problem).grid
    chance = np.random.default_rng([seed, 2]).random(len(x))
    rank = np.lexsort((chance, {"high": -x, "low": x, "random": chance}[mechanism])).argsort()
    y = problem.y == problem.positive_index if problem.classes else problem.y

    def erase(share: float) -> Gaps:
        erased = rank < np.ceil(round(share * len(x), 9))
        frame = problem.frame.copy(deep=False)
        frame[column] = np.where(erased, np.nan, x)
        holed = replace(problem, frame=frame)
        model = fit(holed, "boosting", rows=split.train, seed=seed, **GAP_SETTINGS)
        asked = model.outputs(grid.iloc[:2].assign(**{column: [np.nan, np.median(x[~erased])]}))
        gap, median = asked[:, problem.positive_index] if problem.classes else asked
        loss = choose_metric(problem)(problem.y[split.test], model.sweep.predict_rows(split.test)[0])
        return Gaps(holed, erased, model.outputs(grid), gap, median, y[erased].mean(), float(loss))

    return each(erase, shares)
