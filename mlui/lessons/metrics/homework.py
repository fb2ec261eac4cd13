"""The homework's charts: the two classes cut by a threshold, and a confusion matrix."""

import numpy as np

from mlcore.homework.cases import Case
from mlui.charts.classification import draw_confusion
from mlui.lessons.metrics.charts import HEIGHT, draw_scores
from mlui.lessons.shared.homework import cell, choose_row, column, heading


def class_names() -> list[str]:
    return [cell("negative"), cell("positive")]


def cheapest_threshold(case: Case) -> None:
    """A bar holds the cases between two of the table's thresholds."""
    place, row = choose_row(case, "threshold")
    thresholds = case.table["threshold"]
    negatives = -np.diff([1, *column(case, "alarms") / case.scene["negatives"], 0])
    positives = np.diff([0, *column(case, "misses") / case.scene["positives"], 1])
    with place:
        draw_scores(
            np.array([negatives, positives]), [0, *thresholds], thresholds[row], class_names(), heading("threshold")
        )


def f1_score(case: Case) -> None:
    counts = np.column_stack([column(case, "called_negative"), column(case, "called_positive")])
    draw_confusion(counts, class_names(), height=HEIGHT)
