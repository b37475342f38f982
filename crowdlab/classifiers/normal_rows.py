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
    is_speed: np.ndarray | None = None
    """Of each column. Files of format version 2 have no speeds."""

    @cached_property
    def scorer(self) -> "NoveltyScorer":
        from crowdlab.classifiers.novelty import NoveltyScorer  # other models should not wait for scikit-learn

        return NoveltyScorer(is_speed=self.is_speed).fit(self.rows)

    def score(self, rows: np.ndarray) -> np.ndarray:
        novelty = self.scorer.novelty(rows)
        return novelty / (novelty + self.boundary)

    def reason(self, row: np.ndarray, meanings: list[str]) -> str:
        column, is_high = self.scorer.oddest(row)
        return f"{meanings[column]} is {'higher' if is_high else 'lower'} than in normal footage"
