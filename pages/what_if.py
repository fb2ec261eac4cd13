"""What if? From a table to an answer that a manager can use."""

import streamlit as st

import mlui.frame.shell  # noqa: F401  # first, or visits that wake the server together would import in clashing orders
from mlui.data.uploader import word_uploaders
from mlui.frame import link, page
from mlui.frame.data_choice import UPLOAD, choose_data
from mlui.server import upload
from mlui.text import t
from mlui.what_if import budget, case, drivers, goal, money, profit, scenario, score, setups
from mlui.what_if.workspace import workspace_for

SCREENS = {
    "drivers": drivers,
    "scenario": scenario,
    "profit": profit,
    "goal": goal,
    "budget": budget,
    "case": case,
    "score": score,
}

page.start("what_if")
word_uploaders()
# A sample opens on its worked scenario. Of the visitor's own table, nobody knows yet what is worth changing.
is_own_table = upload.problem() is not None and link.texts().get("data", UPLOAD) == UPLOAD
view = page.views(*SCREENS, default="drivers" if is_own_table else "scenario")
data = choose_data(budget.EXAMPLE if view == "budget" else money.EXAMPLE, rows=5000, most_rows=None, prefer_upload=True)
workspace = workspace_for(data)
notice = st.empty()  # a toast would cut a long message short
if workspace.message:
    notice.container(border=True).markdown(workspace.message)
    workspace.message = ""
if workspace.has_just_kept:
    st.toast(t("named.kept"), duration="long")
    workspace.has_just_kept = False
setups.apply_waiting(data, workspace)
money.forget_other_target(data)
setups.loader(workspace)
SCREENS[view].show(data, workspace)
