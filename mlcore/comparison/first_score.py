"""A quick answer to "can anything be learnt here?": two untuned models beside the baseline, on the same folds."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlcore.fitting import fit
from mlcore.metrics import METRICS, mean_and_error
from mlcore.models import boosting
from mlcore.parameters import Settings
from mlcore.problem import Problem
from mlcore.progress import each
from mlcore.splits import Split, make_folds, units

FOLDS = 5
CLEAR = 2.8  # standard errors: Student's t at 97.5% for five folds
TOO_GOOD = 0.02  # of the baseline's error
Verdict = Literal["too_good", "clear", "unclear", "none"]


@dataclass(frozen=True, eq=False)
class FirstScore:
    metric: str
    folds: int
    models: tuple[str, ...]  # the baseline first
    means: np.ndarray  # one for each of `models`
    errors: np.ndarray
    accuracies: np.ndarray | None
    best: int  # the position in `models` of the better model, never the baseline
    saving: float  # the share of the baseline's error that it removes
    verdict: Verdict


def untuned(problem: Problem) -> dict[str, Settings]:
    """Settings from the table's shape, so that no held-out row guides a choice."""
    rows, terms = len(problem), len(problem.terms)
    linear = {"penalty": 1 / rows if problem.classes else 0, "mixture": 0}
    if 5 * terms > rows:  # the LASSO, at a quarter of the penalty that would silence pure noise
        spread = 0.5 if problem.classes else problem.y.std()
        linear = {"penalty": spread * math.sqrt(2 * math.log(terms + 1) / rows) / 4, "mixture": 1}
    settings: dict[str, Settings] = {"baseline": {}, "linear": linear}
    if not boosting.why_unavailable():
        settings["boosting"] = {"trees": 40, "tree_depth": 3, "learn_rate": 0.15}
    return settings


def first_score(problem: Problem) -> FirstScore:
    metrics = ["log_loss", "accuracy"] if problem.classes else ["rmse"]
    available = int(units(problem, "time").max()) + (problem.time is None)
    splits = make_folds(problem, max(2, min(FOLDS, available)))
    settings = untuned(problem)

    def score(split: Split) -> list[list[float]]:
        fits = [fit(problem, model, rows=split.train, **settings[model]) for model in settings]
        outputs = [fitted.sweep.predict_rows(split.test)[0] for fitted in fits]
        return [[float(METRICS[name](problem.y[split.test], output)) for output in outputs] for name in metrics]

    scores = np.stack(each(score, splits), axis=-1)  # metrics x models x folds
    means, errors = mean_and_error(scores[0])
    best = 1 + int(means[1:].argmin())
    gain, gain_error = mean_and_error(scores[0, 0] - scores[0, best])
    verdict: Verdict
    if not gain > 0:  # it may be undefined
        verdict = "none"
    elif means[best] < TOO_GOOD * means[0]:
        verdict = "too_good"
    elif len(splits) == FOLDS and gain > CLEAR * gain_error:
        verdict = "clear"
    else:
        verdict = "unclear"
    accuracies = scores[1].mean(axis=-1) if problem.classes else None
    saving = float(gain / means[0]) if means[0] else 0.0
    return FirstScore(metrics[0], len(splits), tuple(settings), means, errors, accuracies, best, saving, verdict)
