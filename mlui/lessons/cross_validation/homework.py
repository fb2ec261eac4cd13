"""The homework's charts: the folds with their scores but no margin, and each fold's model with no score."""

import altair as alt
import numpy as np

from mlcore.homework.cases import Case
from mlcore.splits import Split
from mlui.charts import draw, hiding, layer
from mlui.lessons.cross_validation.charts import draw_folds, picture_layers, runs
from mlui.lessons.cross_validation.numbers import FoldResults
from mlui.lessons.shared.homework import canvas_of, column, heading
from mlui.text import number, plain

LAYOUT = {"left": "0", "bars": "0.4 * width", "top": "24", "bottom": "height", "fold": "0"}


def standard_error(case: Case) -> None:
    scores = column(case, "rmse")
    is_held = np.eye(len(scores), dtype=bool)
    draw(
        "folds",
        scores_chart,
        folds={
            "goto": column(case, "fold"),
            "count": np.full(len(scores), float(len(scores))),
            "bar": scores / scores.max(),
            "score": list(map(number, scores)),
        },
        trained=runs(~is_held),
        scored=runs(is_held),
        whole={"sorted_by": [plain("fold.rows")]},
        summary={"mean": [scores.mean() / scores.max()], "margin": [0.0], "text": [heading("rmse")]},
    )


def scores_chart() -> alt.LayerChart:
    return layer(*picture_layers(), height=260).add_params(*(alt.param(name, expr=at) for name, at in LAYOUT.items()))


def three_folds(case: Case) -> None:
    canvas = canvas_of(case.table, along="row")
    y = column(case, "y")
    folds = column(case, "fold")
    splits = [Split(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in np.unique(folds)]
    means = np.array([y[split.train].mean() for split in splits])
    pictures = np.outer(means, np.ones(len(canvas.grid)))
    outputs = [np.full(len(split.test), mean) for split, mean in zip(splits, means, strict=True)]
    unscored = FoldResults(canvas, pictures, outputs, np.full(len(splits), np.nan), 0, 0, 0, [])
    hiding.hide("summary")
    draw_folds(unscored, splits, np.arange(len(y)), metric=None, sorted_by=plain("fold.rows"))
