"""Scores rows where only normal footage is known."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler


class NoveltyScorer(BaseEstimator):
    """The mean distance to the nearest normal rows, in standard deviations of each column."""

    def __init__(self, neighbours: int = 50) -> None:
        self.neighbours = neighbours

    def fit(self, X: np.ndarray, y: None = None) -> Self:
        self.scaler_ = StandardScaler().fit(X)
        self.index_ = NearestNeighbors(n_neighbors=min(self.neighbours, len(X))).fit(self.scaler_.transform(X))
        return self

    def novelty(self, X: np.ndarray) -> np.ndarray:
        return self.index_.kneighbors(self.scaler_.transform(X))[0].mean(axis=1)
