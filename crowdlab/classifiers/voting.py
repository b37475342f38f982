"""Learns the votes of fuzzy rules from labelled rows."""

from typing import Self

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.utils.validation import check_is_fitted, validate_data

from crowdlab.classifiers.estimator import FuzzyClassifier, classes_and_weights
from crowdlab.classifiers.fuzzy_rules import spread_knots
from crowdlab.classifiers.voting_rules import VotingRules, low_and_high

_KNOT_SHARES = (0.02, 0.5, 0.98)


class VotingNeuroFuzzy(FuzzyClassifier):
    """A zero-order Sugeno system for any number of classes: a layer of memberships, then a softmax layer.

    Each column has a rule for being low and one for being high. `vote_price` is what a vote's square costs against
    the mean log loss: it spreads the decision over many rules, so that no one clip's quirk decides.
    """

    def __init__(self, vote_price: float = 0.001) -> None:
        self.vote_price = vote_price

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        """Without `sample_weight`, all classes weigh the same."""
        if self.vote_price <= 0:
            raise ValueError("vote_price must be above 0.")
        X, y = validate_data(self, X, y)
        self.classes_, truth, weight = classes_and_weights(y, sample_weight)
        knots = np.quantile(X, _KNOT_SHARES, axis=0).T
        self.knots_ = spread_knots(knots, np.ptp(knots, axis=1, keepdims=True).clip(1e-6))
        self.output_ = LogisticRegression(C=0.5 / self.vote_price, solver="newton-cholesky")
        self.output_.fit(low_and_high(X, self.knots_), truth, weight)
        return self

    @property
    def rules_(self) -> VotingRules:
        """Of a classifier of two classes."""
        (votes,), (prior,) = self.output_.coef_, self.output_.intercept_
        return VotingRules(self.knots_, votes, np.array(prior))

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        check_is_fitted(self)
        return self.output_.predict_proba(low_and_high(validate_data(self, X, reset=False), self.knots_))
