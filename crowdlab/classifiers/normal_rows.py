"""The fitted model where only normal footage is known: that footage's own rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from crowdlab.classifiers.novelty import NoveltyScorer


@dataclass(frozen=True)
class NormalRows:
    rows: np.ndarray
    boundary: np.ndarray
    """The novelty that scores 0.5."""

    @cached_property
    def scorer(self) -> "NoveltyScorer":
        from crowdlab.classifiers.novelty import NoveltyScorer  # other models should not wait for scikit-learn

        return NoveltyScorer().fit(self.rows)

    def score(self, rows: np.ndarray) -> np.ndarray:
        novelty = self.scorer.novelty(rows)
        return novelty / (novelty + self.boundary)

    def reason(self, row: np.ndarray, meanings: list[str]) -> str:
        deviations = (row - self.scorer.scaler_.mean_) / self.scorer.scaler_.scale_
        oddest = int(np.abs(deviations).argmax())
        return f"{meanings[oddest]} is {'higher' if deviations[oddest] > 0 else 'lower'} than in normal footage"
