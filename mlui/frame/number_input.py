"""Numbers that the visitor types, in the page's language. A browser's own number box drops what it does not expect."""

import math
import re
from decimal import Decimal
from typing import Any

import streamlit as st

from mlui import state
from mlui.frame import link
from mlui.frame.controls import assign, bind, encode, slot, to_float, words
from mlui.text import language, plain, t

MARKS = {"en": (".", ","), "pt": (",", ".")}  # the decimal mark, and the one between thousands


def read_number(written: str, language: str) -> float | None:
    """The number that is written in the way of this language, or None.

    >>> read_number("-7,5", "pt"), read_number("40.000", "pt"), read_number("40.000", "en")
    (-7.5, 40000.0, 40.0)
    >>> read_number("7.5", "pt") is None
    True
    """
    decimal, thousands = MARKS[language]
    compact = re.sub(r"\s+", " ", written.strip()).replace("−", "-")
    groups = "|".join(rf"[1-9]\d{{0,2}}(?:{re.escape(mark)}\d{{3}})+" for mark in (thousands, " "))
    pattern = rf"[+-]? ?(?=[.,]?\d)(?:{groups}|\d*)(?:{re.escape(decimal)}\d*)?(?:[eE][+-]?\d+)?"
    if not re.fullmatch(pattern, compact, re.ASCII):
        return None
    return float(compact.replace(" ", "").replace(thousands, "").replace(decimal, "."))


def write_number(value: float | None, language: str) -> str:
    """As `read_number` reads it back, with no mark between thousands."""
    return "" if value is None else encode(value).replace(".", MARKS[language][0])


def number_box(
    name: str, default: Any, low: float, high: float, *, step: Any = None, label: str | None = None, where: Any = None
) -> Any:
    """A typed number between `low` and `high`, with buttons that move it by `step`.

    It is whole if the default is an int. With a default of None, it is None until something is typed. What cannot be
    read gets a message under the box, and the number stays as it was. In a link, the decimal mark is always a point.
    """
    kind = int if isinstance(default, int) else float

    def allowed(value: float | None) -> Any:
        return kind(value) if value is not None and low <= value <= high and kind(value) == value else None

    value, binding = bind(name, (kind(low), kind(high)), default, lambda written: allowed(to_float(written)))
    key, texts, tongue = binding["key"], link.texts(), language()

    def remember() -> None:
        written = st.session_state.get(key, "")
        if not written.strip() and default is None:
            texts.pop(name, None)
        elif (found := allowed(read_number(written, tongue))) is not None:
            texts[name] = encode(found)
        link.settings().touched = True

    def move(steps: int) -> None:
        present = allowed(to_float(texts.get(name, ""))) if name in texts else value
        start = (default or 0) if present is None else present
        moved = Decimal(str(start)) + steps * Decimal(str(step or 1))  # 0.3 - 3 x 0.1 is then exactly 0
        assign(name, kind(min(max(float(moved), low), high)))

    shown = write_number(value, tongue)
    state.run().widgets[key] = (shown, remember)
    with slot(where=where).container(gap="xxsmall"):
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xxsmall", wrap=False):
            written = st.text_input(value=shown, key=key, on_change=remember, **words(name, label, None))
            st.button("−", key=f"less:{name}", on_click=move, args=(-1,))
            st.button("\\+", key=f"more:{name}", on_click=move, args=(1,))
        found = read_number(written, tongue)
        if allowed(found) is None and written.strip() != shown:
            in_use = t("typed.in_use", value=shown or plain("typed.blank"))
            st.error(f"{fault(written, found, low, high)} {in_use}")
    return value


def fault(written: str, found: float | None, low: float, high: float) -> str:
    if found is None:
        return t("typed.unreadable", written=written) if written.strip() else t("typed.empty")
    if math.isfinite(found) and low <= found <= high:
        return t("typed.not_whole")
    return t("typed.outside", low=low, high=high)
