"""Predictions for a second file, whose columns are matched to the model's by name."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mlcore.fitting import Fitted
from mlcore.labels import as_text
from mlcore.notes import Note
from mlcore.problem import Problem
from mlcore.scenarios.changes import locate
from mlcore.scenarios.extrapolation import Support, extrapolation
from mlcore.scenarios.prediction_intervals import Errors, lowest_of
from mlcore.scenarios.second_file import match_names, scale
from mlcore.schema import MISSING, Cells

OTHER_SCALE = 30  # percentages against fractions give about 100, and a misread thousands mark 1,000
MOST_ALIKE = 3  # with more columns than this to remark on, they share one sentence


@dataclass(frozen=True, eq=False)
class Scored:
    problem: Problem
    frame: pd.DataFrame  # as it was given
    cells: Cells  # its predictors, as the model takes them
    outputs: np.ndarray  # a number for each row, or a probability for each row and class
    doubts: pd.Series  # for each row, the columns whose value is blank or outside what the model saw
    notes: tuple[Note, ...]
    bounds: np.ndarray | None = None  # (2, rows): 90% prediction intervals
    threshold: float | None = None  # of two classes, the probability from which a row is positive; 1 for never

    @property
    def called(self) -> np.ndarray:
        """Each row's predicted class, as a position: by the threshold, or else the likeliest."""
        if self.threshold is None:
            return self.outputs.argmax(-1)
        positive = self.problem.positive_index
        is_flagged = (self.outputs[:, positive] >= self.threshold) & (self.threshold < 1)
        return np.where(is_flagged, positive, 1 - positive)

    def of_class(self, position: int) -> np.ndarray:
        """Each row's probability of the class at `position`. A number is left as it is."""
        return self.outputs[:, position] if self.problem.classes else self.outputs

    def take(self, rows: np.ndarray) -> "Scored":
        bounds = None if self.bounds is None else self.bounds[:, rows]
        parts = self.frame.iloc[rows], self.cells[rows], self.outputs[rows], self.doubts.iloc[rows]
        return Scored(self.problem, *parts, self.notes, bounds, self.threshold)

    def compact(self) -> "Scored":
        """The same, with a frame whose numbers are views of `cells` wherever the two agree, and not a second copy."""
        views = {}
        names = match_names(self.problem.predictors, self.frame.columns)
        for name, numbers in zip(self.problem.schema.numbers, self.cells.numbers.T, strict=False):
            column = self.frame[names[name]]
            if column.dtype == float and np.array_equal(column, numbers, equal_nan=True):
                views[names[name]] = pd.Series(numbers, column.index, copy=False)
        # The others are copied, since one view of the old frame would keep all its numbers alive.
        columns = {name: views[name] if name in views else column.copy() for name, column in self.frame.items()}
        return replace(self, frame=pd.DataFrame(columns, copy=False))

    def with_intervals(self, errors: Errors) -> "Scored":
        return replace(self, bounds=errors.around(self.outputs))

    def table(
        self, language: str = "en", cells: pd.DataFrame | None = None, more: Mapping[str, Any] | None = None
    ) -> pd.DataFrame:
        """Every row and column of the file, or its untouched `cells`, in order, and then the predictions and `more`."""

        def title(kind: str, **values: Any) -> str:
            return Note(f"what_if.column.{kind}", target=self.problem.target, **values).text(language, str)

        classes = pd.Index(self.problem.classes)
        added = [(title("predicted"), classes[self.called] if len(classes) else self.outputs)]
        added += [(title("probability", label=str(label)), self.outputs[:, at]) for at, label in enumerate(classes)]
        if self.bounds is not None:
            added += [(title("low"), self.bounds[0]), (title("high"), self.bounds[1])]
        table = (self.frame if cells is None else cells).copy(deep=False)
        for name, values in [*added, *(more or {}).items(), (title("check"), self.doubts.to_numpy())]:
            while name in table.columns:
                name += "_"
            table[str(name)] = values
        return table


def score(model: Fitted, frame: pd.DataFrame) -> Scored:
    problem = model.problem
    support = Support.learn(problem, model.sweep.rows)
    names = match_names(problem.predictors, frame.columns)
    columns = {name: frame[own] for name, own in names.items()}
    cells = problem.schema.read(pd.DataFrame(columns, copy=False))
    doubts = np.full(len(frame), "", dtype=object)
    notes = [Note("what_if.matched", column=name, own=own) for name, own in names.items() if name != own]
    ranges: list[Note] = []
    blanks: list[Note] = []
    for name, own in names.items():
        kind, place = locate(problem, name)
        beyond = support.beyond(cells, name)
        blank = cells.codes[:, place] == MISSING if kind == "text" else np.isnan(cells.numbers[:, place])
        count = int(beyond.sum())
        if count and kind == "text":
            rows = (np.flatnonzero(beyond) + 1).tolist()
            levels = as_text(columns[name])[beyond].unique().tolist()
            notes.append(Note("what_if.new_levels", column=own, levels=levels, count=count, rows=rows))
        elif count:
            ranges.append(support.note(name, count))
        ratio = scale(columns[name], problem.frame[name]) if kind == "number" else 1
        times = max(ratio, 1 / ratio)
        is_rescaled = times > OTHER_SCALE
        if is_rescaled:
            notes.append(Note("scale_larger" if ratio > 1 else "scale_smaller", column=own, times=round(times)))
        if blank.any():
            blanks.append(Note("what_if.blank_scored", column=own, count=int(blank.sum())))
        doubts[beyond | blank | is_rescaled] += f", {own}"
    notes += in_brief(blanks, "what_if.blank_in_many")
    if ranges:
        notes += [*in_brief(ranges, "what_if.beyond_in_many"), extrapolation(model.name)]
    doubted = pd.Series(doubts, frame.index, dtype="str").str.removeprefix(", ")
    outputs = model.sweep.predict_cells(cells)[0]
    lowest = lowest_of(problem)
    if (outputs < lowest).any():
        notes.append(Note("calls.raised_to_zero", target=problem.target, count=int((outputs < lowest).sum())))
    return Scored(problem, frame, cells, outputs.clip(min=lowest), doubted, tuple(notes))


def in_brief(notes: list[Note], summary: str) -> list[Note]:
    """A few notes as they are, or else the one `summary`, which names first the columns with the most rows."""
    if len(notes) <= MOST_ALIKE:
        return notes
    worst_first = sorted(notes, key=lambda note: -note.values["count"])
    columns = [note.values["column"] for note in worst_first]
    return [Note(summary, count=len(columns), columns=columns, most=worst_first[0].values["count"])]


def spread(*samples: np.ndarray, bins: int = 24) -> tuple[np.ndarray, list[np.ndarray]]:
    """Common bin edges, which follow the first sample, and each sample's share in each bin. End bins take the rest."""
    edges = np.histogram_bin_edges(np.quantile(samples[0], [0.002, 0.998]).astype(float), bins)
    return edges, [np.histogram(np.clip(values, edges[0], edges[-1]), edges)[0] / len(values) for values in samples]
