"""The memberships that all three fuzzy classifiers use, and the monotone one's fitted rules."""

from dataclasses import dataclass

import numpy as np

TERMS = ("low", "medium or low", "medium or high", "high")
NORMAL_TERMS, ABNORMAL_TERMS = (0, 1), (2, 3)
"""Abnormal rules ask only for high values and normal rules for low ones, so more agitation never lowers a score."""
ANY = -1
DOUBT = 0.05
"""Counts for the normal class, so that a row which fires no rule scores 0."""
_MIN_GAP = 0.1
"""Between knots, as a share of their range: a cliff would fit the training rows and little else."""


def shoulders_and_triangle(values: np.ndarray, knots: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The degrees of low, medium and high, each shaped as `values`. They peak at the three knots, and sum to 1."""
    left, middle, right = knots.T
    low = ((middle - values) / (middle - left)).clip(0, 1)
    high = ((values - middle) / (right - middle)).clip(0, 1)
    return low, 1 - low - high, high


def spread_knots(knots: np.ndarray, span: np.ndarray | float) -> np.ndarray:
    gaps = np.maximum(np.diff(knots), _MIN_GAP * span)
    return np.concatenate([knots[..., :1], knots[..., :1] + gaps.cumsum(axis=-1)], axis=-1)


def memberships(rows: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """Degrees `(rows, features, TERMS)`."""
    low, medium, high = shoulders_and_triangle(rows, knots)
    return np.stack([low, low + medium, medium + high, high], axis=-1)


def defuzzify(abnormal: np.ndarray, normal: np.ndarray) -> np.ndarray:
    return abnormal / (abnormal + normal + DOUBT)


@dataclass(frozen=True)
class FuzzyRules:
    knots: np.ndarray
    """`(features, 3)`: where low, medium and high peak."""
    terms: np.ndarray
    """`(rules, features)`: an index into `TERMS`, or `ANY`."""
    weights: np.ndarray
    is_abnormal: np.ndarray

    def strengths(self, rows: np.ndarray) -> np.ndarray:
        """`(rows, rules)`: each rule's weight times the product of its conditions."""
        degrees = memberships(rows, self.knots)
        columns = [degrees[:, terms != ANY, terms[terms != ANY]].prod(axis=1) for terms in self.terms]
        return np.column_stack(columns) * self.weights

    def score(self, rows: np.ndarray) -> np.ndarray:
        """From 0 to 1. Each class is as active as its strongest rule."""
        strengths = self.strengths(rows)
        return defuzzify(
            strengths[:, self.is_abnormal].max(1, initial=0), strengths[:, ~self.is_abnormal].max(1, initial=0)
        )

    def reason(self, row: np.ndarray, meanings: list[str]) -> str:
        rule = int((self.strengths(row[None])[0] * self.is_abnormal).argmax())
        conditions = [
            f"{words} is {TERMS[term]}" for words, term in zip(meanings, self.terms[rule], strict=True) if term != ANY
        ]
        return f"rule {rule + 1}: {', and '.join(conditions)}"
