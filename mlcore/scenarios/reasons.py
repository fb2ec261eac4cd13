"""Each row's main reasons: the predictors that move its prediction furthest from that of an average row."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.tree import DecisionTreeRegressor

from mlcore.fitting import Fitted
from mlcore.labels import as_text
from mlcore.notes import Note
from mlcore.schema import Cells
from mlcore.sweeps import ROWS_AT_A_TIME
from mlcore.wording import SWAP_MARKS, Phrase

REASONS = 3
NEGLIGIBLE = 0.03  # of the predictions' standard deviation
SUREST = 0.005  # probabilities nearer to 0 or 1 count as this near, or the log-odds of a tree would be infinite
COPIED_ROWS, COPIED_CELLS = 12_000, 1_500_000
TREES, DEPTH, LEARN_RATE, SHARE_PER_TREE = 60, 5, 0.2, 0.2
BLANK = -1e35  # below any number that a predictor may have
VALUE = "\x00"  # holds the place of a cell in a sentence


@dataclass(frozen=True, eq=False)
class Explainer:
    """A linear model is read from its slopes. Any other is copied by small trees, which are quick to read."""

    model: Fitted
    slopes: np.ndarray | None  # (encoded columns, predictors)
    trees: list[tuple[DecisionTreeRegressor, np.ndarray]]  # each with its `credits`

    @classmethod
    def learn(cls, model: Fitted, position: int) -> Self:
        """For a number, or for the log-odds of the class at `position`."""
        sweep, problem = model.sweep, model.problem
        cells = mixed_rows(model)
        x = sweep.encoder.transform(cells)
        owners = np.array([problem.predictors.index(term.predictor) for term in sweep.encoder.terms], dtype=int)
        if sweep.model.is_linear and len(problem.classes) <= 2:
            slopes = sweep.path.slopes[0][:, 0] * (-1 if problem.classes and not position else 1)
            by_owner = np.zeros((len(owners), len(problem.predictors)))
            by_owner[np.arange(len(owners)), owners] = slopes / ((x @ slopes).std() or 1)
            return cls(model, by_owner, [])
        y = sweep.predict_cells(cells)[0]
        if problem.classes:
            y = logit(y[:, position].clip(SUREST, 1 - SUREST))
        trees = boosted(for_trees(x), (y - y.mean()) / y.std()) if np.ptp(y) else []
        return cls(model, None, [(tree, credits(tree, owners, len(problem.predictors))) for tree in trees])

    def contributions(self, cells: Cells) -> np.ndarray:
        """How far each predictor moves each row (rows, predictors), in standard deviations of the prediction."""
        x = self.model.sweep.encoder.transform(cells)
        if self.slopes is not None:
            return x @ self.slopes  # a linear model's columns are centred
        x = for_trees(x)
        found = np.zeros((len(x), len(self.model.problem.predictors)), np.float32)
        for tree, by_node in self.trees:
            found += by_node[tree.apply(x, check_input=False)]
        return found

    def main(self, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        """Each row's largest contributions (rows, `REASONS`): the predictors' positions, and the contributions."""
        places, sizes = [], []
        for start in range(0, len(cells.numbers), ROWS_AT_A_TIME):
            found = self.contributions(cells[start : start + ROWS_AT_A_TIME])
            places.append(np.argsort(-np.abs(found), axis=1, kind="stable")[:, :REASONS])
            sizes.append(np.take_along_axis(found, places[-1], axis=1))
        return np.vstack(places), np.vstack(sizes)

    def sentences(self, cells: Cells, columns: dict[str, pd.Series], language: str) -> np.ndarray:
        """The same in words, or "" where no further predictor matters. `columns` has each predictor's values."""
        places, sizes = self.main(cells)
        words = np.full(places.shape, "", dtype=object)
        for place, name in enumerate(self.model.problem.predictors):
            rows, ranks = np.nonzero((places == place) & (np.abs(sizes) > NEGLIGIBLE))
            kinds, values = self.described(name, columns[name].iloc[rows], language)
            ways = np.where(sizes[rows, ranks] > 0, "up", "down")
            for (kind, way), some in pd.Series(rows).groupby([kinds, ways]).indices.items():
                note = Note(f"reason.{kind}.{way}", column=columns[name].name, value=Phrase(VALUE))
                head, has_value, tail = note.text(language, str).rpartition(VALUE)
                words[rows[some], ranks[some]] = head + values[some] + tail if has_value else tail
        return words

    def described(self, name: str, column: pd.Series, language: str) -> tuple[np.ndarray, np.ndarray]:
        """Whether each cell is "high", "low", "blank" or just a "value", and its text."""
        problem = self.model.problem
        kind, place = problem.schema.locate(name)
        codes, distinct = pd.factorize(column)
        kinds = np.full(len(distinct), "value")
        if kind == "number":
            numbers, seen = np.asarray(distinct, dtype=float), problem.cells.numbers[:, place]
            texts = [f"{number:.0f}" if abs(number) >= 1000 else f"{number:.4g}" for number in numbers.tolist()]
            texts = [text.translate(SWAP_MARKS) for text in texts] if language == "pt" else texts
            if pd.Series(seen).nunique() > 2:
                kinds = np.where(numbers > np.nanmean(seen), "high", "low")
        else:
            texts = as_text(pd.Series(distinct)).tolist()
        return np.append(kinds, "blank")[codes], np.array([*texts, ""], dtype=object)[codes]


