"""A file of new rows, read as the model's own table was, and an example of such a file."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mlcore.export.spreadsheet import inert, to_csv
from mlcore.notes import InputError, Note
from mlcore.problem import Problem
from mlcore.schema import as_numbers, kind_of
from mlcore.tables import DECIMAL_MARKS, Table, label_key, read_table
from mlcore.tables.delimited import ONE_BYTE_ENCODINGS
from mlcore.tables.labels import LABEL_MARKERS
from mlcore.tables.missing import find_codes, without_codes
from mlcore.tables.table import Source

EXAMPLE_ROWS = 20
ROW_NUMBER = "#"
FAR = 10  # times; a misread decimal mark gives 1,000
SETTLED_ORDERS = ("tables.day_first", "tables.month_first", "tables.year_first", "tables.check.year_first")


def example_file(problem: Problem, language: str) -> bytes:
    """A few of the table's rows to fill in. They are numbered, so that a row of blanks is still a row."""
    rows = problem.frame[problem.predictors].head(EXAMPLE_ROWS)
    if ROW_NUMBER not in rows:
        rows.insert(0, ROW_NUMBER, range(1, len(rows) + 1))
    return to_csv(rows, language)


def match_names(wanted: Iterable[str], found: Iterable[str]) -> dict[str, str]:
    """Each wanted name's column: the same name, or the only one that differs just in case or spacing."""
    wanted, found = list(wanted), list(found)
    spare: dict[str, list[str]] = {}
    for name in (name for name in found if name not in wanted):
        spare.setdefault(label_key(inert(name)), []).append(name)
    options = {name: [name] if name in found else spare.pop(label_key(inert(name)), []) for name in wanted}
    if absent := [name for name, columns in options.items() if not columns]:
        raise InputError("missing_columns", columns=absent)
    if doubled := [name for name, columns in options.items() if len(columns) > 1]:
        raise InputError("ambiguous_columns", columns=doubled)
    return {name: columns[0] for name, columns in options.items()}


def read_like(problem: Problem, source: Source, first: Table | None = None, **options: Any) -> Table:
    """Read a file of new rows, with the predictors in the types, codes and units of `problem`.

    Args:
        problem: What the model learnt from.
        source: The path, or the open file.
        first: The table behind `problem`. Its reading settles whatever the new file leaves open.
        **options: For `read_table`. They overrule `first`.

    Returns:
        The table, with its untouched `cells`, and notes on the predictors only.

    >>> import io, mlcore
    >>> problem = mlcore.define(pd.DataFrame({"rate": np.linspace(0.1, 0.3, 20), "y": np.arange(20) % 7}), "y")
    >>> read_like(problem, io.StringIO("sku;rate\\n1.10;12,5%")).frame["rate"].tolist()
    [0.125]
    """
    own = {name: value for name, value in options.items() if value is not None}
    options, names = _locate(problem, source, first, own)
    options["types"] = {names[name]: kind_of(problem.frame[name]) for name in problem.predictors}
    options["missing_codes"] = dict.fromkeys(names.values(), ())  # they are judged below, beside the model's rows
    options["na_is_label"] = {
        names[name]: bool(levels.isin(LABEL_MARKERS).any()) for name, levels in problem.schema.levels.items()
    }
    table = _as_learnt(problem, read_table(source, keep_cells=True, **options), names, first)
    if "decimal" not in own and _count_far(problem, table, names):
        options["decimal"] = DECIMAL_MARKS[1 - DECIMAL_MARKS.index(table.decimal)]
        other = _as_learnt(problem, read_table(source, keep_cells=True, **options), names, first)
        table = min(table, other, key=lambda each: _count_far(problem, each, names))
    for note in table.doubts:
        is_unread = note.id in ("tables.check.not_numbers", "tables.check.not_dates")
        if is_unread and table.frame[note.values["column"]].isna().all():
            raise InputError("what_if.all_blank", column=note.values["column"])
    return table


