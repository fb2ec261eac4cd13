"""A model's setting, kept beside the present one for comparison. Like any control, it lives in the link."""

from typing import Any

import streamlit as st

from mlcore.models import MODELS
from mlcore.parameters import Settings
from mlcore.problem import Problem
from mlui.frame import controls, link
from mlui.frame.controls import AUTOMATIC
from mlui.text import number, plain

KEY = "pin"
SEPARATOR = "_"


def as_text(value: Any) -> str:
    return AUTOMATIC if value is None else controls.encode(value)


def as_texts(settings: Settings) -> dict[str, str]:
    return {name: as_text(value) for name, value in settings.items()}


def in_words(settings: Settings) -> dict[str, str]:
    return {name: plain("automatic") if value is None else str(number(value)) for name, value in settings.items()}


def pinned(problem: Problem, model: str, default: Settings) -> Settings:
    """The pinned setting, written as its values in the order of `default`. Each must be a notch of its slider."""
    notches = {}
    for name in default:
        declared = MODELS[model].parameter(name)
        notches[name] = {as_text(value): value for value in declared.notches(problem)}
        if declared.default is None:
            notches[name][AUTOMATIC] = None

    def parse(written: str) -> str | None:
        parts = written.split(SEPARATOR)
        if len(parts) != len(notches):
            return None
        fits = all(part in allowed for part, allowed in zip(parts, notches.values(), strict=True))
        return written if fits else None

    start = SEPARATOR.join(as_texts(default).values())
    written, _ = controls.bind(KEY, [start], start, parse)
    return {name: notches[name][part] for name, part in zip(default, written.split(SEPARATOR), strict=True)}


def button(label: str, key: str, pin: Settings, present: Settings, **look: Any) -> None:
    """A button that pins `pin`, and moves the controls named in `present`."""
    texts = link.texts()

    def press() -> None:
        texts.update(as_texts(present) | {KEY: SEPARATOR.join(as_texts(pin).values())})
        link.settings().touched = True
        link.settings().generation += 1

    st.button(label, key=key, on_click=press, **look)
