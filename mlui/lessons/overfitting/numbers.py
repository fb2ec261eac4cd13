"""Training and validation error as a model grows more complex, as the rows grow, and as choices are made."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mlcore.fitting import fit, sweep
from mlcore.notes import InputError
from mlcore.problem import Problem
from mlcore.progress import each
from mlcore.splits import Split, holdout
from mlcore.teaching.polynomial import polynomial_fits, polynomial_probabilities
from mlui.charts.canvas import Canvas
from mlui.lessons.shared.scores import row_losses

PARAMETERS = {"polynomial": "degree", "tree": "tree_depth", "knn": "neighbors"}
ROLES = ("validation", "test")
REPEATS = 20
CLOSE_TO_BEST = 1.1


def levels(problem: Problem, model: str, training_rows: int) -> range:
    """The notches of the model's complexity."""
    if model == "knn":
        return range(1, min(30, training_rows) + 1)
    return range(1, 11 if problem.classes or model == "tree" else 16)


def settings(model: str, level: int) -> dict[str, Any]:
    """For a tree, depth is the only limit."""
    if model == "tree":
        return {"tree_depth": level, "cost_complexity": 0, "min_n": 2}
    return {PARAMETERS[model]: level}


def outputs(problem: Problem, model: str, notches: Sequence[int], train: np.ndarray, frame: pd.DataFrame) -> np.ndarray:
    """The predictions or probabilities at `frame`, for each of the `notches`, learnt from the rows `train`."""
    if model == "knn":
        return sweep(problem, "knn", notches, rows=train).predict(frame)
    if model == "tree":
        return np.array(
            [fit(problem, "tree", rows=train, **settings(model, level)).outputs(frame) for level in notches]
        )
    x = problem.cells.numbers[train]
    y = problem.y[train]
    new_x = problem.schema.read(frame).numbers
    if problem.classes:
        return np.array([polynomial_probabilities(x, y, new_x, level, len(problem.classes)) for level in notches])
    return polynomial_fits(x[:, 0], y, new_x[:, 0], max(notches))[list(notches)]


def error(problem: Problem, losses: np.ndarray) -> np.ndarray:
    """RMSE, or the share of rows that are classified wrongly."""
    return losses.mean(-1) if problem.classes else np.sqrt(losses.mean(-1))


@dataclass(frozen=True)
class Fits:
    """Fits side by side: `pictures` has each one's outputs on the canvas."""

    canvas: Canvas
    pictures: np.ndarray
    train: np.ndarray
    validation: np.ndarray


def over_complexity(
    problem: Problem, model: str, notches: Sequence[int], split: Split, drawn: Problem | None = None
) -> Fits:
    """A fit at each notch. `drawn` is the part of the problem that the picture shows, where that is not all of it."""
    canvas = Canvas.of(drawn or problem, points=400, pixels=80)
    everywhere = outputs(
        problem, model, notches, split.train, pd.concat([problem.frame[problem.predictors], canvas.grid])
    )
    losses = row_losses(problem, everywhere[:, : len(problem)])
    errors = (error(problem, losses[:, rows]) for rows in (split.train, split.test))
    return Fits(canvas, everywhere[:, len(problem) :].astype(np.float32), *errors)


def verdict(model: str, level: int, best: int, validation: float, least: float) -> str:
    """Whether a level is "good", "over" or "under", beside the `best` level, whose error is the `least`."""
    if validation <= CLOSE_TO_BEST * least:
        return "good"
    is_more_complex = level < best if model == "knn" else level > best
    return "over" if is_more_complex else "under"


def in_time_order(problem: Problem, train_share: float) -> Split:
    """Train on the rows that come first along the predictor, as if it were the date."""
    return holdout(replace(problem, time=problem.predictors[0]), 1 - train_share, "time")


def splits_two_ways(problem: Problem, shares: Sequence[float], seed: int) -> list[tuple[Split, Split]]:
    """For each training share, a random split and one in time order."""
    return [(holdout(problem, 1 - share, "random", seed), in_time_order(problem, share)) for share in shares]


