"""Changes to the visitor's table. Each makes a whole new `Upload` or raises, so a failure changes nothing."""

import io
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import mlcore
from mlcore import InputError
from mlcore.checks.profiles import profiles
from mlcore.proposals import propose_target
from mlcore.scenarios.saved import with_options
from mlcore.tables import read_table
from mlcore.tables.needs import reading_bytes
from mlui.server import queue
from mlui.server.held_file import HeldFile
from mlui.server.upload import Reading, Upload, resembles

DEFINING_BYTES = 16  # for each cell, while its table is checked


def read(content: bytes | HeldFile, options: dict[str, Any], chosen: dict[str, Any] | None = None) -> Reading:
    file = content if isinstance(content, HeldFile) else HeldFile(content)
    data = file.read()
    need, rows = reading_bytes(data)
    with queue.job(need, rows=rows):
        table = read_table(io.BytesIO(data), **options)
        file.pack()
        return Reading(file, options, table, profiles(table.frame), chosen or {})


def asking(name: str, reading: Reading, question: dict[str, Any]) -> Upload:
    frame = reading.table.frame
    with queue.job(DEFINING_BYTES * frame.size, rows=len(frame)):
        question = question if "target" in question else {"target": propose_target(reading.table)}
        return Upload(name, mlcore.define(reading.table, **question), reading=reading, question=question)


def afresh(name: str, reading: Reading) -> Upload:
    """With the proposed question. A table that cannot be modelled yet is kept if a switch might mend it."""
    try:
        return asking(name, reading, {})
    except InputError as error:
        if len(reading.table.frame.columns) < 2 and len(reading.table.sheets) < 2:
            raise
        return Upload(name, None, reading=reading, obstacle=error.note)


def same_columns(before: Upload | None, reading: Reading) -> bool:
    return bool(before and before.reading and list(before.reading.table.types) == list(reading.table.types))


def load(before: Upload | None, name: str, content: bytes) -> Upload:
    """A new file. One like the previous, such as next month's, is read the same way and keeps its question."""
    if before is None or before.reading is None:
        return afresh(name, read(content, {}))
    reading = read_like(before.reading, content)
    if before.problem is not None and resembles(reading.table, before.reading.table):
        with suppress(InputError):
            return asking(name, reading, before.question)
    return afresh(name, reading)


def read_like(earlier: Reading, content: bytes) -> Reading:
    """With the visitor's corrections to the earlier file, if that gives a table like it."""
    if earlier.options:
        with suppress(InputError):
            reading = read(content, earlier.options)
            if resembles(reading.table, earlier.table):
                return reading
    return read(content, {})


def reread(before: Upload, **changes: Any) -> Upload:
    """The same file with other options for `read_table`. Another sheet is another table, and starts afresh."""
    assert before.reading
    if "sheet" in changes:
        return afresh(before.name, read(before.reading.content, changes, changes))
    options, chosen = with_options(before.reading.options, changes), with_options(before.reading.chosen, changes)
    reading = read(before.reading.content, options, chosen)
    if before.problem is None:
        return afresh(before.name, reading)
    question = before.question if same_columns(before, reading) else {}
    if before.problem.target in changes.get("types", ()):
        question = without(question, "task", "positive")
    return asking(before.name, reading, question)


def retype(before: Upload, column: str, kind: str) -> Upload:
    """A code that was read as a number, and that `define` made a category, becomes a number by being kept."""
    assert before.reading
    after = before if before.reading.table.types[column] == kind else reread(before, types={column: kind})
    notes = after.problem.notes if after.problem and kind == "number" else ()
    is_code = any(note.id == "code_as_category" and column in note.values["columns"] for note in notes)
    if after.problem and kind == "number" and column == after.problem.unit:
        return insist(ask(after, unit=""), [column], True)
    return insist(after, [column], True) if is_code else after


def ask(before: Upload, **changes: Any) -> Upload:
    """The same table with other keywords for `define`. A new target keeps only the split and the dropped columns."""
    assert before.reading
    question = without(before.question, "positive") if "task" in changes else before.question
    if "target" in changes:
        question = {key: name for key in ("unit", "group", "time") if (name := question.get(key)) != changes["target"]}
        question["drop"] = before.question.get("drop", ())
    return asking(before.name, before.reading, question | changes)


def insist(before: Upload, columns: Sequence[str], used: bool) -> Upload:
    """Use these columns whatever the checks say, or leave them to the checks again."""
    kept = [name for name in before.question.get("keep", ()) if name not in columns]
    return ask(before, keep=[*kept, *columns] if used else kept)


def use(before: Upload, predictors: Sequence[str]) -> Upload:
    """Predict from just these columns. Those that pass the checks stay under them."""
    assert before.problem
    if not (chosen := set(predictors)):
        raise InputError("no_predictor")
    keep = [name for name in before.question.get("keep", ()) if name in chosen]
    drop = [name for name in (*before.question.get("drop", ()), *before.problem.predictors) if name not in chosen]
    unit = "" if before.problem.unit in drop else before.question.get("unit")
    after = ask(before, keep=keep, drop=drop, unit=unit, group=before.problem.group or before.question.get("group"))
    assert after.problem
    refused = sorted(chosen - set(after.problem.predictors))
    return insist(after, refused, True) if refused else after


def start_over(before: Upload) -> Upload:
    assert before.reading
    reading = read(before.reading.content, {}) if before.reading.options else before.reading
    return afresh(before.name, reading)


def without(question: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in question.items() if key not in keys}
