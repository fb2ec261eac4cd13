"""Rank the models by cross-validation on the same folds, and test the winner on rows that played no part."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mlcore.comparison.assessment import Assessment, assess, margin
from mlcore.comparison.grids import grid_for
from mlcore.comparison.recent_past import RecentPast, recent_past
from mlcore.comparison.validation import ValidationPlan, make_plan
from mlcore.fitting import Fitted, fit
from mlcore.metrics import METRICS, mean_and_error
from mlcore.models import MODELS, choose_model
from mlcore.models.baseline import BASELINE
from mlcore.notes import InputError, Note
from mlcore.parameters import Settings
from mlcore.problem import Problem
from mlcore.progress import each
from mlcore.splits import Folds
from mlcore.tuning import Tuning, tune
from mlcore.wording import format_number

QUICKEST_FIRST = tuple(sorted(MODELS, key=lambda name: MODELS[name].compare_order))


@dataclass(frozen=True, eq=False)
class Entry:
    """A model's best settings and their score in each fold; no scores where it could not be fitted."""

    model: str
    settings: Settings
    scores: np.ndarray | None
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    ranking: pd.DataFrame  # see `rank`
    best: Fitted  # the winner, refitted on all rows
    test: Assessment  # the winner, fitted on the training rows and scored on the test rows
    notes: tuple[Note, ...]
    recent_past: RecentPast | None = None  # the second baseline, where rows run in time

    def __repr__(self) -> str:
        scores = self.ranking[["model", "mean", "std_err", "behind", "tied"]].to_string(
            index=False, float_format=format_number
        )
        return "\n".join([scores, str(self.verdict), *map(str, self.notes)])

    @property
    def verdict(self) -> Note:
        return self.test.verdict


def compare(
    problem: Problem,
    metric: str | None = None,
    folds: Folds | None = None,
    *,
    models: Sequence[str] = QUICKEST_FIRST,
    seed: int = 0,
) -> Comparison:
    """Tune and rank models on the same folds, and test the winner on rows that played no part.

    Args:
        problem: Made by `define`.
        metric: By default, "rmse" for a number and "log_loss" for classes.
        folds: As in `make_folds`. By default there are five, or fewer on a tiny table.
        models: Their names. The baseline always takes part.
        seed: Decides the test rows, the folds, and whatever the models draw at random.

    Returns:
        The `ranking`, the `best` model refitted on all rows, its `test` score, a `verdict` and `notes`.
        With a time column, also the scores of repeating the `recent_past`.

    >>> import mlcore, pandas as pd
    >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
    >>> problem = mlcore.define(frame, "sales", ["price"])
    >>> mlcore.compare(problem, models=["linear"]).ranking["model"].tolist()
    ['linear', 'baseline']
    """
    plan = make_plan(problem, metric, folds, seed)
    names = [choose_model(name).name for name in ([models] if isinstance(models, str) else models)]
    entries = each(lambda name: enter(plan, name), list(dict.fromkeys([BASELINE.name, *names])))
    ranking = rank(plan, entries)
    winner, settings = ranking["model"][0], ranking["settings"][0]
    test = assess(plan, winner, settings)
    recent = recent_past(plan)
    notes = (*([recent.verdict(test)] if recent else []), *notes_of(plan, entries))
    return Comparison(ranking, fit(problem, winner, seed=seed, **settings), test, notes, recent)


def try_grid(plan: ValidationPlan, model: str, grid: dict[str, Any]) -> Tuning:
    """`tune`, on the plan's folds."""
    return tune(plan.problem, model, grid, plan.folds_for(model), plan.metric, seed=plan.seed)


def enter(plan: ValidationPlan, model: str) -> Entry:
    try:
        tuning = try_grid(plan, model, grid_for(plan, model))
    except InputError as error:
        if not MODELS[model].uses_predictors:  # what stops the baseline would stop them all
            raise
        return Entry(model, {}, None, (Note("model_left_out", model=model), error.note))
    screened = [Note("screened", model=model, rows=plan.most_rows(model))] if plan.is_screened(model) else []
    settings = MODELS[model].settings(plan.problem, tuning.best)
    return Entry(model, settings, tuning.scores[tuning.best.row], (*screened, *tuning.notes, *separation(plan, model)))


def separation(plan: ValidationPlan, model: str) -> tuple[Note, ...]:
    """The classes that a linear model finds separated. With more columns than rows, any would be."""
    problem = plan.problem
    if not (problem.classes and MODELS[model].is_linear) or len(problem.terms) >= len(problem):
        return ()
    return fit(problem.sample(plan.most_rows(model), plan.seed), model).notes


def rank(plan: ValidationPlan, entries: Iterable[Entry]) -> pd.DataFrame:
    """A row per `model`, best first and the simplest in a tie, with the `mean` and `std_err` of its folds.

    `behind` is how much worse than the best it scores, fold by fold, with `behind_std_err` and a 95% `behind_margin`;
    `tied` says that this is within chance. `screened` marks a model that learnt from a sample.
    """
    order = list(MODELS)
    scored = sorted((entry for entry in entries if entry.scores is not None), key=lambda one: order.index(one.model))
    metric, scores = METRICS[plan.metric], np.array([entry.scores for entry in scored])
    mean, std_err = mean_and_error(scores)
    # Sums in another order differ in the last digits, which must not rank a model without slopes over the baseline.
    places = np.argsort([float(f"{loss:.7g}") for loss in metric.loss(mean)], kind="stable")
    gaps = scores - scores[places[0]] if metric.lower_is_better else scores[places[0]] - scores
    behind, behind_std_err = mean_and_error(gaps)
    behind_margin = margin(behind_std_err, (~np.isnan(gaps)).sum(axis=1))
    table = {
        "model": [entry.model for entry in scored],
        "mean": mean,
        "std_err": std_err,
        "behind": behind,
        "behind_std_err": behind_std_err,
        "behind_margin": behind_margin,
        "tied": ~(behind > behind_margin + 1e-7 * np.abs(mean)),
        "screened": [any(note.id == "screened" for note in entry.notes) for entry in scored],
        "settings": [entry.settings for entry in scored],
    }
    return pd.DataFrame(table).iloc[places].reset_index(drop=True)


def notes_of(plan: ValidationPlan, entries: Iterable[Entry]) -> tuple[Note, ...]:
    notes = [*plan.notes, *(note for entry in entries for note in entry.notes)]
    return tuple(note for place, note in enumerate(notes) if note not in notes[:place])
