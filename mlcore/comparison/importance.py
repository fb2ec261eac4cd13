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
    orders = np.column_stack([random.permutation(len(rows)) for _ in range(REPEATS.check(repeats))])
    unshuffled = model.sweep.predict_cells(cells)[0]
    intact = scorer(y, unshuffled, problem.positive_index)
    if np.isnan(intact):
        raise InputError(scorer.undefined, metric=scorer.name)
    copies = cells[np.repeat(np.arange(len(rows)), repeats)]
    donors = cells[orders.ravel()]

    def worsening(predictor: str) -> np.ndarray:
        shuffled = with_column(schema, copies, predictor, donors)
        changed = np.flatnonzero(differ(shuffled, copies))  # where one value is common, most rows draw their own again
        outputs = np.repeat(unshuffled, repeats, axis=0)
        outputs[changed] = model.sweep.predict_cells(shuffled[changed])[0]
        by_repeat = outputs.reshape(len(rows), repeats, *outputs.shape[1:]).swapaxes(0, 1)
        scores = scorer(y, np.ascontiguousarray(by_repeat), problem.positive_index)
        return scores - intact if scorer.lower_is_better else intact - scores

    mean, std_err = mean_and_error(np.array(each(worsening, problem.predictors)))
    table = pd.DataFrame({"predictor": problem.predictors, "mean": mean, "std_err": std_err})
    return table.sort_values("mean", ascending=False, kind="stable", ignore_index=True)


def differ(one: Cells, other: Cells) -> np.ndarray:
    """Which rows are not known to be the same. Two blank numbers count as different."""
    return (one.numbers != other.numbers).any(axis=1) | (one.codes != other.codes).any(axis=1)


def with_column(schema: Schema, cells: Cells, predictor: str, donor: Cells) -> Cells:
    """`cells`, with all that stands for one predictor taken from `donor`."""
    in_numbers, in_codes = (np.array(owners, dtype=object) == predictor for owners in schema.owners)
    return Cells(np.where(in_numbers, donor.numbers, cells.numbers), np.where(in_codes, donor.codes, cells.codes))
