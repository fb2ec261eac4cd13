"""Every size of one forest: its first n trees are the forest of n trees with that seed."""

from collections.abc import Sequence

import numpy as np

from mlcore import estimators
from mlcore.paths import Settings, Training
from mlcore.progress import each

TREES_BETWEEN_REPORTS = 50


class ForestPath:
    def __init__(self, data: Training, settings: Settings, sizes: Sequence[int]) -> None:
        self.sizes, self.classes = np.array(sizes), data.classes
        self.estimator = estimators.forest(data, settings).set_params(warm_start=True)
        steps = [*range(TREES_BETWEEN_REPORTS, max(sizes), TREES_BETWEEN_REPORTS), max(sizes)]
        each(lambda size: self.estimator.set_params(n_estimators=size).fit(data.x, data.y), steps)

    def predict(self, x: np.ndarray) -> np.ndarray:
        total = np.zeros((len(x), self.classes or 1))
        means = np.empty((len(self.sizes), *total.shape))
        for size, tree in enumerate(self.estimator.estimators_, 1):
            total += tree.tree_.predict(x)
            if (wanted := self.sizes == size).any():
                means[wanted] = total / size
        return means if self.classes else means[..., 0]
