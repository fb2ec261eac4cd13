"""A scored file as a list to act on: whom to call first, why, and what the whole adds up to."""

import numbers
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from mlcore.comparison.diagnostics import recommended_threshold
from mlcore.fitting import Fitted
from mlcore.notes import InputError, Note
from mlcore.problem import Problem
from mlcore.scenarios import outcomes, totals
from mlcore.scenarios.measures import Measure
from mlcore.scenarios.prediction_intervals import HeldOut, held_out
from mlcore.scenarios.reasons import Explainer
from mlcore.scenarios.scoring import Scored, score
from mlcore.scenarios.second_file import match_names
from mlcore.scenarios.timeline import timeline
from mlcore.schema import as_numbers
from mlcore.splits import moments

Order = Literal["risk", "value", "file"]
ORDERS: tuple[Order, ...] = ("risk", "value", "file")


@dataclass(frozen=True)
class Top:
    """The first rows of a list. A lift is their mean over the mean of all rows; what is unknown is NaN."""

    rows: int
    expected: float  # their count of the class, value at risk, or total
    share: float  # of the file's
    lift: float  # as the model expects it
    observed_lift: float  # by the file's own outcomes
    held_out_lift: float  # of the same share of the model's held-out rows; it takes no account of value


@dataclass(frozen=True, eq=False, repr=False)
class CallList:
    """Made by `call_list`. Every array is in the file's own order."""

    scored: Scored
    known: HeldOut
    explainer: Explainer
    position: int  # of the class in question
    order: Order
    value: str | None = None

    def __repr__(self) -> str:
        return f"<CallList of {len(self.predicted)} rows: {self.total}>"

    @property
    def problem(self) -> Problem:
        return self.scored.problem

    @property
    def threshold(self) -> float | None:
        return self.scored.threshold

    @property
    def predicted(self) -> np.ndarray:
        """Each row's number, or its probability of the class."""
        return self.scored.of_class(self.position)

    @property
    def flagged(self) -> np.ndarray:
        """Which rows are predicted to be of the class."""
        return self.scored.called == self.position if self.problem.classes else np.zeros(len(self.predicted), bool)

    @cached_property
    def weights(self) -> np.ndarray:
        """Each row's value, which is NaN where it is blank, or 1 without a column of values."""
        return as_numbers(self.scored.frame[self.value]) if self.value else np.ones(len(self.predicted))

    @cached_property
    def ranking(self) -> np.ndarray:
        """The rows from the highest prediction, or value at risk, down. Ties keep the file's order."""
        return np.argsort(-self.predicted * self.weights, kind="stable")

    @property
    def rows(self) -> np.ndarray:
        """The rows in the list's order."""
        return np.arange(len(self.predicted)) if self.order == "file" else self.ranking

    @cached_property
    def read_outcomes(self) -> tuple[np.ndarray, list[Note]]:
        return outcomes.read_outcomes(self.problem, self.scored.frame)

    @property
    def observed(self) -> np.ndarray:
        """What happened, on the scale of `predicted`, or NaN."""
        return self.measured(self.read_outcomes[0])

    def measured(self, y: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(y), np.nan, y == self.position) if self.problem.classes else y

    @property
    def notes(self) -> tuple[Note, ...]:
        blanks = int(np.isnan(self.weights).sum())
        unvalued = [Note("calls.blank_values", column=self.value, count=blanks)] if blanks else []
        return (*self.scored.notes, *self.read_outcomes[1], *unvalued)

    @cached_property
    def total(self) -> totals.Total:
        """The sum of the predictions, which for a class is its expected count."""
        return self.total_of(np.ones(len(self.predicted)))

    @cached_property
    def value_at_risk(self) -> totals.Total | None:
        return self.total_of(np.nan_to_num(self.weights)) if self.value else None

    def total_of(self, weights: np.ndarray) -> totals.Total:
        problem, frame = self.problem, self.scored.frame
        clocks = [name for clock in (problem.time, problem.subperiod) if (name := outcomes.own_name(clock, frame))]
        periods = len(frame[clocks].drop_duplicates()) if clocks else 1
        if problem.time and not clocks:  # as many as so many rows took in the model's table
            periods = max(1, round(len(frame) * (moments(problem).max() + 1) / len(problem)))
        encoder = self.explainer.model.sweep.encoder
        return totals.total(self.scored, self.known, encoder, self.position, weights, periods)

    @cached_property
    def performance(self) -> outcomes.Performance | None:
        return outcomes.performance(self.scored, self.read_outcomes[0], self.position)

    @cached_property
    def timeline(self) -> tuple[str, pd.DataFrame] | None:
        past = self.measured(self.problem.y.astype(float))
        return timeline(self.problem, self.scored.frame, past, self.predicted, self.observed)

    def ranked(self, values: np.ndarray) -> np.ndarray:
        """Predictions or outcomes, times their value, in the order of the ranking."""
        return (values * self.weights)[self.ranking]

    def top(self, rows: int) -> Top:
        """What the first `rows` of the ranking hold, against as many rows picked at random.

        Args:
            rows: How many. More than the list has means all.

        Returns:
            Their number of `rows`, their `share` of the expected total, and their `lift` over a random pick.

        >>> import mlcore, pandas as pd
        >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
        >>> model = mlcore.fit(mlcore.define(frame, "sales", ["price"]), "linear")
        >>> top = mlcore.call_list(model, pd.DataFrame({"price": [35, 5]}), order="risk").top(1)
        >>> round(top.share, 2), round(top.lift, 2)
        (0.75, 1.5)
        """
        if not isinstance(rows, numbers.Integral) or rows < 1:
            raise InputError("calls.bad_top", value=str(rows))
        rows = min(rows, len(self.predicted))
        expected = self.ranked(self.predicted)
        happened, given = self.known.of_class(self.position)
        as_many = max(1, round(rows / len(expected) * len(given)))
        tried = np.nan if self.value else outcomes.lift(happened[np.argsort(-given, kind="stable")], as_many)
        lifts = outcomes.lift(expected, rows), outcomes.lift(self.ranked(self.observed), rows), tried
        return Top(rows, float(np.nansum(expected[:rows])), float(outcomes.gains(expected)[rows]), *lifts)

    def table(self, language: str = "en", cells: pd.DataFrame | None = None, first: int | None = None) -> pd.DataFrame:
        """The list as a table.

        Args:
            language: "en" or "pt", for the added columns' names and the reasons.
            cells: The file's untouched cells, to show in place of the frame that was scored.
            first: How many rows to give. By default, all.

        Returns:
            The file's rows in the list's order, each followed by its prediction and its reasons.

        >>> import mlcore, pandas as pd
        >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
        >>> model = mlcore.fit(mlcore.define(frame, "sales", ["price"]), "linear")
        >>> mlcore.call_list(model, pd.DataFrame({"price": [35, 5]}), order="risk").table()["price"].tolist()
        [5, 35]
        """
        return self.table_of(self.rows[:first], language, cells)

    def table_of(self, rows: np.ndarray, language: str, cells: pd.DataFrame | None) -> pd.DataFrame:
        """The same for any of the file's rows."""
        some, more = self.scored.take(rows), {}

        def title(kind: str, **values: Any) -> str:
            return Note(f"calls.column.{kind}", **values).text(language, str)

        if self.value:
            more[title("value", column=self.value)] = (self.predicted * self.weights)[rows]
        names = match_names(self.problem.predictors, some.frame.columns)
        reasons = self.explainer.sentences(some.cells, {name: some.frame[names[name]] for name in names}, language)
        more |= {title("reason", rank=rank): words for rank, words in enumerate(reasons.T, 1)}
        if self.order != "file":
            more[title("row")] = rows + 1
        return some.table(language, None if cells is None else cells.iloc[rows], more)


