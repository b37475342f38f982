"""Learns the paper's five-layer, seven-rule classifier."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np
from scipy.linalg import eigh
from scipy.optimize import minimize
from sklearn.utils.validation import check_is_fitted, validate_data

from crowdlab.classifiers.estimator import FuzzyClassifier, classes_and_weights
from crowdlab.classifiers.five_layers import FiveLayers
from crowdlab.classifiers.fuzzy_rules import spread_knots

_GRID = np.indices((3, 3)).reshape(2, -1).T
"""Two inputs of three terms allow nine rules."""
_SHRINKAGE = 0.2
_ANCHOR = 0.02
"""The price of moving a value from its start, in units of squared error."""


class MultilayerNeuroFuzzy(FuzzyClassifier):
    """Fisher's discriminant mixes each group of columns into one input, and the class means place its memberships.

    The rules that fire most are kept, each concluding the classes that it fires on. L-BFGS then tunes the mixing
    and the memberships for squared error.

    `columns` names the columns, and those that start with one of `spatial` form the spatial group. Without names,
    the first half does.
    """

    def __init__(
        self,
        rules: int = 7,
        tuning_steps: int = 25,
        columns: Sequence[str] | None = None,
        spatial: Sequence[str] = ("shape.", "slicing."),
    ) -> None:
        self.rules = rules
        self.tuning_steps = tuning_steps
        self.columns = columns
        self.spatial = spatial

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        """Without `sample_weight`, all classes weigh the same."""
        if self.rules not in range(1, len(_GRID) + 1):
            raise ValueError(f"rules must be from 1 to {len(_GRID)}, not {self.rules}.")
        X, y = validate_data(self, X, y, dtype=float)
        self.classes_, truth, weight = classes_and_weights(y, sample_weight)
        members = (truth == np.arange(len(self.classes_))[:, None]) * weight
        scales = (0.3 * weight @ np.abs(X)).clip(1e-12)
        values = np.arcsinh(X / scales)
        mixing, is_spatial = np.zeros((X.shape[1], 2)), self._spatial_columns(X.shape[1])
        for index, group in enumerate((is_spatial, ~is_spatial)):
            if group.any():
                mixing[group, index] = _discriminant(values[:, group], members)
        inputs = values @ mixing
        means = members @ inputs / members.sum(axis=1, keepdims=True)
        knots = np.linspace(means.min(axis=0), means.max(axis=0), 3).T
        knots = spread_knots(knots, np.ptp(knots, axis=1, keepdims=True) + 1e-6)
        firing = (layers := FiveLayers(scales, mixing, knots, _GRID, np.zeros(0))).firing(inputs)
        busiest = np.sort(np.argsort(-firing @ weight, kind="stable")[: self.rules])
        layers = _concluded(replace(layers, terms=_GRID[busiest]), firing[busiest], members)
        self.rules_ = _tuned(layers, values, members, self.tuning_steps) if self.tuning_steps else layers
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        check_is_fitted(self)
        return self.rules_.chances(validate_data(self, X, reset=False))

    def _spatial_columns(self, count: int) -> np.ndarray:
        if self.columns is None:
            return np.arange(count) < count // 2
        if len(self.columns) != count:
            raise ValueError(f"Expected {count} names in columns, not {len(self.columns)}.")
        return np.array([name.startswith(tuple(self.spatial)) for name in self.columns])


def _discriminant(values: np.ndarray, members: np.ndarray) -> np.ndarray:
    """The direction that parts the classes best, toward the last of them, scaled to a spread of about 1.

    `members` is `(classes, rows)`: each row's weight, under its own class.
    """
    weight, class_weight = members.sum(axis=0), members.sum(axis=1)
    centred = values - weight @ values
    total = (centred.T * weight) @ centred
    means = members @ centred / class_weight[:, None]
    between = (means.T * class_weight) @ means
    direction = eigh(between, total + np.diag(_SHRINKAGE * np.diag(total) + 1e-9), check_finite=False)[1][:, -1]
    return direction if (means[-1] - means[0]) @ direction >= 0 else -direction


def _concluded(layers: FiveLayers, firing: np.ndarray, members: np.ndarray) -> FiveLayers:
    """Each rule's conclusion is the share of each class in its firing."""
    evidence = firing @ members.T + 1e-9
    return replace(layers, weights=evidence / evidence.sum(axis=1, keepdims=True))


def _tuned(layers: FiveLayers, values: np.ndarray, members: np.ndarray, steps: int) -> FiveLayers:
    weight, truth = members.sum(axis=0), members > 0
    span, is_wired = np.ptp(layers.knots, axis=1, keepdims=True), layers.mixing != 0
    mean = weight @ values
    unit = np.broadcast_to(1 / np.sqrt(weight @ (values - mean) ** 2 + 1e-9)[:, None], is_wired.shape)[is_wired]

    def moved(change: np.ndarray) -> tuple[FiveLayers, float]:
        mixing = layers.mixing.copy()
        mixing[is_wired] += change[6:] * unit
        # The knots follow the inputs' mean, so that a weight changes an input's shape and not its place.
        knots = layers.knots + change[:6].reshape(2, 3) * span + (mean @ (mixing - layers.mixing))[:, None]
        firing = (trial := replace(layers, mixing=mixing, knots=spread_knots(knots, span))).firing(values @ mixing)
        trial = _concluded(trial, firing, members)
        return trial, float(((trial.outputs(firing) - truth) ** 2 @ weight).sum() + _ANCHOR * change @ change)

    options = {"maxiter": steps, "maxls": 5, "eps": 1e-3}
    best = minimize(lambda change: moved(change)[1], np.zeros(6 + is_wired.sum()), method="L-BFGS-B", options=options)
    return moved(best.x)[0]
