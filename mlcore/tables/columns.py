"""Columns of cells -> a typed frame. What a column cannot settle alone, the rest of the file settles."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlcore.notes import Note
from mlcore.tables.grid import LARGEST_EXACT, Cells
from mlcore.tables.guess import Guess, guess_column
from mlcore.tables.labels import read_labels
from mlcore.tables.readings import Readings

COLUMN_TYPES = ("number", "text", "date")
DECIMAL_MARKS = (".", ",")
DATE_ORDERS = ("dmy", "mdy")
FILLERS = (-999, -999.9, -9999, -99999)
CONVENTIONS = {"number": ("decimal_point", "decimal_comma"), "date": ("day_first", "month_first")}


@dataclass(frozen=True)
class Typed:
    frame: pd.DataFrame
    notes: list[Note]
    types: dict[str, str]
    decimal: str
    date_order: str
    na_is_label: dict[str, bool]


def type_columns(
    columns: dict[str, Cells],
    lines: np.ndarray,
    separator: str | None,
    *,
    decimal: str | None,
    date_order: str | None,
    types: Mapping[str, str],
    na_is_label: Mapping[str, bool],
) -> Typed:
    guesses = {name: guess_column(name, cells, lines, types.get(name)) for name, cells in columns.items()}
    notes = [note for guess in guesses.values() for note in guess.notes]
    readings = {
        kind: {name: guess.readings for name, guess in guesses.items() if guess.type == kind and guess.readings}
        for kind in CONVENTIONS
    }
    given = {
        "number": None if decimal is None else DECIMAL_MARKS.index(decimal),
        "date": None if date_order is None else DATE_ORDERS.index(date_order),
    }
    defaults = {
        "number": _default_mark(readings["number"], guesses, separator),
        "date": _default_order(readings["date"]),
    }
    chosen = {kind: _settle(kind, readings[kind], given[kind], defaults[kind], columns, notes) for kind in CONVENTIONS}
    markers = {marker for guess in guesses.values() for marker in guess.markers}
    values = {}
    kept: dict[str, bool] = {}
    for name, guess in guesses.items():
        if guess.readings is None:
            labels, decision, remarks = read_labels(name, columns[name].spelled(), na_is_label.get(name), markers)
            values[name] = pd.array(labels, dtype="str")
            kept |= {} if decision is None else {name: decision}
            notes += remarks
        else:
            read = guess.readings.values(guess.readings.convention(chosen[guess.type]))
            read = _without_fillers(name, read, columns[name], notes)
            values[name] = _finite(name, read, notes) if guess.type == "number" else read
    return Typed(
        frame=pd.DataFrame(values),
        notes=_merged(notes),
        types={name: guess.type for name, guess in guesses.items()},
        decimal=DECIMAL_MARKS[chosen["number"]],
        date_order=DATE_ORDERS[chosen["date"]],
        na_is_label=kept,
    )


def _default_mark(readings: dict[str, Readings], guesses: dict[str, Guess], separator: str | None) -> int:
    """The likelier decimal mark where no cell proves one."""
    for name, each in readings.items():
        if each.undecided.any():
            row = each.undecided.argmax()
            mark = int(abs(each.second[row]) < abs(each.first[row]))  # the mark that these cells show
            symbols = [symbol for note in guesses[name].notes for symbol in note.values.get("symbols", ())]
            if symbols == ["R$"]:  # fuel costs R$ 5,499
                return 1
            if symbols in (["$"], ["€"], ["£"]):  # otherwise money has no third decimal
                return 1 - mark
            if (np.abs(each.first[~each.undecided]) >= 100).any():  # 850 beside 1.234
                return 1 - mark
            return {",": 0, ";": 1}.get(separator or "", mark)
    return 0


def _default_order(readings: dict[str, Readings]) -> int:
    """Day first, unless that turns the first of each month into the first days of January, year after year."""
    for each in readings.values():
        if each.undecided.any():
            dates = pd.DatetimeIndex(each.second[each.undecided])
            return int((dates.day == 1).all() and dates.year.nunique() > 1 and dates.month.nunique() > 2)
    return 0


def _settle(
    kind: str,
    readings: dict[str, Readings],
    given: int | None,
    default: int,
    cells: dict[str, Cells],
    notes: list[Note],
) -> int:
    """The file's convention for numbers or for dates: the one given, or the one that most columns prove."""
    votes = Counter(each.leaning for each in readings.values() if each.leaning is not None)
    chosen = given if given is not None else default if votes[0] == votes[1] else int(votes[1] > votes[0])
    proven = given is not None or (votes[chosen] > 0 and not votes[1 - chosen])
    for name, each in readings.items():
        convention = each.convention(chosen)
        id = CONVENTIONS[kind][convention]
        if each.evidence[1 - convention]:
            row = int((each.readable & ~each.fits[convention]).argmax())
            notes.append(Note(f"tables.check.mixed_{kind}s", column=name, example=_cell(cells[name], row)))
        if each.undecided.any() and not proven and not each.evidence[convention]:
            example = _cell(cells[name], int(each.undecided.argmax()))
            notes.append(Note(f"tables.check.{id}", columns=[name], examples=[example]))
        elif (each.undecided.any() or any(each.evidence)) and (id != "decimal_point" or chosen or votes[1]):
            notes.append(Note(f"tables.{id}", columns=[name]))  # decimal points throughout need no word
    return chosen


def _cell(cells: Cells, row: int) -> str:
    return cells.take(np.array([row])).spelled()[0].as_py()


def _without_fillers(name: str, values: np.ndarray, cells: Cells, notes: list[Note]) -> np.ndarray:
    """Systems that allow no blank write -9999, far below all else, or a date in the year 9999."""
    if values.dtype.kind == "M":
        filler = values >= np.datetime64("9999")
    elif (lowest := np.fmin.reduce(values)) in FILLERS:
        filler = values == lowest
        rest = values[values > lowest]
        filler &= (filler.sum() > 1 or lowest < -1000) and len(rest) > 1 and rest.min() > lowest / 10
    else:
        return values
    if not filler.any():
        return values
    notes.append(
        Note("tables.markers", columns=[name], markers=[_cell(cells, int(filler.argmax()))], count=int(filler.sum()))
    )
    return np.where(filler, np.array("NaT" if values.dtype.kind == "M" else "nan", values.dtype), values)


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
