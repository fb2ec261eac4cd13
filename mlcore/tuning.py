"""Cross-validation of a grid of candidates, with one sweep in each fold."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from mlcore.fitting import ROWS_WORTH_THREADS, fit, grow
from mlcore.metrics import Metric, choose_metric, mean_and_error
from mlcore.models import Model, choose_model
from mlcore.notes import InputError, Note
from mlcore.parameters import Parameter, Settings
from mlcore.problem import Problem
from mlcore.progress import each
from mlcore.splits import Folds, Scheme, Split, check_problem, folds_inside, make_folds
from mlcore.threads import one_blas_thread

Grid = Mapping[str, Any]


class Candidate(dict[str, Any]):
    """A candidate's hyperparameters, ready for `fit(problem, model, **candidate)`, with its place and score."""

    row: int
    mean: float
    std_err: float

    def __missing__(self, key: str) -> float:
        """It also reads like its row of `results`."""
        return {"mean": self.mean, "std_err": self.std_err}[key]


@dataclass(frozen=True, eq=False, repr=False)
class Tuning:
    model: Model
    metric: Metric
    candidates: list[Settings]
    splits: list[Split]
    scores: np.ndarray  # candidates x folds

    def __repr__(self) -> str:
        return f"<Tuning of {self.model.name}: best {self.best}, {self.metric.name} {self.best.mean:.4g}>"

    @cached_property
    def summary(self) -> tuple[np.ndarray, np.ndarray]:
        return mean_and_error(self.scores)

    @cached_property
    def results(self) -> pd.DataFrame:
        """A row per candidate: its hyperparameters, and the `mean` and `std_err` of its folds."""
        return pd.DataFrame(self.candidates).assign(mean=self.summary[0], std_err=self.summary[1])

    @cached_property
    def fold_scores(self) -> pd.DataFrame:
        """A row per candidate and fold, with the fold's `score` and its `size` in rows."""
        rows, folds = np.indices(self.scores.shape).reshape(2, -1)
        sizes = np.array([len(split.test) for split in self.splits])
        table = pd.DataFrame(self.candidates).iloc[rows].reset_index(drop=True)
        return table.assign(fold=folds, score=self.scores.ravel(), size=sizes[folds])

    @cached_property
    def best(self) -> Candidate:
        """The best mean; in a tie, the simplest."""
        return self.simplest_within(0)

    @cached_property
    def one_se(self) -> Candidate:
        """The simplest candidate within one standard error of the best."""
        return self.simplest_within(np.nan_to_num(self.best.std_err))

    @property
    def notes(self) -> tuple[Note, ...]:
        undefined = int(np.isnan(self.scores).any(axis=0).sum())
        if not undefined:
            return ()
        cause = Note(self.metric.undefined, metric=self.metric.name)
        return cause, Note("folds_left_out", count=undefined, folds=len(self.splits))

    def simplest_within(self, margin: float) -> Candidate:
        ordered = [each for each in self.model.parameters if each.kind != "choice" and each.name in self.candidates[0]]

        def complexity(row: int) -> list[float]:
            return [complexity_of(parameter, self.candidates[row][parameter.name]) for parameter in ordered]

        mean, std_err = self.summary
        loss = self.metric.loss(mean)
        row = min(np.flatnonzero(loss <= loss.min() + margin).tolist(), key=complexity)
        candidate = Candidate(self.candidates[row])
        candidate.row = row
        candidate.mean = float(mean[row])
        candidate.std_err = float(std_err[row])
        return candidate


def complexity_of(parameter: Parameter, value: float | None) -> float:
    """Higher for a more flexible model. None sets no limit, so it is the highest."""
    if value is None:
        return np.inf
    return -value if parameter.higher_is_simpler else value


