"""What the lessons' `homework.py` files share. Their functions get a student's `Case` without its answer or working."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from mlcore.homework.cases import Case
from mlcore.problem import Problem
from mlui.charts.canvas import Canvas
from mlui.charts.fit import Axes
from mlui.homework import words
from mlui.text import language

POINT_SIZE = 110  # there are only a few


def label(key: str, /, **values: Any) -> str:
    return str(words.words(f"label.{key}", language(), **values))


def heading(column: str) -> str:
    return str(words.heading(column, language()))


def cell(value: Any) -> str:
    return str(words.cell(value, language()))


def column(case: Case, name: str) -> np.ndarray:
    return np.array(case.table[name], dtype=float)


def canvas_of(table: dict[str, Any], has_classes: bool = False, along: str = "x") -> Canvas:
    """For the table's y over one other column. Classes are 0 and 1."""
    name = heading(along)
    frame = pd.DataFrame({name: table[along], "y": table["y"]})
    if has_classes:
        return Canvas.of(Problem(frame, "y", "classification", [name], (0, 1), 1), margin=0.08)
    return Canvas.of(Problem(frame, "y", "regression", [name]), margin=0.08)


def grid_of(canvas: Canvas) -> np.ndarray:
    return canvas.grid.iloc[:, 0].to_numpy()


def axes_of(canvas: Canvas, held_out: str | None = None) -> Axes:
    return replace(Axes.of(canvas, held_out), point_size=POINT_SIZE)


def choose_row(case: Case, name: str) -> tuple[Any, int]:
    """A place for the chart, and the row chosen by a slider under it. That starts at the first, and is in no link."""
    place = st.container()
    written = list(map(cell, case.table[name]))
    kept = f"exercise_row.{name}"  # apart from the slider, which is a new one in each language
    before = written[st.session_state.get(kept, 0)]
    chosen = st.select_slider(heading(name), written, before, key=f"exercise_{name}_{language()}")
    st.session_state[kept] = written.index(chosen)
    return place, st.session_state[kept]
