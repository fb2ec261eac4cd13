"""One model on the test rows, against the baseline: the score that tuning and ranking have not flattered."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.special import stdtrit

from mlcore.comparison.validation import ValidationPlan
from mlcore.fitting import Fitted, fit
from mlcore.metrics import METRICS
from mlcore.models.baseline import BASELINE
from mlcore.notes import Note
from mlcore.parameters import Settings
from mlcore.progress import checkpoint
from mlcore.splits import generator, moments, units

RESAMPLES = 200
FEWEST_ROWS = 8
FEWEST_UNITS = 4  # groups or periods, and rows outside the commonest class
PERIODS = 20


@dataclass(frozen=True, eq=False, repr=False)
class Assessment:
    """Made by `assess`. Its plan, model and settings decide all the rest."""

    plan: ValidationPlan
    model: str
    settings: Settings
    fitted: Fitted = field(compare=False)  # on the training rows
    outputs: np.ndarray = field(compare=False)  # for the test rows
    score: float
    baseline: float
    gain: float  # over the baseline; positive is better, whichever way the metric runs
    score_margin: float  # half the width of a 95% interval; NaN where the test rows are too few
    gain_margin: float

    @property
    def y(self) -> np.ndarray:
        return self.plan.problem.y[self.plan.holdout.test]

    @property
    def beats_baseline(self) -> bool:
        return self.fitted.sweep.model.uses_predictors and self.gain > self.gain_margin + 1e-6 * abs(self.baseline)

    @property
    def outcome(self) -> str:
        if not self.fitted.sweep.model.uses_predictors:
            return "baseline"
        if np.isnan(self.gain_margin):
            return "too_few"
        return "better" if self.beats_baseline else "no_better"

    @property
    def verdict(self) -> Note:
        values = {"model": self.model, "metric": self.plan.metric, "score": self.score, "baseline": self.baseline}
        low, high = self.gain - self.gain_margin, self.gain + self.gain_margin
        return Note(f"verdict_{self.outcome}", **values, rows=len(self.y), low=low, high=high)


def assess(plan: ValidationPlan, model: str, settings: Settings) -> Assessment:
    """Fit on the training rows and score on the test rows. Margins come from resampling the test rows in pairs."""
    problem = plan.problem
    split = plan.holdout
    metric = METRICS[plan.metric]
    fitted = fit(problem, model, rows=split.train, seed=plan.seed, **settings)
    plain = fit(problem, BASELINE.name, rows=split.train)
    y = problem.y[split.test]
    both = np.concatenate([each.sweep.predict_rows(split.test) for each in (fitted, plain)])

    def score_and_gain(rows: np.ndarray) -> tuple[float, float, float]:
        checkpoint()
        score, baseline = metric(y[rows], both[:, rows], problem.positive_index).tolist()
        return score, baseline, baseline - score if metric.lower_is_better else score - baseline

    unit_of, random = independent_units(plan), generator(plan.seed)
    count, margins = int(unit_of.max()) + 1, np.full(3, np.nan)
    rarer = len(y) - np.bincount(y).max() if problem.classes else len(y)
    if len(y) >= FEWEST_ROWS and min(count, rarer) >= FEWEST_UNITS:
        times_drawn = (np.bincount(random.randint(count, size=count), minlength=count) for _ in range(RESAMPLES))
        draws = np.array([score_and_gain(np.repeat(np.arange(len(y)), times[unit_of])) for times in times_drawn])
        draws = draws[~np.isnan(draws).any(axis=1)]
        if len(draws) > RESAMPLES / 2:
            # A bootstrap's variance is short by (n - 1) / n, and is only as sure as the rarer classes are many.
            margins = margin(draws.std(axis=0, ddof=1) * np.sqrt(count / (count - 1)), min(count, rarer))
    scores = score_and_gain(np.arange(len(y)))
    return Assessment(plan, model, settings, fitted, both[0], *scores, float(margins[0]), float(margins[2]))


def independent_units(plan: ValidationPlan) -> np.ndarray:
    """Each test row's unit for resampling: a period where rows run in time, or else its group or its repeats."""
    tested = plan.problem.take(plan.holdout.test)
    if tested.time is None or tested.group:
        return units(tested)
    moment = moments(tested)
    return moment * min(PERIODS, moment.max() + 1) // (moment.max() + 1)


def margin(std_err: Any, count: Any) -> Any:
    """Half the width of Student's 95% interval for a mean of `count` values."""
    return stdtrit(count - 1, 0.975) * std_err
