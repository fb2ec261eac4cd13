"""The code behind a page: scripts that give its numbers, and the source of what is written by hand."""

import inspect
from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from mlcore import export
from mlcore.export.spreadsheet import writing_bytes
from mlcore.setup import Setup
from mlui import state
from mlui.frame import downloads
from mlui.frame.scripts import SUFFIXES, Script, classroom, classroom_data, read
from mlui.server.cache import cached
from mlui.text import literal, plain, t


def draw(shown: Sequence[Any]) -> None:
    panel = st.expander(t("code"), icon=":material/code:", key="code", on_change="rerun")
    if not panel.open:
        return
    with panel:
        if functions := [item for item in shown if callable(item)]:
            st.caption(t("code.source"))
            st.code("\n\n".join(inspect.getsource(function) for function in functions), "python")
        for script in (item for item in shown if isinstance(item, Script)):
            written_scripts(script)
        setups = [item for item in shown if isinstance(item, Setup)]
        if len(setups) > 1:
            names = [
                f"{number}. {setup.problem.target}: {plain(f'model.{setup.model}')}"
                for number, setup in enumerate(setups, 1)
            ]
            scripts(setups[names.index(st.selectbox(t("control.model"), names))])
        elif setups:
            scripts(setups[0])


def draw_classroom() -> None:
    run = state.run()
    if not classroom(run.page):
        return
    panel = st.expander(t("code.classroom"), icon=":material/school:", key="classroom", on_change="rerun")
    if panel.open:
        with panel:
            st.caption(t("code.classroom.about"))
            python, r = (read(path, run.language) for path in classroom(run.page))
            offer(f"{run.page}_class", python, r, {path.name: path.read_bytes for path in classroom_data(run.page)})


def written_scripts(script: Script) -> None:
    run = state.run()
    st.caption(t("code.written", file=export.DATA_NAME))
    python, r = (script.text(run.page, suffix, run.language) for suffix in SUFFIXES)
    offer(script.name, python, r, {export.DATA_NAME: script.data_file})


def offer(stem: str, python: str, r: str, data: dict[str, Any]) -> None:
    """Both scripts to read and, with their data files, to download."""
    with st.container(horizontal=True, gap="xsmall"):
        for name, content in ({f"{stem}.py": python, f"{stem}.R": r} | data).items():
            downloads.button(literal(name), content, name, key=stem + name)
    python_tab, r_tab = st.tabs(["Python", "R"])
    python_tab.code(python, "python")
    r_tab.code(r, "r")


def scripts(setup: Setup) -> None:
    run = state.run()
    with_data = downloads.offer(2 * writing_bytes(setup.problem.frame), "table")  # as text, and then as bytes
    python = cached(export.python_script, setup, run.language)
    r = export.r_script(setup, run.language)
    files: dict[str, tuple[str, Any]] = {
        "code.all": (f"{run.page}.zip", partial(export.bundle, setup, run.language)),
        "code.python": (f"{run.page}.py", python),
        "code.notebook": (f"{run.page}.ipynb", partial(export.notebook, setup, run.language)),
        "code.r": (f"{run.page}.R", r),
        "code.data": (export.DATA_NAME, partial(export.data_file, setup)),
    }
    st.caption(t("code.scripts", file=export.DATA_NAME))
    with st.container(horizontal=True, gap="xsmall"):
        for key, (name, content) in files.items():
            button = with_data.button if key in ("code.all", "code.data") else downloads.button
            button(t(key), content, name, None, key=key)
    python_tab, r_tab = st.tabs(["Python", "R (tidymodels)"])
    python_tab.code(python, "python")
    r_tab.code(r, "r")
