"""Scores rows where only normal footage is known."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler

from crowdlab.records import MOVERS

_USUAL_SHARE = 0.99
_LOWEST_LIMIT_SHARE = 0.5
"""Of the middle limit. Where hardly anything ever moves, a stirring leaf would otherwise break the limit."""
_GAUGING_ROWS = 1000
_SPEED_WEIGHT = 3.0
"""Distances have the longer tail on normal footage, so one must be this far beyond the usual to outweigh a speed."""


def speeds_among(columns: list[str]) -> np.ndarray:
    return np.array([name.startswith(f"{MOVERS}.") for name in columns])


class NoveltyScorer(BaseEstimator):
    """The greater of two measures, each scaled by what normal rows seldom pass.

    The columns in `is_speed` each have a limit, and their measure is the most by which one is broken. The measure of
    the others is the mean distance to the nearest normal rows, in standard deviations of each column.
    """

    def __init__(self, neighbours: int = 50, is_speed: np.ndarray | None = None) -> None:
        self.neighbours = neighbours
        self.is_speed = is_speed

    def fit(self, X: np.ndarray, y: None = None) -> Self:
        self.is_speed_ = np.zeros(X.shape[1], bool) if self.is_speed is None else self.is_speed
        self.scaler_ = StandardScaler().fit(X)
        self.index_ = NearestNeighbors(n_neighbors=min(self.neighbours, len(X))).fit(self._standardised(X))
        self.limits_, self.gain_ = np.full(X.shape[1], np.inf), 0.0
        if self.is_speed_.any() and (limits := np.quantile(X[:, self.is_speed_], _USUAL_SHARE, axis=0)).any():
            self.limits_[self.is_speed_] = limits.clip(_LOWEST_LIMIT_SHARE * np.median(limits[limits > 0]))
            usual_distance = np.quantile(self._distances(X[:: 1 + len(X) // _GAUGING_ROWS]), _USUAL_SHARE)
            usual_excess = np.quantile((X / self.limits_).max(axis=1), _USUAL_SHARE)
            self.gain_ = _SPEED_WEIGHT * max(usual_distance, 1.0) / usual_excess
        return self

    def novelty(self, X: np.ndarray) -> np.ndarray:
        return np.maximum(self._distances(X), self.gain_ * (X / self.limits_).max(axis=1))

    def oddest(self, row: np.ndarray) -> tuple[int, bool]:
        """The column that most explains the row's novelty, and whether it is too high."""
        if self.gain_ * (row / self.limits_).max() > self._distances(row[None])[0]:
            return int((row / self.limits_).argmax()), True
        deviations = self._standardised(row[None])[0]
        return (column := int(np.abs(deviations).argmax())), bool(deviations[column] > 0)

    def _distances(self, X: np.ndarray) -> np.ndarray:
        return self.index_.kneighbors(self._standardised(X))[0].mean(axis=1)

    def _standardised(self, X: np.ndarray) -> np.ndarray:
        return self.scaler_.transform(X) * ~self.is_speed_
