"""The type of one column, from its own cells."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mlcore.notes import Note
from mlcore.progress import checkpoint
from mlcore.tables.dates import is_date, read_dates
from mlcore.tables.grid import LARGEST_EXACT, Cells, blank_out, flags, matches, raw_bytes
from mlcore.tables.labels import INFINITIES, VALUE_MARKERS
from mlcore.tables.numbers import CLOCK, DEBIT, clock_hours, is_number, plain_numbers, written_numbers
from mlcore.tables.readings import Readings

SAMPLE_CELLS = 50
STRAY_SHARE = 0.1
FEW_VALUES = 10
FLOAT_DIGITS = 15
DATE_NAME = re.compile(
    r"(?<![a-z])(?<!to.)(?<!per.)(?<!por.)(date|data|dt|fecha|datum|vencimento|nascimento|emiss[ãa]o)(?![a-z])"
    r"|(?-i:[a-z]Date)$|^(dia|day|when|quando|per[ií]odo?|m[eê]s|month|week|semana|timestamp|datetime)$",
    re.I,
)
USUAL_DATES = np.array(["1900", "2060"], "datetime64[us]")
DASHES = ("-", "–", "—")
AMOUNT = r"^[-+<>~$€£R ]*\d[\d.,]*( ?[^\d\s.,]{1,6})?$"
MARKERS = pa.array(sorted(VALUE_MARKERS))


@dataclass(frozen=True)
class Guess:
    type: str
    readings: Readings | None = None  # text has none
    notes: list[Note] = field(default_factory=list)
    markers: tuple[str, ...] = ()


def cell_type(cell: str) -> str | None:
    """What one cell looks like, or None if it is blank or marks a missing value."""
    if not cell or cell.lower() in VALUE_MARKERS:
        return None
    if is_number(cell):
        return "number"
    return "date" if is_date(cell) else "text"


def guess_column(name: str, cells: Cells, lines: np.ndarray, wanted: str | None, order: str | None) -> Guess:
    checkpoint()
    kind = wanted or _likely_type(name, cells)
    if wanted in (None, "number") and cells.numbers is None and kind != "date":
        top = cells.text[: 2 * SAMPLE_CELLS].drop_null()
        first = top.unique()
        is_varied = kind == "text" and len(first) > FEW_VALUES  # a few times or sizes are labels, if they recur
        if (is_varied or wanted or len(first) == len(top)) and 2 * matches(first, CLOCK).sum() > len(first):
            return _guess_times(name, cells.text, lines, wanted)
        if is_varied and matches(first, AMOUNT).all() and matches(first, r"\d[.,]\d").any():
            return Guess("text", notes=[Note("tables.check.amounts", columns=[name], examples=[first[0].as_py()])])
    if kind == "date":
        return _guess_dates(name, cells, lines, wanted, order)
    if kind == "number":
        return _guess_numbers(name, cells, lines, wanted)
    return Guess("text")


def _guess_dates(name: str, cells: Cells, lines: np.ndarray, wanted: str | None, order: str | None) -> Guess:
    notes: list[Note] = []
    text, markers = _without_markers(name, cells.spelled(), notes)
    readings, remarks = read_dates(name, text, order)
    if not wanted and matches(text[:SAMPLE_CELLS].drop_null(), r"^\d{5}(\.\d+)?$").all():
        remarks = {id.replace(".serial", ".check.serial") for id in remarks}
    notes += [Note(id, columns=[name]) for id in sorted(remarks)]
    return _judge_strays(name, text, lines, wanted, Guess("date", readings, notes, tuple(markers)))


def _guess_numbers(name: str, cells: Cells, lines: np.ndarray, wanted: str | None) -> Guess:
    text = cells.text
    notes: list[Note] = []
    markers: list[str] = []
    symbols: list[str] = []
    readings = plain_numbers(text)
    if readings is None:
        text, markers = _without_markers(name, text, notes)
        readings = plain_numbers(text)
    if readings is None:
        readings, symbols = written_numbers(text)
        notes += _symbol_notes(name, text, readings, symbols)
    code = _code(text, readings)
    if code and not wanted:
        return Guess("text", notes=[Note("tables.codes", columns=[name], examples=[code])])
    if code and len(code) > FLOAT_DIGITS:
        notes.append(Note("tables.check.rounded", column=name, example=code))
    if len({symbol.lower().rstrip("s") for symbol in symbols}) > 1:
        notes.append(Note("tables.check.units", column=name, symbols=symbols))
        if not wanted:
            return Guess("text", notes=notes[-1:])
    if cells.numbers is not None:
        readings = _with_stored(name, readings, cells.numbers, notes)
    if "%" in symbols:
        readings = _on_one_scale(name, readings, matches(text, "%"), notes)
    return _judge_strays(name, text, lines, wanted, Guess("number", readings, notes, tuple(markers)))


def _judge_strays(name: str, text: pa.Array, lines: np.ndarray, wanted: str | None, guess: Guess) -> Guess:
    """Cells that do not fit the guess get a note if they are slips, and else make the column text."""
    readings = guess.readings
    assert readings
    strays = np.flatnonzero(flags(text.is_valid()) & ~readings.readable)
    if not len(strays):
        return guess
    odd = text.take(strays).unique()
    values = {"column": name, "count": len(strays), "examples": odd[:3].to_pylist(), "lines": lines[strays].tolist()}
    if wanted or _are_slips(odd, len(strays), readings):
        return replace(guess, notes=[*guess.notes, Note(f"tables.check.not_{guess.type}s", **values)])
    if np.count_nonzero(readings.readable) >= len(strays):
        return Guess("text", notes=[Note("tables.check.partly_values", **values)])
    return Guess("text")


def _guess_times(name: str, text: pa.Array, lines: np.ndarray, wanted: str | None) -> Guess:
    hours, in_minutes = clock_hours(text)
    guess = guess_column(name, Cells(blank_out(text, ~np.isnan(hours)), hours), lines, wanted, None)
    if guess.type != "number":
        return guess
    return replace(
        guess, notes=[Note("tables.minutes" if in_minutes else "tables.clock", columns=[name]), *guess.notes]
    )


def _likely_type(name: str, cells: Cells) -> str:
    spread = np.arange(0, len(cells.text), len(cells.text) // SAMPLE_CELLS + 1)
    sample = cells.take(spread).spelled().drop_null().to_pylist()
    kinds = Counter(map(cell_type, sample))
    if kinds.total() - kinds[None] < min(5, len(spread)):  # too few so far: judge by the distinct cells
        sample = cells.spelled().drop_null().unique()[: 2 * SAMPLE_CELLS].to_pylist()
        kinds = Counter(map(cell_type, sample)) + Counter(text=sample == ["None"])
    if kinds["text"] > 2 * (kinds["number"] + kinds["date"]):
        return "text"
    if kinds["date"] > kinds["number"] / 2:
        return "date"
    digits = [cell for cell in sample if cell_type(cell) == "number"]
    if not digits or not DATE_NAME.search(name):
        return "number"
    # Under such a name, 01022024 and a spreadsheet's 45323 are dates, provided that every cell is a likely one.
    dates = read_dates(name, pa.array(digits), None)[0].values(0)
    return "date" if ((dates >= USUAL_DATES[0]) & (dates < USUAL_DATES[1])).all() else "number"


def _without_markers(name: str, text: pa.Array, notes: list[Note]) -> tuple[pa.Array, list[str]]:
    data, ends = raw_bytes(text)
    if not len(data):
        return text, []
    last = data.take(ends - 1)
    marked = (last < ord("0")) | (last > ord("9"))  # no marker ends in a digit
    suspects = text.filter(marked)
    found = flags(pc.is_in(pc.utf8_lower(suspects), MARKERS))
    marked[marked] = found
    counts = Counter({each["values"]: each["counts"] for each in suspects.filter(found).value_counts().to_pylist()})
    markers = [marker for marker in counts if marker.lower() not in INFINITIES]
    count = sum(counts[marker] for marker in markers)
    if markers:
        notes.append(Note("tables.markers", columns=[name], markers=markers, count=count))
    if counts.total() > count:
        notes.append(Note("tables.infinite", columns=[name], count=counts.total() - count))
    return blank_out(text, marked), markers


def _symbol_notes(name: str, text: pa.Array, readings: Readings, symbols: list[str]) -> list[Note]:
    notes = []
    if others := [symbol for symbol in symbols if symbol != "%"]:
        notes.append(Note("tables.symbols", columns=[name], symbols=others))
    if (matches(text, rf"\(|\d-$|{DEBIT}") & readings.readable).any():
        notes.append(Note("tables.negatives", columns=[name]))
    return notes


def _code(text: pa.Array, readings: Readings) -> str | None:
    """A cell that a number would not keep: one with a leading zero, or with more digits than a float holds."""
    if readings.evidence[1] or (readings.evidence[0] and (readings.first > np.floor(readings.first)).any()):
        return None
    suspects = text.filter(flags(pc.starts_with(text, "0")) | (np.abs(readings.first) >= LARGEST_EXACT)).unique()
    codes = suspects.filter(matches(suspects, r"^(0\d+|[-+]?\d{16,})$"))
    return codes[0].as_py() if len(codes) else None


def _with_stored(name: str, readings: Readings, stored: np.ndarray, notes: list[Note]) -> Readings:
    """Join the numbers that were typed as text to those that the file stores as numbers."""
    if not (count := int(np.count_nonzero(readings.readable))):
        return Readings(stored, stored)
    notes.append(Note("tables.typed_as_text", columns=[name], count=count))
    return Readings(*(np.where(np.isnan(stored), each, stored) for each in (readings.first, readings.second)))


def _on_one_scale(name: str, readings: Readings, signed: np.ndarray, notes: list[Note]) -> Readings:
    """12% is 12, unless the cells without the sign are fractions, as a spreadsheet stores its percentages."""
    sizes = np.abs(readings.values(0))
    bare, percents = sizes[~signed & (sizes > 0)], sizes[signed & (sizes > 0)]
    if len(bare) and len(percents) and np.median(bare) <= min(1, np.median(percents) / 10):
        notes.append(Note("tables.fractions", columns=[name]))
        return Readings(*(np.where(signed, each / 100, each) for each in (readings.first, readings.second)))
    notes.append(Note("tables.percent", columns=[name]))
    return readings


def _are_slips(odd: pa.Array, count: int, readings: Readings) -> bool:
    """Whether the cells that do not fit are slips in a column of values, and not labels in their own right."""
    values = readings.values(0)[readings.readable]
    if count == 1:
        return len(values) >= 4
    worded = not matches(odd, r"\d").any()
    if len(np.unique(values)) <= FEW_VALUES:  # 0, 1, 2 and 3+ are levels
        return count <= 0.02 * len(values) and (worded or len(odd) == count)
    return count <= STRAY_SHARE * (count + len(values)) or (worded and len(odd) <= 2 and count <= len(values))
