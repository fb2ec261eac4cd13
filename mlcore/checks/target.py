"""The target: which rows have a usable one, and its classes."""

from typing import Any

import numpy as np
import pandas as pd

from mlcore.columns import Column
from mlcore.labels import as_text
from mlcore.notes import InputError, Note
from mlcore.problem import Task
from mlcore.proposals import MOST_CLASSES, propose_positive
from mlcore.schema import as_numbers

FEWEST_ROWS = 3
LARGEST_TARGET = 1e15  # boosting sums its squares in 32 bits
RARE_ROWS = 10
RARE_SHARE = 0.05


def usable_rows(series: pd.Series, column: Column, task: Task) -> tuple[np.ndarray, list[Note]]:
    """Which rows can be learnt from, and why the others cannot."""
    target = column.name
    if column.kind == "date" or series.dtype.kind in "mc":
        raise InputError("date_target" if column.kind == "date" else "unusable_target", target=target)
    if task == "regression" and column.kind == "text":
        column = Column(target, "number", as_numbers(series))
    known = ~np.isnan(column.values)
    if column.kind == "text":
        known &= (as_text(series).str.strip() != "").to_numpy()
    if not known.any():
        raise InputError("empty_target", target=target)
    if known.sum() < FEWEST_ROWS:
        raise InputError("too_few_rows", rows=int(known.sum()), target=target, fewest=FEWEST_ROWS)
    if not column.take(known).varies:
        raise InputError("constant_target", target=target, value=as_text(series[known]).iloc[0])
    if task == "regression" and column.size > LARGEST_TARGET:
        raise InputError("too_large", columns=[target], largest=LARGEST_TARGET)
    missing = len(known) - int(known.sum()) - column.infinite
    counts = {"missing_target": missing, "infinite_target": column.infinite}
    notes = [Note(id, rows=rows, target=target) for id, rows in counts.items() if rows]
    if task == "classification":
        alone, labels = classes_of_one(series, column, known)
        if labels:
            known[alone] = False
            notes.append(Note("class_of_one", labels=labels, count=len(labels), rows=int(known.sum())))
    return known, notes


def classes_of_one(series: pd.Series, column: Column, known: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """The rows that are alone in their class, and their labels. Too many classes, or too few others, is an error."""
    codes = pd.factorize(column.values[known])[0]
    sizes = np.bincount(codes)
    alone = np.flatnonzero(known)[sizes[codes] == 1]
    other_classes = len(sizes) - len(alone)
    if other_classes > MOST_CLASSES or len(alone) > max(known.sum() / 2, RARE_ROWS):
        raise InputError("too_many_classes", target=column.name, classes=len(sizes), rows=int(known.sum()))
    labels = as_text(series.iloc[alone]).tolist() if len(alone) else []
    if other_classes < 2:
        raise InputError("too_few_classes", target=column.name, labels=labels)
    return alone, labels


def convert_target(frame: pd.DataFrame, target: Column, task: Task) -> dict[Any, int]:
    """Give the target in `frame` the type that the task needs, and count each class's rows. A number has no classes."""
    if task == "classification":
        frame[target.name] = as_labels(frame[target.name])
        return dict(sorted(frame[target.name].value_counts().items()))
    if target.kind == "text":
        frame[target.name] = as_numbers(frame[target.name])
    return {}


def as_labels(series: pd.Series) -> pd.Series:
    """Labels in their plainest type. Whole numbers that a blank had turned into floats are whole again."""
    if isinstance(series.dtype, pd.CategoricalDtype):
        series = series.astype(series.cat.categories.dtype)
    if series.dtype.kind == "f" and (series % 1 == 0).all() and series.abs().max() < 2**53:
        return series.astype(int)
    if series.dtype.kind == "O":
        return series.astype("str")
    return series.astype(getattr(series.dtype, "numpy_dtype", series.dtype))


def choose_positive(counts: dict[Any, int], positive: Any, target: str) -> Any:
    if positive is None:
        return propose_positive(counts) if len(counts) == 2 else None
    if len(counts) != 2:
        raise InputError("positive_needs_two_classes", target=target)
    for label in counts:
        if pd.api.types.is_scalar(positive) and (str(label) == str(positive) or positive in {label}):
            return label
    raise InputError("unknown_positive", value=str(positive), target=target, labels=[str(label) for label in counts])


def rare_classes(counts: dict[Any, int]) -> list[Note]:
    rows = sum(counts.values())
    floor = max(RARE_ROWS, min(RARE_SHARE, 0.25 / max(len(counts), 1)) * rows)
    rare = {str(label): count for label, count in counts.items() if count < floor}
    if not rare:
        return []
    share = max(counts.values()) / rows
    return [Note("rare_classes", labels=list(rare), count=len(rare), fewest=min(rare.values()), share=share)]