def mixed_rows(model: Fitted) -> Cells:
    """Rows of the model's table with some cells taken from other rows.

    On real rows alone, the copy could credit a column that only moves with the one that the model uses.
    """
    problem, random = model.problem, np.random.default_rng(0)
    count = int(np.clip(COPIED_CELLS // max(len(problem.terms), 1), 1000, COPIED_ROWS))
    shape = (count, len(problem.predictors))
    is_swapped = random.random(shape) < random.random((count, 1))
    own = random.integers(len(problem), size=(count, 1))
    other = random.integers(len(problem), size=shape)
    source = np.where(is_swapped, other, own)
    of_numbers, of_codes = ([problem.predictors.index(name) for name in owners] for owners in problem.schema.owners)
    return Cells(
        np.take_along_axis(problem.cells.numbers, source[:, of_numbers], axis=0),
        np.take_along_axis(problem.cells.codes, source[:, of_codes], axis=0),
    )


def for_trees(x: np.ndarray) -> np.ndarray:
    return np.nan_to_num(x.astype(np.float32), nan=BLANK)


def boosted(x: np.ndarray, y: np.ndarray) -> list[DecisionTreeRegressor]:
    """Gradient boosting on scikit-learn's trees, whose nodes can be read, and which load where XGBoost does not."""
    random, residuals, trees = np.random.default_rng(0), y.copy(), []
    for _ in range(TREES):
        rows = random.integers(len(y), size=int(SHARE_PER_TREE * len(y)))
        tree = DecisionTreeRegressor(max_depth=DEPTH, min_samples_leaf=5, random_state=0)
        trees.append(tree.fit(x[rows], residuals[rows], check_input=False))
        residuals -= LEARN_RATE * tree.predict(x, check_input=False)
    return trees


def credits(tree: DecisionTreeRegressor, owners: np.ndarray, predictors: int) -> np.ndarray:
    """Saabas's rule (nodes, predictors): on the way to a node, each split's predictor gets the change in the mean."""
    nodes = tree.tree_
    means, found = LEARN_RATE * nodes.value[:, 0, 0], np.zeros((nodes.node_count, predictors), np.float32)
    for parent in np.flatnonzero(nodes.children_left > 0):  # a parent is numbered before its children
        for child in (nodes.children_left[parent], nodes.children_right[parent]):
            found[child] = found[parent]
            found[child, owners[nodes.feature[parent]]] += means[child] - means[parent]
    return found
