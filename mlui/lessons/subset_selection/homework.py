"""The homework's charts: every model's bar, to search by hand, and the two parts of Cp."""

import streamlit as st

from mlcore.homework.cases import Case
from mlui.charts.bars import draw_bars
from mlui.charts.curves import draw_curves
from mlui.lessons.shared.homework import column, heading, label
from mlui.text import plain


def forward_stepwise(case: Case) -> None:
    names = case.table["predictors"]
    models = [set(name.split("+")) for name in names]
    chosen = set(st.pills(label("chosen"), sorted(set.union(*models)), selection_mode="multi", key="exercise_chosen"))
    is_out_of_reach = [not (model > chosen and len(model) == len(chosen) + 1) for model in models]
    draw_bars("every", names, column(case, "rss"), heading("rss"), marked=is_out_of_reach)


def lowest_cp(case: Case) -> None:
    sizes = column(case, "size")
    series = {heading("rss"): column(case, "rss"), label("size_penalty"): 2 * sizes * case.given["variance"]}
    draw_curves("criterion", sizes, series, (plain("control.size"), label("squares")))
