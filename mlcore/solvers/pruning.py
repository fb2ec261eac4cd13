"""Cost-complexity pruning of a scikit-learn tree, at many complexities at once and in time linear in its nodes."""

from collections.abc import Sequence
from copy import copy

import numpy as np
from sklearn.tree._tree import Tree, _build_pruned_tree_py

LEAF = -1


def splits_by_depth(tree: Tree) -> list[np.ndarray]:
    """The nodes that split, from the root down."""
    left, right = tree.children_left, tree.children_right
    levels = []
    nodes = np.array([0])
    while (left[nodes] != LEAF).any():
        nodes = nodes[left[nodes] != LEAF]
        levels.append(nodes)
        nodes = np.concatenate([left[nodes], right[nodes]])
    return levels


def best_as_leaf(tree: Tree, complexities: Sequence[float]) -> np.ndarray:
    """Which nodes (complexities, nodes) cost no more as a leaf than with their best subtree.

    Each leaf costs its impurity * its share of the rows + complexity * the root's impurity.
    """
    left, right = tree.children_left, tree.children_right
    risk = tree.impurity * tree.weighted_n_node_samples / tree.weighted_n_node_samples[0]
    cost = risk + np.minimum(complexities, 2)[:, None] * risk[0]
    is_leaf = np.ones(cost.shape, dtype=bool)
    for nodes in reversed(splits_by_depth(tree)):
        below = cost[:, left[nodes]] + cost[:, right[nodes]]
        is_leaf[:, nodes] = cost[:, nodes] <= below
        cost[:, nodes] = np.minimum(cost[:, nodes], below)
    return is_leaf


def stopping_nodes(tree: Tree, is_leaf: np.ndarray) -> np.ndarray:
    """Where a row on its way to each node ends (complexities, nodes): at the first leaf above it, or else there."""
    stop = np.tile(np.arange(tree.node_count), (len(is_leaf), 1))
    has_ended = is_leaf.copy()
    for nodes in splits_by_depth(tree):
        for children in (tree.children_left[nodes], tree.children_right[nodes]):
            stop[:, children] = np.where(has_ended[:, nodes], stop[:, nodes], children)
            has_ended[:, children] |= has_ended[:, nodes]
    return stop


def pruned(tree: Tree, complexity: float) -> Tree:
    """The tree that `ccp_alpha` would leave. Scikit-learn's own pruning scans every node for each one that it cuts."""
    if not complexity:
        return tree
    smaller = Tree(tree.n_features, tree.n_classes, tree.n_outputs)
    _build_pruned_tree_py(smaller, tree, best_as_leaf(tree, [complexity])[0].view(np.uint8))
    return copy(smaller)  # without the room that was set aside for every node
