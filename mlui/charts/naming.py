"""A sample's readable names in a chart: in its titles, and in the fields that hold a table's words."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mlui import state
from mlui.text import heading, label, language, own_words

NAMED_FIELDS = ("name", "label", "series", "observed", "predicted")


def named_spec(part: Any) -> Any:
    """A title that is a column gains its name and unit, and a scale lists the values that `named_data` gives."""
    if isinstance(part, list):
        return [named_spec(each) for each in part]
    if not isinstance(part, dict):
        return part
    named = {key: named_spec(value) for key, value in part.items()}
    # A title of our own, such as "Residual", must not take the name and unit of a column that is spelt like it.
    if isinstance(part.get("title"), str) and part["title"] not in own_words(state.run().page, language()):
        named["title"] = heading(part["title"])
    if part.get("field") in NAMED_FIELDS:
        for holder, key in ((named, "sort"), (named.get("scale") or {}, "domain")):
            if isinstance(holder.get(key), list):
                holder[key] = [label(each) if isinstance(each, str) else each for each in holder[key]]
    return named


def named_data(data: Any) -> Any:
    """A frame, or a dictionary of columns, with readable names in its `NAMED_FIELDS`. The original is not changed."""
    names, changed = state.run().names, {}
    for field in NAMED_FIELDS:
        if field in data and np.asarray(data[field][:1]).dtype.kind in "OUT":
            values = data[field] if isinstance(data[field], list | tuple) else data[field].tolist()
            labels = {value: label(value) for value in set(values) if names.get(value)}
            if labels:
                changed[field] = [labels.get(value, value) for value in values]
    if not changed:
        return data
    return {**data, **changed} if isinstance(data, Mapping) else data.assign(**changed)
