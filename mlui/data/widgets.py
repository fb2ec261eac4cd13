"""The data page's widgets. Each shows what the upload holds, so after a failed change it springs back."""

import secrets
from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from mlcore.problem import TASKS, Problem
from mlcore.schema import kind_of
from mlcore.tables import COLUMN_TYPES, DATE_ORDERS, DECIMAL_MARKS, ENCODINGS, Table
from mlcore.tables.missing import spelled
from mlui import text
from mlui.data import intake, requests
from mlui.server.upload import Reading, Upload
from mlui.text import plain, t

MOST_CHIPS = 40


def tied(name: str, value: Any, place: str, change: Callable[[Upload, Any], Upload]) -> dict[str, Any]:
    """The keywords of a widget that shows `value`, and asks for `change` when the visitor picks another."""
    # A widget that shows something else is replaced. Were its value set through the session, a run that began in the
    # instant of its drawing would report its default as the visitor's choice.
    editions = st.session_state.setdefault("editions", {})
    stem = f"{name}@{text.language()}.{st.session_state.get('files_sent', 0)}"
    if stem not in editions or st.session_state.get(f"{stem}.{editions[stem]}", value) != value:
        editions[stem] = secrets.token_hex(4)
    key = f"{stem}.{editions[stem]}"

    def ask() -> None:
        if (chosen := st.session_state[key]) is not None:
            requests.request(place, lambda before: change(before, chosen))

    label = f"control.{name.partition(':')[0]}"
    help = t(f"{label}.help") if text.has(f"{label}.help") else None
    return {"label": t(label), "help": help, "key": key, "on_change": ask, "value": value}


def draw(widget: Callable[..., Any], value: Any, **keywords: Any) -> None:
    """Draw a widget from the keywords of `tied`, with `value` under the name that this kind of widget gives it."""
    if "options" not in keywords:
        widget(value=value, **keywords)
    elif isinstance(value, list):
        widget(default=value, **keywords)
    else:
        widget(index=None if value is None else list(keywords["options"]).index(value), **keywords)


def question(name: str, value: Any) -> dict[str, Any]:
    return tied(name, value, "question", lambda before, chosen: intake.ask(before, **{name: chosen}))


def option(name: str, value: Any) -> dict[str, Any]:
    return tied(name, value, "reading", lambda before, chosen: intake.reread(before, **{name: chosen}))


def labelled(name: str, options: Sequence[str]) -> dict[str, Any]:
    labels = {each: plain(f"control.{name}.{position}") for position, each in enumerate(options)}
    return {"options": options, "format_func": labels.get}


def type_in_use(table: Table, problem: Problem | None, column: str) -> str:
    is_predictor = problem is not None and column != problem.target
    return kind_of(problem.frame[column]) if problem and is_predictor else table.types[column]


def types_in_use(reading: Reading, problem: Problem | None) -> list[str]:
    return [type_in_use(reading.table, problem, column) for column in reading.table.types]


def file_switches(table: Table) -> None:
    """Other ways to read the whole file."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(table.sheets) > 1:
            draw(st.selectbox, options=table.sheets, width=170, **option("sheet", table.sheet))
        if table.header is not None:
            draw(st.number_input, min_value=0, step=1, width=150, **option("header", table.header))
        draw(st.selectbox, **labelled("decimal", DECIMAL_MARKS), width=125, **option("decimal", table.decimal))
        if "date" in table.types.values():
            draw(
                st.selectbox, **labelled("date_order", DATE_ORDERS), width=140, **option("date_order", table.date_order)
            )
        if table.encoding:
            draw(st.selectbox, **labelled("encoding", ENCODINGS), width=170, **option("encoding", table.encoding))
        if table.dash_is_zero is not None:
            draw(st.toggle, **option("dash_is_zero", table.dash_is_zero))
        if table.skips_rows or table.all_rows:
            draw(st.toggle, **option("all_rows", table.all_rows))


def column_switches(table: Table, problem: Problem | None) -> None:
    """Other ways to read one column: at first, one that is in doubt."""
    names = list(table.types)
    doubted = [name for note in table.doubts for name in note.values.get("columns", [note.values.get("column")])]
    key = f"column@{st.session_state.get('files_sent', 0)}"
    first = next(name for name in (*doubted, *names) if name in table.types)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = st.selectbox(t("control.typed_column"), names, names.index(first), key=key, width=200)
        kind = type_in_use(table, problem, column)
        retype = tied("type", kind, "reading", lambda before, chosen: intake.retype(before, column, chosen))
        draw(st.selectbox, **labelled("type", COLUMN_TYPES), width=140, **retype)
        if column in table.na_is_label:

            def relabel(before: Upload, chosen: bool) -> Upload:
                return intake.reread(before, na_is_label={column: chosen})

            draw(st.toggle, **tied("na_is_label", table.na_is_label[column], "reading", relabel))
        if column in table.codes:

            def recode(before: Upload, chosen: list[float]) -> Upload:
                return intake.reread(before, missing_codes={column: chosen})

            codes = tied(f"missing_codes:{column}", table.missing_codes[column], "reading", recode)
            draw(
                st.multiselect,
                options=list(table.codes[column]),
                format_func=spelled,
                placeholder=plain("no_code"),
                width=240,
                **codes,
            )


def ask_question(table: Table, problem: Problem | None) -> None:
    """What to predict, from what, and how to split."""
    names = list(table.types)
    if problem is None:
        draw(st.selectbox, options=names, placeholder=t("choose"), **question("target", None))
        return
    draw(st.selectbox, options=names, **question("target", problem.target))
    draw(st.radio, **labelled("task", TASKS), horizontal=True, **question("task", problem.task))
    if len(problem.classes) == 2:
        draw(st.selectbox, options=list(map(str, problem.classes)), **question("positive", str(problem.positive)))
    others = [name for name in names if name != problem.target]
    used = set(problem.predictors)
    if len(others) <= MOST_CHIPS:
        chips = tied("predictors", problem.predictors, "question", intake.use)
    else:  # hundreds of chips would bury the sidebar, so list the few that are out

        def use_the_rest(before: Upload, chosen: list[str]) -> Upload:
            return intake.use(before, list(set(others) - set(chosen)))

        chips = tied("left_out", [name for name in others if name not in used], "question", use_the_rest)
    draw(st.multiselect, options=others, placeholder=t("choose"), **chips)
    none = plain("none")
    for name, value in (("unit", problem.unit), ("group", problem.group), ("time", problem.time)):
        draw(st.selectbox, options=["", *others], format_func=lambda each: each or none, **question(name, value or ""))


def leak_switch(reason: str, columns: list[str], used: bool) -> None:
    draw(st.toggle, **tied(f"leak:{reason}", used, "question", lambda before, on: intake.insist(before, columns, on)))
