"""Predictions for a second file, whose columns are matched to the model's by name."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mlcore.fitting import Fitted
from mlcore.labels import as_text
from mlcore.notes import InputError, Note
from mlcore.problem import Problem
from mlcore.scenarios.changes import locate
from mlcore.scenarios.extrapolation import Support, extrapolation
from mlcore.scenarios.prediction_intervals import Errors
from mlcore.schema import MISSING, as_numbers, kind_of
from mlcore.tables import Table, label_key, read_table
from mlcore.tables.labels import LABEL_MARKERS
from mlcore.tables.table import Source

OTHER_SCALE = 30  # percentages against fractions give about 100, and a misread thousands mark 1,000


def match_names(wanted: Iterable[str], found: Iterable[str]) -> dict[str, str]:
    """Each wanted name's column: the same name, or the only one that differs just in case or spacing."""
    wanted, found = list(wanted), list(found)
    spare: dict[str, list[str]] = {}
    for name in (name for name in found if name not in wanted):
        spare.setdefault(label_key(name), []).append(name)
    options = {name: [name] if name in found else spare.pop(label_key(name), []) for name in wanted}
    if absent := [name for name, columns in options.items() if not columns]:
        raise InputError("missing_columns", columns=absent)
    if doubled := [name for name, columns in options.items() if len(columns) > 1]:
        raise InputError("ambiguous_columns", columns=doubled)
    return {name: columns[0] for name, columns in options.items()}


def read_like(problem: Problem, source: Source, **options: Any) -> Table:
    """A file in its own number and date format, with the predictors of the same types as in `problem`."""

    def read(names: dict[str, str]) -> Table:
        types = {names[name]: kind_of(problem.frame[name]) for name in problem.predictors}
        kept = {names[name]: bool(levels.isin(LABEL_MARKERS).any()) for name, levels in problem.schema.levels.items()}
        return read_table(source, types=types, na_is_label=kept, **options)

    table = read(same := {name: name for name in problem.predictors})
    names = match_names(problem.predictors, table.frame.columns)
    table = table if names == same else read(names)
    # A workbook stores 12.5% as 0.125, and a text file spells it out.
    percents = [own for note in table.notes if note.id == "tables.percent" for own in note.values["columns"]]
    fractions = [
        own for name, own in names.items() if own in percents and scale(table.frame[own], problem.frame[name]) > 10
    ]
    if not fractions:
        return table
    notes = [note for note in table.notes if note.id != "tables.percent"]
    for id, columns in (("percent", [own for own in percents if own not in fractions]), ("fractions", fractions)):
        notes += [Note(f"tables.{id}", columns=columns)] if columns else []
    return replace(
        table, frame=table.frame.assign(**{own: table.frame[own] / 100 for own in fractions}), notes=tuple(notes)
    )


def scale(new: pd.Series, old: pd.Series) -> float:
    """How many times larger a column's typical value has become, or 1 if that was a usual size before."""
    now, before = (sizes[sizes > 0] for sizes in (np.abs(as_numbers(new)), np.abs(as_numbers(old))))
    if not len(now) or not len(before):
        return 1
    low, usual, high = np.quantile(before, [0.02, 0.5, 0.98])
    return 1 if low <= np.median(now) <= high else float(np.median(now) / usual)


@dataclass(frozen=True, eq=False)
class Scored:
    problem: Problem
    frame: pd.DataFrame  # as it was given
    outputs: np.ndarray  # a number for each row, or a probability for each row and class
    doubts: pd.Series  # for each row, the columns whose value is blank or outside what the model saw
    notes: tuple[Note, ...]
    bounds: np.ndarray | None = None  # (2, rows): 90% prediction intervals

    def with_intervals(self, errors: Errors) -> "Scored":
        return replace(self, bounds=errors.around(self.outputs))

    def table(self, language: str = "en") -> pd.DataFrame:
        """Every row and column of the file, in order, and then the predictions."""

        def title(kind: str, **values: Any) -> str:
            return Note(f"what_if.column.{kind}", target=self.problem.target, **values).text(language, str)

        classes = pd.Index(self.problem.classes)
        added = [(title("predicted"), classes[self.outputs.argmax(-1)] if len(classes) else self.outputs)]
        added += [(title("probability", label=str(label)), self.outputs[:, at]) for at, label in enumerate(classes)]
        added += [] if self.bounds is None else [(title("low"), self.bounds[0]), (title("high"), self.bounds[1])]
        table = self.frame.copy(deep=False)
        for name, values in [*added, (title("check"), self.doubts.to_numpy())]:
            while name in table.columns:
                name += "_"
            table[str(name)] = values
        return table


def score(model: Fitted, frame: pd.DataFrame) -> Scored:
    problem, support = model.problem, Support.learn(model.problem, model.sweep.rows)
    names = match_names(problem.predictors, frame.columns)
    columns = {name: frame[own] for name, own in names.items()}
    cells, doubts = problem.schema.read(pd.DataFrame(columns)), np.full(len(frame), "", dtype=object)
    notes = [Note("what_if.matched", column=name, own=own) for name, own in names.items() if name != own]
    ranges: list[Note] = []
    for name, own in names.items():
        (kind, place), beyond = locate(problem, name), support.beyond(cells, name)
        blank = cells.codes[:, place] == MISSING if kind == "text" else np.isnan(cells.numbers[:, place])
        if blank.all():
            raise InputError("what_if.all_blank", column=own)
        if (count := int(beyond.sum())) and kind == "text":
            rows, levels = (np.flatnonzero(beyond) + 1).tolist(), as_text(columns[name])[beyond].unique().tolist()
            notes.append(Note("what_if.new_levels", column=own, levels=levels, count=count, rows=rows))
        elif count:
            ranges.append(support.note(name, count))
        ratio = scale(columns[name], problem.frame[name]) if kind == "number" else 1
        if is_rescaled := (times := max(ratio, 1 / ratio)) > OTHER_SCALE:
            notes.append(Note("scale_larger" if ratio > 1 else "scale_smaller", column=own, times=round(times)))
        if blank.any():
            notes.append(Note("what_if.blank_scored", column=own, count=int(blank.sum())))
        doubts[beyond | blank | is_rescaled] += f", {own}"
    notes += [*ranges, extrapolation(model.name)] if ranges else []
    doubted = pd.Series(doubts, frame.index, dtype="str").str.removeprefix(", ")
    return Scored(problem, frame, model.sweep.predict_cells(cells)[0], doubted, tuple(notes))


def spread(*samples: np.ndarray, bins: int = 24) -> tuple[np.ndarray, list[np.ndarray]]:
    """Common bin edges, which follow the first sample, and each sample's share in each bin. End bins take the rest."""
    edges = np.histogram_bin_edges(np.quantile(samples[0], [0.002, 0.998]).astype(float), bins)
    return edges, [np.histogram(np.clip(values, edges[0], edges[-1]), edges)[0] / len(values) for values in samples]
