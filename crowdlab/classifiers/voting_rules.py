"""The default classifier's fitted rules: each looks at one column, and their votes add up."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from crowdlab.classifiers.fuzzy_rules import shoulders_and_triangle

_TERMS = ("low", "high")
_REASONS = 2


def low_and_high(rows: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """Degrees `(rows, 2 * features)`. Medium is what they leave, so it needs no rule."""
    low, _, high = shoulders_and_triangle(rows, knots)
    return np.hstack([low, high])


@dataclass(frozen=True)
class VotingRules:
    knots: np.ndarray
    """`(features, 3)`: where low, medium and high peak."""
    votes: np.ndarray
    """For the abnormal class, in log odds: of each column's being low, then of each one's being high."""
    prior: np.ndarray
    """The log odds where every column is medium."""

    def score(self, rows: np.ndarray) -> np.ndarray:
        return expit(low_and_high(rows, self.knots) @ self.votes + self.prior)

    def reason(self, row: np.ndarray, meanings: list[str]) -> str:
        cast = low_and_high(row[None], self.knots)[0] * self.votes
        loudest = (divmod(int(rule), len(row)) for rule in np.argsort(-cast)[:_REASONS] if cast[rule] > 0)
        return ", and ".join(f"{meanings[column]} is {_TERMS[term]}" for term, column in loudest)
