"""A fitted tree as plain nodes: its leaves, their rules and regions, and the way that one row takes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlcore.encoding import Term
from mlcore.fitting import Sweep, fit, sweep
from mlcore.metrics import METRICS
from mlcore.notes import InputError
from mlcore.paths import Settings
from mlcore.paths.tree import LEAF, TreePath
from mlcore.problem import Problem
from mlcore.splits import Split

Bounds = dict[Term, tuple[float, float]]  # low < value ≤ high
UNBOUNDED = (-math.inf, math.inf)


@dataclass(frozen=True, eq=False)
class Node:
    number: int
    depth: int
    rows: int
    value: np.ndarray  # the mean target alone, or each class's share
    bounds: Bounds  # all that the answers on the way here say about a row
    term: Term | None = None  # the question is "term ≤ threshold?"; a leaf has none
    threshold: float = math.nan
    children: tuple["Node", ...] = ()  # yes, then no

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def leaves(self) -> list["Node"]:
        return [node for node in self.walk() if not node.children]

    @property
    def height(self) -> int:
        return max(leaf.depth for leaf in self.leaves)


def nodes_of(fitted: Sweep, index: int = 0) -> Node:
    """The root of the tree that a sweep has at one of its cost complexities."""
    if not isinstance(fitted.path, TreePath):
        raise InputError("nothing_to_split")
    tree, stop, terms = fitted.path.estimator.tree_, fitted.path.stop[index], fitted.encoder.terms
    left, right, rows, classes = tree.children_left, tree.children_right, tree.n_node_samples, fitted.problem.classes
    values = np.zeros((tree.node_count, len(classes) or 1))
    values[:, fitted.present if classes else [0]] = tree.value[:, 0]

    def node(number: int, depth: int, bounds: Bounds) -> Node:
        facts = (int(number), depth, int(rows[number]), values[number], bounds)
        if left[number] == LEAF or stop[left[number]] != left[number]:
            return Node(*facts)
        term, threshold = terms[tree.feature[number]], float(tree.threshold[number])
        low, high = bounds.get(term, UNBOUNDED)
        yes = node(left[number], depth + 1, bounds | {term: (low, threshold)})
        no = node(right[number], depth + 1, bounds | {term: (threshold, high)})
        return Node(*facts, term, threshold, (yes, no))

    return node(0, 0, {})


def way_of(fitted: Sweep, root: Node, row: int) -> list[tuple[Node, float]]:
    """The nodes that a row of the problem visits, each with the row's value in its question."""
    cells = dict(
        zip(fitted.encoder.terms, fitted.encoder.transform(fitted.problem.cells[row : row + 1])[0], strict=True)
    )
    node, way = root, []
    while node.term:
        way.append((node, float(cells[node.term])))
        node = node.children[float(cells[node.term]) > node.threshold]
    return [*way, (node, math.nan)]


def opened(root: Node, most_tips: int, deepest: int, way: Sequence[int] = ()) -> set[int]:
    """The questions that a diagram with room for `most_tips` shows: those on `way`, then the highest."""
    questions = [node for node in root.walk() if node.children and node.depth < deepest]
    questions.sort(key=lambda node: (node.number not in way, node.depth, -node.rows))
    return {node.number for node in questions[: most_tips - 1]}


def plain_metric(problem: Problem) -> str:
    """Not log loss: a leaf of one class is certain, and a single miss by it would swamp the score."""
    return "accuracy" if problem.classes else "rmse"


def score(problem: Problem, rows: np.ndarray, outputs: np.ndarray) -> Any:
    return METRICS[plain_metric(problem)](problem.y[rows], outputs)


def baseline_score(problem: Problem, split: Split) -> float:
    """The held-out score of always answering with the mean, or the commonest class."""
    return float(
        score(problem, split.test, fit(problem, "baseline", rows=split.train).sweep.predict_rows(split.test))[0]
    )


@dataclass(frozen=True, eq=False)
class Grown:
    fitted: Sweep
    root: Node
    train: float
    validation: float


def grow(problem: Problem, settings: Settings, split: Split, seed: int = 0) -> Grown:
    """One tree on a split's training rows, scored on both sides."""
    fitted = fit(problem, "tree", rows=split.train, seed=seed, **settings).sweep
    train, validation = (
        float(score(problem, rows, fitted.predict_rows(rows)[0])) for rows in (split.train, split.test)
    )
    return Grown(fitted, nodes_of(fitted), train, validation)


def prunings(problem: Problem, complexities: Sequence[float], settings: Settings, seed: int = 0) -> tuple[Sweep, Any]:
    """One tree on all rows at every cost complexity, and its score on those same rows at each."""
    fitted, rows = sweep(problem, "tree", complexities, seed=seed, **settings), np.arange(len(problem))
    return fitted, score(problem, rows, fitted.predict_rows(rows))
