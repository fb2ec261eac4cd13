"""Permutation importance: how much worse a model scores when one of the table's columns is shuffled."""

import numpy as np
import pandas as pd

from mlcore.fitting import Fitted
from mlcore.metrics import choose_metric, mean_and_error
from mlcore.notes import InputError
from mlcore.progress import each
from mlcore.schema import Cells, Schema
from mlcore.splits import REPEATS, check_rows, generator


def permutation_importance(
    model: Fitted, rows: np.ndarray, metric: str | None = None, repeats: int = 5, seed: int = 0
) -> pd.DataFrame:
    """A row per `predictor`, most important first: the `mean` worsening of the score, and its `std_err`.

    `rows` are positions in the model's problem, best ones that it was not fitted on. A category or a date is
    shuffled as one column. The error is that of the shuffling; it does not cover the draw of the rows.
    """
    problem = model.problem
    scorer = choose_metric(problem, metric)
    rows = check_rows(problem, rows)
    random = generator(seed)
    if len(rows) < 2:
        raise InputError("too_few_to_split")
    cells = problem.cells[rows]
    y = problem.y[rows]
    schema = problem.schema
    orders = np.concatenate([random.permutation(len(rows)) for _ in range(REPEATS.check(repeats))])
    intact = scorer(y, model.sweep.predict_cells(cells)[0], problem.positive_index)
    if np.isnan(intact):
        raise InputError(scorer.undefined, metric=scorer.name)
    copies = cells[np.tile(np.arange(len(rows)), repeats)]

    def worsening(predictor: str) -> np.ndarray:
        outputs = model.sweep.predict_cells(with_column(schema, copies, predictor, cells[orders]))[0]
        scores = scorer(y, outputs.reshape(repeats, len(rows), *outputs.shape[1:]), problem.positive_index)
        return scores - intact if scorer.lower_is_better else intact - scores

    mean, std_err = mean_and_error(np.array(each(worsening, problem.predictors)))
    table = pd.DataFrame({"predictor": problem.predictors, "mean": mean, "std_err": std_err})
    return table.sort_values("mean", ascending=False, kind="stable", ignore_index=True)


def with_column(schema: Schema, cells: Cells, predictor: str, donor: Cells) -> Cells:
    """`cells`, with all that stands for one predictor taken from `donor`."""
    in_numbers, in_codes = (np.array(owners, dtype=object) == predictor for owners in schema.owners)
    return Cells(np.where(in_numbers, donor.numbers, cells.numbers), np.where(in_codes, donor.codes, cells.codes))
