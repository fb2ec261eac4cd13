"""A control of the right type for a value of a column."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import Any

from mlcore.scenarios.changes import LARGEST_VALUE
from mlcore.scenarios.segments import Profile
from mlui import state, text
from mlui.frame import controls
from mlui.frame.number_input import number_box
from mlui.text import plain

FIRST_DAY, LAST_DAY = date(1700, 1, 1), date(2260, 1, 1)


@contextmanager
def folded(label: str) -> Iterator[None]:
    """The controls that are made inside go under a heading that opens on a click."""
    slots = state.run().slots
    outer = slots["controls"]
    slots["controls"] = outer.expander(label)
    try:
        yield
    finally:
        slots["controls"] = outer


def number(key: str, default: float, label: str, size: float, main: bool = False, where: Any = None) -> float:
    """A typed number, whose buttons step by a round part of `size`."""
    step = 10.0 ** math.floor(math.log10(size / 10)) if size > 1e-9 else 1.0
    where = controls.slot(main, where)
    return number_box(key, float(default), -LARGEST_VALUE, LARGEST_VALUE, step=step, label=label, where=where)


def extent(about: Profile) -> float:
    width = 0 if about.typical is None else about.high - about.low
    return max(width, 10) if about.whole else width


def value(key: str, about: Profile, default: Any, label: str) -> Any:
    """A value of the column. A default of None shows as a blank, until something is typed."""
    if about.kind == "text":
        options = list(dict.fromkeys([default or "", *about.levels] if default not in about.levels else about.levels))
        return (
            controls.choice(key, options, default, names=lambda level: text.label(level) or plain("blank"), label=label)
            or None
        )
    if about.kind == "date":
        return day(key, default, label)
    if default is not None:
        return number(key, default, label, extent(about))
    return number_box(key, None, -LARGEST_VALUE, LARGEST_VALUE, label=label)


def day(key: str, default: str | None, label: str) -> str | None:
    def parse(written: str) -> str | None:
        try:
            return found.isoformat() if first <= (found := date.fromisoformat(written)) <= last else None
        except ValueError:
            return None

    start = date.fromisoformat(default) if default else FIRST_DAY
    first, last = min(FIRST_DAY, start), max(LAST_DAY, start)
    chosen, binding = controls.bind(key, (str(first), str(last)), default, parse)
    state.run().widgets[binding["key"]] = (chosen and date.fromisoformat(chosen), binding["on_change"])
    controls.slot().date_input(label, chosen, first, last, format=plain("date_format"), **binding)
    return chosen