def _locate(
    problem: Problem, source: Source, first: Table | None, own: dict[str, Any]
) -> tuple[dict[str, Any], dict[str, str]]:
    """The options under which the file shows every predictor, and each one's name there."""
    inherited: dict[str, Any] = {}
    places: list[dict[str, Any]] = [{}, {"header": 1, "all_rows": True}]
    if first:
        inherited = {"decimal": first.decimal, "all_rows": first.all_rows, "dash_is_zero": first.dash_is_zero}
        if any(note.id in SETTLED_ORDERS for note in first.notes):
            inherited["date_order"] = first.date_order
        places.insert(1, {"header": first.header})
        if len(first.sheets) > 1:
            places = [{"sheet": first.sheet}, {"sheet": first.sheet, "header": first.header}, *places]
    errors = {}
    for place in places:
        options = inherited | place | own
        try:
            table = read_table(source, **options)
            if first and table.encoding in ONE_BYTE_ENCODINGS and first.encoding in ONE_BYTE_ENCODINGS:
                options = {"encoding": first.encoding} | options
                table = read_table(source, **options)
            names = match_names(problem.predictors, table.frame.columns)
        except InputError as error:
            errors[str(place)] = error
            continue
        if table.frame.columns[0] == ROW_NUMBER and len(table.frame.columns) == len(names) + 1:
            options |= {"header": table.header, "all_rows": True}  # in the example file, every row is data
        return options, names
    raise errors["{}"]


def _as_learnt(problem: Problem, table: Table, names: dict[str, str], first: Table | None) -> Table:
    """The table with each predictor's labels, codes for missing and unit as the model knows them."""
    assert table.cells is not None
    frame = table.frame.copy(deep=False)
    notes = _about(table.notes, set(names.values()))
    notes = [note for note in notes if note.id != "tables.code_kept"]
    for name, levels in problem.schema.levels.items():
        written = table.cells.iloc[:, frame.columns.get_loc(names[name])].astype("str")
        exact = {inert(level): level for level in levels} | {level: level for level in levels}
        frame[names[name]] = written.map(exact).fillna(frame[names[name]]).astype("str")
    for name in problem.schema.numbers:
        own = names[name]
        values, learnt = as_numbers(frame[own]), as_numbers(problem.frame[name])
        codes = [code for code, is_missing in find_codes(np.r_[learnt, values]).items() if is_missing]
        codes = [code for code in codes if code not in learnt] + (first.missing_codes.get(name, []) if first else [])
        frame[own] = without_codes(own, values, codes, notes)[0]
        ratio = scale(frame[own], problem.frame[name])
        said = {note.id for note in notes if own in note.values.get("columns", ())}
        if "tables.percent" in said and ratio > FAR:  # a workbook stores 12.5% as 0.125, and a text file spells it out
            frame[own] /= 100
            notes = [
                *_about(notes, set(names.values()) - {own}, "tables.percent"),
                Note("tables.fractions", columns=[own]),
            ]
        elif said & {"tables.clock", "tables.minutes"} and max(ratio, 1 / ratio) > 2 * FAR:
            frame[own] *= 1 / 60 if ratio > 1 else 60  # 59:10 is in minutes only where a 1:00:20 stands beside it
            notes.append(Note("tables.check.time_unit", column=own))
    return replace(table, frame=frame, notes=tuple(notes))


def _about(notes: Iterable[Note], columns: set[str], only: str | None = None) -> list[Note]:
    """The notes, or just those with the id `only`, cut down to some columns."""
    kept = []
    for note in notes:
        named = note.values.get("columns", [note.values["column"]] if "column" in note.values else [])
        if not named or only not in (None, note.id):
            kept.append(note)
        elif "columns" in note.values and not columns.isdisjoint(named) and "count" not in note.values:
            kept.append(Note(note.id, **note.values | {"columns": [name for name in named if name in columns]}))
        elif not columns.isdisjoint(named):
            kept.append(note)
    return kept


def _count_far(problem: Problem, table: Table, names: dict[str, str]) -> int:
    """How many numbers are of a size that the model never saw."""
    count = 0
    for name in problem.schema.numbers:
        new, old = _sizes(table.frame[names[name]]), _sizes(problem.frame[name])
        if len(old):
            count += int(np.count_nonzero((new > FAR * old.max()) | (new < old.min() / FAR)))
    return count


def _sizes(column: pd.Series) -> np.ndarray:
    sizes = np.abs(as_numbers(column))
    return sizes[sizes > 0]


def scale(new: pd.Series, old: pd.Series) -> float:
    """How many times larger a column's typical value has become, or 1 if that was a usual size before."""
    now, before = _sizes(new), _sizes(old)
    if not len(now) or not len(before):
        return 1
    low, usual, high = np.quantile(before, [0.02, 0.5, 0.98])
    return 1 if low <= np.median(now) <= high else float(np.median(now) / usual)
