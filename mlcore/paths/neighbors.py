"""Every k from one query for the nearest neighbours."""

from collections.abc import Sequence

import numpy as np

from mlcore import estimators
from mlcore.notes import InputError
from mlcore.paths import Settings, Training
from mlcore.threads import one_blas_thread, openmp_threads


class NeighborsPath:
    def __init__(self, data: Training, settings: Settings, counts: Sequence[int]) -> None:
        if max(counts) > len(data.y):
            raise InputError("more_neighbors_than_rows", neighbors=max(counts), rows=len(data.y))
        self.counts = np.array(counts)
        self.y, self.classes, self.threads = data.y, data.classes, data.threads
        self.estimator = estimators.knn(data, settings | {"neighbors": max(counts)}).fit(data.x, data.y)

    def predict(self, x: np.ndarray) -> np.ndarray:
        with one_blas_thread, openmp_threads(self.threads):
            answers = self.y[self.estimator.kneighbors(x, return_distance=False).T]  # nearest first
        if not self.classes:
            return answers.cumsum(axis=0)[self.counts - 1] / self.counts[:, None]
        votes = (answers[..., None] == np.arange(self.classes)).cumsum(axis=0, dtype=np.int32)
        return votes[self.counts - 1] / self.counts[:, None, None]
