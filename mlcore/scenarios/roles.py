"""What each predictor does when the levers change: it is held fixed, recomputed, or left out so that it may follow."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from mlcore.checks.defining import listed
from mlcore.checks.formula import Formula, Values
from mlcore.columns import Column
from mlcore.notes import InputError, Note
from mlcore.problem import Problem
from mlcore.scenarios.associations import close_to, sampled_columns, set_by
from mlcore.scenarios.propagation import Step, made_from, plan_steps, tied_to


@dataclass(frozen=True, eq=False)
class Roles:
    """Each predictor that is not a lever is in one of the first three fields, in the problem's order."""

    held_fixed: tuple[str, ...]
    recomputed: tuple[str, ...]  # by a formula, from the levers' new values
    left_out: tuple[str, ...]  # they follow in a way that is not known, so the estimate must not see them
    follows: tuple[str, ...]  # the recomputed and the left out
    close: tuple[str, ...]  # held fixed, but moving closely with a lever, as a mediator would
    reasons: dict[str, Note]  # why each column follows, or is close
    steps: tuple[Step, ...] = ()

    @property
    def inputs(self) -> tuple[str, ...]:
        """The columns that `recompute` reads, some of which may not be predictors."""
        return tuple(dict.fromkeys(name for step in self.steps for name in step.formula.members))

    def recompute(self, before: Values, after: Values) -> dict[str, np.ndarray]:
        """The new values of the recomputed columns. Each moves from its recorded value, and a blank stays blank.

        Args:
            before: Some rows of each of `inputs`, as floats.
            after: The same rows with the levers' new values. A column that it lacks is as it was.

        Raises:
            InputError: If a formula has no value at the levers' new values, as with the logarithm of 0.
        """
        now = {**before, **after}
        for step in self.steps:
            formula = step.formula
            if step.is_forward:
                new = {formula.column: before[formula.column] + formula.change(before, now)}
            else:
                new = formula.solve(step.columns, before, now)
            for name, values in new.items():
                if (np.isfinite(before[name]) & ~np.isfinite(values)).any():
                    raise InputError("roles.no_value", column=name, formula=formula)
            now |= new
        return {name: now[name] for name in self.recomputed}


def assign_roles(
    problem: Problem,
    formulas: Sequence[Formula],
    levers: Iterable[str],
    follows: Iterable[str] = (),
    fixed: Iterable[str] = (),
) -> Roles:
    """Decide what stays and what follows when the levers change. docs/checks.md has the rules.

    Args:
        problem: Made by `define`.
        formulas: From `find_formulas`.
        levers: The columns that are changed.
        follows: Columns that follow, whatever the rules say.
        fixed: Predictors that are held fixed, whatever the rules say.

    Returns:
        The roles, with the reason for each.

    >>> import mlcore, pandas as pd
    >>> from mlcore.checks.formulas import find_formulas
    >>> frame = pd.DataFrame({"price": range(10, 50), "sales": [3, 1, 4, 1, 5, 9, 2, 6] * 5})
    >>> frame = frame.assign(with_tax=1.2 * frame.price, revenue=frame.price * frame.sales)
    >>> problem = mlcore.define(frame, "sales", task="regression")
    >>> roles = assign_roles(problem, find_formulas(problem), ["price"])
    >>> roles.recomputed, roles.left_out
    (('with_tax',), ('revenue',))
    """
    levers, follows, fixed = listed(levers), listed(follows), listed(fixed)
    check_request(problem, levers, follows, fixed)
    others = [name for name in problem.predictors if name not in levers]
    columns = sampled_columns(problem, [*levers, *others])

    unknown = tied_to([problem.target], formulas, levers, fixed)
    known = [each for each in formulas if not {problem.target, *unknown}.intersection(each.members)]
    by_formula = {name for step in plan_steps(known, levers, fixed) for name in step.columns}
    asked = [name for name in follows if name not in unknown and name not in by_formula]
    unknown |= {name: Note("roles.asked", column=name) for name in asked}
    undecided = [name for name in others if name not in {*unknown, *by_formula, *fixed}]
    unknown |= set_by_levers(problem, [columns[name] for name in levers], [columns[name] for name in undecided])
    causes = [name for name in unknown if name not in made_from([problem.target], formulas)]
    unknown = tied_to(causes, known, levers, fixed) | unknown

    known = [each for each in known if not unknown.keys() & each.members]
    steps = plan_steps(known, levers, fixed)
    computed = {name: step_reason(step, name) for step in steps for name in step.columns}
    reasons = {name: (unknown | computed)[name] for name in others if name in unknown or name in computed}
    held_fixed = [name for name in others if name not in reasons]
    close = close_reasons(problem, columns, levers, held_fixed)
    recomputed = [name for name in others if name in computed]
    return Roles(
        held_fixed=tuple(held_fixed),
        recomputed=tuple(recomputed),
        left_out=tuple(name for name in others if name in unknown),
        follows=tuple(reasons),
        close=tuple(close),
        reasons=reasons | close,
        steps=tuple(steps) if recomputed else (),
    )


def check_request(problem: Problem, levers: list[str], follows: list[str], fixed: list[str]) -> None:
    absent = [name for name in (*levers, *follows, *fixed) if name not in problem.frame.columns]
    if absent:
        raise InputError("missing_columns", columns=absent)
    if problem.target in levers:
        raise InputError("what_if.target", column=problem.target)
    for name in (*follows, *fixed):
        if name == problem.target:
            raise InputError("roles.is_target", column=name)
        if name in levers:
            raise InputError("roles.is_lever", column=name)
        if name in follows and name in fixed:
            raise InputError("roles.both", column=name)
        if name in fixed and name not in problem.predictors:
            raise InputError("roles.not_a_predictor", column=name)


def set_by_levers(problem: Problem, levers: list[Column], columns: list[Column]) -> dict[str, Note]:
    unit = problem.unit
    candidates = [column for column in columns if column.name not in (unit, problem.time)]
    categories = [lever for lever in levers if lever.kind == "text"]
    return {
        name: Note("roles.set_by", column=name, lever=lever.name)
        for lever in categories
        for name in set_by(lever, candidates)
    }


def step_reason(step: Step, name: str) -> Note:
    if step.is_forward:
        return Note("roles.recomputed", column=name, formula=step.formula)
    if len(step.columns) > 1:
        return Note("roles.part", column=name, formula=step.formula)
    return Note("roles.solved", column=name, formula=step.formula)


def close_reasons(problem: Problem, columns: dict[str, Column], levers: list[str], held: list[str]) -> dict[str, Note]:
    """No lever causes a date or a unit, so neither is ever close."""
    unit = problem.unit
    candidates = [columns[name] for name in held if name not in (unit, problem.time) and columns[name].kind != "date"]
    found = close_to([columns[name] for name in levers], candidates, columns[unit] if unit else None)
    reasons = {}
    for name, (lever, correlation) in found.items():
        if "text" in (columns[name].kind, columns[lever].kind):  # a category has no direction
            reasons[name] = Note("roles.close_category", column=name, lever=lever)
        else:
            reasons[name] = Note("roles.close", column=name, lever=lever, correlation=correlation)
    return reasons
