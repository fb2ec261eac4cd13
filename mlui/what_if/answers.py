"""The parts that every answer about a segment ends with: its range, what it held fixed, and the caveats."""

import numpy as np
import streamlit as st

from mlcore.scenarios.effects import Effect
from mlui.text import bullets, plain, t
from mlui.what_if import words
from mlui.what_if.charts import Figure, difference_figure
from mlui.what_if.words import Outcome

LARGE_SHARE_OUTSIDE = 0.05


def range_figure(outcome: Outcome, effect: Effect) -> Figure:
    values = np.array([[effect.difference, *effect.interval]]) * outcome.factor
    return difference_figure([plain("difference")], values, outcome.title("axis.change"))


def qualify(outcome: Outcome | None, effect: Effect, *more: str) -> str:
    """Draw what must be read with an answer, and give back its sentences about the range of `outcome`."""
    if effect.outside_share >= LARGE_SHARE_OUTSIDE:
        st.warning(words.outside_words(effect), icon=":material/warning:")
    sure = words.joined([words.range_words(outcome, effect.interval) if outcome else "", *more])
    if sure:
        st.markdown(sure)
    st.markdown(words.roles_words(effect))
    return sure


def caveats(*sentences: str, effect: Effect | None = None) -> None:
    """A small share of rows outside the table's range is told here. A large one has had its warning."""
    is_small = effect is not None and effect.outside_share < LARGE_SHARE_OUTSIDE
    outside = words.outside_words(effect) if effect and is_small else ""
    st.markdown(bullets([*sentences, outside, t("association")]))