def over_shares(problem: Problem, model: str, level: int, shares: Sequence[float], seed: int) -> list[list[Fits]]:
    """One setting's fit on each of `splits_two_ways`."""
    pairs = splits_two_ways(problem, shares, seed)
    return each(lambda pair: [over_complexity(problem, model, [level], split) for split in pair], pairs)


def training_sizes(rows: int, fewest: int) -> list[int]:
    if fewest >= rows:
        raise InputError("too_few_for_learning_curve", rows=rows, fewest=fewest)
    return np.unique(np.geomspace(fewest, rows, 14).round().astype(int)).tolist()


def over_rows(
    problem: Problem,
    model: str,
    level: int,
    split: Split,
    sizes: Sequence[int],
    seed: int,
    drawn: Problem | None = None,
) -> Fits:
    """The fit on the first so many training rows, and the median errors over several shuffles of them."""
    random = np.random.default_rng(seed)
    canvas = Canvas.of(drawn or problem, points=400)
    orders = [split.train, *(random.permutation(split.train) for _ in range(REPEATS // 2))]

    def fitted(rows: np.ndarray, frame: pd.DataFrame) -> np.ndarray:
        return outputs(problem, model, [level], np.sort(rows), frame)[0]  # sorted, so that ties break the same way

    def errors(order: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        found = []
        for size in sizes:
            rows = order[:size]
            losses = row_losses(problem, fitted(rows, problem.frame))
            train = error(problem, losses[rows])
            validation = error(problem, losses[split.test])
            found.append((train, validation))
        return found

    pictures = [fitted(split.train[:size], canvas.grid) for size in sizes]
    train, validation = np.median(each(errors, orders), axis=0).T
    return Fits(canvas, np.array(pictures), train, validation)


def shuffled_holdout(problem: Problem, train_share: float, seed: int) -> Split:
    """A split whose training rows are in random order, so that the first n are a fair sample."""
    split = holdout(problem, 1 - train_share, seed=seed)
    return Split(np.random.default_rng(seed).permutation(split.train), split.test)


def contests(problem: Problem, model: str, seed: int) -> pd.DataFrame:
    """Each setting's validation and test error in many contests, in the random `order` in which it is tried.

    Half of the rows train, and the rest are halved at random, so validation and test rows differ only in that
    the first guided the choice.
    """
    random = np.random.default_rng(seed)
    splits = [holdout(problem, 0.5, seed=int(draw)) for draw in random.integers(2**31 - 1, size=REPEATS)]
    notches = levels(problem, model, min(len(split.train) for split in splits))
    if min(len(split.test) for split in splits) < 2:
        raise InputError("too_few_to_split")

    def repeat(split: Split) -> list[np.ndarray]:
        losses = row_losses(problem, outputs(problem, model, notches, split.train, problem.frame))
        scores = []
        for _ in range(20):
            tried = random.permutation(losses)  # the settings, in the order in which they are tried
            halves = np.array_split(random.permutation(split.test), 2)
            first, second = (error(problem, tried[:, half]) for half in halves)
            scores += [np.array([first, second]), np.array([second, first])]  # each half takes each role
        return scores

    scores = np.concatenate(each(repeat, splits))
    contest, order = np.indices(scores[:, 0].shape) + 1
    columns: dict[str, Any] = {"contest": contest, "order": order, "validation": scores[:, 0], "test": scores[:, 1]}
    return pd.DataFrame({name: values.ravel() for name, values in columns.items()})


def winners_luck(scores: pd.DataFrame) -> pd.DataFrame:
    """For each number of settings tried, the median errors of the `contests`' winners on the validation rows."""
    validation, test = (scores.pivot(index="contest", columns="order", values=role).to_numpy() for role in ROLES)
    every = np.arange(len(validation))
    medians = {}
    for tried in range(1, validation.shape[1] + 1):
        winner = validation[:, :tried].argmin(axis=1)
        medians[tried] = [np.median(validation[every, winner]), np.median(test[every, winner])]
    return pd.DataFrame.from_dict(medians, orient="index", columns=list(ROLES))
