"""Inside a random forest: each tree's rows and answers, out-of-bag scores, and how alike the trees are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlcore.fitting import Fitted, fit
from mlcore.metrics import METRICS, mean_of_defined
from mlcore.models.forest import ForestPath, root_of_columns
from mlcore.notes import InputError
from mlcore.parameters import Settings
from mlcore.problem import Problem
from mlcore.progress import each
from mlcore.schema import Cells
from mlcore.splits import Split, units
from mlcore.teaching.bagging import out_of_bag_scores, running_mean
from mlui.charts.canvas import Canvas
from mlui.lessons.shared.scores import plain_metric, score

MTRY_NOTCHES = 6
ROUNDING = 1e-12  # a spread this small, next to the values, is none


def fit_forest(problem: Problem, settings: Settings, split: Split, seed: int = 0) -> Fitted:
    forest = fit(problem, "forest", rows=split.train, seed=seed, **settings)
    if not isinstance(forest.sweep.path, ForestPath):
        raise InputError("nothing_to_split")
    return forest


def tree_by_tree(forest: Fitted, cells: Cells) -> Iterator[np.ndarray]:
    """Each tree's predictions (rows), or class shares (rows, classes)."""
    x = forest.sweep.encoder.transform(cells)
    problem = forest.problem
    to_all_classes = np.eye(len(problem.classes))[forest.sweep.present]
    for tree in forest.sweep.path.trees:
        given = tree.predict(x)
        yield given @ to_all_classes if problem.classes else problem.rescaling.undo(given[:, 0])


def answers(forest: Fitted, cells: Cells) -> np.ndarray:
    """The same as one array, the trees first."""
    return np.array(list(tree_by_tree(forest, cells)))


def times_drawn(forest: Fitted, split: Split) -> np.ndarray:
    """How often each training row is in each tree's bootstrap sample (trees, rows)."""
    samples = forest.sweep.path.samples()
    return np.array([np.bincount(sample, minlength=len(split.train)) for sample in samples], dtype=np.uint8)


def left_out(forest: Fitted, split: Split) -> np.ndarray:
    """Which training rows are out of bag for each tree. A row whose repeat or group was drawn is not: it was seen."""
    unit = units(forest.problem)[split.train]
    return np.array([~np.isin(unit, unit[sample], kind="table") for sample in forest.sweep.path.samples()])


def error_correlation(problem: Problem, rows: np.ndarray, answers: np.ndarray, is_out: np.ndarray) -> float:
    """The mean correlation between two trees' residuals, on the rows that neither of them drew."""
    y = problem.y[rows]
    residuals = 1 - answers[:, np.arange(len(y)), y] if problem.classes else y - answers
    correlations = pairwise_correlations(residuals, is_out)
    return float(mean_of_defined(correlations[np.triu_indices(len(answers), 1)]))


def pairwise_correlations(values: np.ndarray, is_known: np.ndarray) -> np.ndarray:
    """Between every two rows of `values`, over the places known in both; NaN for fewer than three, or no spread.

    These are `DataFrame.corr`'s numbers. Its loop over the pairs takes half as long as to grow the forest.
    """
    known = is_known.astype(float)
    values = np.where(is_known, values, 0)
    counts = known @ known.T  # n
    sums = values @ known.T  # Σ u, and transposed, Σ v
    squares = values**2 @ known.T  # Σ u²
    spreads = counts * squares - sums**2  # n Σ u² - (Σ u)²
    spreads[(counts < 3) | (spreads <= ROUNDING * counts * squares)] = np.nan
    products = counts * (values @ values.T) - sums * sums.T  # n Σ u v - Σ u Σ v
    return products / np.sqrt(spreads) / np.sqrt(spreads.T)


@dataclass(frozen=True, eq=False)
class Growth:
    """Scores after each tree."""

    train: np.ndarray
    validation: np.ndarray
    oob: np.ndarray
    alone: np.ndarray  # of that tree by itself, on the validation rows


def growth_of(forest: Fitted, split: Split) -> Growth:
    problem = forest.problem
    seen = answers(forest, problem.cells[split.train])
    train = score(problem, split.train, running_mean(seen, np.ones(seen.shape[:2], dtype=bool)))
    oob = out_of_bag_scores(problem.y[split.train], seen, left_out(forest, split), METRICS[plain_metric(problem)])
    # The validation rows may be thousands, so only one tree's answers are held at a time.
    total = np.zeros(1)
    validation, alone = [], []
    for count, answer in enumerate(tree_by_tree(forest, problem.cells[split.test]), 1):
        total = total + answer
        validation.append(score(problem, split.test, total / count))
        alone.append(score(problem, split.test, answer))
    return Growth(train, np.array(validation), oob, np.array(alone))


def growth(problem: Problem, settings: Settings, split: Split, seed: int = 0) -> Growth:
    return growth_of(fit_forest(problem, settings, split, seed), split)


@dataclass(frozen=True, eq=False)
class DrawnForest:
    """A forest on one or two predictors, ready to be drawn."""

    canvas: Canvas
    on_grid: np.ndarray  # each tree's answers
    drawn: np.ndarray  # `times_drawn`
    growth: Growth

    def draw_counts(self, tree: int) -> np.ndarray:
        """How many rows one tree drew 0, 1, 2, 3, and 4 or more times."""
        return np.bincount(self.drawn[tree].clip(max=4), minlength=5)

    def average(self, trees: int) -> np.ndarray:
        return self.on_grid[:trees].mean(axis=0)


def drawn_forest(problem: Problem, settings: Settings, split: Split, seed: int, shown: Problem) -> DrawnForest:
    """`shown` is the problem without any new rows, which are scored but not drawn."""
    forest = fit_forest(problem, settings, split, seed)
    canvas = Canvas.of(shown, pixels=48)
    on_grid = answers(forest, problem.schema.read(canvas.grid)).astype(np.float32)
    return DrawnForest(canvas, on_grid, times_drawn(forest, split), growth_of(forest, split))


def mtry_notches(problem: Problem) -> list[int]:
    """From one column to all of them, with the usual square root among them."""
    spread = np.geomspace(1, len(problem.terms), MTRY_NOTCHES).round().astype(int).tolist()
    return sorted({*spread, root_of_columns(problem)})


def by_mtry(problem: Problem, notches: Sequence[int], settings: Settings, split: Split, seed: int = 0) -> pd.DataFrame:
    """A row for each mtry: out of bag, the `forest`'s score, a `tree`'s, and their `correlation`; and `validation`."""

    def measure(mtry: int) -> dict[str, float]:
        forest = fit_forest(problem, settings | {"mtry": mtry}, split, seed)
        rows = split.train
        given = answers(forest, problem.cells[rows])
        is_out = left_out(forest, split)
        if not is_out.any():
            raise InputError("none_out_of_bag")
        alone = [score(problem, rows[out], tree[out]) for tree, out in zip(given, is_out, strict=True) if out.any()]
        return {
            "forest": out_of_bag_scores(problem.y[rows], given, is_out, METRICS[plain_metric(problem)])[-1],
            "tree": float(np.mean(alone)),
            "correlation": error_correlation(problem, rows, given, is_out),
            "validation": score(problem, split.test, forest.sweep.predict_rows(split.test)[0]),
        }

    return pd.DataFrame(each(measure, notches, parallel=True), list(notches), dtype=float)
