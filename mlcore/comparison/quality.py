"""How well a model predicts rows that it was not fitted on."""

from dataclasses import dataclass, replace

import numpy as np

from mlcore.comparison.assessment import assess
from mlcore.comparison.needs import affordable_rows
from mlcore.comparison.validation import make_plan
from mlcore.metrics import auc
from mlcore.models import MODELS
from mlcore.notes import InputError
from mlcore.parameters import Settings
from mlcore.problem import Problem
from mlcore.sampling import sample_rows
from mlcore.splits import Split


def affordable(problem: Problem, model: str, rows: np.ndarray, settings: Settings) -> np.ndarray:
    """The rows to train on: all of `rows`, or a sample of them for a model that is slow or too large for the memory."""
    most = min(MODELS[model].limits.fit or len(rows), affordable_rows(problem, model, settings))
    return sample_rows(rows, most, labels=problem.labels)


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
        split = Split(affordable(problem, model, plan.holdout.train, settings), plan.holdout.test)
        test = assess(replace(plan, holdout=split), model, settings)
    except InputError:  # the model fits all of the rows, but too few are left once some are set aside
        return Quality("too_few")
    area = float(auc(test.y, test.outputs)) if problem.classes else np.nan
    return Quality(test.outcome, len(test.y), test.score, test.baseline, area)
