"""The homework's chart: a line to drag over the student's observations."""

from mlcore.homework.cases import Case
from mlui.lessons.shared.homework import canvas_of
from mlui.lessons.shared.line_chart import draw_by_hand


def slope(case: Case) -> None:
    """With no figures: a sum of squares would lead the drag to the slope, and two of them would give R²."""
    draw_by_hand(canvas_of(case.table), best=None)


r_squared = slope
