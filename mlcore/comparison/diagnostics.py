"""What the chosen model gets wrong, and what it leans on. All is read from the test rows, and chosen without them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from mlcore.comparison.assessment import Assessment, margin
from mlcore.comparison.dependence import Dependence, partial_dependence
from mlcore.comparison.importance import permutation_importance
from mlcore.comparison.thresholds import Thresholds
from mlcore.comparison.validation import ValidationPlan, make_plan
from mlcore.fitting import grow
from mlcore.models import MODELS
from mlcore.notes import InputError
from mlcore.parameters import Settings
from mlcore.problem import Problem
from mlcore.progress import each
from mlcore.sampling import sample_rows
from mlcore.splits import Split, generator

MOST_BINS = 10
ROWS_PER_BIN = 15
HIGHEST_THRESHOLD = 0.999


def some_test_rows(test: Assessment, most: int) -> np.ndarray:
    """Up to `most` of the test rows, in random order."""
    plan = test.plan
    return generator(plan.seed).permutation(sample_rows(plan.holdout.test, most, plan.seed, plan.problem.labels))


def shuffled_count(problem: Problem) -> int:
    """Every column's shuffle passes over all columns, so the work grows with the square of their number."""
    return int(np.clip(2e8 / len(problem.terms) ** 2, 50, 2000))


def importance(test: Assessment) -> pd.DataFrame:
    rows = some_test_rows(test, shuffled_count(test.plan.problem))
    return permutation_importance(test.fitted, rows, test.plan.metric, 5, test.plan.seed)


def dependence(test: Assessment, predictor: str) -> Dependence:
    return partial_dependence(test.fitted, some_test_rows(test, 200), predictor)


def residuals(test: Assessment) -> pd.DataFrame:
    """The test rows' `observed` and `predicted` numbers and `residual`, in random order."""
    table = pd.DataFrame({"observed": test.y, "predicted": test.outputs, "residual": test.y - test.outputs})
    return table.sample(frac=1, random_state=test.plan.seed)


def calibration(test: Assessment, label: int = 0) -> pd.DataFrame:
    """Test rows in bins of like predictions: the mean `predicted` and `observed`, its 95% range, and the `rows`.

    For classes these are the probability and the share of the class at position `label`.
    """
    is_class = bool(test.plan.problem.classes)
    predicted, observed = (test.outputs[:, label], test.y == label) if is_class else (test.outputs, test.y)
    count = int(np.clip(len(predicted) // ROWS_PER_BIN, 2, MOST_BINS))
    bins = (pd.Series(predicted).rank().to_numpy() - 0.5) * count // len(predicted)  # ties share a bin
    groups = pd.DataFrame({"predicted": predicted, "observed": observed.astype(float)}).groupby(bins)
    table = groups.mean().assign(rows=groups.size())
    if is_class:
        tests = map(binomtest, groups["observed"].sum().astype(int), table["rows"])
        low, high = np.array([one.proportion_ci(method="wilson") for one in tests]).T
    else:
        half = margin(groups["observed"].sem().to_numpy(), table["rows"].to_numpy())
        low, high = table["observed"] - half, table["observed"] + half
    table = table.assign(low=low, high=high).reset_index(drop=True)
    return table.assign(off=(table["predicted"] < table["low"] - 1e-9) | (table["predicted"] > table["high"] + 1e-9))


def thresholds_on_test(test: Assessment, label: int) -> Thresholds:
    """The class at position `label` against the rest."""
    return Thresholds.of(test.y == label, test.outputs[:, label])


def thresholds_on_folds(plan: ValidationPlan, model: str, settings: Settings) -> Thresholds:
    """The positive class, with each training row scored by the fold that left it out."""
    problem = plan.problem
    declared = MODELS[model]
    folds = plan.folds_for(model)
    full = declared.settings(problem, settings)

    def scores(fold: Split) -> np.ndarray:
        fitted = grow(problem, declared, full, [full.get(declared.axis or "")], fold.train, plan.seed, threads=1)
        return fitted.predict_rows(fold.test)[0, :, problem.positive_index]

    is_positive = problem.y[np.concatenate([fold.test for fold in folds])] == problem.positive_index
    return Thresholds.of(is_positive, np.concatenate(each(scores, folds, declared.ensemble)))


@dataclass(frozen=True)
class Decision:
    """A threshold, and the mean cost of a test row under it and under two simpler rules."""

    threshold: float  # 0 where every row is to be flagged, and infinity where none is
    cost: float
    cost_at_half: float
    cost_without_model: float  # flagging all rows or none, whichever is cheaper on the training rows


def threshold_for(on_folds: Thresholds, false_positive: float, false_negative: float) -> float:
    """The cheapest threshold, to the three digits that a page shows, so that typing them flags the same rows."""
    place = on_folds.index(on_folds.cheapest(false_positive, false_negative))
    if not place:
        return 0.0
    # New scores fall between those seen, so the threshold goes in the middle of the gap.
    middle = float(on_folds.values[place - 1 : place + 1].mean())
    return min(float(f"{middle:.3g}"), HIGHEST_THRESHOLD) if np.isfinite(middle) else middle


def recommended_threshold(problem: Problem, model: str, settings: Settings, costs: Sequence[float] = (1, 1)) -> float:
    """The comparison's threshold for the `costs` of a false alarm and a miss. It is 1 where no alarm pays."""
    try:
        plan = make_plan(problem).within_memory(model, settings)
        return min(threshold_for(thresholds_on_folds(plan, model, settings), *costs), 1.0)
    except InputError:  # with too few rows for folds, the best for probabilities that are right
        return costs[0] / sum(costs)


def decide(on_folds: Thresholds, on_test: Thresholds, false_positive: float, false_negative: float) -> Decision:
    """Choose the threshold on the folds, and only then price it on the test rows."""
    threshold = threshold_for(on_folds, false_positive, false_negative)
    known, tested = (table.costs(false_positive, false_negative) for table in (on_folds, on_test))
    blanket = tested[0 if known[0] < known[-1] else -1]
    return Decision(
        threshold, float(tested[on_test.index(threshold)]), float(tested[on_test.index(0.5)]), float(blanket)
    )
