"""From a table and a target to a `Problem`."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from mlcore.checks import repeats
from mlcore.checks.identifiers import identifiers, is_category_code
from mlcore.checks.leaks import leaks
from mlcore.checks.structure import Structure, apply_structure, find_structure
from mlcore.checks.target import choose_positive, convert_target, rare_classes, usable_rows
from mlcore.columns import Column, columns_of, frame_of, mostly_distinct
from mlcore.labels import as_text, one_spelling
from mlcore.notes import InputError, Note
from mlcore.problem import TASKS, Problem, Task
from mlcore.proposals import propose_task
from mlcore.schema import ENOUGH_ROWS, MOST_LEVELS

LARGEST_PREDICTOR = 1e30  # trees work in 32 bits, and sum their columns
LEAKS = ("leak", "leak_by_blanks")
UNUSABLE = ("too_large", "odd_type")


def define(
    data: Any,
    target: str,
    predictors: Sequence[str] | None = None,
    task: Task | None = None,
    positive: Any = None,
    group: str | None = None,
    time: str | None = None,
    keep: Sequence[str] = (),
    drop: Sequence[str] = (),
    unit: str | None = None,
) -> Problem:
    """Say what to predict. What is not given is proposed, and the problem's `notes` say why.

    Args:
        data: A table from `read_table`, or a DataFrame.
        target: The column to predict.
        predictors: All the columns to predict it from, used as they are. By default, those that pass the checks.
        task: "regression" or "classification".
        positive: Of two classes, the one of interest.
        group: A column whose equal values stay on one side of every split; "" for none.
        time: A column that puts the rows in time order; "" for none.
        keep: Columns to use as they are, whatever the checks find.
        drop: Columns to leave out.
        unit: In a panel, the column of the store or customer that is seen on many dates; "" for none.

    Returns:
        The problem, which every other function takes.

    >>> import mlcore, pandas as pd
    >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
    >>> mlcore.define(frame, "sales", ["price"])
    <Problem: regression of 'sales' on 1 predictors, 40 rows>
    """
    frame, target = frame_of(data), str(target)
    group, unit, time = (None if name is None else str(name) for name in (group, unit, time))
    given = None if predictors is None else listed(predictors)
    keep = listed(keep)
    drop = listed(drop)
    wanted = keep if given is None else given
    check_names(frame, target, wanted, drop, [name for name in (group, unit, time) if name])
    if task is not None and (not isinstance(task, str) or task not in TASKS):
        raise InputError("unknown_choice", name="task", value=task, choices=TASKS)

    whole = columns_of(frame)
    unify_labels(frame, whole)
    chosen_task = task or propose_task(whole[target])
    in_use, notes = usable_rows(frame[target], whole[target], chosen_task)
    columns = whole
    if not in_use.all():
        frame = frame[in_use]
        columns = {name: column.take(in_use) for name, column in whole.items()}
    counts = convert_target(frame, whole[target], chosen_task)
    if task is None and len(counts) > 2 and whole[target].kind == "number":
        notes.append(Note("numbers_as_classes", target=target, labels=[str(label) for label in counts]))
    positive = choose_positive(counts, positive, target)
    problem = Problem(frame, target, chosen_task, [], tuple(counts), positive, in_use=in_use)

    others = [column for name, column in columns.items() if name != target]
    amounts = [name for name in keep if columns[name].kind == "number"]
    keys = [name for name in (columns if given is None else given) if name not in (*drop, *amounts)]
    found = find_structure(frame, others, columns[target], Structure(group, unit, time), keys, wanted)
    group, unit = found.group, found.unit
    reasons = identifiers(whole, whole[target])  # on all rows, where a numbering has no gaps
    reasons.pop(unit or "", None)
    structure_notes = apply_structure(frame, columns, found)
    units, copies, unit_notes = find_units(columns, [*reasons, group or ""], group)
    if copies is not None:  # an identifier that was copied with its row is distinct among the originals
        is_original = copies == np.arange(len(copies))
        originals = {name: column.take(is_original) for name, column in columns.items()}
        reasons = identifiers(originals, originals[target]) | reasons

    unwanted = {target, *drop, *([group] if group not in wanted else [])}
    offered = listed([*(columns if given is None else given), *([unit] if unit else [])])
    candidates = [columns[name] for name in offered if name == unit or name not in unwanted]
    reasons = find_faults(problem, candidates, reasons)
    if unit:
        reasons.pop(unit, None)  # stores that differ greatly in size are no leak
    used = choose_predictors([column.name for column in candidates], reasons, wanted)
    codes = [name for name in used if name not in reasons and is_category_code(columns[name])]
    make_categories(frame, columns, [name for name in codes if name not in wanted])

    left_out = {name: reason for name, reason in reasons.items() if name not in used}
    problem = replace(problem, predictors=used, units=units, left_out=left_out, **asdict(found))
    notes += rare_classes(counts) + fault_notes(reasons | dict.fromkeys(codes, "code"), problem, wanted)
    notes += unit_notes + structure_notes
    return replace(problem, notes=(*notes, *shape_notes(problem, [columns[name] for name in used])))


def listed(names: Any) -> list[str]:
    """Column names as text, once each. One name needs no list."""
    if names is None:
        return []
    if isinstance(names, str) or not isinstance(names, Iterable):
        return [str(names)]
    return list(dict.fromkeys(map(str, names)))


def unify_labels(frame: pd.DataFrame, columns: dict[str, Column]) -> None:
    """Make TRUE, 1 and True one label, and 7.0 and 7, in `frame` and `columns`."""
    for name, column in columns.items():
        unified = one_spelling(frame[name]) if column.kind == "text" and not mostly_distinct(column) else None
        if unified is not None:
            frame[name] = unified
            columns[name] = Column.of(name, unified)


def make_categories(frame: pd.DataFrame, columns: dict[str, Column], names: list[str]) -> None:
    """Turn some columns of numbers into text, in `frame` and `columns`."""
    for name in names:
        frame[name] = as_text(frame[name])
        columns[name] = replace(columns[name], kind="text")


def check_names(frame: pd.DataFrame, target: str, wanted: list[str], drop: list[str], splitters: list[str]) -> None:
    known = set(frame.columns.tolist())
    absent = [name for name in (target, *wanted, *drop, *splitters) if name not in known]
    if absent:
        raise InputError("missing_columns", columns=absent)
    if target in wanted:
        raise InputError("target_as_predictor", target=target)
    if target in splitters:
        raise InputError("target_as_splitter", target=target)


def find_units(
    columns: dict[str, Column], ignored: list[str], group: str | None
) -> tuple[np.ndarray | None, np.ndarray | None, list[Note]]:
    """Each row's unit for splitting, and its first copy. Either is None where every row stands alone."""
    compared = [column for name, column in columns.items() if name not in ignored]
    first = repeats.first_copies(compared)
    alone = np.arange(len(first))
    copies, notes = None, []
    count = int(np.count_nonzero(first != alone))
    if count:
        # With groups, even a few chance matches would chain unrelated groups together.
        matters = group is not None or count > repeats.MANY_REPEATS * len(first)
        is_chained = group is not None and repeats.chain_groups(first, columns[group])
        if is_chained or (matters and repeats.arise_by_chance(compared, first)):
            notes.append(Note("repeats_by_chance", rows=count, distinct=len(first) - count))
        else:
            copies = first
            notes.append(Note("repeated_rows", rows=count, distinct=len(first) - count))
    if group is None:
        return copies, copies, notes
    units = repeats.joined(alone if copies is None else copies, columns[group])
    if not units.any():
        raise InputError("one_group", column=group)
    return units, copies, [*notes, Note("split_by_group", column=group, groups=int(units.max()) + 1)]


