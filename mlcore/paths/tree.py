"""Every pruning of one tree."""

from collections.abc import Sequence

import numpy as np

from mlcore import estimators
from mlcore.paths import Settings, Training

LEAF = -1


class TreePath:
    """`estimator` is the least pruned tree; `stop[value, node]` is where a row on its way to that node ends."""

    def __init__(self, data: Training, settings: Settings, complexities: Sequence[float]) -> None:
        self.classes = data.classes
        self.estimator = estimators.tree(data, settings | {"cost_complexity": min(complexities)}).fit(data.x, data.y)
        tree = self.estimator.tree_
        left, right = tree.children_left, tree.children_right
        levels, nodes = [], np.array([0])
        while len(nodes := nodes[left[nodes] != LEAF]):
            levels.append(nodes)
            nodes = np.concatenate([left[nodes], right[nodes]])

        # Upwards: a node becomes a leaf where that costs no more than its best subtree, at
        # cost = impurity * share of rows + cp * root impurity, for each leaf.
        risk = tree.impurity * tree.weighted_n_node_samples / tree.weighted_n_node_samples[0]
        cost = risk + np.minimum(complexities, 2)[:, None] * risk[0]
        is_leaf = np.ones(cost.shape, dtype=bool)
        for nodes in reversed(levels):
            below = cost[:, left[nodes]] + cost[:, right[nodes]]
            is_leaf[:, nodes] = cost[:, nodes] <= below
            cost[:, nodes] = np.minimum(cost[:, nodes], below)
        is_leaf[np.argmin(complexities)] = left == LEAF  # scikit-learn has pruned this one already

        # Downwards: all that lies under a leaf stops at that leaf.
        self.stop = np.tile(np.arange(tree.node_count), (len(complexities), 1))
        for nodes in levels:
            for children in (left[nodes], right[nodes]):
                self.stop[:, children] = np.where(is_leaf[:, nodes], self.stop[:, nodes], children)
                is_leaf[:, children] |= is_leaf[:, nodes]
        self.leaf_counts = (is_leaf & (self.stop == np.arange(tree.node_count))).sum(axis=1)

    def predict(self, x: np.ndarray) -> np.ndarray:
        tree = self.estimator.tree_
        answers = tree.value[:, 0][self.stop[:, tree.apply(x)]]
        return answers if self.classes else answers[..., 0]
