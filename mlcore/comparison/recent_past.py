"""The baseline for rows that run in time: repeat the recent past, each unit its own."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlcore.comparison.assessment import Assessment
from mlcore.comparison.validation import ValidationPlan
from mlcore.metrics import METRICS, mean_and_error
from mlcore.notes import Note
from mlcore.problem import Problem
from mlcore.splits import Split, moments

WINDOWS = (1, 4, 12, 52, 365)  # in periods, each a value of the time column


@dataclass(frozen=True)
class RecentPast:
    """Made by `recent_past`. It sees the same training rows as the models, and nothing later."""

    periods: int  # the window that the folds chose
    mean: float  # over the folds
    std_err: float
    score: float  # on the test rows

    def verdict(self, test: Assessment) -> Note:
        """How it compares with a model on the test rows."""
        plan = test.plan
        loss, own_loss = METRICS[plan.metric].loss(np.array([test.score, self.score]))
        kind = ("unit_" if plan.problem.unit else "") + ("last" if self.periods == 1 else "mean")
        rule = Note(f"recent_past.{kind}", unit=plan.problem.unit, periods=self.periods)
        outcome = "recent_past.beaten" if loss < own_loss else "recent_past.unbeaten"
        return Note(outcome, rule=rule, model=test.model, metric=plan.metric, score=test.score, recent=self.score)


def recent_past(plan: ValidationPlan) -> RecentPast | None:
    """Score the mean, or the class shares, of the last few periods on the plan's folds and test rows.

    Args:
        plan: Made by `make_plan`.

    Returns:
        The scores of the window that does best on the folds; None without a time column.

    >>> import mlcore
    >>> from mlcore.comparison.validation import make_plan
    >>> frame = pd.DataFrame({"week": range(40), "sales": range(0, 80, 2)})
    >>> recent_past(make_plan(mlcore.define(frame, "sales", ["week"], time="week"), "mae")).score
    11.0
    """
    problem, metric = plan.problem, METRICS[plan.metric]
    if problem.time is None:
        return None
    moment = moments(problem)
    unit = pd.factorize(problem.frame[problem.unit])[0] + 1 if problem.unit else np.zeros(len(problem), int)

    def scores(split: Split) -> np.ndarray:
        return metric(problem.y[split.test], forecasts(problem, split, moment, unit), problem.positive_index)

    mean, std_err = mean_and_error(np.column_stack([scores(fold) for fold in plan.folds]))
    best = int(metric.loss(mean).argmin())
    score = scores(plan.holdout)[best]
    if np.isnan([mean[best], score]).any():
        return None
    return RecentPast(WINDOWS[best], float(mean[best]), float(std_err[best]), float(score))


def forecasts(problem: Problem, split: Split, moment: np.ndarray, unit: np.ndarray) -> np.ndarray:
    """Predictions (windows, rows), or probabilities (windows, rows, classes). A new unit gets the overall mean."""
    y = problem.y[split.train]
    outputs = [y == label for label in range(len(problem.classes))] or [y]
    own, count = unit[split.train], unit.max() + 1
    age = pd.Series(moment[split.train]).groupby(own).rank(method="dense", ascending=False).to_numpy()
    found = np.empty((len(WINDOWS), len(split.test), len(outputs)))
    for place, window in enumerate(WINDOWS):
        is_recent = age <= window
        rows = np.bincount(own, is_recent, count)
        # One row's worth of the overall shares keeps a class that the window lacks from a probability of 0.
        prior = (rows == 0) | bool(problem.classes)
        for output, values in enumerate(outputs):
            means = (np.bincount(own, values * is_recent, count) + prior * values.mean()) / (rows + prior)
            found[place, :, output] = means[unit[split.test]]
    return found if problem.classes else found[..., 0]
