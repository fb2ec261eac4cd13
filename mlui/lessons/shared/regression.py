"""What the linear and the logistic lesson share: fitting by hand, a value to predict at, and the coefficients."""

import streamlit as st

from mlcore.parameters import evenly
from mlcore.problem import Problem
from mlcore.teaching import inference
from mlui.charts.canvas import Canvas
from mlui.charts.live import live
from mlui.frame import challenge, controls, page
from mlui.frame.signals import signal
from mlui.lessons.shared import lines
from mlui.lessons.shared.line_chart import NEAR_BEST, draw_by_hand, draw_given, starts, through_handles
from mlui.server.cache import cached
from mlui.text import plain, t

DRAWN_ROWS = 400  # where each row is redrawn during a drag
FITTED_ROWS = 25_000  # where only some are drawn: room for every house of King County


def fit_by_hand(problem: Problem) -> tuple[lines.Line, lines.Line, lines.Line]:
    """Draws the visitor's fit beside one that a slider turns. Gives the flat fit, the slider's and the best."""
    share = controls.slider("turn", evenly(0, 1.5, 0.05), 0, main=True, spec=".0%")
    flat, best = cached(lines.flat_and_best, problem)
    canvas = Canvas.of(problem)
    left, right = st.columns(2)
    with left:
        draw_by_hand(canvas, best)

    @live()
    def show(share: float) -> None:
        with right:
            draw_given(canvas, lines.between(problem, flat, best, share), best)

    places = [signal(name, start, 0.0, 1.0) for name, start in starts(bool(problem.classes)).items()]
    own = lines.line(problem, *through_handles(canvas, *places))
    challenge.check("by_hand", own.loss <= NEAR_BEST * best.loss, by=["handle_1", "handle_2"], free=["turn"])
    return flat, lines.between(problem, flat, best, share), best


def choose_value(problem: Problem, margin: float = 0.0) -> tuple[lines.Ruler, float]:
    """The main slider, over round values of the problem's one predictor."""
    ruler = cached(lines.ruler, problem, margin)
    label = t("control.at", column=problem.predictors[0])
    return ruler, controls.slider("at", ruler.notches, ruler.middle, main=True, label=label, spec=ruler.spec)


def show_table(estimates: inference.Estimates, level: float = 0.95) -> None:
    table = inference.coefficient_table(estimates, level).reset_index(names="term")
    page.table(table.rename(columns=lambda name: plain(f"column.{name}", level=level)))
    page.notes(estimates.notes)
