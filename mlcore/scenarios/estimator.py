"""The estimator set up for some levers. Scenarios, goals, budgets and cases all get their answers from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from mlcore.checks.formulas import find_formulas
from mlcore.effects.calibration import Calibration
from mlcore.effects.debiasing import Debiased
from mlcore.effects.design import Design, design_for
from mlcore.effects.identification import check_identified
from mlcore.effects.outcome import learn_outcome
from mlcore.effects.terms import columns_read
from mlcore.effects.values import read_column
from mlcore.effects.variables import Values
from mlcore.effects.variance import NORMAL_POINT
from mlcore.memo import once
from mlcore.problem import Problem
from mlcore.scenarios.actions import PLAIN, Action, range_seen
from mlcore.scenarios.changes import Changes, changed_columns, locate
from mlcore.scenarios.measures import PREDICTION, Measure
from mlcore.scenarios.roles import Roles, assign_roles
from mlcore.threads import one_blas_thread

ROWS_TO_CHECK, ROWS_AT_A_TIME = 200, 5000
MOST_CLASSES_TO_RECONCILE = 6


@dataclass(frozen=True, eq=False)
class Estimate:
    difference: float
    margin: float  # half the width of its 90% range
    derivative: np.ndarray | float = 0.0  # by the outcome model's slopes and levels


def roles_of(problem: Problem, levers: tuple[str, ...], follows: tuple[str, ...], fixed: tuple[str, ...]) -> Roles:
    return assign_roles(problem, once(find_formulas, problem), levers, follows, fixed)


def roles_and_design(
    problem: Problem, levers: tuple[str, ...], follows: tuple[str, ...], fixed: tuple[str, ...]
) -> tuple[Roles, Design]:
    roles = once(roles_of, problem, levers, follows, fixed)
    unused = [name for name in follows if name not in problem.predictors]  # such as a group
    return roles, once(design_for, problem, (*levers, *roles.recomputed), (*roles.left_out, *unused))


def labels_to_model(problem: Problem, position: int) -> list[int | None]:
    """The classes that get an outcome model, the wanted one first. Of two, one's loss is the other's gain."""
    count = len(problem.classes)
    if count <= 2:
        return [problem.positive_index if count else None]
    others = [label for label in range(count) if label != position]
    return [position, *others] if count <= MOST_CLASSES_TO_RECONCILE else [position]


@dataclass(frozen=True, eq=False)
class Estimator:
    problem: Problem
    levers: tuple[str, ...]
    measure: Measure
    roles: Roles
    design: Design
    models: tuple[Debiased, ...]  # first the measure's; with a few classes, the others' too
    action: Action

    @classmethod
    def of(
        cls,
        problem: Problem,
        levers: Sequence[str],
        measure: Measure = PREDICTION,
        follows: Sequence[str] = (),
        fixed: Sequence[str] = (),
        action: Action = PLAIN,
    ) -> Self:
        levers = tuple(sorted(levers))
        for name in levers:
            locate(problem, name)
        measure.check(problem)
        action.check()
        position = measure.position(problem)
        roles, design = roles_and_design(problem, levers, tuple(follows), tuple(fixed))
        labels = labels_to_model(problem, position)
        outcomes = [once(learn_outcome, problem, design, label, is_slow=True) for label in labels]
        with one_blas_thread:
            models = tuple(Debiased.of(outcome, (*levers, *roles.recomputed)) for outcome in outcomes)
        return cls(problem, levers, measure, roles, design, models, action)

    @property
    def is_complement(self) -> bool:
        """The measure's class is the other one of two."""
        return len(self.problem.classes) == 2 and self.measure.position(self.problem) != self.problem.positive_index

    @property
    def moving(self) -> list[str]:
        """The columns that a change moves, those that they are made from, and those that the money depends on."""
        return [*self.levers, *self.roles.recomputed, *self.roles.inputs, *self.measure.inputs(self.problem)]

    @property
    def limits(self) -> tuple[float, float]:
        """What the measure's mean can be, once the action is paid for."""
        return (-np.inf, np.inf) if self.action.cost_per_offer else self.measure.limits(self.problem)

    def values(self, rows: np.ndarray, names: Sequence[str] | None = None) -> dict[str, np.ndarray]:
        """These rows as they are: the columns `names`, or all that the estimator reads."""
        names = [*columns_read(self.design), *self.moving] if names is None else names
        return {name: read_column(self.problem, name)[1][rows] for name in dict.fromkeys(names)}

    def with_followers(self, before: Values, moved: Values) -> dict[str, np.ndarray]:
        """The rows with the levers' new values, and with all that is recomputed from those."""
        after = {**before, **moved}
        return after | self.roles.recompute(before, after)

    def sides(self, changes: Changes, rows: np.ndarray) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
        """The `moving` columns of these rows, before and after the changes."""
        before = self.values(rows, self.moving)
        moved = changed_columns(self.problem, before, changes)
        for name in moved:
            if self.action.in_range and name in self.problem.schema.numbers:
                seen = once(range_seen, self.problem, name)
                moved[name] = moved[name].clip(seen.low[rows], seen.high[rows])
        return before, self.with_followers(before, moved)

    def is_moved(self, before: Values, after: Values) -> np.ndarray:
        return np.any([(before[name] != after[name]) & ~np.isnan(after[name]) for name in self.levers], axis=0)

    def observed_by_row(self, rows: np.ndarray) -> np.ndarray:
        problem, measure = self.problem, self.measure
        values = self.values(rows, self.moving or problem.predictors[:1])
        return measure.observed(problem, rows) * measure.weights(problem, values) - measure.spent(problem, values)

    def observed(self, rows: np.ndarray) -> float:
        """The measure's mean, as it was observed."""
        return float(self.observed_by_row(rows).mean())

    def check(self, before: Values, after: Values) -> None:
        outcome = self.models[0].outcome
        few = [{name: column[:ROWS_TO_CHECK] for name, column in values.items()} for values in (before, after)]
        levers = [name for name in self.levers if name not in self.problem.schema.dates]
        if levers:
            check_identified(outcome.fitted.basis, outcome.blind, self.design, levers, *few)

    def expected(self, values: Values) -> np.ndarray:
        """The measure's mean for each row."""
        with one_blas_thread:
            means = self.models[0].evaluate(values).means
        earned = (1 - means if self.is_complement else means) * self.measure.weights(self.problem, values)
        return earned - self.measure.spent(self.problem, values)

    def moves(self, before: Values, after: Values, weights: np.ndarray) -> tuple[np.ndarray, Estimate]:
        """Each row's move in the target, or in the class's chance, and their weighted sum."""
        self.check(before, after)
        with one_blas_thread:
            moves, derivatives = zip(*(model.moves(before, after, weights) for model in self.models), strict=True)
            margins = [model.margin(each) for model, each in zip(self.models, derivatives, strict=True)]
        own = -moves[0] if self.is_complement else moves[0]
        if len(moves) > 1 and (total := sum(margin**2 for margin in margins)):
            # The classes' moves must cancel. The least certain takes most of what is over.
            own = own - sum(moves) * margins[0] ** 2 / total
        return own, Estimate(float(weights @ own), margins[0], derivatives[0])

    def estimate(self, changes: Changes, rows: np.ndarray) -> Estimate:
        """The move in the measure's mean over `rows`."""
        before, after = self.sides(changes, rows)
        worth = self.measure.weights(self.problem, after)
        steps = [step_of(self.problem, name, before[name], after[name]) for name in self.levers]
        is_moved = self.is_moved(before, after)
        if not is_moved.any():
            return Estimate(0.0, 0.0)
        # Where most rows move, the sample is drawn from all, so that the points of a curve share it and its error.
        moved = np.arange(len(rows)) if is_moved.mean() > 0.5 else np.flatnonzero(is_moved)

        pull = (self.models[0].outcome.slopes_by_row[rows] * worth)[moved]
        sample = Calibration.of(np.array([pull, *(pull * step[moved] for step in steps)]))
        some = moved[sample.rows]
        start = self.values(rows[some])
        end = start | {name: column[some] for name, column in after.items()}
        share = len(moved) / len(rows)
        moves, summed = self.moves(start, end, share * sample.weights * worth[some])
        spent = self.measure.spent(self.problem, after) - self.measure.spent(self.problem, before)
        difference = summed.difference - spent.mean()
        variance = share**2 * sample.variance(moves * worth[some])

        # Where the change moves what each row is worth, that applies to the outcome as it was observed.
        repriced = worth - self.measure.weights(self.problem, before)
        if repriced.any():
            observed = self.measure.observed(self.problem, rows)
            difference += repriced @ observed / len(rows)
            expected = self.models[0].evaluate(start).means
            misses = observed[some] - (1 - expected if self.is_complement else expected)
            variance += share * np.mean((repriced[some] * misses) ** 2) / len(rows)
        margin, take_up = float(np.hypot(summed.margin, NORMAL_POINT * np.sqrt(variance))), self.action.take_up
        difference = take_up * difference - is_moved.mean() * self.action.cost_per_offer
        return Estimate(float(difference), take_up * margin, take_up * summed.derivative)

    def by_row(self, changes: Changes, rows: np.ndarray) -> np.ndarray:
        """The move in the measure for each of `rows`: what `estimate` gives for that row alone."""
        problem, measure, parts = self.problem, self.measure, []
        for some in np.array_split(rows, -(-len(rows) // ROWS_AT_A_TIME)):
            before, after = self.sides(changes, some)
            start, worth = self.values(some), measure.weights(problem, after)
            moves = self.moves(start, start | after, worth / len(some))[0]
            moves = moves * worth + (worth - measure.weights(problem, before)) * measure.observed(problem, some)
            moves -= measure.spent(problem, after) - measure.spent(problem, before)
            parts.append(self.action.take_up * moves - self.action.cost_per_offer * self.is_moved(before, after))
        return np.concatenate(parts)

    def contrast(self, first: Estimate, second: Estimate) -> tuple[float, float]:
        """How much more `second` gives, and half the 90% range of that. The errors that the two share cancel."""
        derivative = np.asarray(second.derivative - first.derivative)
        with one_blas_thread:
            margin = self.models[0].margin(derivative) if derivative.any() else 0.0
        return second.difference - first.difference, margin


def step_of(problem: Problem, name: str, before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """How far each row's lever moves; for a category, whether it does."""
    return (before != after).astype(float) if name in problem.schema.levels else np.nan_to_num(after - before)
