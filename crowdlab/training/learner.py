"""Selection, then a classifier: what is fitted inside each fold."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.multiclass import OneVsRestClassifier
from sklearn.utils import get_tags

from crowdlab.selection.selectors import chances_of, narrowed

_SELECTION_ROWS, _FITTING_ROWS = 1500, 6000
"""Neighbouring frames are near copies, so more rows than these cost time and teach little."""


@dataclass
class Learner:
    selector: Any
    """None keeps every column."""
    classifier: Any
    seed: int

    def fit(self, values: np.ndarray, labels: np.ndarray, groups: np.ndarray) -> Self:
        """`groups` names each row's clip. The selector scores subsets on clips that it held out."""
        rng = np.random.default_rng(self.seed)
        is_too_many = len(np.unique(labels)) > 2 and not get_tags(self.classifier).classifier_tags.multi_class
        self.chosen = np.ones(values.shape[1], bool)
        if self.selector:
            rows = _drawn(labels, _SELECTION_ROWS, rng)
            # A binary classifier's columns are chosen for telling the first class from the rest.
            targets = labels[rows] > labels.min() if is_too_many else labels[rows]
            self.chosen = self.selector.fit(values[rows], targets, groups[rows]).get_support()
        rows, classifier = _drawn(labels, _FITTING_ROWS, rng), narrowed(self.classifier, self.chosen)
        self._fitted = OneVsRestClassifier(classifier) if is_too_many else classifier
        self._fitted.fit(values[np.ix_(rows, self.chosen)], labels[rows])
        return self

    def chances(self, values: np.ndarray, classes: int) -> np.ndarray:
        """`(rows, classes)`, for labels that count from 0. A class that training never saw has none."""
        chances = np.zeros((len(values), classes))
        chances[:, self._fitted.classes_] = np.nan_to_num(chances_of(self._fitted, values[:, self.chosen]))
        return chances


def _drawn(labels: np.ndarray, most: int, rng: np.random.Generator) -> np.ndarray:
    """Up to `most` rows, with an equal allowance for each class, in their own order."""
    classes = np.unique(labels)
    return np.sort(
        np.concatenate([rng.permutation(np.flatnonzero(labels == c))[: most // len(classes)] for c in classes])
    )
