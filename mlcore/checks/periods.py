"""The order in time of labels such as "March", "2024-W05" or "wave 2"."""

import re

import pandas as pd

from mlcore.labels import as_text
from mlcore.notes import InputError
from mlcore.tables.dates import MONTH_NUMBERS

YEAR_AND_PART = re.compile(r"(19|20)\d\d([-/ ]?[wsqtm]|[-/])\d\d?|[wsqtm]?\d\d?[-/ ](19|20)\d\d")
BEFORE_AND_AFTER = {"before": 0, "after": 1, "pre": 0, "post": 1, "antes": 0, "depois": 1, "pré": 0, "pós": 1}
ORDINALS = {**MONTH_NUMBERS, **BEFORE_AND_AFTER}
COUNTED = re.compile(r"(week|semana|month|m[eê]s|period|per[ií]odo|wave|onda)[ _-]?\d+")


def are_periods(series: pd.Series, is_named_so: bool) -> bool:
    """Whether labels are periods in a clear order. S01 may be a week or a store, so there the column's name decides."""
    first = str(series.iloc[series.notna().argmax()]).lower()
    has_month = any(word in MONTH_NUMBERS for word in re.findall(r"[^\W\d]+", first))
    is_counted = YEAR_AND_PART.fullmatch(first) or COUNTED.fullmatch(first) or first in BEFORE_AND_AFTER
    if not (is_named_so or has_month or is_counted):
        return False
    try:
        in_time_order(series)
    except InputError:
        return False
    return True


def in_time_order(series: pd.Series) -> pd.Series:
    """The labels as ordered categories. They must differ only in their numbers and months; a year counts first."""
    if isinstance(series.dtype, pd.CategoricalDtype) and series.cat.ordered:
        return series
    text = as_text(series)
    keys, shapes = {}, set()
    for label in text.dropna().unique():
        parts = [str(ORDINALS.get(part, part)) for part in re.findall(r"\d+|[^\W\d]+", label.lower())]
        numbers = [part for part in parts if part.isdecimal()]
        keys[label] = tuple(map(float, sorted(numbers, key=lambda number: len(number) != 4)))
        shapes.add(tuple(part for part in parts if part not in numbers))
    # 01/02 does not tell which of its numbers counts first.
    is_plain = all(len(key) == 1 or (len(key) == 2 and key[0] >= 1000) for key in keys.values())
    if len(shapes) != 1 or len(set(keys.values())) < len(keys) or not is_plain:
        raise InputError("time_is_text", column=series.name)
    return text.astype(pd.CategoricalDtype(sorted(keys, key=keys.__getitem__), ordered=True))