def call_list(
    model: Fitted,
    frame: pd.DataFrame,
    threshold: float | None = None,
    order: Order | None = None,
    value: str | None = None,
    label: Any = None,
) -> CallList:
    """Score new rows, and rank and explain them.

    Args:
        model: Made by `fit`, or a comparison's `best`.
        frame: The new rows, with the predictors. If they have the target too, the list has a `performance`.
        threshold: With two classes, the probability from which a row is flagged; 1 flags none. By default, the one
            that made the fewest mistakes in cross-validation.
        order: "risk" for the highest prediction first, "value" for the highest probability × `value`, or "file".
            By default "value" if there is one, and else "risk" for classes and "file" for a number.
        value: For classes, a column of `frame` that says what each row is worth.
        label: The class in question. By default, the positive one.

    Returns:
        The list, with its `table()`, `flagged`, `total`, `value_at_risk`, `top(n)`, `performance` and `notes`.

    >>> import mlcore
    >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
    >>> model = mlcore.fit(mlcore.define(frame, "sales", ["price"]), "linear")
    >>> mlcore.call_list(model, pd.DataFrame({"price": [30, 5]}), order="risk").table()["reason 1"].tolist()
    ['Low price (5) raises the prediction', 'High price (30) lowers the prediction']
    """
    if not isinstance(model, Fitted):
        raise InputError("calls.not_a_model", kind=type(model).__name__)
    if not isinstance(frame, pd.DataFrame):
        raise InputError("not_a_frame", kind=type(frame).__name__)
    problem, position = model.problem, Measure(label).position(model.problem)
    order = order or default_order(problem, value)
    check_choices(problem, frame.rename(columns=str), threshold, order, value)
    if threshold is None and len(problem.classes) == 2:
        threshold = recommended_threshold(problem, model.name, model.settings)
    known = held_out(problem, model.name, model.settings)
    scored = replace(score(model, frame.rename(columns=str)), threshold=threshold)
    scored = scored if problem.classes else scored.with_intervals(known.errors)
    return CallList(scored, known, Explainer.learn(model, position), position, order, value)


def default_order(problem: Problem, value: str | None) -> Order:
    if value:
        return "value"
    return "risk" if problem.classes else "file"


def check_choices(problem: Problem, frame: pd.DataFrame, threshold: Any, order: Order, value: str | None) -> None:
    if not len(frame):
        raise InputError("calls.no_rows")
    if order not in ORDERS:
        raise InputError("unknown_choice", name="order", value=order, choices=ORDERS)
    if threshold is not None and len(problem.classes) != 2:
        raise InputError("calls.not_two_classes", target=problem.target)
    if threshold is not None and not (isinstance(threshold, numbers.Real) and 0 <= float(threshold) <= 1):
        raise InputError("calls.bad_threshold", value=str(threshold))
    if order == "value" and value is None:
        raise InputError("calls.no_value")
    if value is not None and not problem.classes:
        raise InputError("no_probabilities", target=problem.target)
    if value is not None and value not in frame.columns:
        raise InputError("missing_columns", columns=[value])
    if value is not None:
        as_numbers(frame[value])
