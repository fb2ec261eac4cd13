"""What a change does to the target's mean in some rows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from mlcore.checks.defining import listed
from mlcore.fitting import Fitted
from mlcore.memo import once
from mlcore.notes import InputError, Note
from mlcore.parameters import SEED
from mlcore.problem import Problem
from mlcore.scenarios.changes import Changes, check_changes
from mlcore.scenarios.estimator import Estimator
from mlcore.scenarios.extrapolation import outside, support_without
from mlcore.scenarios.measures import PREDICTION, Measure
from mlcore.scenarios.segments import chosen_rows

MOST_SEGMENTS = 500


@dataclass(frozen=True, eq=False)
class Question:
    """All that an answer depends on."""

    problem: Problem
    changes: Changes
    rows: np.ndarray
    measure: Measure = PREDICTION
    follows: tuple[str, ...] = ()
    fixed: tuple[str, ...] = ()

    def estimator(self) -> Estimator:
        return Estimator.of(self.problem, list(self.changes), self.measure, self.follows, self.fixed)


@dataclass(frozen=True)
class Means:
    """Means over the chosen rows, and their totals. A total of shares is a count."""

    before: float  # as observed
    difference: float
    interval: tuple[float, float]  # the 90% range of the difference
    rows: int

    @property
    def after(self) -> float:
        return self.before + self.difference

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
    outside_share: float  # of the chosen rows, those that the change takes outside what the table holds
    notes: tuple[Note, ...]  # about those rows, and about blanks
    held_fixed: tuple[str, ...]
    follows: tuple[str, ...]
    reasons: Mapping[str, Note] = field(repr=False)  # why a column follows, or might have to
    question: Question = field(repr=False, compare=False)

    def by(self, column: str) -> pd.DataFrame:
        """The same answer for each value of `column`: its `rows`, `before`, `after`, `difference`, `low` and `high`."""
        question = self.question
        if column not in question.problem.frame.columns:
            raise InputError("missing_columns", columns=[column])
        values = question.problem.frame[column].iloc[question.rows].reset_index(drop=True)
        if values.nunique() > MOST_SEGMENTS:
            raise InputError("what_if.too_many_segments", column=column, most=MOST_SEGMENTS)
        estimator = question.estimator()
        lines = {}
        for value, members in values.groupby(values, dropna=False):
            found = means(estimator, question.changes, question.rows[members.index])
            lines[value] = (found.rows, found.before, found.after, found.difference, *found.interval)
        names = ["rows", "before", "after", "difference", "low", "high"]
        return pd.DataFrame(list(lines.values()), pd.Index(list(lines), name=column), names)


def what_if(
    model: Problem | Fitted,
    changes: Changes,
    where: Any = None,
    *,
    measure: Measure = PREDICTION,
    follows: Iterable[str] = (),
    fixed: Iterable[str] = (),
    seed: int = 0,
) -> Effect:
    """How much the target's mean would move if some columns changed, and the others stayed as they are.

    Args:
        model: The problem, from `define`. A fitted model stands for its problem, and gives the same answer.
        changes: A `Scale`, a `Shift` or a `SetTo` for each column that changes.
        where: A true or false for each row of the problem, or of the table given to `define`. By default, all rows.
        measure: With classes, whose share is read; and what it is worth in money.
        follows: Columns that the change may move too, so that they are not held fixed.
        fixed: Columns to hold fixed, although they would follow by default.
        seed: It makes no difference, since the answer involves no resampling.

    Returns:
        The observed mean `before`, the `difference` with its 90% `interval`, `after`, and which columns were
        `held_fixed` and which it let follow.

    >>> import mlcore, pandas as pd
    >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
    >>> effect = what_if(mlcore.define(frame, "sales", ["price"]), {"price": mlcore.Shift(1)})
    >>> effect.before, round(effect.difference, 3)
    (61.0, -2.0)
    """
    problem = model.problem if isinstance(model, Fitted) else model
    if not isinstance(problem, Problem):
        raise InputError("what_if.not_a_model", kind=type(model).__name__)
    SEED.check(seed)
    rows = chosen_rows(problem, where)
    return answer(
        Question(problem, check_changes(changes), rows, measure, tuple(listed(follows)), tuple(listed(fixed)))
    )


def answer(question: Question) -> Effect:
    problem, estimator = question.problem, question.estimator()
    found = means(estimator, question.changes, question.rows)
    roles, design = estimator.roles, estimator.design
    used = [name for name in (*design.columns, design.absorbed, design.averaged, design.time) if name]
    held = [name for name in used if name not in (*estimator.levers, *roles.follows)]
    support = once(support_without, problem, tuple(roles.left_out))
    share, notes = outside(support, estimator, question.changes, question.rows)
    if ignored := [name for name in roles.held_fixed if name not in used]:
        notes += (Note("what_if.not_held", columns=ignored, count=len(ignored)),)
    return Effect(
        *(found.before, found.difference, found.interval, found.rows),
        outside_share=share,
        notes=notes,
        held_fixed=tuple(dict.fromkeys(held)),
        follows=tuple(roles.follows),
        reasons=roles.reasons,
        question=question,
    )


def means(estimator: Estimator, changes: Changes, rows: np.ndarray) -> Means:
    """The observed mean of `rows`, and the estimate, kept to what the target can be."""
    problem, measure = estimator.problem, estimator.measure
    worth = measure.weights(problem, estimator.values(rows, estimator.moving))
    before = float(np.mean(measure.observed(problem, rows) * worth))
    found = estimator.estimate(changes, rows)
    lowest, highest = measure.limits(problem)
    ends = found.difference + np.array([0, -found.margin, found.margin])
    difference, low, high = np.clip(ends, lowest - before, highest - before).tolist()
    return Means(before, difference, (low, high), len(rows))
