"""Cross-validation in the open: how folds are drawn, what each one sees, and what its estimate is worth."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mlcore.fitting import fit
from mlcore.metrics import METRICS, mean_and_error
from mlcore.models import MODELS
from mlcore.notes import InputError, Note
from mlcore.problem import Problem
from mlcore.splits import Split, holdout, make_folds, units
from mlcore.teaching import leakage
from mlcore.teaching.cross_validation import cross_validate
from mlcore.tuning import Tuning, nested_scores, tune
from mlui.charts.canvas import Canvas
from mlui.lessons.shared.scores import row_losses

WAYS = ("random", "stratified", "one_out", "grouped", "time")
UNUSED, TRAINING, HELD_OUT = range(3)
SETTINGS: dict[str, dict[str, Any]] = {"linear": {}, "knn": {"neighbors": 5}, "tree": {"min_n": 10}}
INNER_FOLDS = 5
MOST_FOLDS = 20


def ways_for(problem: Problem) -> list[str]:
    """The kinds of fold that the table allows."""
    return [way for way in WAYS if way not in ("grouped", "time") or columns_for(problem, way)]


def columns_for(problem: Problem, way: str) -> list[str]:
    """The columns that can give the groups, whose values repeat, or the order in time."""

    def fits(values: pd.Series) -> bool:
        if way == "grouped":
            return 1 < values.nunique() < values.count()
        dated = values.dtype.kind in "iufM" or pd.to_datetime(values, format="ISO8601", errors="coerce").notna().all()
        return bool(dated) and values.nunique() > 1

    found = (name for name, values in problem.frame.drop(columns=problem.target).items() if fits(values))
    return [name for name in found if can_learn(problem, way, 2, name)]


def can_learn(problem: Problem, way: str, count: int, column: str) -> bool:
    """So many folds can be made along the column, and none of them trains on a single class."""
    try:
        splits = draw_folds(problem, way, count, 1, column, 0)
    except InputError:
        return False
    return not problem.classes or all(np.ptp(problem.y[split.train]) > 0 for split in splits)


def most_folds(problem: Problem, way: str, column: str | None) -> int:
    """The last count before one that the column does not allow: see `can_learn`."""
    if column is None:
        return MOST_FOLDS
    too_many = (count for count in range(3, MOST_FOLDS + 1) if not can_learn(problem, way, count, column))
    return next(too_many, MOST_FOLDS + 1) - 1


def draw_folds(problem: Problem, way: str, count: int, repeats: int, column: str | None, seed: int) -> list[Split]:
    """Folds in one of the `WAYS`. `column` gives the groups, or the order in time."""
    if way == "one_out":
        return make_folds(problem, units(problem))
    if way == "time":
        return make_folds(replace(problem, time=column), count, "time", seed=seed)
    if way == "grouped":  # blanks form one group
        problem = replace(problem, units=pd.factorize(problem.frame[column], use_na_sentinel=False)[0])
    return make_folds(problem, count, "stratified" if way == "stratified" else "random", repeats, seed)


def roles(problem: Problem, splits: Sequence[Split]) -> np.ndarray:
    """What each fold (down) does with each row (across)."""
    table = np.full((len(splits), len(problem)), UNUSED, dtype=np.uint8)
    for role, split in zip(table, splits, strict=True):
        role[split.train], role[split.test] = TRAINING, HELD_OUT
    return table


def order_by(problem: Problem, column: str | None) -> np.ndarray:
    """The rows along a column, blanks first; without one, in the table's order."""
    ranks = pd.factorize(problem.frame[column], sort=True)[0] if column else np.zeros(len(problem))
    return np.argsort(ranks, kind="stable")


@dataclass(frozen=True)
class FoldResults:
    """Cross-validation, fold by fold."""

    canvas: Canvas
    pictures: np.ndarray  # each fold's model on the canvas
    outputs: list[np.ndarray]  # its predictions for the rows that it held out
    scores: np.ndarray
    mean: float
    std_err: float
    pooled: float  # one score of all the held-out predictions together
    notes: list[Note]

    @property
    def extremes(self) -> tuple[float, float]:
        return float(np.nanmin(self.scores)), float(np.nanmax(self.scores))


