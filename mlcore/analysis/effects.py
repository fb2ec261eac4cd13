"""What a change does to the predictions for some rows."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from mlcore.analysis.changes import Changes, SetTo, changed, locate
from mlcore.analysis.measures import PREDICTION, Measure
from mlcore.analysis.refits import Refits, refit
from mlcore.analysis.segments import at_most, chosen_rows
from mlcore.analysis.support import Support, extrapolation
from mlcore.fitting import Fitted
from mlcore.notes import InputError, Note
from mlcore.parameters import SEED
from mlcore.progress import each
from mlcore.schema import Cells

CELLS_AT_A_TIME = 2_000_000
ROWS_FOR_INTERVAL = 2000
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
    return interval(REFITS[model][seed], changes, rows, measure, found)


def batches(cells: Cells, rows: np.ndarray) -> Iterator[np.ndarray]:
    size = max(1, CELLS_AT_A_TIME // (cells.numbers.shape[1] + cells.codes.shape[1]))
    return (rows[start : start + size] for start in range(0, len(rows), size))


def means(model: Fitted, changes: Changes, rows: np.ndarray, measure: Measure = PREDICTION) -> Means:
    problem = model.problem

    def sums(batch: np.ndarray) -> list[float]:
        before = problem.cells[batch]
        return [measure.of(model, cells).sum() for cells in (before, changed(problem, before, changes))]

    before, after = np.sum(each(sums, list(batches(problem.cells, rows))), axis=0) / len(rows)
    return Means(float(before), float(after), len(rows))


def interval(
    refits: Refits, changes: Changes, rows: np.ndarray, measure: Measure, found: Means, start: Changes | None = None
) -> tuple[float, float]:
    """Centred on the model's own answer, and as wide as the refits disagree about these same rows.

    `start` gives the changes to compare with, where that is not the rows as they are.
    """
    problem = refits.models[0].problem
    cells = problem.cells[at_most(rows, ROWS_FOR_INTERVAL)]
    before, after = changed(problem, cells, start or {}), changed(problem, cells, changes)
    margin = refits.margin(lambda model: float((measure.of(model, after) - measure.of(model, before)).mean()))
    limit = 1 if problem.classes and measure == Measure(measure.label) else np.inf
    return max(found.difference - margin, -limit), min(found.difference + margin, limit)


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
