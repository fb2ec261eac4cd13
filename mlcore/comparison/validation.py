"""Test rows and shared folds: every model is tuned on the same folds, and tested on the same rows."""

import numbers
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlcore.comparison.needs import affordable_rows
from mlcore.metrics import choose_metric
from mlcore.models import MODELS
from mlcore.notes import InputError, Note
from mlcore.problem import Problem
from mlcore.sampling import sample_rows
from mlcore.splits import Folds, Split, check_problem, holdout, make_folds, units

# The others are undefined for the baseline (rsq, precision, f1), or are won by always giving one answer.
FAIR_METRICS = {
    "regression": ("rmse", "mae", "r2", "mape", "mse"),
    "classification": ("log_loss", "auc", "accuracy", "kappa"),
}
FOLDS = 5
UNITS_PER_FOLD = 10
TEST_SHARE = 0.25
MOST_TEST_ROWS = 25_000
MOST_SCORED_ROWS = 10_000  # in each fold
USUAL_COLUMNS = 30  # a wider table allows a model fewer rows
FEWEST_SCREENED_ROWS = 2000


@dataclass(frozen=True, eq=False, repr=False)
class ValidationPlan:
    """Made by `make_plan`. All rows are positions in `problem`."""

    problem: Problem
    metric: str
    seed: int
    holdout: Split
    folds: list[Split]  # within the holdout's training rows
    notes: tuple[Note, ...] = ()
    row_limit: int | None = None  # see `within_memory`

    @property
    def scored_rows(self) -> int:
        """The most that a fold is scored on."""
        return max(len(fold.test) for fold in self.folds)

    def within_memory(self, model: str, grid: dict[str, Any]) -> "ValidationPlan":
        """The same plan or, where such fits would not fit in memory, one whose fits learn from a sample."""
        most = affordable_rows(self.problem, model, grid, self.scored_rows)
        if most >= len(self.holdout.train):
            return self
        train = sample_rows(self.holdout.train, most, self.seed, self.problem.labels)
        return replace(self, holdout=Split(train, self.holdout.test), row_limit=most)

    def most_rows(self, model: str) -> int:
        """How many training rows of a fold this model can learn from in a few seconds."""
        limits = MODELS[model].limits
        most = self.row_limit or len(self.problem)
        if limits.compare is None:
            return most
        width = max(1, round(len(self.problem.terms) / USUAL_COLUMNS))
        return min(most, max(limits.compare // (limits.effort(self.problem) * width), FEWEST_SCREENED_ROWS))

    def is_screened(self, model: str) -> bool:
        return any(len(fold.train) > self.most_rows(model) for fold in self.folds)

    def folds_for(self, model: str) -> list[Split]:
        """A screened model learns from a sample, and is scored on the same rows as the others."""
        most = self.most_rows(model)
        return [Split(sample_rows(fold.train, most, self.seed, self.problem.labels), fold.test) for fold in self.folds]


def make_plan(problem: Problem, metric: str | None = None, folds: Folds | None = None, seed: int = 0) -> ValidationPlan:
    """Set the test rows aside and deal the rest into folds, with groups and repeats together and time in order."""
    fair = FAIR_METRICS[check_problem(problem).task]
    if metric is not None and metric not in fair:
        raise InputError("unknown_choice", name="metric", value=metric, choices=fair)
    scorer = choose_metric(problem, metric)
    split = holdout(problem, min(TEST_SHARE, MOST_TEST_ROWS / len(problem)), seed=seed)
    if problem.classes:
        counts = np.bincount(problem.y[split.train], minlength=2)
        if np.sort(counts)[-2] < 2:  # the second commonest class
            raise InputError("too_rare_to_compare", label=str(problem.classes[counts.argmax()]))
    dealt = deal(problem, split.train, folds, seed)
    usable = [fold for fold in dealt if not problem.classes or np.ptp(problem.y[fold.train]) > 0]
    if not usable:
        raise InputError("too_rare_to_compare", label=str(problem.classes[problem.y[dealt[0].train[0]]]))
    notes = []
    if len(usable) < len(dealt):
        notes.append(Note("folds_of_one_class", count=len(dealt) - len(usable), folds=len(dealt)))
    if any(len(fold.test) > MOST_SCORED_ROWS for fold in usable):
        notes.append(Note("folds_scored_on_sample", rows=MOST_SCORED_ROWS))
    scored = [Split(fold.train, sample_rows(fold.test, MOST_SCORED_ROWS, seed, problem.labels)) for fold in usable]
    return ValidationPlan(problem, scorer.name, seed, split, scored, tuple(notes))


def deal(problem: Problem, rows: np.ndarray, folds: Folds | None, seed: int) -> list[Split]:
    """Folds of `rows`. Folds that are given for the whole table lose the test rows."""
    if folds is not None and not isinstance(folds, numbers.Integral):
        given = [Split(np.intersect1d(f.train, rows), np.intersect1d(f.test, rows)) for f in make_folds(problem, folds)]
        return make_folds(problem, [fold for fold in given if len(fold.test)])
    training = problem.take(rows)
    if folds is None:
        most = units(training, "time").max() if problem.time else units(training).max() + 1
        folds = min(FOLDS, int(most))
        if problem.unit and folds:  # a short panel's folds can share a period
            folds = min(FOLDS, max(folds, len(problem.schema.levels[problem.unit]) // UNITS_PER_FOLD, 2))
        if folds < 2:
            raise InputError("too_few_to_split")
    return [Split(rows[fold.train], rows[fold.test]) for fold in make_folds(training, folds, seed=seed)]
