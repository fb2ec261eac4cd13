"""How well a model predicts rows that it was not fitted on."""

from dataclasses import dataclass, replace

import numpy as np

from mlcore.comparison.assessment import assess
from mlcore.comparison.validation import make_plan, thin
from mlcore.metrics import auc
from mlcore.notes import InputError
from mlcore.paths import Settings
from mlcore.problem import Problem
from mlcore.splits import Split

# With more rows, one outgrows the memory and the other the patience.
SLOW_MODELS, SLOW_MODEL_ROWS = ("forest", "knn"), 25_000


def affordable(problem: Problem, model: str, rows: np.ndarray) -> np.ndarray:
    """The rows to train on: all of `rows`, or a sample of them for a slow model."""
    return thin(problem, rows, SLOW_MODEL_ROWS, 0) if model in SLOW_MODELS else rows


@dataclass(frozen=True)
class Quality:
    """The model on the comparison's test rows."""

    outcome: str  # as in `Assessment`
    rows: int = 0
    score: float = np.nan  # RMSE, or log loss
    baseline: float = np.nan
    auc: float = np.nan


def quality(problem: Problem, model: str, settings: Settings) -> Quality:
    try:
        plan = make_plan(problem)
        split = Split(affordable(problem, model, plan.holdout.train), plan.holdout.test)
        test = assess(replace(plan, holdout=split), model, settings)
    except InputError:  # the model fits all of the rows, but too few are left once some are set aside
        return Quality("too_few")
    area = float(auc(test.y, test.outputs)) if problem.classes else np.nan
    return Quality(test.outcome, len(test.y), test.score, test.baseline, area)
