"""Sidebar controls that live in the URL. A value in a link that is not valid falls back to the default.

A control's label is `control.<name>` in the text files, its help `control.<name>.help`, and a choice's options
`control.<name>.<option>`. `main=True` puts it above the others.
"""

import math
import zlib
from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any, TypeVar
from urllib.parse import quote, unquote

import streamlit as st

from mlcore.models import MODELS
from mlcore.parameters import SEED
from mlcore.problem import Problem
from mlui import state, text
from mlui.frame import link
from mlui.text import plain, t

Value = TypeVar("Value")
AUTOMATIC = "auto"
LONGEST_ROW_OF_OPTIONS = 24  # characters that fit across the sidebar


def encode(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(quote(str(item), safe="") for item in value)
    if isinstance(value, bool):
        return str(int(value))
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def to_float(written: str) -> float:
    """A number in a link, which is the same in every language."""
    try:
        return float(written.replace(",", "."))
    except ValueError:
        return math.nan


def bind(name: str, valid: Any, default: Value, parse: Callable[[str], Value | None]) -> tuple[Value, dict[str, Any]]:
    """A control's value, and the keywords that tie its widget to the link."""
    run, kept, texts = state.run(), link.settings(), link.texts()
    parsed = parse(texts[name]) if name in texts else None
    value = default if parsed is None else parsed
    if value != default and not run.private:
        run.link[name] = encode(value)
    run.controls[name] = valid
    run.values[name] = value
    # New options, or new words for them, make a new widget, which starts from the link's value.
    shape = zlib.crc32(repr((valid, default, run.language, run.private)).encode())
    key = f"{name}@{kept.generation}.{shape}"

    def remember() -> None:
        if (chosen := st.session_state.get(key)) is not None:
            texts[name] = encode(chosen)
            kept.moved.add(name)
        is_number = isinstance(chosen, Real) and not isinstance(chosen, bool)
        kept.shown = {other: encode(shown) for other, shown in run.values.items()} if is_number else {}
        kept.touched = True

    run.widgets[key] = (value, remember)
    return value, {"key": key, "on_change": remember}


def assign(name: str, value: Any) -> None:
    """For a button's `on_click`: move a control to `value`."""
    link.texts()[name] = encode(value)
    link.settings().moved.add(name)
    link.settings().touched = True
    link.settings().generation += 1


def words(name: str, label: str | None, help: str | None) -> dict[str, Any]:
    if help is None and text.has(f"control.{name}.help"):
        help = t(f"control.{name}.help")
    return {"label": label or t(f"control.{name}"), "help": help}


def slot(main: bool = False, where: Any = None, name: str = "") -> Any:
    """Where the control `name` goes. A guided step shows its own control, and no other."""
    run = state.run()
    if run.only_controls is not None:
        return run.slots["step_control" if run.offers(name) else "unseen"]
    return where or run.slots["main" if main else "controls"]


def slider(
    name: str,
    notches: Sequence[Any],
    default: Any,
    *,
    main: bool = False,
    label: str | None = None,
    help: str | None = None,
    spec: str = "",
    where: Any = None,
) -> Any:
    """A slider over a `range` or a list of numbers, written with the format `spec`. Values go to the nearest notch.

    So does one that another number has pushed out of the range. After a new choice, such as of a table, that old
    value means nothing, and the slider starts from its default.
    """
    numbers = [notch for notch in notches if notch != AUTOMATIC]

    def nearest(value: float) -> Any:
        return min(numbers, key=lambda notch: abs(notch - value))

    def parse(written: str) -> Any:
        if written == AUTOMATIC and AUTOMATIC in notches:
            return AUTOMATIC
        value = to_float(written)
        if min(numbers) <= value <= max(numbers):
            return nearest(value)
        if written != link.settings().shown.get(name):
            return None
        link.texts()[name] = encode(nearest(value))
        return nearest(value)

    value, binding = bind(name, notches, default if default == AUTOMATIC else nearest(default), parse)
    keywords = words(name, label, help) | binding
    if main:
        state.run().main_sliders.append(name)
    if len(notches) < 2:  # there is nothing to choose
        return value
    if isinstance(notches, range):
        slot(main, where, name).slider(
            min_value=notches[0], max_value=notches[-1], step=notches.step, value=value, **keywords
        )
    else:
        labels = {notch: text.number(notch, spec) for notch in numbers} | {AUTOMATIC: t("automatic")}
        slot(main, where, name).select_slider(options=notches, value=value, format_func=labels.get, **keywords)
    return value


def pick(name: str, options: Sequence[Value], default: Value | None) -> tuple[Value, dict[str, Any]]:
    start = default if default is not None and default in options else options[0]
    return bind(name, list(options), start, {encode(option): option for option in options}.get)


def choice(
    name: str,
    options: Sequence[Value],
    default: Value | None = None,
    *,
    names: Callable[[Value], str] | None = None,
    main: bool = False,
    label: str | None = None,
    help: str | None = None,
    where: Any = None,
) -> Value:
    """One of `options`; the first by default. `names` gives each one's plain words, and `str` suits a table's own."""
    value, binding = pick(name, options, default)
    if names is str:
        names = text.label  # type: ignore[assignment]
    labels = {option: names(option) if names else plain(f"control.{name}.{encode(option)}") for option in options}
    keywords = {"options": options, "index": options.index(value), "format_func": labels.get}
    keywords |= words(name, label, help) | binding
    # Radio buttons read Markdown, so they show only our own words.
    if names is None and sum(len(words) + 4 for words in labels.values()) <= LONGEST_ROW_OF_OPTIONS + 4:
        slot(main, where, name).radio(horizontal=True, **keywords)
    else:
        slot(main, where, name).selectbox(**keywords)
    return value


def several(
    name: str, options: Sequence[str], default: Sequence[str], *, label: str | None = None, most: int | None = None
) -> list[str]:
    """Any of some column names, or none."""

    def parse(written: str) -> list[str] | None:
        chosen = list(dict.fromkeys(unquote(item) for item in written.split(",") if item))
        return chosen if set(chosen) <= set(options) and len(chosen) <= (most or len(options)) else None

    value, binding = bind(name, list(options), list(default), parse)
    keywords = words(name, label, None) | binding
    keywords["format_func"] = {option: text.label(option) for option in options}.get
    slot(name=name).multiselect(
        options=options, default=value, max_selections=most, placeholder=t("choose"), **keywords
    )
    return value


def toggle(name: str, default: bool = False, *, label: str | None = None, help: str | None = None) -> bool:
    value, binding = bind(name, [False, True], default, {"0": False, "1": True}.get)
    slot(name=name).toggle(value=value, **words(name, label, help), **binding)
    return value


def parameter_key(model: str, name: str) -> str:
    """The text key of a hyperparameter's label: the model's own wording, or else the one that all models share."""
    own = f"parameter.{model}.{name}"
    return own if text.has(own) else f"parameter.{name}"


def parameter(
    problem: Problem,
    model: str,
    name: str,
    default: Any = None,
    *,
    main: bool = False,
    notches: Any = None,
    prefix: str = "",
) -> Any:
    """The control of a declared hyperparameter. `default` and `notches` replace the declaration's.

    A `prefix` to its URL key keeps it apart from another model's hyperparameter of the same name.
    """
    declared = MODELS[model].parameter(name)
    key = parameter_key(model, name)
    label, help = t(key), f"{t(f'{key}.help')}\n\n{t('keyword', name=name, keyword=declared.keyword)}"
    notches = notches or declared.notches(problem)
    default = declared.default_for(problem) if default is None else default
    if isinstance(default, bool):
        return toggle(prefix + name, default, label=label, help=help)
    if declared.kind == "choice":
        names = (lambda option: plain(f"control.{name}.{option}")) if prefix else None
        return choice(prefix + name, notches, default, names=names, label=label, help=help)
    if declared.default is not None:
        return slider(prefix + name, notches, default, main=main, label=label, help=help)
    value = slider(prefix + name, [*notches, AUTOMATIC], default or AUTOMATIC, main=main, label=label, help=help)
    return None if value == AUTOMATIC else value


def model(options: Sequence[str], default: str | None = None) -> str:
    """A choice among mlcore's models, and any other that has a `model.<name>` text."""
    return choice("model", options, default, names=lambda name: plain(f"model.{name}"))


def metric(options: Sequence[str]) -> str:
    return choice("metric", options, names=lambda name: plain(f"metric.{name}"))


def seed(default: int = 0) -> int:
    """The page's one seed: for simulated data, splits and models. Later calls give the first one's value."""
    run = state.run()
    if run.seed is None:

        def parse(written: str) -> int | None:
            value = to_float(written)
            return int(value) if 0 <= value <= SEED.high and value.is_integer() else None

        run.seed, binding = bind("seed", (0, int(SEED.high)), default, parse)
        keywords = words("seed", None, None) | binding
        slot(where=run.slots["last"], name="seed").number_input(
            min_value=0, max_value=int(SEED.high), value=run.seed, **keywords
        )
    return run.seed
