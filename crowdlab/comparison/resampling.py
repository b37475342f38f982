"""The bootstrap. Neighbouring frames are near copies, so it draws whole clips, or else long blocks of time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import stats

from crowdlab.comparison.runs import Predictions
from crowdlab.metrics.classification import pixel_scores
from crowdlab.metrics.tracking import scores_of

RESAMPLES = 1000
_MIN_CLIPS, _BLOCKS, _MIN_UNITS = 5, 10, 3
_TAIL = 0.025
_ROUNDING = 1e-4

Draws = dict[str, np.ndarray]
"""By score: its value on all the data, and then on each resample."""


@dataclass(frozen=True)
class Bootstrap:
    """For one set of test frames. Every run on them is scored on the same resamples, which pairs comparisons."""

    units: np.ndarray
    """Of each frame, from 0, in order."""
    kind: str

    @classmethod
    def of(cls, predictions: Predictions) -> "Bootstrap":
        clips = np.cumsum(np.r_[False, predictions.clips[1:] != predictions.clips[:-1]])
        if np.median(np.bincount(clips)) == 1:  # single pictures, which may be consecutive
            clips = np.zeros_like(clips)
        if clips[-1] + 1 >= _MIN_CLIPS:
            return cls(clips, "clips")
        blocks = [np.arange(n) * max(1, round(_BLOCKS * n / len(clips))) // n for n in np.bincount(clips)]
        return cls(np.unique(clips * _BLOCKS + np.concatenate(blocks), return_inverse=True)[1], "blocks of time")

    @property
    def size(self) -> int:
        return int(self.units[-1]) + 1

    def draws(self, predictions: Predictions, metrics: dict[str, Any]) -> Draws:
        """Of the scores that the predictions give back. One that is scored in another way is left without."""
        found = {name: values for draws in self._families(predictions, metrics) for name, values in draws.items()}
        return {
            name: values
            for name, values in found.items()
            if name in metrics and abs(values[0] - metrics[name]) < _ROUNDING and self.size >= _MIN_UNITS
        }

    def interval(self, draws: np.ndarray) -> tuple[float, float]:
        """95%, by percentiles that are widened by Student's t where the units are few."""
        tail = stats.norm.cdf(np.sqrt(self.size / (self.size - 1)) * stats.t.ppf(_TAIL, self.size - 1))
        low, high = np.nanquantile(draws[1:], [tail, 1 - tail])
        return float(low), float(high)

    @cached_property
    def _weights(self) -> np.ndarray:
        """How often each resample holds each unit."""
        drawn = np.random.default_rng(0).multinomial(self.size, np.full(self.size, 1 / self.size), RESAMPLES)
        return np.vstack([np.ones(self.size, int), drawn])

    def _totals(self, by_frame: np.ndarray) -> np.ndarray:
        starts = np.searchsorted(self.units, np.arange(self.size))
        return np.tensordot(self._weights, np.add.reduceat(by_frame.astype(float), starts), 1)

    def _families(self, predictions: Predictions, metrics: dict[str, Any]) -> Iterator[Draws]:
        truth, given = predictions.truth, predictions.given
        tallies = {name: rows for name, rows in predictions.tallies.items() if len(rows) == len(truth)}
        if "mae" in metrics:
            errors, frames = given - truth, self._totals(np.ones_like(truth))
            mae, mse, mean = (self._totals(values) / frames for values in (np.abs(errors), errors**2, errors))
            yield {"mae": mae, "rmse": np.sqrt(mse), "mse": mse, "mean_error": mean}
        if "true" in tallies:
            totals = {name: self._totals(rows) for name, rows in tallies.items()}
            yield _each(lambda n: scores_of({name: rows[n, None] for name, rows in totals.items()}))
        if "confusion" in tallies:
            counts = self._totals(tallies["confusion"])
            yield _each(lambda n: pixel_scores(counts[n]))
        if "auc" in metrics:
            yield {"auc": self._auc(truth > 0, given)}

    def _auc(self, is_abnormal: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """The share of pairs of an abnormal and a normal frame that are in order, counted once for each two units."""
        in_order, units, abnormal = np.zeros((self.size, self.size)), self.units[is_abnormal], scores[is_abnormal]
        for unit in range(self.size):
            normal = np.sort(scores[~is_abnormal & (self.units == unit)])
            below = (np.searchsorted(normal, abnormal, "left") + np.searchsorted(normal, abnormal, "right")) / 2
            in_order[:, unit] = np.bincount(units, below, self.size)
        pairs = self._totals(is_abnormal) * self._totals(~is_abnormal)
        return (self._weights @ in_order * self._weights).sum(axis=1) / np.where(pairs > 0, pairs, np.nan)


def _each(scores_on: Callable[[int], dict[str, float]]) -> Draws:
    each = [scores_on(n) for n in range(RESAMPLES + 1)]
    return {name: np.array([scores[name] for scores in each]) for name in each[0]}
