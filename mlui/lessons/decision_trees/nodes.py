"""A fitted tree as plain nodes: its leaves, their rules and regions, and the way that one row takes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from mlcore.encoding import Term
from mlcore.models.tree import TreePath
from mlcore.notes import InputError
from mlcore.solvers.pruning import LEAF
from mlcore.sweeps import Sweep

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
    tree = fitted.path.estimator.tree_
    stop = fitted.path.stop[index]
    terms = fitted.encoder.terms
    left = tree.children_left
    right = tree.children_right
    rows = tree.n_node_samples
    classes = fitted.problem.classes
    values = np.zeros((tree.node_count, len(classes) or 1))
    values[:, fitted.present if classes else [0]] = fitted.path.rescaling.undo(tree.value[:, 0])

    def node(number: int, depth: int, bounds: Bounds) -> Node:
        facts = (int(number), depth, int(rows[number]), values[number], bounds)
        if left[number] == LEAF or stop[left[number]] != left[number]:
            return Node(*facts)
        term = terms[tree.feature[number]]
        threshold = float(fitted.encoder.rescaling(tree.feature[number]).undo(tree.threshold[number]))
        low, high = bounds.get(term, UNBOUNDED)
        yes = node(left[number], depth + 1, bounds | {term: (low, threshold)})
        no = node(right[number], depth + 1, bounds | {term: (threshold, high)})
        return Node(*facts, term, threshold, (yes, no))

    return node(0, 0, {})


def decision_path(fitted: Sweep, root: Node, row: int) -> list[tuple[Node, float]]:
    """The nodes that a row of the problem visits, each with the row's value in its question."""
    encoder = fitted.encoder
    encoded = encoder.transform(fitted.problem.cells[row : row + 1])[0].astype(float)
    cells = {term: encoder.rescaling(column).undo(encoded[column]) for column, term in enumerate(encoder.terms)}
    node, way = root, []
    while node.term:
        way.append((node, float(cells[node.term])))
        yes, no = node.children
        node = no if float(cells[node.term]) > node.threshold else yes
    return [*way, (node, math.nan)]


def top_of_diagram(root: Node, way: Sequence[int], most_questions: int) -> Node:
    """The node on `way` from which its leaf is at most so many questions away. It is the root where that can be."""
    skipped = len(way) - 1 - most_questions
    if skipped <= 0:
        return root
    return next(node for node in root.walk() if node.number == way[skipped])


def opened(root: Node, most_tips: int, deepest: int, way: Sequence[int] = ()) -> set[int]:
    """The questions that a diagram with room for `most_tips` shows: those on `way`, then the highest."""
    questions = [node for node in root.walk() if node.children and node.depth - root.depth < deepest]
    questions.sort(key=lambda node: (node.number not in way, node.depth, -node.rows))
    return {node.number for node in questions[: most_tips - 1]}
