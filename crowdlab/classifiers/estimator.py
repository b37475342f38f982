"""What the three neuro-fuzzy classifiers share as scikit-learn estimators."""

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets


class FuzzyClassifier(ClassifierMixin, BaseEstimator):
    classes_: np.ndarray

    def predict(self, X: np.ndarray) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)  # first, since it refuses an unfitted classifier
        return self.classes_[likeliest]


def classes_and_weights(y: np.ndarray, sample_weight: np.ndarray | None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The classes, each row's index into them, and weights that sum to 1: by default, the same for each class."""
    if y.dtype.kind not in "biu":
        check_classification_targets(y)
    classes, truth, counts = np.unique(y, return_inverse=True, return_counts=True)
    if len(classes) < 2:
        raise ValueError("Expected rows of at least two classes, not of one class.")
    weight = 1 / counts[truth] if sample_weight is None else np.asarray(sample_weight, float)
    if weight.shape != y.shape or not np.bincount(truth, weight).all():
        raise ValueError("Expected one sample_weight for each row, and no class whose weights are all zero.")
    return classes, truth, weight / weight.sum()
