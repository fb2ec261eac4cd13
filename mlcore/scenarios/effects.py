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
from mlcore.progress import each
from mlcore.scenarios.actions import PLAIN, Action
from mlcore.scenarios.changes import Changes, check_changes
from mlcore.scenarios.estimator import Estimate, Estimator
from mlcore.scenarios.extrapolation import outside, support_without
from mlcore.scenarios.measures import PREDICTION, Measure
from mlcore.scenarios.name_hints import natural_order
from mlcore.scenarios.segments import chosen_rows

MOST_SEGMENTS = 500
SMALL_SEGMENT = 100  # rows


@dataclass(frozen=True, eq=False)
class Question:
    """All that an answer depends on."""

    problem: Problem
    changes: Changes
    rows: np.ndarray
    measure: Measure = PREDICTION
    follows: tuple[str, ...] = ()
    fixed: tuple[str, ...] = ()
    action: Action = PLAIN

    def estimator(self) -> Estimator:
        return Estimator.of(self.problem, list(self.changes), self.measure, self.follows, self.fixed, self.action)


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
        """The same answer for each value of a column.

        Args:
            column: Any of the table's columns that has few values.

        Returns:
            A line for each value, with its `rows`, `before`, `after`, `difference`, `low`, `high` and `small`. All
            segments share one fit, so a `small` one borrows most of its effect from the others.

        >>> import mlcore, pandas as pd
        >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
        >>> problem = mlcore.define(frame.assign(shop=["a", "b"] * 20), "sales", ["price"])
        >>> mlcore.what_if(problem, {"price": mlcore.Shift(1)}).by("shop")["rows"].to_dict()
        {'a': 20, 'b': 20}
        """
        return by_segment(self.question, column)


def what_if(
    model: Problem | Fitted,
    changes: Changes,
    where: Any = None,
    *,
    measure: Measure = PREDICTION,
    follows: Iterable[str] = (),
    fixed: Iterable[str] = (),
    action: Action = PLAIN,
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
        action: Who takes the change up, and what it costs.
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
    problem = problem_of(model)
    SEED.check(seed)
    rows = chosen_rows(problem, where)
    roles = (tuple(listed(follows)), tuple(listed(fixed)))
    return answer(Question(problem, check_changes(changes), rows, measure, *roles, action))


def problem_of(model: Problem | Fitted) -> Problem:
    problem = model.problem if isinstance(model, Fitted) else model
    if not isinstance(problem, Problem):
        raise InputError("what_if.not_a_model", kind=type(model).__name__)
    return problem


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
    return as_means(estimator, estimator.observed(rows), estimator.estimate(changes, rows), len(rows))


def as_means(estimator: Estimator, before: float, found: Estimate, rows: int) -> Means:
    """The observed mean, and the estimate, kept to what the target can be."""
    ends = found.difference + np.array([0, -found.margin, found.margin])
    lowest, highest = estimator.limits
    difference, low, high = np.clip(ends, lowest - before, highest - before).tolist()
    return Means(before, difference, (low, high), rows)


def by_segment(question: Question, column: str) -> pd.DataFrame:
    if column not in question.problem.frame.columns:
        raise InputError("missing_columns", columns=[column])
    values = question.problem.frame[column].iloc[question.rows].reset_index(drop=True)
    if values.nunique() > MOST_SEGMENTS:
        raise InputError("what_if.too_many_segments", column=column, most=MOST_SEGMENTS)
    estimator = question.estimator()
    segments = {value: question.rows[members.index] for value, members in values.groupby(values, dropna=False)}
    order = natural_order(segments)
    found = each(lambda value: means(estimator, question.changes, segments[value]), order)
    lines = [(one.rows, one.before, one.after, one.difference, *one.interval) for one in found]
    table = pd.DataFrame(lines, pd.Index(order, name=column), ["rows", "before", "after", "difference", "low", "high"])
    return table.assign(small=table["rows"] < min(SMALL_SEGMENT, len(question.problem) / 2))


def has_own_effects(question: Question, column: str) -> bool:
    """Whether the fit lets the levers' effect differ with `column` itself."""
    estimator = question.estimator()
    basis = estimator.models[0].outcome.fitted.basis
    return bool((basis.involving([*estimator.levers, *estimator.roles.recomputed]) & basis.involving([column])).any())