def find_faults(problem: Problem, candidates: list[Column], identifying: dict[str, str]) -> dict[str, str]:
    """What is wrong with each candidate that has something wrong with it."""
    odd = {name for name, dtype in problem.frame.dtypes.items() if dtype.kind in "mc"}
    reasons = {}
    for column in candidates:
        if column.name in odd:
            reasons[column.name] = "odd_type"
        elif column.size > LARGEST_PREDICTOR:
            reasons[column.name] = "too_large"
        elif not column.count:
            reasons[column.name] = "empty"
        elif not column.varies:
            reasons[column.name] = "one_value" if column.blanks else "constant"
        elif column.name in identifying:
            reasons[column.name] = identifying[column.name]
    return reasons | leaks([each for each in candidates if each.name not in reasons], problem.y, len(problem.classes))


def choose_predictors(candidates: list[str], reasons: dict[str, str], wanted: list[str]) -> list[str]:
    for reason in UNUSABLE:
        names = [name for name in wanted if reasons.get(name) == reason]
        if names:
            raise InputError(reason, columns=names, largest=LARGEST_PREDICTOR)
    insisted = set(wanted)
    used = [name for name in candidates if name in insisted or reasons.get(name, "strong") == "strong"]
    if not used:
        used = [name for name in candidates if reasons[name] in LEAKS]
    if not candidates:
        raise InputError("no_predictor")
    if not used:
        raise InputError("no_usable_predictor", columns=candidates)
    return used


def fault_notes(reasons: dict[str, str], problem: Problem, wanted: list[str]) -> list[Note]:
    """A note for each kind of fault: one for the columns left out, and one for those used in spite of it."""
    found: dict[str, list[str]] = {}
    for name, reason in reasons.items():
        if reason == "code":
            id = "code_as_number" if name in wanted else "code_as_category"
        elif name in problem.left_out:
            id = f"left_out_{reason}"
        else:
            id = "kept_constant" if reason in ("empty", "one_value") else f"kept_{reason}"
        found.setdefault(id, []).append(name)
    return [Note(id, columns=names, count=len(names), target=problem.target) for id, names in found.items()]


def shape_notes(problem: Problem, used: list[Column]) -> list[Note]:
    """How the predictors become the model's columns."""
    schema = problem.schema
    found = {
        "infinite_values": [column.name for column in used if column.infinite],
        "dates_as_parts": list(schema.dates),
        "pooled_levels": [category.name for category in schema.categories if category.pools],
        "crowded_levels": [category.name for category in schema.categories if category.is_crowded],
    }
    limits = {"kept": MOST_LEVELS - 1, "rows": ENOUGH_ROWS}
    notes = [Note(id, columns=names, count=len(names), **limits) for id, names in found.items() if names]
    widths = (schema.outputs if category.is_crowded else category.dummies for category in schema.categories)
    width = len(schema.numbers) + len(schema.dates) + sum(widths)
    if width >= len(problem):
        notes.append(Note("more_columns_than_rows", columns=width, rows=len(problem)))
    return notes
