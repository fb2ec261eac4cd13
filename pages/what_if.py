"""What if? From a fitted model to an answer that a manager can use."""

import streamlit as st

from mlui.data.widgets import word_uploaders
from mlui.frame import page
from mlui.frame.data_choice import choose_data
from mlui.what_if import budget, case, goal, inputs, scenario, score, setups
from mlui.what_if.model import choose_bench
from mlui.what_if.workspace import desk_for

SCREENS = {"scenario": scenario, "case": case, "goal": goal, "budget": budget, "score": score}

page.start("what_if")
word_uploaders()
view = page.views(*SCREENS)
data = choose_data(
    budget.EXAMPLE if view == "budget" else inputs.EXAMPLE, rows=5000, most_rows=None, prefer_upload=True
)
desk = desk_for(data)
if desk.message:
    st.toast(desk.message, duration="long")
    desk.message = ""
setups.apply_waiting(data, desk)
setups.loader(desk)
SCREENS[view].show(data, choose_bench(data.problem), desk)
