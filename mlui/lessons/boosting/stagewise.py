"""Boosting by hand: each small tree is fitted to what the trees before it got wrong."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from mlcore.metrics import rmse
from mlcore.notes import InputError
from mlcore.problem import Problem
from mlcore.progress import each
from mlui.charts.canvas import Canvas


def boost(x: np.ndarray, y: np.ndarray, rounds: int, rate: float, depth: int) -> list[DecisionTreeRegressor]:
    """Forward stagewise boosting for squared error: F₀ = mean(y), and Fₘ = Fₘ₋₁ + rate × treeₘ."""
    so_far, trees = np.full(len(y), y.mean()), []
    for _ in range(rounds):
        residuals = y - so_far
        tree = DecisionTreeRegressor(max_depth=depth, random_state=0).fit(x, residuals)
        so_far = so_far + rate * tree.predict(x)
        trees.append(tree)
    return trees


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
class Round:
    weights: np.ndarray  # those that this round's stump was given
    stump: DecisionTreeClassifier
    missed: np.ndarray
    error: float
    say: float


def adaboost(x: np.ndarray, y: np.ndarray, rounds: int) -> list[Round]:
    """AdaBoost for K classes (SAMME). It ends early once a stump is perfect, or no better than a guess."""
    weights, classes = np.full(len(y), 1 / len(y)), len(np.unique(y))
    done: list[Round] = []
    for _ in range(rounds):
        stump = DecisionTreeClassifier(max_depth=1, random_state=0).fit(x, y, sample_weight=weights)
        missed = stump.predict(x) != y
        error = weights[missed].sum()
        if error == 0:  # its say would be infinite, and it needs no other
            return [*done, Round(weights, stump, missed, 0.0, 1.0)]
        if error >= 1 - 1 / classes - 1e-12:
            break
        say = np.log((1 - error) / error) + np.log(classes - 1)
        done.append(Round(weights, stump, missed, error, say))
        weights = weights * np.exp(say * missed)  # the rows that it missed weigh more in the next round
        weights = weights / weights.sum()
    return done


def votes(rounds: Sequence[Round], x: np.ndarray, classes: int) -> np.ndarray:
    """After each round, the share of the stumps' say that each class has at each place (rounds, places, classes)."""
    cast = np.cumsum([each.say * np.eye(classes)[each.stump.predict(x)] for each in rounds], axis=0)
    return cast / cast.sum(axis=2, keepdims=True)


@dataclass(frozen=True, eq=False)
class Committee:
    canvas: Canvas
    rounds: list[Round]
    on_grid: np.ndarray  # `votes`
    wrong: np.ndarray  # after each round, how many rows the vote gets wrong


def committee(problem: Problem, most_rounds: int) -> Committee:
    x, y, classes, canvas = problem.cells.numbers, problem.y, len(problem.classes), Canvas.of(problem)
    if len(np.unique(y)) < 2:
        raise InputError("one_class_to_train", label=str(problem.classes[y[0]]))
    if not (rounds := adaboost(x, y, most_rounds)):
        raise InputError("no_better_than_guess", columns=problem.predictors)
    on_grid = votes(rounds, canvas.grid.to_numpy(), classes).astype(np.float32)
    return Committee(canvas, rounds, on_grid, (votes(rounds, x, classes).argmax(axis=2) != y).sum(axis=1))
