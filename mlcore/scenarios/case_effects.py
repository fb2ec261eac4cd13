"""How one case would respond to a change of its inputs. It is the answer of a scenario for that one row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mlcore.memo import once
from mlcore.notes import Note
from mlcore.problem import Problem
from mlcore.scenarios.cases import Case, cells_of, position_of
from mlcore.scenarios.changes import columns_in, dates_of, locate, with_columns
from mlcore.scenarios.estimator import Estimator
from mlcore.scenarios.extrapolation import support_without
from mlcore.scenarios.measures import Measure
from mlcore.scenarios.segments import spelt

CURVE_POINTS, CURVE_LEVELS = 60, 12


@dataclass(frozen=True, eq=False)
class Edit:
    """A case as it starts, and as it is edited."""

    problem: Problem
    start: Case
    case: Case
    measure: Measure
    row: int | None = None  # the row of the table that it starts from, counted from 1

    @property
    def edited(self) -> list[str]:
        return [name for name in self.case if self.case[name] != self.start[name]]

    def sides(self, estimator: Estimator, cases: Sequence[Case]) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
        """The start, once for each of `cases`, and those cases. What is no predictor comes from a row of the table."""
        problem = self.problem
        position = len(problem) // 2 if self.row is None else position_of(problem, self.row)
        start = cells_of(problem, self.start)[np.zeros(len(cases), dtype=int)]
        before = estimator.values(np.full(len(cases), position)) | columns_in(problem, start, problem.predictors)
        moved = columns_in(problem, problem.schema.read(pd.DataFrame(list(cases))), estimator.levers)
        return before, estimator.with_followers(before, moved)


@dataclass(frozen=True)
class CaseEffect:
    difference: float
    interval: tuple[float, float]
    follows: tuple[str, ...]
    notes: tuple[Note, ...]  # where the edited case lies outside what the table holds


def case_effect(edit: Edit) -> CaseEffect:
    problem = edit.problem
    estimator = Estimator.of(problem, edit.edited, edit.measure)
    before, after = edit.sides(estimator, [edit.case])
    found = estimator.moves(before, after, np.ones(1))[1]
    move, margin = found.difference, found.margin

    support = once(support_without, problem, tuple(estimator.roles.left_out))
    notes = [support.note(name, 1) for name in edit.edited if support.is_new(after[name], name)[0]]
    if notes:
        notes.append(Note("what_if.carried_on"))
    else:
        start = cells_of(problem, edit.start)
        end = with_columns(problem, start, {name: after[name] for name in (*edit.edited, *estimator.roles.recomputed)})
        clashing, partners = support.unmatched(start, end, edit.edited)
        notes = [Note("what_if.unmatched", partners=partners, count=1)] if clashing[0] else []
    return CaseEffect(float(move), (move - margin, move + margin), tuple(estimator.roles.follows), tuple(notes))


def probability_interval(edit: Edit, probability: float) -> tuple[float, float]:
    """The 90% range of the edited case's chance. It always takes in `probability`, the chosen model's figure."""
    estimator = Estimator.of(edit.problem, [], edit.measure)
    values, _ = replace(edit, start=edit.case).sides(estimator, [edit.case])
    ends = estimator.models[0].interval(values)
    ends = 1 - ends if estimator.is_complement else ends
    return float(min(*ends, probability)), float(max(*ends, probability))


def values_to_try(problem: Problem, name: str) -> list:
    """A category's commonest levels, or evenly spaced values over the range seen."""
    kind, place = locate(problem, name)
    if kind == "text":
        codes = problem.cells.codes[:, place]
        commonest = np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")[:CURVE_LEVELS]
        return problem.schema.levels[name][commonest].tolist()
    seen = problem.cells.numbers[:, place]
    grid = np.linspace(np.fmin.reduce(seen), np.fmax.reduce(seen), CURVE_POINTS)
    grid = grid[~np.isnan(grid)]
    if np.array_equal(seen, seen.round(), equal_nan=True):
        grid = grid.round()
    return [spelt(day) for day in dates_of(grid)] if kind == "date" else grid.tolist()


def curve(edit: Edit, name: str) -> pd.DataFrame:
    """The `move` from the start at values `x` of one input, with the other edits made. The case is `present`."""
    own = edit.case[name]
    values = sorted({*values_to_try(edit.problem, name), *([] if own is None else [own])})
    estimator = Estimator.of(edit.problem, list({*edit.edited, name}), edit.measure)
    before, after = edit.sides(estimator, [{**edit.case, name: value} for value in values])
    moves, _ = estimator.moves(before, after, np.ones(len(values)))
    return pd.DataFrame({"x": values, "move": moves, "present": [value == own for value in values]})
