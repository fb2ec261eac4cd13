"""What a change does to the predictions for some rows."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from mlcore.fitting import Fitted
from mlcore.models import MODELS
from mlcore.notes import InputError, Note
from mlcore.parameters import SEED
from mlcore.progress import each
from mlcore.sampling import sample_rows
from mlcore.scenarios.bootstrap import Refits, refit
from mlcore.scenarios.changes import Changes, SetTo, changed, locate
from mlcore.scenarios.extrapolation import Support, extrapolation
from mlcore.scenarios.measures import PREDICTION, Measure
from mlcore.scenarios.segments import chosen_rows
from mlcore.schema import Cells

CELLS_AT_A_TIME = 2_000_000
MOST_REPEATED_ROWS = 2000
# Kept for as long as the model is, so that a second scenario fits nothing.
SUPPORTS: WeakKeyDictionary[Fitted, Support] = WeakKeyDictionary()
REFITS: WeakKeyDictionary[Fitted, dict[int, Refits]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Means:
    """Means over the chosen rows, and their totals. A total of probabilities is an expected count."""

    before: float
    after: float
    rows: int

    @property
    def difference(self) -> float:
        return self.after - self.before

    @property
    def total_before(self) -> float:
        return self.before * self.rows

    @property
    def total_after(self) -> float:
        return self.after * self.rows

    @property
    def total_difference(self) -> float:
        return self.difference * self.rows


@dataclass(frozen=True)
class Effect(Means):
    outside_share: float  # of the chosen rows, those that the change takes outside what the model saw
    notes: tuple[Note, ...]
    find_interval: Callable[[], tuple[float, float]] = field(repr=False, compare=False)

    @cached_property
    def interval(self) -> tuple[float, float]:
        """The 90% interval of `difference`. A model's first one refits it; later ones use the same refits."""
        return self.find_interval()


def what_if(
    model: Fitted, changes: Changes, where: Any = None, *, measure: Measure = PREDICTION, seed: int = 0
) -> Effect:
    """The model's mean prediction for the rows `where`, before and after `changes`.

    `where` has a true or false for each row of the problem, or of the table given to `define`. With classes, the
    prediction is the positive class's probability; `measure` picks another class, or turns it into money.
    """
    if not isinstance(model, Fitted):
        raise InputError("what_if.not_a_model", kind=type(model).__name__)
    rows, seed = chosen_rows(model.problem, where), SEED.check(seed)
    found = means(model, changes, rows, measure)
    if model not in SUPPORTS:
        SUPPORTS[model] = Support.learn(model.problem, model.sweep.rows)
    later = partial(refitted_interval, model, dict(changes), rows, measure, found, seed)
    return Effect(found.before, found.after, found.rows, *outside(SUPPORTS[model], model.name, changes, rows), later)


def refitted_interval(
    model: Fitted, changes: Changes, rows: np.ndarray, measure: Measure, found: Means, seed: int
) -> tuple[float, float]:
    if seed not in REFITS.get(model, {}):
        REFITS[model] = {seed: refit(model.problem, model.name, model.settings, model.sweep.rows, seed)}
    return interval(model, REFITS[model][seed], changes, rows, measure, found)


def batches(cells: Cells, rows: np.ndarray) -> Iterator[np.ndarray]:
    size = max(1, CELLS_AT_A_TIME // (cells.numbers.shape[1] + cells.codes.shape[1]))
    return (rows[start : start + size] for start in range(0, len(rows), size))


def mean(model: Fitted, changes: Changes, rows: np.ndarray, measure: Measure = PREDICTION) -> float:
    problem = model.problem

    def total(batch: np.ndarray) -> float:
        return measure.of(model, changed(problem, problem.cells[batch], changes)).sum()

    return float(sum(each(total, list(batches(problem.cells, rows)))) / len(rows))


def means(
    model: Fitted, changes: Changes, rows: np.ndarray, measure: Measure = PREDICTION, start: Changes | None = None
) -> Means:
    """`start` gives the changes to compare with, where that is not the rows as they are."""
    after, before = each(lambda made: mean(model, made, rows, measure), [changes, start or {}])
    return Means(before, after, len(rows))


def quick_rows(model: str, rows: np.ndarray) -> np.ndarray:
    return sample_rows(rows, MODELS[model].limits.predict or len(rows))


def repeated_rows(model: str, rows: np.ndarray) -> np.ndarray:
    """The rows to predict where that is done dozens of times."""
    at_once = MODELS[model].limits.predict or 10 * MOST_REPEATED_ROWS
    return sample_rows(rows, min(at_once // 10, MOST_REPEATED_ROWS))


def quick_means(
    model: Fitted, changes: Changes, rows: np.ndarray, measure: Measure = PREDICTION, start: Changes | None = None
) -> Means:
    """`means`, for which a slow model predicts only a sample of a large segment."""
    return replace(means(model, changes, quick_rows(model.name, rows), measure, start), rows=len(rows))


def interval(
    model: Fitted,
    refits: Refits,
    changes: Changes,
    rows: np.ndarray,
    measure: Measure,
    found: Means,
    start: Changes | None = None,
    centre: float | None = None,
) -> tuple[float, float]:
    """As wide as the refits disagree about these same rows, and stretched to take in what the model flattens.

    `found` is the model's own answer, and the interval's centre unless a better one is known.
    """
    problem = model.problem
    cells = problem.cells[some := repeated_rows(model.name, rows)]
    before, after = changed(problem, cells, start or {}), changed(problem, cells, changes)

    def differences(fitted: Fitted) -> np.ndarray:
        return measure.of(fitted, after) - measure.of(fitted, before)

    answers = refits.answers(differences)
    margin = refits.margin(answers.mean(axis=1))
    ends = [(found.difference if centre is None else centre) + side * margin for side in (-1, 1)]
    if leftover := refits.leftover:
        to_all_rows = found.difference - float(differences(model).mean())
        added = leftover.of(after, measure) - leftover.of(before, measure)
        ends += refits.unflattened(refits.left_out_mean(answers, some) + to_all_rows, margin, added)
    limit = 1 if measure.is_share(problem) else np.inf
    return max(min(ends), -limit), min(max(ends), limit)


def outside(support: Support, model: str, changes: Changes, rows: np.ndarray) -> tuple[float, tuple[Note, ...]]:
    """The share of the rows that the changes take outside what the model saw, and notes that say how."""
    problem, names = support.problem, [str(name) for name in changes]
    moved = [str(name) for name, change in changes.items() if not isinstance(change, SetTo)]
    beyond, blank, partners = Counter[str](), Counter[str](), list[str]()
    flagged = unmatched = 0
    for batch in batches(problem.cells, rows):
        before = problem.cells[batch]
        after, found = changed(problem, before, changes), np.zeros(len(batch), dtype=bool)
        for name in names:
            found |= (past := support.beyond(after, name))
            beyond[name] += int(past.sum())
        blank.update({name: int(np.isnan(before.numbers[:, locate(problem, name)[1]]).sum()) for name in moved})
        flagged += int(found.sum())
        clashing, others = support.unmatched(before, after, names)
        unmatched += int((clashing & ~found).sum())
        partners += [name for name in others if name not in partners]
    notes = [support.note(name, count) for name, count in beyond.items() if count]
    notes += [extrapolation(model)] if flagged else []
    notes += [Note("what_if.unmatched", partners=partners, count=unmatched)] if unmatched else []
    notes += [Note("what_if.blank", column=name, count=count) for name, count in blank.items() if count]
    return (flagged + unmatched) / len(rows), tuple(notes)
