"""The homework's chart: a line to drag over the student's observations."""

from mlcore.homework.cases import Case
from mlui.lessons.shared.homework import canvas_of
from mlui.lessons.shared.line_chart import draw_by_hand
from mlui.lessons.shared.lines import flat_and_best


def slope(case: Case) -> None:
    canvas = canvas_of(case.table)
    _, best = flat_and_best(canvas.problem)
    draw_by_hand(canvas, best)  # which sends only its loss


r_squared = slope
