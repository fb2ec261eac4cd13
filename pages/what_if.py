"""What if? From a table to an answer that a manager can use."""

import streamlit as st

from mlui.data.widgets import word_uploaders
from mlui.frame import page
from mlui.frame.data_choice import choose_data
from mlui.what_if import budget, case, goal, inputs, scenario, score, setups
from mlui.what_if.workspace import workspace_for

SCREENS = {"scenario": scenario, "case": case, "goal": goal, "budget": budget, "score": score}

page.start("what_if")
word_uploaders()
view = page.views(*SCREENS)
data = choose_data(
    budget.EXAMPLE if view == "budget" else inputs.EXAMPLE, rows=5000, most_rows=None, prefer_upload=True
)
workspace = workspace_for(data)
if workspace.message:
    st.toast(workspace.message, duration="long")
    workspace.message = ""
setups.apply_waiting(data, workspace)
setups.loader(workspace)
SCREENS[view].show(data, workspace)
