"""How the mean of a target depends on a linear score η, and its variance on its mean."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import expit

FARTHEST_SCORE = 15  # on the log and logit scales; a target under the log link is first divided by its mean


@dataclass(frozen=True)
class Family:
    link: Literal["identity", "log", "logit"]
    power: float = 0  # under the log link, the variance grows as the mean to this power: 1 for counts, 2 for amounts

    def mean(self, score: np.ndarray) -> np.ndarray:
        if self.link == "identity":
            return score
        score = np.clip(score, -FARTHEST_SCORE, FARTHEST_SCORE)
        return np.exp(score) if self.link == "log" else expit(score)

    def slope(self, mean: np.ndarray) -> np.ndarray:
        """The derivative of the mean by the score."""
        if self.link == "identity":
            return np.ones_like(mean)
        return mean if self.link == "log" else mean * (1 - mean)

    def variance(self, mean: np.ndarray) -> np.ndarray:
        """Up to a constant, the dispersion."""
        return mean**self.power if self.link == "log" else self.slope(mean)

    def linearised(self, y: np.ndarray, score: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The least-squares problem of one Newton step: each row's root weight, and its Pearson residual.

        The step regresses root_weight · score + residual on the columns times root_weight.
        """
        mean = self.mean(score)
        spread = np.sqrt(self.variance(mean))
        return self.slope(mean) / spread, (y - mean) / spread


IDENTITY = Family("identity")
LOGIT = Family("logit")
