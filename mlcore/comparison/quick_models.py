"""Sensible settings in about a second, for a visitor who has not compared models."""

import numpy as np

from mlcore.comparison.grids import search_for
from mlcore.comparison.validation import make_plan
from mlcore.metrics import mean_and_error
from mlcore.models import boosting, choose_model
from mlcore.notes import InputError
from mlcore.parameters import Settings
from mlcore.problem import Problem
from mlcore.sampling import sample_rows
from mlcore.splits import Split
from mlcore.tuning import Tuning, tune

TUNING_ROWS, TUNING_CELLS = 12_000, 400_000
ENOUGH_HELD_OUT = 1500
CANDIDATES = ("linear", "additive", "boosting")  # the smoothest first
CLEAR_GAIN = 0.02  # as a share of the smoother model's loss


def quick_tuning(problem: Problem, model: str) -> Tuning:
    """On the comparison's folds, so that its test rows stay unseen: as few as can tell models apart."""
    plan = make_plan(problem)
    most = int(np.clip(TUNING_CELLS // max(len(problem.terms), 1), 500, TUNING_ROWS))
    splits: list[Split] = []
    for fold in reversed(plan.folds):
        if sum(len(split.test) for split in splits) < ENOUGH_HELD_OUT:
            train = sample_rows(fold.train, most, labels=problem.labels)
            test = sample_rows(fold.test, most // 2, labels=problem.labels)
            splits.append(Split(train, test))
    declared = choose_model(model)
    return tune(problem, model, declared.quick_grid(search_for(plan, model)), splits[: declared.quick_folds])


def quick_settings(problem: Problem, model: str) -> Settings:
    return choose_model(model).settings(problem, quick_tuning(problem, model).best)


def quick_models(problem: Problem) -> dict[str, Settings]:
    """The `CANDIDATES`, tuned, with the default first. A less smooth model leads only if it is clearly better."""
    names = [name for name in CANDIDATES if name != "boosting" or not boosting.why_unavailable()]
    try:
        tunings = [quick_tuning(problem, name) for name in names]
    except InputError:  # too few rows to tune on
        return {name: choose_model(name).settings(problem, {}) for name in names}
    leader = tunings[0]
    for rival in tunings[1:]:
        gain, error = mean_and_error(leader.scores[leader.best.row] - rival.scores[rival.best.row])
        if gain > max(np.nan_to_num(error), CLEAR_GAIN * leader.best.mean):
            leader = rival
    return {tuning.model.name: tuning.model.settings(problem, tuning.best) for tuning in (leader, *tunings)}