def tune(
    problem: Problem,
    model: str,
    grid: Grid | None = None,
    folds: Folds = 10,
    metric: str | None = None,
    *,
    scheme: Scheme | None = None,
    repeats: int = 1,
    seed: int = 0,
) -> Tuning:
    """Score every combination of settings by cross-validation.

    Args:
        problem: Made by `define`.
        model: As in `fit`.
        grid: The values to try, by hyperparameter; a single one needs no list. By default, the model's own slider.
        folds: A count, one fold number a row, or a list of splits.
        metric: By default, "rmse" for a number and "log_loss" for classes.
        scheme: How rows are dealt into folds, as in `make_folds`.
        repeats: How many times they are dealt.
        seed: Decides the folds, and whatever the model draws at random.

    Returns:
        The `results` of all candidates, the `best`, and `one_se`: the simplest within a standard error of it.

    >>> import mlcore, pandas as pd
    >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
    >>> problem = mlcore.define(frame, "sales", ["price"])
    >>> mlcore.tune(problem, "linear", {"penalty": [0, 1, 10]}, folds=5).best
    {'penalty': 0.0}
    """
    declared, scorer = choose_model(model), choose_metric(check_problem(problem), metric)
    splits = make_folds(problem, folds, scheme, repeats, seed)
    if grid is None:
        grid = declared.default_grid(problem, min(len(split.train) for split in splits))
    candidates = expand(problem, declared, grid)
    threads = 1 if len(splits) > 1 else None
    task = partial(score_split, problem, declared, families(problem, declared, candidates), scorer, seed, threads)
    with one_blas_thread:
        scores = np.column_stack(each(task, splits, declared.ensemble or len(problem) >= ROWS_WORTH_THREADS))
    if np.isnan(scores).all():
        raise InputError(scorer.undefined, metric=scorer.name)
    return Tuning(declared, scorer, candidates, splits, scores)


def expand(problem: Problem, model: Model, grid: Grid) -> list[Settings]:
    if not isinstance(grid, Mapping):
        raise InputError("bad_grid")
    checked = {}
    for name, given in grid.items():
        values = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        checked[name] = [model.check(problem, name, value) for value in values]
        if not checked[name]:
            raise InputError("bad_grid")
    return [dict(zip(checked, values, strict=True)) for values in product(*checked.values())]


@dataclass(frozen=True)
class Family:
    """Candidates that differ only along the model's axis, and so share a fit."""

    settings: Settings
    values: list[Any]
    rows: list[int]


def families(problem: Problem, model: Model, candidates: Sequence[Settings]) -> list[Family]:
    defaults, axis = model.settings(problem, {}), model.axis or ""
    found: dict[tuple[Any, ...], Family] = {}
    for row, candidate in enumerate(candidates):
        key = tuple(value for name, value in candidate.items() if name != axis)
        family = found.setdefault(key, Family(defaults | candidate, [], []))
        family.values.append(candidate.get(axis, defaults.get(axis)))
        family.rows.append(row)
    return list(found.values())


def score_split(
    problem: Problem,
    model: Model,
    candidates: Sequence[Family],
    metric: Metric,
    seed: int,
    threads: int | None,
    split: Split,
) -> np.ndarray:
    """Each candidate's score on one split."""
    scores = np.empty(sum(len(family.rows) for family in candidates))
    for family in candidates:
        fitted = grow(problem, model, family.settings, family.values, split.train, seed, threads)
        scores[family.rows] = metric(problem.y[split.test], fitted.predict_rows(split.test), problem.positive_index)
    return scores


def nested_scores(
    problem: Problem, model: str, grid: Grid, splits: Sequence[Split], metric: str, inner_folds: int = 5, seed: int = 0
) -> pd.DataFrame:
    """A row per split: the candidate that CV inside its training rows chose, and its `score` on the held-out rows."""

    def score(split: Split) -> dict[str, Any]:
        inner = tune(problem, model, grid, folds_inside(problem, split, inner_folds, seed), metric, seed=seed)
        predicted = fit(problem, model, rows=split.train, seed=seed, **inner.best).sweep.predict_rows(split.test)[0]
        return inner.best | {"score": float(inner.metric(problem.y[split.test], predicted, problem.positive_index))}

    return pd.DataFrame(each(score, splits))
