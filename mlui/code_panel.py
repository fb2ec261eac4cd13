"""The code behind a page: scripts that give its numbers, and the source of what is written by hand."""

import inspect
from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from mlcore import export
from mlcore.setup import Setup
from mlui import state
from mlui.text import t


def draw(setup: Setup | None, functions: Sequence[Any]) -> None:
    panel = st.expander(t("code"), icon=":material/code:", key="code", on_change="rerun")
    if not panel.open:
        return
    with panel:
        if functions:
            st.caption(t("code.source"))
            st.code("\n\n".join(inspect.getsource(function) for function in functions), "python")
        if setup:
            scripts(setup)


def scripts(setup: Setup) -> None:
    run = state.run()
    downloads = {
        "code.all": (f"{run.page}.zip", partial(export.bundle, setup, run.language)),
        "code.python": (f"{run.page}.py", python := export.python_script(setup, run.language)),
        "code.notebook": (f"{run.page}.ipynb", partial(export.notebook, setup, run.language)),
        "code.r": (f"{run.page}.R", r := export.r_script(setup, run.language)),
        "code.data": (export.DATA_NAME, partial(export.data_file, setup)),
    }
    st.caption(t("code.scripts", file=export.DATA_NAME))
    with st.container(horizontal=True, gap="xsmall"):
        for key, (name, content) in downloads.items():
            st.download_button(t(key), content, name, icon=":material/download:", on_click="ignore", key=key)
    python_tab, r_tab = st.tabs(["Python", "R (tidymodels)"])
    python_tab.code(python, "python")
    r_tab.code(r, "r")
