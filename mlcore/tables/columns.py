"""Columns of cells -> a typed frame. What a column cannot settle alone, the rest of the file settles."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mlcore.notes import Note
from mlcore.progress import checkpoint
from mlcore.tables.conventions import default_mark, default_order, settle
from mlcore.tables.dates import YEAR_FIRST
from mlcore.tables.grid import LARGEST_EXACT, Cells
from mlcore.tables.guess import DASHES, Guess, guess_column
from mlcore.tables.labels import read_labels
from mlcore.tables.missing import without_codes
from mlcore.tables.readings import Readings

COLUMN_TYPES = ("number", "text", "date")
DECIMAL_MARKS = (".", ",")
DATE_ORDERS = ("dmy", "mdy", "ymd")
COORDINATE = re.compile(r"(?<![a-z])(lat|lon|lng|long|latitude?|longitude?|coord\w*)(?![a-z])", re.I)


@dataclass(frozen=True)
class Typed:
    frame: pd.DataFrame
    notes: list[Note]
    types: dict[str, str]
    decimal: str
    date_order: str
    na_is_label: dict[str, bool]
    codes: dict[str, dict[float, bool]]
    dash_is_zero: bool | None


def type_columns(
    columns: dict[str, Cells],
    lines: np.ndarray,
    separator: str | None,
    has_totals: bool,
    *,
    decimal: str | None,
    date_order: str | None,
    types: Mapping[str, str],
    na_is_label: Mapping[str, bool],
    missing_codes: Mapping[str, Sequence[float]],
    dash_is_zero: bool | None,
) -> Typed:
    guesses = {name: guess_column(name, cells, lines, types.get(name), date_order) for name, cells in columns.items()}
    notes: list[Note] = []
    dashed = [name for name, guess in guesses.items() if guess.type == "number" and set(DASHES) & set(guess.markers)]
    dash_is_zero = _dashes_are_zeros(dashed, guesses, has_totals, dash_is_zero, notes) if dashed else None
    if dash_is_zero:
        for name in dashed:
            text = pc.if_else(pc.is_in(columns[name].text, pa.array(DASHES)), "0", columns[name].text)
            guesses[name] = guess_column(name, replace(columns[name], text=text), lines, "number", None)
    notes += [note for guess in guesses.values() for note in guess.notes]

    numbers = {name: _own_readings(name, guess.readings) for name, guess in guesses.items() if guess.type == "number"}
    dates = {name: guess.readings for name, guess in guesses.items() if guess.type == "date" and guess.readings}
    given_mark = DECIMAL_MARKS.index(decimal) if decimal else None
    given_order = DATE_ORDERS.index(date_order) if date_order in DATE_ORDERS[:2] else None
    mark = settle("number", numbers, given_mark, default_mark(numbers, guesses, separator), columns, notes)
    order = settle("date", dates, given_order, default_order(dates), columns, notes)

    markers = {marker for guess in guesses.values() for marker in guess.markers}
    values, kept, codes = {}, {}, {}
    for name in columns:
        checkpoint()
        if name in numbers:
            read = numbers[name].values(numbers[name].convention(mark))
            read, codes[name] = without_codes(name, read, missing_codes.get(name), notes)
            values[name] = _finite(name, read, notes)
        elif name in dates:
            values[name] = _before_9999(name, dates[name].values(dates[name].convention(order)), notes)
        else:
            labels, kept[name], remarks = read_labels(name, columns[name].spelled(), na_is_label.get(name), markers)
            values[name] = pd.array(labels, dtype="str")
            notes += remarks
    types = {name: guess.type for name, guess in guesses.items()}
    del guesses, numbers  # they hold every number in two readings, and the frame is about to make a third copy
    return Typed(
        frame=pd.DataFrame(values),
        notes=_merged(notes),
        types=types,
        decimal=DECIMAL_MARKS[mark],
        date_order="ymd" if any(note.id in YEAR_FIRST for note in notes) else DATE_ORDERS[order],
        na_is_label={name: is_label for name, is_label in kept.items() if is_label is not None},
        codes={name: found for name, found in codes.items() if found},
        dash_is_zero=dash_is_zero,
    )


def _own_readings(name: str, readings: Readings | None) -> Readings:
    """Coordinates are pasted from maps, in a format of their own: they neither follow the file's nor speak for it."""
    assert readings
    if not COORDINATE.search(name):
        return readings
    degrees = np.where(np.abs(readings.second) < np.abs(readings.first), readings.second, readings.values(0))
    return readings if (np.abs(degrees) > 180).any() else Readings(degrees, degrees)


def _dashes_are_zeros(
    names: list[str], guesses: dict[str, Guess], has_totals: bool, given: bool | None, notes: list[Note]
) -> bool:
    """Statistical tables and accounts write a dash for zero. They have totals, small values, and never a 0."""
    if given is None:
        sizes = np.abs(np.concatenate([each.values(0) for name in names if (each := guesses[name].readings)]))
        could_be = 0 < np.fmin.reduce(sizes) <= np.fmax.reduce(sizes) / 10
        only_dashes = all(set(guesses[name].markers) <= set(DASHES) for name in names)
        if could_be and (has_totals or only_dashes):
            notes.append(Note("tables.check.dash_zero" if has_totals else "tables.check.dash_missing", columns=names))
        return bool(could_be and has_totals)
    if given:
        notes.append(Note("tables.dash_zero", columns=names))
    return given


def _before_9999(name: str, dates: np.ndarray, notes: list[Note]) -> np.ndarray:
    """Systems that allow no blank date write the year 9999."""
    never = dates >= np.datetime64("9999")
    if never.any():
        notes.append(Note("tables.markers", columns=[name], markers=["9999"], count=int(never.sum())))
    return np.where(never, np.datetime64("NaT", "us"), dates)


def _finite(name: str, values: np.ndarray, notes: list[Note]) -> np.ndarray:
    if (infinite := np.isinf(values)).any():
        notes.append(Note("tables.infinite", columns=[name], count=int(infinite.sum())))
        return np.where(infinite, np.nan, values)
    whole = (values == np.trunc(values)).all() and np.abs(values).max() < LARGEST_EXACT
    return values.astype(np.int64) if whole else values


def _merged(notes: list[Note]) -> list[Note]:
    """Say a thing once for all the columns that it concerns: lists are joined and counts added."""
    merged: dict[str | int, Note] = {}
    for index, note in enumerate(notes):
        key = note.id if "columns" in note.values else index
        if earlier := merged.get(key):
            sums = {name: earlier.values[name] + value for name, value in note.values.items()}
            note = Note(note.id, **{n: list(dict.fromkeys(v)) if isinstance(v, list) else v for n, v in sums.items()})
        merged[key] = note
    return list(merged.values())
