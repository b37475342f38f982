"""Learns the monotone classifier's rules from labelled rows."""

from dataclasses import replace
from typing import Self

import numpy as np
from scipy.optimize import minimize
from skfuzzy import cmeans
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from crowdlab.classifiers.estimator import FuzzyClassifier, classes_and_weights
from crowdlab.classifiers.fuzzy_rules import (
    ABNORMAL_TERMS,
    ANY,
    NORMAL_TERMS,
    FuzzyRules,
    defuzzify,
    memberships,
    spread_knots,
)

_ANCHOR = 0.002
"""The price of moving a knot from where clustering put it, in units of squared error."""


class NeuroFuzzyClassifier(FuzzyClassifier):
    """Binary; higher inputs must point to the second class.

    Fuzzy c-means places the memberships, rules are added greedily, and L-BFGS then tunes memberships and rule
    weights together. All three minimise a weighted squared error, which wrong labels cannot dominate.
    """

    def __init__(self, rules: int = 7, max_conditions: int = 3, tuning_steps: int = 20) -> None:
        self.rules = rules
        self.max_conditions = max_conditions
        self.tuning_steps = tuning_steps

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        """Without `sample_weight`, the two classes weigh the same."""
        X, y = validate_data(self, X, y)
        self.classes_, truth, weight = classes_and_weights(y, sample_weight)
        if len(self.classes_) != 2:
            raise ValueError(f"Only binary classification is supported, not {len(self.classes_)} classes.")
        knots = np.array([_knots(column, weight) for column in X.T])
        self.rules_ = self._grow_rules(knots, memberships(X, knots), truth, weight)
        if self.tuning_steps:
            self.rules_ = _tuned(self.rules_, X, truth, weight, self.tuning_steps)
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        check_is_fitted(self)
        score = self.rules_.score(validate_data(self, X, reset=False))
        return np.column_stack([1 - score, score])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _grow_rules(self, knots: np.ndarray, degrees: np.ndarray, truth: np.ndarray, weight: np.ndarray) -> FuzzyRules:
        degrees = np.ascontiguousarray(degrees.transpose(1, 2, 0), np.float32)
        truth, weight = truth.astype(np.float32), weight.astype(np.float32)
        # Until there is a normal rule, one that is always half true stands in for it.
        active = {False: np.full_like(truth, 0.5), True: np.zeros_like(truth)}
        chosen: list[tuple[np.ndarray, bool]] = []
        for index in range(self.rules):
            if index == 1:
                active[False] = np.zeros_like(truth)
            classes = (True, False) if index > 1 else (index == 0,)
            offers = {c: self._best_rule(c, degrees, active, truth, weight) for c in classes}
            abnormal = min(offers, key=lambda c: offers[c][0])
            _, terms, strength = offers[abnormal]
            active[abnormal] = np.maximum(active[abnormal], strength)
            if not any(np.array_equal(terms, known) for known, _ in chosen):
                chosen.append((terms, abnormal))
        all_terms, is_abnormal = zip(*chosen, strict=True)
        return FuzzyRules(knots, np.array(all_terms), np.ones(len(chosen)), np.array(is_abnormal))

    def _best_rule(
        self, abnormal: bool, degrees: np.ndarray, active: dict[bool, np.ndarray], truth: np.ndarray, weight: np.ndarray
    ) -> tuple[float, np.ndarray, np.ndarray]:
        """Adds conditions one at a time while the error falls. Returns error, terms and strength on each row."""
        allowed = ABNORMAL_TERMS if abnormal else NORMAL_TERMS
        error, terms, strength = np.inf, np.full(len(degrees), ANY), np.ones_like(truth)
        for _ in range(self.max_conditions):
            trials = degrees[:, allowed] * strength
            outputs = active | {abnormal: np.maximum(trials, active[abnormal])}
            errors = (defuzzify(outputs[True], outputs[False]) - truth) ** 2 @ weight
            errors[terms != ANY] = np.inf
            feature, term = np.unravel_index(errors.argmin(), errors.shape)
            if errors[feature, term] >= error:
                break
            error, terms[feature], strength = errors[feature, term], allowed[term], trials[feature, term]
        return error, terms, strength


def _knots(column: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Three fuzzy c-means centres of the column's weighted quantiles, its tails left out."""
    order = np.argsort(column)
    quantiles = np.interp(np.linspace(0.03, 0.97, 60), np.cumsum(weight[order]), column[order])
    thirds = np.repeat(np.eye(3), 20, axis=1)
    centres = np.sort(cmeans(quantiles[None], 3, 2, 1e-2, 8, init=thirds)[0].ravel())
    return spread_knots(centres, max(np.ptp(centres), 1e-6))


def _tuned(rules: FuzzyRules, rows: np.ndarray, truth: np.ndarray, weight: np.ndarray, steps: int) -> FuzzyRules:
    span = np.ptp(rules.knots, axis=1, keepdims=True)
    size = rules.knots.size

    def moved(change: np.ndarray) -> FuzzyRules:
        knots = spread_knots(rules.knots + change[:size].reshape(-1, 3) * span, span)
        return replace(rules, knots=knots, weights=1 + change[size:])

    def error(change: np.ndarray) -> float:
        return float((moved(change).score(rows) - truth) ** 2 @ weight + _ANCHOR * change @ change)

    bounds = [(-1.0, 1.0)] * size + [(-0.8, 0.0)] * len(rules.weights)
    options = {"maxiter": steps, "maxls": 5, "eps": 1e-3}
    return moved(minimize(error, np.zeros(len(bounds)), method="L-BFGS-B", bounds=bounds, options=options).x)