def fold_by_fold(problem: Problem, model: str, splits: Sequence[Split], metric: str) -> FoldResults:
    """Cross-validate one of the `SETTINGS`' models, and keep each fold's picture."""
    canvas = Canvas.of(problem, points=60, pixels=40 if len(splits) <= 40 else 24)
    score = METRICS[metric]
    grid = problem.schema.read(canvas.grid)
    pictures = []

    def fit_and_predict(split: Split) -> np.ndarray:
        fitted = fit(problem, model, rows=split.train, **SETTINGS[model]).sweep
        pictures.append(fitted.predict_cells(grid)[0])
        return fitted.predict_rows(split.test)[0]

    outputs, scores = cross_validate(problem.y, splits, fit_and_predict, score)
    observed = [problem.y[split.test] for split in splits]
    if np.isnan(scores).all():
        raise InputError(score.undefined, metric=metric)
    notes = []
    undefined = int(np.isnan(scores).sum())
    if undefined:
        notes = [Note(score.undefined, metric=metric), Note("folds_left_out", count=undefined, folds=len(splits))]
    mean, std_err = map(float, mean_and_error(scores))
    pooled = float(score(np.concatenate(observed), np.concatenate(outputs)))
    return FoldResults(canvas, np.array(pictures, dtype=np.float32), outputs, scores, mean, std_err, pooled, notes)


def one_class_folds(problem: Problem, splits: Sequence[Split]) -> int:
    """How many folds hold out rows of a single class."""
    if not problem.classes:
        return 0
    return sum(len(np.unique(problem.y[split.test])) == 1 for split in splits)


def reshuffled(problem: Problem, model: str, splits: Sequence[Split], count: int, metric: str) -> pd.DataFrame:
    """A row per shuffle of the rows: the score of its first fold alone, and of all its `count` folds."""
    scores = tune(problem, model, SETTINGS[model], splits, metric).scores.reshape(-1, count)
    return pd.DataFrame({"single": scores[:, 0], "cv": scores.mean(axis=1)})


@dataclass(frozen=True)
class TunedAndTested:
    training: Problem
    tuning: Tuning  # on the training rows alone
    holdout: Split
    estimates: pd.DataFrame  # `mean` and `std_err` of the winner's CV, nested CV, the test and the baseline's test


def tune_then_test(problem: Problem, model: str, count: int, seed: int) -> TunedAndTested:
    """Set a quarter of the rows aside, choose by cross-validation on the rest, and only then score the winner."""
    split = holdout(problem, 0.25, seed=seed)
    metric = "accuracy" if problem.classes else "rmse"
    training = problem.take(split.train)
    splits = make_folds(training, count, seed=seed)
    parameter = MODELS[model].parameters[0]
    values = list(parameter.notches(problem))
    if model == "knn":  # an inner fold must have that many rows to train on
        fewest = min(len(fold.train) for fold in splits)
        most_neighbors = fewest // (INNER_FOLDS if problem.time else 2)
        values = values[: max(1, most_neighbors)]
    tuning = tune(training, model, {parameter.name: values}, splits, metric)
    nested = nested_scores(training, model, {parameter.name: values}, splits, metric, INNER_FOLDS)["score"].to_numpy()
    nested_mean, nested_error = mean_and_error(nested)
    estimates = {
        "winner": (tuning.best.mean, tuning.best.std_err),
        "nested": (float(nested_mean), float(nested_error)),
        "test": score_once(problem, model, tuning.best, split),
        "baseline": score_once(problem, "baseline", {}, split),
    }
    return TunedAndTested(training, tuning, split, pd.DataFrame(estimates, index=["mean", "std_err"]).T)


def score_once(problem: Problem, model: str, settings: dict[str, Any], split: Split) -> tuple[float, float]:
    """Accuracy or RMSE on the test rows, with the standard error that comes from their being few."""
    predicted = fit(problem, model, rows=split.train, **settings).sweep.predict_rows(split.test)[0]
    loss, error = map(float, mean_and_error(row_losses(problem.take(split.test), predicted).astype(float)))
    if problem.classes:
        return 1 - loss, error
    if loss == 0:
        return 0.0, 0.0
    return loss**0.5, error / (2 * loss**0.5)  # the slope of √m is 1 / (2√m)


def example_accuracies(rows: int, count: int, kept: int, seed: int) -> dict[str, float]:
    """Both accuracies on the one table of noise that the script gets."""
    table = leakage.example_table(rows, count, seed)
    noise = table.filter(like="noise_").to_numpy()
    before, inside = leakage.accuracies(noise, table["y"].to_numpy(), table["fold"].to_numpy(), [count], kept)[:, 0]
    return {"before": before, "inside": inside}
