"""First guesses at the question: the target, the task, the positive class, and a group column."""

from collections.abc import Iterable
from typing import Any

from mlcore import names
from mlcore.columns import Column, columns_of, frame_of, is_labelled, mostly_distinct
from mlcore.notes import InputError
from mlcore.problem import Task
from mlcore.schema import MOST_LEVELS

MOST_CLASSES = 100
FEW_VALUES = 5
FEWEST_GROUPS = 15
SMALL_GROUP = 10
REPEATING = 0.05  # of the rows


def propose_target(data: Any) -> str:
    """The column whose name sounds most like an outcome, or else the last one that could be predicted.

    Args:
        data: A table from `read_table`, or a DataFrame.

    Returns:
        The column's name.

    >>> import pandas as pd
    >>> propose_target(pd.DataFrame({"churn": ["yes", "no"] * 20, "age": range(20, 60)}))
    'churn'
    """
    frame = frame_of(data)
    columns = [column for column in columns_of(frame).values() if column.varies and column.kind != "date"]
    if not columns:
        raise InputError("no_target")
    possible = [column for column in reversed(columns) if could_be_target(column)]
    columns = [column for column in possible if 2 * column.count >= len(frame)] or possible or columns
    has_z = any(column.title.words == ["z"] for column in columns)

    is_answer = columns[0].distinct == 2 and any(map(says_yes, frame[columns[0].name].dropna().unique()))

    def likelihood(column: Column) -> int:
        title, is_last = column.title, column is columns[0]
        # marital_status is no outcome, and a y before a z is a coordinate.
        is_label = len(title.words) == 1 and title.has(names.LABELS) and (is_last or title.words != ["y"] or not has_z)
        is_amount = column.kind == "number" and names.RATES.isdisjoint(title.words)
        signs = (
            title.is_only(names.OUTCOMES, names.LABELS) and title.has(names.OUTCOMES),
            is_last and is_label,
            title.has(names.EVENTS) and column.distinct <= FEW_VALUES and (is_last or len(title.words) < 5),
            is_label,
            is_amount and title.is_only(names.RESULTS, names.GRADES) and title.has(names.RESULTS),
            is_amount and title.is_only(names.PRICES) and title.has(names.PRICES),
            is_amount and title.has(names.AMOUNTS),
            is_last and (column.kind == "number" or title.has(names.CLASSES | names.LABELS) or is_answer),
            is_amount and title.ends_are(names.GRADES),
            True,
        )
        return signs.index(True)

    return min(columns, key=likelihood).name


def could_be_target(column: Column) -> bool:
    if propose_group([column]):
        return False
    if column.title.words and column.title.is_only(names.REMARKS, names.CALENDAR):
        return False
    if column.kind == "text":
        return column.distinct <= min(MOST_CLASSES, column.count / 2)
    return not (is_labelled(column) and column.title.words and (column.title.is_code or mostly_distinct(column)))


def propose_task(target: Column) -> Task:
    """Text, two values, or a few whole numbers that recur and count nothing, are classes."""
    if target.kind == "text" or target.distinct <= 2:
        return "classification"
    if not target.is_whole or target.count < 3 * target.distinct or target.title.has(names.COUNTS):
        return "regression"
    is_named_so = target.title.ends_are(names.CLASSES) or target.title.is_code
    return "classification" if target.distinct <= (MOST_CLASSES if is_named_so else FEW_VALUES) else "regression"


def says_yes(label: Any) -> bool:
    words = names.words(str(label))
    return len(words) == 1 and words[0] in names.YES | names.EVENTS and str(label)[0] != "-"


def propose_positive(counts: dict[Any, int]) -> Any:
    """Of two classes, the one that says yes, or that does not say no, or else the rarer."""

    def rank(label: Any) -> tuple[bool, bool, int]:
        return not says_yes(label), not names.NO.isdisjoint(names.words(str(label))[:1]), counts[label]

    first, second = counts
    if (first, second) == (1, 2):  # a coding, in which 1 need not mean yes
        return min(second, first, key=counts.__getitem__)
    return min(second, first, key=rank)


def propose_group(columns: Iterable[Column]) -> str | None:
    """A column of people, or of ids with a few rows each. A shop, a product or a few regular customers predict."""
    for column in columns:
        if not (column.kind == "text" or column.is_whole):
            continue
        is_subject = column.title.is_subject
        if not (is_subject or column.title.ends_are(names.KEYS)):
            continue
        recurs = FEWEST_GROUPS <= column.distinct <= (1 - REPEATING) * column.count
        are_regulars = column.title.has(names.BUYERS) and column.distinct <= MOST_LEVELS
        if recurs and ((is_subject and not are_regulars) or column.count < SMALL_GROUP * column.distinct):
            return column.name
    return None
